// The camera. The top view and the 3D view share a centre and a
// scale, so that switching keeps the place, and whatever goes through project and ground works in both.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{min: number[], max: number[]}} Area */

/** The tangent of half the 3D view's vertical field of view. */
const HALF_VIEW = 0.34;
const START_PITCH = 0.8;
/** Pixels left free round a fitted area. */
const MARGIN = 20;

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @param {number[]} a @param {number[]} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export class Camera {
  /** The point of the floor in the middle of the view. */
  x = 0;
  y = 0;
  /** CSS pixels for one unit of the world, there. */
  scale = 30;
  width = 1;
  height = 1;
  solid = false;
  /** More pixels to leave free above and below a fitted area, for bars that float there. */
  inset = 0;
  /** @type {Area} all that there is to see */
  area = { min: [-10, -10], max: [10, 10] };

  #yaw = 0;
  #pitch = START_PITCH;
  #right = [1, 0, 0];
  #up = [0, 1, 0];
  #ahead = [0, 0, -1];

  constructor() {
    this.turn(0, 0);
  }

  get #focal() { return this.height / 2 / HALF_VIEW; }

  get #span() { return Math.hypot(this.area.max[0] - this.area.min[0], this.area.max[1] - this.area.min[1]); }

  get eye() {
    const distance = this.#focal / this.scale, ahead = this.#ahead;
    return [this.x - ahead[0] * distance, this.y - ahead[1] * distance, -ahead[2] * distance];
  }

  /** @param {number} yaw @param {number} pitch radians to add */
  turn(yaw, pitch) {
    this.#yaw += yaw;
    this.#pitch = clamp(this.#pitch + pitch, 0.08, Math.PI / 2);
    const cos = Math.cos(this.#yaw), sin = Math.sin(this.#yaw), level = Math.cos(this.#pitch), down = Math.sin(this.#pitch);
    this.#right = [cos, sin, 0];
    this.#up = [-sin * down, cos * down, level];
    this.#ahead = [-sin * level, cos * level, -down];
  }

  /**
   * A point's pixel, and the scale there. Behind the eye all three are NaN, which a canvas ignores.
   * @param {number} x @param {number} y @param {number} [z]
   */
  project(x, y, z = 0) {
    if (!this.solid) return { x: this.width / 2 + (x - this.x) * this.scale, y: this.height / 2 - (y - this.y) * this.scale, scale: this.scale };
    const offset = [x - this.x, y - this.y, z], depth = dot(offset, this.#ahead) + this.#focal / this.scale;
    const scale = depth > 0 ? this.#focal / depth : NaN;
    return { x: this.width / 2 + dot(offset, this.#right) * scale, y: this.height / 2 - dot(offset, this.#up) * scale, scale };
  }

  /** The point of the floor under a pixel. Above the horizon it is a far one. @param {Point} pixel @returns {Point} */
  ground(pixel) {
    const across = pixel.x - this.width / 2, up = this.height / 2 - pixel.y;
    if (!this.solid) return { x: this.x + across / this.scale, y: this.y + up / this.scale };
    const ray = this.#ahead.map((ahead, i) => ahead + (this.#right[i] * across + this.#up[i] * up) / this.#focal);
    const eye = this.eye, length = eye[2] / Math.max(-ray[2], 0.03);
    return { x: eye[0] + ray[0] * length, y: eye[1] + ray[1] * length };
  }

  /** Returns a function that brings the present view back. */
  bookmark() {
    const { x, y, scale } = this, yaw = this.#yaw, pitch = this.#pitch;
    return () => {
      Object.assign(this, { x, y, scale });
      this.turn(yaw - this.#yaw, pitch - this.#pitch);
    };
  }

  /** Slides the view so that what was under one pixel is under another. @param {Point} from @param {Point} to */
  pan(from, to) {
    const before = this.ground(from), after = this.ground(to);
    this.x += before.x - after.x;
    this.y += before.y - after.y;
  }

  /** @param {number} factor @param {Point} [pixel] stays where it is; the middle if left out */
  zoom(factor, pixel = this.middle) {
    const before = this.ground(pixel);
    this.scale = clamp(this.scale * factor, 100 / this.#span, Math.max(600, 30_000 / this.#span));
    const after = this.ground(pixel);
    this.x += before.x - after.x;
    this.y += before.y - after.y;
  }

  get middle() { return { x: this.width / 2, y: this.height / 2 }; }

  fit() {
    const { min, max } = this.area;
    this.x = (min[0] + max[0]) / 2;
    this.y = (min[1] + max[1]) / 2;
    const width = Math.max(this.width - 2 * MARGIN, 50), height = Math.max(this.height - 2 * (MARGIN + this.inset), 50);
    this.scale = Math.min(width / (max[0] - min[0]), height / (max[1] - min[1]));
    if (!this.solid) return;
    // Perspective has no short formula, so start well back and close in.
    this.scale /= 2;
    for (let round = 0; round < 16; round++) {
      const corners = [min, max].flatMap(([x]) => [min, max].map(([, y]) => this.project(x, y)));
      const [left, right, top, bottom] = [corners.map(c => c.x), corners.map(c => c.y)].flatMap(values => [Math.min(...values), Math.max(...values)]);
      const spare = Math.min(width / (right - left), height / (bottom - top));
      if (spare) this.pan({ x: (left + right) / 2, y: (top + bottom) / 2 }, this.middle);
      this.scale *= Math.sqrt(spare || 0.5);
    }
  }

  /** Makes a pen draw in the world's units. For the top view only. @param {CanvasRenderingContext2D} pen */
  enter(pen) {
    pen.transform(this.scale, 0, 0, -this.scale, this.width / 2 - this.x * this.scale, this.height / 2 + this.y * this.scale);
  }

  /** From the world to WebGL's clip space, column after column. */
  matrix() {
    const eye = this.eye, distance = this.#focal / this.scale, near = distance / 30, far = 4 * (distance + this.#span);
    const row = (/** @type {number[]} */ axis, /** @type {number} */ gain, offset = 0) => [...axis.map(v => v * gain), offset - dot(axis, eye) * gain];
    const rows = [
      row(this.#right, 2 * this.#focal / this.width), row(this.#up, 2 * this.#focal / this.height),
      row(this.#ahead, (far + near) / (far - near), -2 * far * near / (far - near)), row(this.#ahead, 1),
    ];
    return [0, 1, 2, 3].flatMap(column => rows.map(r => r[column]));
  }
}
