// The header: pause, step and speed, and the real-time factor.
import { act } from './api.js';
import { byId, setName, setText } from './dom.js';
import { brief, clock, count, fixed } from './format.js';
import { bindKeys } from './keys.js';

/** @typedef {import('./api.js').Status} Status */

const SPEEDS = ['0.1', '0.25', '0.5', '1', '2', '5', '10'];
/** The speeds that are words, and their labels. */
const NAMED_SPEEDS = new Map([['max', 'Max'], ['auto', 'Auto']]);
/** Below this share of the speed asked for, the real-time factor is marked. */
const KEEPING_UP = 0.9;

export class TimeControls {
  /** @type {import('./timeline.js').Timeline | undefined} */
  timeline;
  #paused = false;
  #speed = '';
  #speeds = byId('speed', HTMLSelectElement);

  constructor() {
    const toggle = async () => {
      const paused = !this.#paused;
      if (!paused) await this.timeline?.rewindIfOver();
      await this.#change('PATCH', 'time', { paused });
    };
    const step = () => this.#change('POST', 'time/step');
    byId('pause').onclick = toggle;
    byId('step').onclick = step;
    bindKeys({ ' ': toggle, '.': step });
    this.#speeds.onchange = () => this.#change('PATCH', 'time', { speed: Number(this.#speeds.value) || this.#speeds.value });
  }

  /** Stops time, and says whether it was running. */
  async pause() {
    const running = !this.#paused;
    await this.#change('PATCH', 'time', { paused: true });
    return running;
  }

  /** @param {string} method @param {string} path @param {unknown} [body] */
  async #change(method, path, body) {
    const status = await act(method, path, body);
    if (status) this.show(status);
  }

  /** @param {Status} status */
  show({ paused, speed, slowed, time, replay, real_time_factor: factor, tick_cost: cost, waiting_for: awaited = [] }) {
    this.#paused = paused;
    document.body.classList.toggle('is-paused', paused);
    byId('pause-icon', SVGUseElement).href.baseVal = paused ? '#i-play' : '#i-pause';
    setText(byId('pause-label'), paused ? 'Play' : 'Pause');
    this.#showSpeed(String(speed));

    setText(byId('time'), clock(time));
    setText(byId('factor'), paused || !cost ? '–' : factor < 100 ? fixed(factor) : count(Math.round(factor)));
    const asked = speed === 'max' ? 0 : speed === 'auto' ? 1 : speed;
    byId('factor').classList.toggle('behind', !paused && cost > 0 && factor < KEEPING_UP * asked);
    setText(byId('cost'), cost ? brief(cost) : '–');

    const held = !paused && factor === 0 && awaited?.length;
    const running = slowed ? `Slowed, short of CPU: ${slowed.robot}` : replay ? 'Replay' : 'Live';
    setName(byId('connection'), held ? `Lockstep: waiting for ${awaited[0]}` : paused ? 'Paused' : running);
  }

  /** Leaves the list alone unless the speed changed, since it may be open. @param {string} speed */
  #showSpeed(speed) {
    if (speed === this.#speed) return;
    this.#speed = speed;
    const offered = [...new Set([...SPEEDS, speed])].filter(Number).sort((a, b) => Number(a) - Number(b)).concat(...NAMED_SPEEDS.keys());
    this.#speeds.replaceChildren(...offered.map(value => new Option(NAMED_SPEEDS.get(value) ?? `${value}×`, value, false, value === speed)));
  }
}
