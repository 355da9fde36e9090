// Follows a contest's matches, and draws whatever shapes they give.
import { call, repeat, request } from '../api.js';
import { showSubject } from '../dom.js';
import { showActions, showFrame, showOver, showWaiting } from './board.js';
import { drawFromAbove, drawInSpace } from './shapes.js';

/** @typedef {import('./shapes.js').Shape} Shape */
/** @typedef {{serial: number, match: number, waiting: string, frame?: import('./board.js').Frame}} Moment */
/** @typedef {{title: string, min: number[], max: number[], show3d: boolean, shapes: Shape[] | null, actions?: {name: string, label: string}[]}} Field */

/** Least milliseconds between two requests for a moment. */
const PERIOD = 30;

export class Match {
  #stage;
  #run = '';
  /** The run that has ended, and whose last moment is shown. */
  #ended = '';
  /** Whether that run played its last match, and was not stopped by hand. */
  #finished = false;
  /** Which run's match the field belongs to. */
  #fieldOf = '';
  /** @type {Field | undefined} */
  #field;
  /** @type {Moment | undefined} */
  #moment;

  /** @param {import('../stage.js').Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    stage.scene = this;
    repeat(PERIOD, () => this.#next());
    repeat(250, () => this.#awaitEnd());
  }

  /** @param {import('../api.js').Status} status */
  setStatus(status) {
    this.#run = status.run_id;
    showOver(this.#run === this.#ended, this.#finished);
    showSubject(this.#field?.title ?? status.contest ?? '');
  }

  async #next() {
    /** @type {Moment} */
    const moment = await call('GET', `match?after=${this.#moment?.serial ?? ''}`);
    const run = this.#run, match = `${run} ${moment.match}`;
    if (match === this.#fieldOf && moment.serial === this.#moment?.serial) return;
    const field = match === this.#fieldOf ? this.#field : moment.match > 0 ? await call('GET', 'match/field') : undefined;
    if (run === this.#ended) return;
    this.#fieldOf = match;
    this.#show(moment, field);
    await new Promise(requestAnimationFrame); // so that a slow page asks for less
  }

  /** The core exits after its last match. This request waits for that, also while the tab is hidden. */
  async #awaitEnd() {
    const response = await request('match/final?wait=true');
    if (response.status !== 200) return this.#stopped();
    /** @type {{run_id: string, moment: Moment, field?: Field}} */
    const { run_id: run, moment, field } = await response.json();
    [this.#ended, this.#finished] = [run, true];
    this.#show(moment, field);
    showOver(true, true);
  }

  /** A contest that does not exit by itself ends when someone stops the core, which is no lost connection either. */
  #stopped() {
    if (!this.#moment?.frame) return;
    [this.#ended, this.#finished] = [this.#run, false];
    showWaiting('');
    showOver(true, false);
  }

  /** @param {Moment} moment @param {Field | undefined} field */
  #show(moment, field) {
    if (field !== this.#field) {
      if (!this.#field && field?.show3d) this.#stage.setSolid(true);
      if (field) this.#stage.setArea({ min: field.min, max: field.max });
      showActions(field?.actions ?? []);
    }
    [this.#moment, this.#field] = [moment, field];
    showFrame(moment.frame);
    showWaiting(moment.waiting);
    this.#stage.redraw();
  }

  /** @param {CanvasRenderingContext2D} pen @param {import('../solid/renderer.js').Renderer | null} renderer */
  draw(pen, renderer) {
    const { camera } = this.#stage, shapes = [...this.#field?.shapes ?? [], ...this.#moment?.frame?.shapes ?? []];
    if (!renderer) return drawFromAbove(pen, camera, shapes);
    renderer.begin(camera);
    drawInSpace(pen, renderer, camera, shapes);
    renderer.finish();
  }
}
