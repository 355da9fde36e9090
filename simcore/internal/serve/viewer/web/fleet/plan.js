// The map from above. It is painted once on a sheet larger than the view, and frames
// only copy from that, so a detailed map costs no more than a plain one.
import { freshPen } from '../dom.js';
import { channels, colors } from '../theme.js';
import { shown } from './view.js';

/** @typedef {import('../camera.js').Camera} Camera */
/** @typedef {{origin: number[], resolution: number, width: number, height: number, runs: number[], edges: number[]}} PlanData */

/** Pixels of sheet beyond each side of the view. */
const SPARE = 256;
/** Milliseconds for which a zoom must rest before the sheet is painted sharp again. */
const SETTLE = 120;
/** Edges in one path. Browsers stroke many short paths faster than one long one. */
const BATCH = 200;
/** Edges in view beyond which those shorter than a pixel are left out. */
const CROWD = 20_000;

export class Plan {
  #data;
  #cells = document.createElement('canvas');
  #sheet = document.createElement('canvas');
  /** What the sheet shows. */
  #painted = { x: 0, y: 0, scale: 0, width: 0, height: 0, theme: 0 };
  #zoom = { scale: 0, since: 0 };

  /** @param {PlanData} data */
  constructor(data) {
    const toPage = (/** @type {number} */ value, /** @type {number} */ i) => value - (i % 2 ? shown.origin.y : shown.origin.x);
    this.#data = { ...data, origin: data.origin.map(toPage), edges: data.edges.map(toPage) };
    const { origin, resolution, width, height } = this.#data;
    this.area = { min: origin, max: [origin[0] + width * resolution, origin[1] + height * resolution] };
  }

  /** Says whether it wants another frame. @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {number} now */
  draw(pen, camera, now) {
    if (camera.scale !== this.#zoom.scale) this.#zoom = { scale: camera.scale, since: now };
    let place = this.#place(camera);
    const covers = place.x <= 0 && place.y <= 0 && place.x + place.width >= camera.width && place.y + place.height >= camera.height;
    const blurred = this.#painted.scale !== camera.scale;
    if (!covers || this.#painted.theme !== colors.revision || (blurred && now - this.#zoom.since > SETTLE)) {
      this.#paint(camera);
      place = this.#place(camera);
    }
    const snap = (/** @type {number} */ pixels) => Math.round(pixels * devicePixelRatio) / devicePixelRatio;
    pen.drawImage(this.#sheet, snap(place.x), snap(place.y), snap(place.width), snap(place.height));
    return this.#painted.scale !== camera.scale;
  }

  /** Where the sheet lies in the view. @param {Camera} camera */
  #place(camera) {
    const { x, y, scale, width, height } = this.#painted, middle = camera.project(x, y), zoom = camera.scale / scale;
    return { x: middle.x - width * zoom / 2, y: middle.y - height * zoom / 2, width: width * zoom, height: height * zoom };
  }

  /** @param {Camera} camera */
  #paint(camera) {
    if (this.#painted.theme !== colors.revision) this.#paintCells();
    const { x, y, scale } = camera, width = camera.width + 2 * SPARE, height = camera.height + 2 * SPARE, { min, max } = this.area;
    this.#painted = { x, y, scale, width, height, theme: colors.revision };
    const pen = freshPen(this.#sheet, width, height);
    pen.translate(SPARE, SPARE);
    camera.enter(pen);
    const seen = { left: x - width / 2 / scale, right: x + width / 2 / scale, bottom: y - height / 2 / scale, top: y + height / 2 / scale };

    pen.imageSmoothingQuality = 'medium';
    pen.drawImage(this.#cells, min[0], min[1], max[0] - min[0], max[1] - min[1]);
    pen.globalCompositeOperation = 'source-atop';
    drawGrid(pen, seen, scale);
    pen.globalCompositeOperation = 'source-over';
    drawEdges(pen, this.#data.edges, seen, scale);
  }

  #paintCells() {
    const { width, height, runs } = this.#data, image = new ImageData(width, height), pixels = new Uint32Array(image.data.buffer);
    const paints = ['#00000000', colors.floor, colors.solid].map(hex => new Uint32Array(Uint8ClampedArray.from(channels(hex), v => 255 * v).buffer)[0]);
    for (let i = 0, at = 0; i < runs.length; i += 2) pixels.fill(paints[runs[i]], at, at += runs[i + 1]);
    Object.assign(this.#cells, { width, height }).getContext('2d')?.putImageData(image, 0, 0);
  }
}

/** @typedef {{left: number, right: number, bottom: number, top: number}} Seen */

/** The least of 1, 2 or 5 times a power of ten that is at least length. @param {number} length */
export function roundLength(length) {
  const power = 10 ** Math.floor(Math.log10(length));
  return power * ([1, 2, 5].find(step => step * power >= length) ?? 10);
}

/** @param {CanvasRenderingContext2D} pen @param {Seen} seen @param {number} scale */
function drawGrid(pen, { left, right, bottom, top }, scale) {
  const step = roundLength(Math.max(1, 24 / scale));
  pen.fillStyle = colors.edge + '1c';
  for (let x = Math.ceil(left / step) * step; x < right; x += step) pen.fillRect(x, bottom, 1 / scale, top - bottom);
  for (let y = Math.ceil(bottom / step) * step; y < top; y += step) pen.fillRect(left, y, right - left, 1 / scale);
}

/** @param {CanvasRenderingContext2D} pen @param {number[]} edges @param {Seen} seen @param {number} scale */
function drawEdges(pen, edges, { left, right, bottom, top }, scale) {
  let inView = [];
  for (let i = 0; i < edges.length; i += 4) {
    const ax = edges[i], ay = edges[i + 1], bx = edges[i + 2], by = edges[i + 3];
    if (Math.max(ax, bx) >= left && Math.min(ax, bx) <= right && Math.max(ay, by) >= bottom && Math.min(ay, by) <= top) inView.push(i);
  }
  if (inView.length > CROWD) inView = inView.filter(i => Math.hypot(edges[i + 2] - edges[i], edges[i + 3] - edges[i + 1]) * scale > 1);
  pen.strokeStyle = colors.edge;
  pen.lineWidth = 1 / scale;
  for (let start = 0; start < inView.length; start += BATCH) {
    pen.beginPath();
    for (const i of inView.slice(start, start + BATCH)) {
      pen.moveTo(edges[i], edges[i + 1]);
      pen.lineTo(edges[i + 2], edges[i + 3]);
    }
    pen.stroke();
  }
}
