// The picture in the middle: its canvases, its camera, and moving that by pointer and key.
import { Camera } from './camera.js';
import { byId, freshPen, notify, setPressed } from './dom.js';
import { bindKeys, keyIsTaken } from './keys.js';
import { Renderer } from './solid/renderer.js';

/** @typedef {import('./camera.js').Point} Point */

/**
 * What a fleet or a contest gives the stage. Points are pixels.
 * @typedef {object} Scene
 * @property {(pen: CanvasRenderingContext2D, renderer: Renderer | null) => void} draw the renderer is null in the top view
 * @property {(at: Point) => Gesture | null} [press] takes a drag over from the camera
 * @property {(at: Point) => void} [click]
 * @property {(at: Point) => void} [hover]
 */

/** @typedef {{move: (at: Point) => void, end: (at: Point | null) => void}} Gesture it ends with null if cancelled */

/** Pixels that a click may slip before it is a drag. */
const SLIP = 4;
/** In milliseconds. */
const SLOW_FRAME = 16, LONGEST_REST = 1000;
const ZOOM_STEP = 1.4, PAN_STEP = 40, TURN_PER_PIXEL = 0.006;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Stage {
  camera = new Camera();
  canvas = byId('flat', HTMLCanvasElement);
  /** @type {Scene | null} */
  scene = null;
  /** Who moved the camera last. A fitted view stays fitted when the window changes. @type {'fit' | 'user' | 'follow'} */
  placedBy = 'fit';

  /** @type {Renderer | null} */
  #renderer = null;
  #requested = false;
  #resting = false;
  /** @type {Map<number, Point>} the pointers that are down */
  #pointers = new Map();
  /** @type {{from: Point, dragged: boolean, gesture: Gesture | null, restoreView: () => void} | null} */
  #press = null;
  /** @type {Point | null} where the latest press ended, if it was no drag */
  #tapped = null;

  constructor() {
    new ResizeObserver(([{ contentRect: { width, height } }]) => {
      Object.assign(this.camera, { width: Math.max(width, 1), height: Math.max(height, 1) });
      if (this.placedBy === 'fit') this.fit();
      this.redraw();
    }).observe(byId('stage'));

    const zoomIn = () => this.#zoom(ZOOM_STEP), zoomOut = () => this.#zoom(1 / ZOOM_STEP), fit = () => this.fit();
    byId('zoom-in').onclick = zoomIn;
    byId('zoom-out').onclick = zoomOut;
    byId('fit').onclick = fit;
    byId('view-top').onclick = () => this.setSolid(false);
    byId('view-solid').onclick = () => this.setSolid(true);
    bindKeys({ '+': zoomIn, '=': zoomIn, '-': zoomOut, '0': fit, 'v': () => this.setSolid(!this.camera.solid) });
    addEventListener('keydown', event => this.#arrow(event));
    // Capturing comes before Esc's other uses, which are left to its next press.
    addEventListener('keydown', event => {
      if (event.key !== 'Escape' || !this.#press) return;
      event.preventDefault();
      if (!this.#press.gesture) this.#press.restoreView();
      this.#cancelPress();
    }, { capture: true });

    const { canvas } = this;
    canvas.onpointerdown = event => this.#down(event);
    canvas.onpointermove = event => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = event => this.#up(event);
    // Only this event counts clicks. The second of a double click would repeat or undo the first.
    canvas.onclick = ({ detail: clicks }) => {
      if (this.#tapped && clicks < 2) this.scene?.click?.(this.#tapped);
      this.#tapped = null;
    };
    canvas.oncontextmenu = event => event.preventDefault();
    canvas.addEventListener('wheel', event => {
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
      this.#zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0018)), pixelOf(event)); // a touchpad's pinch sets ctrlKey
    }, { passive: false });
  }

  /** Asks for one frame. Nothing is drawn while nothing changes. */
  redraw() {
    if (this.#requested) return;
    this.#requested = true;
    if (!this.#resting) requestAnimationFrame(() => this.#draw());
  }

  /**
   * A slow frame is followed by a rest as long as itself. Without one, as on a machine with no
   * graphics card, messages and keys would queue up behind the drawing and the picture would fall behind.
   */
  #draw() {
    const start = performance.now();
    this.#requested = false;
    this.#resting = true;
    const wake = () => {
      this.#resting = false;
      if (this.#requested) requestAnimationFrame(() => this.#draw());
    };
    setTimeout(() => { // by now the browser has painted
      const took = performance.now() - start;
      if (took > SLOW_FRAME) setTimeout(wake, Math.min(took, LONGEST_REST));
      else wake();
    });
    this.scene?.draw(freshPen(this.canvas, this.camera.width, this.camera.height), this.camera.solid ? this.#renderer : null);
  }

  /** @param {import('./camera.js').Area} area */
  setArea(area) {
    const changed = JSON.stringify(area) !== JSON.stringify(this.camera.area);
    this.camera.area = area;
    if (changed) this.fit();
  }

  fit() {
    this.placedBy = 'fit';
    this.camera.fit();
    this.redraw();
  }

  /** @param {boolean} solid whether to show the 3D view */
  setSolid(solid) {
    const canvas = byId('solid', HTMLCanvasElement);
    if (solid) this.#renderer ??= Renderer.open(canvas, () => this.redraw());
    if (solid && !this.#renderer) return notify('the 3D view needs WebGL 2, which this browser has not got or has turned off');
    this.camera.solid = solid;
    canvas.hidden = !solid;
    setPressed(byId('view-top'), !solid);
    setPressed(byId('view-solid'), solid);
    if (this.placedBy === 'fit') this.fit();
    this.redraw();
  }

  /** Ends the scene's gesture, if one is under way, with nothing done. */
  cancelGesture() {
    if (this.#press?.gesture) this.#cancelPress();
  }

  #cancelPress() {
    this.#press?.gesture?.end(null);
    this.#press = null;
    this.redraw();
  }

  /** @param {number} factor @param {Point} [at] */
  #zoom(factor, at) {
    if (this.placedBy === 'fit') this.placedBy = 'user';
    this.camera.zoom(factor, this.placedBy === 'follow' ? undefined : at);
    this.redraw();
  }

  /** @param {Point} from @param {Point} to @param {boolean} turn instead of panning */
  #drag(from, to, turn) {
    if (turn) this.camera.turn((from.x - to.x) * TURN_PER_PIXEL, (to.y - from.y) * TURN_PER_PIXEL);
    else this.camera.pan(from, to);
    if (!turn || this.placedBy === 'fit') this.placedBy = 'user';
    this.redraw();
  }

  /** @param {KeyboardEvent} event */
  #arrow(event) {
    const arrow = ARROWS[event.key], from = this.camera.middle;
    if (!arrow || keyIsTaken(event)) return;
    event.preventDefault();
    this.#drag(from, { x: from.x + arrow[0] * PAN_STEP, y: from.y + arrow[1] * PAN_STEP }, this.camera.solid && event.shiftKey);
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const at = pixelOf(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, at);
    this.#press?.gesture?.end(null);
    const plain = this.#pointers.size === 1 && event.button === 0 && !event.shiftKey;
    const { placedBy } = this, restoreCamera = this.camera.bookmark();
    const restoreView = () => {
      restoreCamera();
      this.placedBy = placedBy;
    };
    this.#press = { from: at, dragged: !plain, gesture: plain ? this.scene?.press?.(at) ?? null : null, restoreView };
    this.#tapped = null;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const at = pixelOf(event), before = this.#pointers.get(event.pointerId), press = this.#press;
    this.scene?.hover?.(at);
    if (!before || !press) return;
    press.dragged ||= apart(press.from, at) > SLIP;
    if (!press.dragged) return;
    this.#pointers.set(event.pointerId, at);
    const other = [...this.#pointers.values()].find(pointer => pointer !== at);
    if (press.gesture) {
      press.gesture.move(at);
    } else if (other) { // two fingers
      this.#zoom(Math.max(apart(at, other), 1) / Math.max(apart(before, other), 1), halfway(before, other));
      this.#drag(halfway(before, other), halfway(at, other), false);
    } else {
      this.#drag(before, at, this.camera.solid && event.buttons === 1 && !event.shiftKey);
    }
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const at = event.type === 'pointerup' ? pixelOf(event) : null, press = this.#press;
    this.#pointers.delete(event.pointerId);
    if (!press || this.#pointers.size > 0) return;
    this.#press = null;
    press.gesture?.end(press.dragged ? at : null);
    if (!press.dragged) this.#tapped = at;
    this.redraw();
  }
}

/** @param {MouseEvent} event */
const pixelOf = event => ({ x: event.offsetX, y: event.offsetY });

/** @param {Point} a @param {Point} b */
export const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {Point} a @param {Point} b */
const halfway = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
