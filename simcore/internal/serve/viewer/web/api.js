// The core's HTTP API. Addresses are relative, so a proxy may put the core under a path.
import { notify } from './dom.js';

/**
 * @typedef {object} Status
 * @property {string} version
 * @property {string} run_id
 * @property {number} time
 * @property {boolean} paused
 * @property {number | 'max' | 'auto'} speed
 * @property {{speed: number, robot: string}} [slowed] while a stack holds the world below real time
 * @property {number} real_time_factor
 * @property {number} tick_cost
 * @property {boolean} replay
 * @property {string} [contest] its name; a fleet has the rest instead
 * @property {string[]} [waiting_for]
 * @property {{stopped: boolean, error?: string}} [recording]
 * @property {{name: string, floor: number, max: number[], origin: number[], levels: {level: number, z: number}[]}} [map]
 */

/** How long a core may stay silent before it counts as lost, in milliseconds. */
export const TIMEOUT = 8000;

/** The core answered with an error. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path below /api/v1 @param {RequestInit} [options] */
export async function request(path, options) {
  const response = await fetch(`api/v1/${path}`, options);
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(response.status, answer.error ?? `the core answered ${response.status}`);
}

/** @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<any>} */
export async function call(method, path, body) {
  const response = await request(path, { method, body: JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT) });
  return response.status === 200 ? response.json() : null;
}

/** Makes a call for the user's action, and shows a notice if it fails. @param {string} method @param {string} path @param {unknown} [body] */
export function act(method, path, body) {
  return call(method, path, body).catch(error => notify(error instanceof Refusal ? error.message : 'the core did not answer'));
}

/** @param {number} milliseconds */
export const sleep = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

/**
 * Repeats a task for ever, one run at a time. It waits while the tab is hidden, and for a
 * second after a failed request, which the status shows by itself.
 * @param {number} period least milliseconds between starts @param {() => Promise<unknown>} task
 */
export async function repeat(period, task) {
  for (;;) {
    const due = sleep(document.hidden ? 500 : period);
    try {
      if (!document.hidden) await task();
    } catch (error) {
      if (!isLoss(error)) reportError(error);
      await sleep(1000);
    }
    await due;
  }
}

/** Tells a failed request from a fault in the page. @param {unknown} error */
function isLoss(error) {
  return error instanceof Refusal || error instanceof DOMException
    || (error instanceof TypeError && /fetch|network|load failed/i.test(error.message));
}
