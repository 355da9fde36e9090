// A replay's timeline, with collisions and calls marked.
import { act, call, repeat } from './api.js';
import { bindKeys, byId, freshPen, setText } from './dom.js';
import { clock, count } from './format.js';
import { colors } from './theme.js';

/** @typedef {{time: number, kind: string, text: string}} Mark */
/** @typedef {{duration: number, position: number, marks: Mark[]}} Replay */

/** Seconds within which a position counts as being at a mark, or at the end. */
const NEAR = 0.03;
/** Seconds for which a mark's text stays up. */
const LINGER = 3;

export class Timeline {
  /** @type {Replay} */
  #replay = { duration: 0, position: 0, marks: [] };
  #scrub = byId('scrub', HTMLInputElement);
  /** @type {number | null} where to go once the seek under way has ended */
  #wanted = null;
  #seeking = false;
  #held = false;
  #drawn = '';
  #run = '';
  /** The run that the marks belong to. */
  #marksOf = '';

  constructor() {
    byId('timeline').hidden = false;
    this.#scrub.oninput = () => this.#seek(this.#scrub.valueAsNumber);
    this.#scrub.onpointerdown = () => { this.#held = true; };
    this.#scrub.onpointerup = this.#scrub.onpointercancel = () => { this.#held = false; };
    const previous = () => this.#seek(this.#replay.marks.findLast(mark => mark.time < this.#replay.position - NEAR)?.time ?? 0);
    const next = () => this.#seek(this.#replay.marks.find(mark => mark.time > this.#replay.position + NEAR)?.time ?? this.#replay.duration);
    byId('mark-previous').onclick = previous;
    byId('mark-next').onclick = next;
    bindKeys({ '[': previous, ']': next });
    repeat(250, () => this.#poll());
  }

  /** Two recordings may be equally long, so only the run tells them apart. @param {string} run */
  setRun(run) { this.#run = run; }

  async #poll() {
    const run = this.#run;
    /** @type {Replay} */
    const { duration, position } = await call('GET', 'replay?marks=false');
    if (duration !== this.#replay.duration || run !== this.#marksOf) {
      this.#replay = await call('GET', 'replay');
      this.#replay.marks.sort((a, b) => a.time - b.time);
      [this.#marksOf, this.#drawn] = [run, ''];
    }
    if (!this.#seeking) this.#show(position);
  }

  async rewindIfOver() {
    if (this.#replay.position > this.#replay.duration - NEAR) await this.#seek(0);
  }

  /** Scrubbing asks faster than the core can seek, so only the latest wish is kept. @param {number} position */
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
  }

  /** @param {number} position */
  #show(position) {
    const { duration, marks } = this.#replay;
    this.#replay.position = position;
    this.#scrub.max = String(duration);
    if (!this.#held) this.#scrub.valueAsNumber = position;
    this.#scrub.ariaValueText = clock(position);
    setText(byId('position'), clock(position));
    setText(byId('duration'), clock(duration));

    const latest = marks.findLast(mark => mark.time <= position + NEAR);
    const text = latest && position - latest.time < LINGER ? latest.text : marks.length === 1 ? '1 mark' : `${count(marks.length)} marks`;
    setText(byId('mark-text'), text);
    byId('mark-text').title = text;
    this.#drawMarks();
  }

  #drawMarks() {
    const canvas = byId('marks', HTMLCanvasElement), { clientWidth: width, clientHeight: height } = canvas;
    const drawing = [width, this.#replay.duration, colors.revision].join();
    if (drawing === this.#drawn) return;
    this.#drawn = drawing;
    const pen = freshPen(canvas, width, height);
    for (const mark of this.#replay.marks) {
      pen.fillStyle = mark.kind === 'collision' ? colors.danger : colors.accent;
      pen.fillRect(Math.round(mark.time / this.#replay.duration * (width - 2)), 0, 2, height - 1);
    }
  }
}
