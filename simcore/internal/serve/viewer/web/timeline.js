// A replay's timeline, with a lane of marks for each kind.
import { act, call, repeat } from './api.js';
import { byId, make, setName, setText } from './dom.js';
import { clock, count } from './format.js';
import { bindKeys } from './keys.js';

/** @typedef {{time: number, kind: string, text: string}} Mark */
/** @typedef {{duration: number, position: number, marks: Mark[]}} Replay */

/** Seconds within which a position counts as being at a mark, or at the end. */
const NEAR = 0.03;
/** Seconds for which a mark's text stays up. */
const LINGER = 3;
/** The lanes' names, from the top. A kind from a later release gets a lane below, under its own name. */
const LANES = new Map([['event', 'Events'], ['goal', 'Goals'], ['call', 'Calls'], ['collision', 'Collisions']]);

export class Timeline {
  /** @type {Replay} */
  #replay = { duration: 0, position: 0, marks: [] };
  #scrub = byId('scrub', HTMLInputElement);
  #pause;
  /** @type {number | null} where to go once the seek under way has ended */
  #wanted = null;
  #seeking = false;
  /** Counts the seeks, so that a position that was asked for before one is not shown after it. */
  #seeks = 0;
  /** Presses of the mark keys, which take effect in order. */
  #skipping = Promise.resolve();
  #held = false;
  #run = '';
  /** The run that the marks belong to. */
  #marksOf = '';
  /** @type {Mark[]} those whose text is up */
  #told = [];

  /** @param {() => Promise<boolean>} pause stops time, and says whether it was running */
  constructor(pause) {
    this.#pause = pause;
    byId('timeline').hidden = false;
    this.#scrub.oninput = () => this.#seek(this.#scrub.valueAsNumber);
    this.#scrub.onpointerdown = () => { this.#held = true; };
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => { this.#held = false; });
    const previous = () => this.#skip(from => this.#replay.marks.findLast(mark => mark.time < from - NEAR)?.time ?? 0);
    const next = () => this.#skip(from => this.#replay.marks.find(mark => mark.time > from + NEAR)?.time ?? this.#replay.duration);
    byId('mark-previous').onclick = previous;
    byId('mark-next').onclick = next;
    bindKeys({ '[': previous, ']': next });
    repeat(250, () => this.#poll());
  }

  /** Two recordings may be equally long, so only the run tells them apart. @param {string} run */
  setRun(run) { this.#run = run; }

  async #poll() {
    const run = this.#run, seeks = this.#seeks;
    /** @type {Replay} */
    const { duration, position } = await call('GET', 'replay?marks=false');
    if (duration !== this.#replay.duration || run !== this.#marksOf) {
      this.#replay = await call('GET', 'replay');
      this.#replay.marks.sort((a, b) => a.time - b.time);
      this.#marksOf = run;
      this.#showLanes();
    }
    if (!this.#seeking && seeks === this.#seeks) this.#show(position);
  }

  async rewindIfOver() {
    if (this.#replay.position > this.#replay.duration - NEAR) await this.#seek(0);
  }

  /**
   * Pauses and then seeks, since play would leave a mark before anyone saw it.
   * @param {(from: number) => number} target
   */
  #skip(target) {
    this.#skipping = this.#skipping.then(async () => {
      const wasPlaying = await this.#pause();
      /** @type {Replay | undefined} during play, the position on show is behind the true one */
      const now = wasPlaying ? await act('GET', 'replay?marks=false') : this.#replay;
      if (now) this.#seek(target(now.position));
    });
  }

  /** Scrubbing asks faster than the core can seek, so only the latest request is kept. @param {number} position */
  async #seek(position) {
    this.#wanted = Math.min(position, this.#replay.duration);
    this.#show(this.#wanted);
    if (this.#seeking) return;
    this.#seeking = true;
    while (this.#wanted !== null) {
      const body = { position: this.#wanted };
      this.#wanted = null;
      await act('PUT', 'replay?marks=false', body);
    }
    this.#seeking = false;
    this.#seeks++;
  }

  /** @param {number} position */
  #show(position) {
    this.#replay.position = position;
    this.#scrub.max = String(this.#replay.duration);
    if (!this.#held) this.#scrub.valueAsNumber = position;
    this.#scrub.ariaValueText = clock(position);
    setText(byId('position'), clock(position));
    setText(byId('duration'), clock(this.#replay.duration));
    this.#showText(position);
  }

  /** Shows the text of the latest mark, with any others of the same moment. @param {number} position */
  #showText(position) {
    const { marks } = this.#replay, box = byId('mark-text');
    const recent = marks.filter(mark => mark.time <= position + NEAR && position - mark.time < LINGER);
    const told = recent.filter(mark => recent[recent.length - 1].time - mark.time <= 2 * NEAR);
    if (told.length === 0) {
      setName(box, marks.length === 1 ? '1 mark' : `${count(marks.length)} marks`);
    } else if (told.length !== this.#told.length || told[0] !== this.#told[0]) {
      box.replaceChildren(...told.map(mark => ofKind(make('bdi', mark.text), mark.kind)));
      box.title = told.map(mark => mark.text).join('\n');
    }
    this.#told = told;
  }

  #showLanes() {
    const { marks, duration } = this.#replay, lanes = [];
    for (const kind of new Set([...LANES.keys(), ...marks.map(mark => mark.kind)])) {
      const pins = marks.filter(mark => mark.kind === kind).map(mark => {
        const pin = make('i');
        pin.title = `${clock(mark.time)} ${mark.text}`;
        pin.style.left = `${100 * Math.min(mark.time / duration, 1)}%`;
        pin.onclick = () => this.#skip(() => mark.time);
        return pin;
      });
      if (pins.length > 0) lanes.push(ofKind(make('div', make('span', LANES.get(kind) ?? kind), make('div', ...pins)), kind));
    }
    byId('marks').replaceChildren(...lanes);
  }
}

/** @param {HTMLElement} element @param {string} kind */
function ofKind(element, kind) {
  element.dataset.kind = kind;
  return element;
}
