// Driving the chosen robot by keyboard.
import { act } from '../api.js';
import { keyIsTaken } from '../keys.js';

/** Shares of full speed forward, leftward and turning left, by key position, so that any layout has them in a cluster. @type {Record<string, number[]>} */
const KEYS = {
  KeyW: [1, 0, 0], KeyS: [-1, 0, 0], KeyA: [0, 0, 1], KeyD: [0, 0, -1], KeyQ: [0, 1, 0], KeyE: [0, -1, 0],
  ArrowUp: [1, 0, 0], ArrowDown: [-1, 0, 0], ArrowLeft: [0, 0, 1], ArrowRight: [0, 0, -1],
};
/** Milliseconds between commands, well within a robot's time-out. */
const PERIOD = 100;
/** The share of the robot's limits that the keys ask for. */
const THROTTLE = 0.7;

export class Driver {
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {import('./world.js').Robot | null} */
  #robot = null;
  #timer = 0;
  /** Commands go one at a time, so that the last one, which stops the robot, is never overtaken. */
  #sending = Promise.resolve();
  #unsent = 0;

  /** @param {import('./world.js').World} world @param {() => boolean} aiming whether a tool needs the arrows */
  constructor(world, aiming) {
    // Capturing comes before the stage, which pans with the arrows that are left to it.
    addEventListener('keydown', event => {
      const forCamera = event.code.startsWith('Arrow') && (aiming() || event.shiftKey);
      if (!KEYS[event.code] || !world.chosen || forCamera || keyIsTaken(event)) return;
      event.preventDefault();
      if (event.repeat) return;
      if (this.#robot !== world.chosen) this.release();
      this.#robot = world.chosen;
      this.#held.add(event.code);
      this.#send();
    }, { capture: true });
    addEventListener('keyup', event => this.#held.delete(event.code) && this.#send());
    addEventListener('blur', () => this.release()); // the key's release would never come
  }

  /** Whether keys are held for a robot. @param {import('./world.js').Robot} robot */
  drives(robot) { return this.#held.size > 0 && robot === this.#robot; }

  /** Lets go of every key. */
  release() {
    if (this.#held.size === 0) return;
    this.#held.clear();
    this.#send();
  }

  #send() {
    clearInterval(this.#timer);
    if (!this.#robot) return;
    const { id, model: { drive } } = this.#robot;
    const [forward, left, turn] = [0, 1, 2].map(axis => THROTTLE * Math.sign([...this.#held].reduce((sum, code) => sum + KEYS[code][axis], 0)));
    const command = { linear: forward * drive.maxSpeed, lateral: left * drive.maxSpeed, angular: turn * drive.maxTurnRate };
    const post = () => {
      this.#unsent++;
      this.#sending = this.#sending.then(() => act('PUT', `robots/${id}/command`, command)).then(() => { this.#unsent--; });
    };
    post();
    if (this.#held.size > 0) this.#timer = setInterval(() => this.#unsent === 0 && post(), PERIOD);
  }
}
