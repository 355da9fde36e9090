// The observer's WebSocket. It asks for as many frames as fit a budget of bytes.
import { TIMEOUT } from '../api.js';
import { clamp } from '../camera.js';
import { decodeServerMessage, encodeObserve, HELLO } from './wire.js';

/** Bytes a second. */
const BUDGET = 500_000;
/** Frames a second. The page moves robots smoothly between them. */
const FASTEST = 20, SLOWEST = 1;

export class Stream {
  /** @type {WebSocket | null} */
  #socket = null;
  #receive;
  #rate = FASTEST / 2;
  /** @type {number[]} */
  #scansOf = [];
  #heard = 0;
  /** What has come since the rate was last set. */
  #tally = { since: 0, bytes: 0, frames: 0 };

  /** @param {(message: ReturnType<typeof decodeServerMessage>) => void} receive */
  constructor(receive) {
    this.#receive = receive;
    document.addEventListener('visibilitychange', () => this.#observe());
  }

  /** Connects, unless the socket is open and has been heard from lately. Call it whenever the core has answered. */
  keepOpen() {
    const healthy = this.#socket && this.#socket.readyState <= WebSocket.OPEN && performance.now() - this.#heard < TIMEOUT;
    if (healthy) return;
    this.#socket?.close();
    const socket = this.#socket = new WebSocket(new URL('v1/stream', location.href).href.replace(/^http/, 'ws'));
    this.#heard = performance.now();
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      socket.send(HELLO);
      this.#observe();
    };
    socket.onmessage = ({ data }) => {
      const message = decodeServerMessage(data);
      this.#count(data.byteLength, message.fleet ? 1 : 0);
      this.#receive(message);
    };
  }

  /** @param {number[]} ids the robots whose scans to get */
  scan(ids) {
    this.#scansOf = ids;
    this.#observe();
  }

  #observe() {
    this.#heard = performance.now();
    this.#tally = { since: this.#heard, bytes: 0, frames: 0 };
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(encodeObserve(document.hidden ? 0 : this.#rate, this.#scansOf));
  }

  /** @param {number} bytes @param {number} frames */
  #count(bytes, frames) {
    const tally = this.#tally;
    this.#heard = performance.now();
    tally.bytes += bytes;
    tally.frames += frames;
    if (tally.frames < 3 || this.#heard - tally.since < 1000) return;
    const rate = clamp(BUDGET / (tally.bytes / tally.frames), SLOWEST, FASTEST);
    this.#tally = { since: this.#heard, bytes: 0, frames: 0 };
    // Asking costs a whole roster, so small changes are not worth it.
    if (Math.abs(rate / this.#rate - 1) < 0.25) return;
    this.#rate = rate;
    this.#observe();
  }
}
