// What is drawn on the floor about traffic: the lanes, where robots have waited, and the chosen robot's path.
// The pen draws in pixels here, so that both views share it.
import { call, repeat } from '../api.js';
import { byId, setText } from '../dom.js';
import { count, fixed } from '../format.js';
import { colors, font } from '../theme.js';
import { isShown, shown, toPage } from './view.js';

/** @typedef {import('../camera.js').Point & {level?: number}} Point */
/** @typedef {import('../camera.js').Camera} Camera */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{nodes: (Point & {name: string})[], edges: {from: number, to: number, speed?: number, speed_share?: number, lift?: string}[]}} Graph */

/** The least length in pixels of a lane that has room for an arrow, and of one that has room for its limit. */
const ARROW_ROOM = 16, LIMIT_ROOM = 110;
/** With more lanes than this in view, they are plain lines. */
const MANY_LANES = 3000;

export class Traffic {
  /** @type {{from: Point, to: Point, oneWay: boolean, limit: string}[]} */
  #lanes = [];
  /** @type {{level: number, size: number, cells: (Point & {seconds: number})[]}} with the most waiting first */
  #heat = { level: 0, size: 1, cells: [] };
  #showLanes = byId('show-lanes', HTMLInputElement);
  #showWaiting = byId('show-waiting', HTMLInputElement);
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
    this.#showLanes.onchange = redraw;
    this.#showWaiting.onchange = () => {
      byId('waiting-scale').hidden = !this.#showWaiting.checked;
      redraw();
    };
    repeat(1000, () => this.#refreshHeat());
  }

  /** A two-way lane becomes one line, and a ride in a lift none. @param {Graph} graph */
  setLanes({ nodes, edges }) {
    const points = nodes.map(node => toPage(node)), ways = new Set(edges.map(({ from, to }) => `${from} ${to}`));
    this.#lanes = edges.flatMap(({ from, to, speed, speed_share: share, lift }) => {
      const oneWay = !ways.has(`${to} ${from}`), limit = speed ? `${speed} m/s` : share && share < 1 ? `${fixed(100 * share, 0)}%` : '';
      return lift || (!oneWay && from > to && !limit) ? [] : [{ from: points[from], to: points[to], oneWay, limit }];
    });
    byId('lanes-control').hidden = edges.length === 0;
  }

  async #refreshHeat() {
    if (!this.#showWaiting.checked) return;
    const { level } = shown, { size, cells } = await call('GET', `report/waiting?level=${level}`);
    this.#heat = { level, size, cells: cells.map((/** @type {Point} */ cell) => toPage(cell)) };
    setText(byId('waiting-most'), cells.length ? `${count(Math.ceil(cells[0].seconds))} s` : 'none yet');
    this.#redraw();
  }

  /** @param {Pen} pen @param {Camera} camera @param {import('./world.js').World} world */
  draw(pen, camera, { chosen, path }) {
    pen.save();
    pen.lineJoin = pen.lineCap = 'round';
    if (this.#showWaiting.checked && isShown(this.#heat)) this.#drawHeat(pen, camera);
    if (this.#showLanes.checked) this.#drawLanes(pen, camera);
    if (chosen) drawPath(pen, camera, [chosen, ...path], colors.robots[chosen.hue]);
    pen.restore();
  }

  /** @param {Pen} pen @param {Camera} camera */
  #drawHeat(pen, camera) {
    const { size, cells } = this.#heat, half = size / 2;
    pen.fillStyle = colors.danger;
    for (const { x, y, seconds } of cells) {
      pen.globalAlpha = 0.06 + 0.64 * seconds / cells[0].seconds;
      pen.beginPath();
      for (const [dx, dy] of [[-half, -half], [half, -half], [half, half], [-half, half]]) {
        const at = camera.project(x + dx, y + dy);
        pen.lineTo(at.x, at.y);
      }
      pen.fill();
    }
    pen.globalAlpha = 1;
  }

  /** @param {Pen} pen @param {Camera} camera */
  #drawLanes(pen, camera) {
    const lanes = this.#lanes.filter(({ from, to }) => isShown(from) || isShown(to))
      .map(lane => ({ ...lane, a: camera.project(lane.from.x, lane.from.y), b: camera.project(lane.to.x, lane.to.y) }))
      .filter(({ a, b }) => Math.max(a.x, b.x) > 0 && Math.max(a.y, b.y) > 0 && Math.min(a.x, b.x) < camera.width && Math.min(a.y, b.y) < camera.height);
    const lines = new Path2D(), arrows = new Path2D(), labelled = new Set();
    pen.font = font(10, 450);
    pen.textAlign = 'center';
    pen.fillStyle = colors.faint;
    for (const { a, b, oneWay, limit } of lanes) {
      lines.moveTo(a.x, a.y);
      lines.lineTo(b.x, b.y);
      const length = Math.hypot(b.x - a.x, b.y - a.y), dx = 4 * (b.x - a.x) / length, dy = 4 * (b.y - a.y) / length, x = (a.x + b.x) / 2, y = (a.y + b.y) / 2;
      if (lanes.length > MANY_LANES || length < ARROW_ROOM) continue;
      if (oneWay) arrows.addPath(new Path2D(`M${x - dx - dy} ${y - dy + dx}L${x + dx} ${y + dy}L${x - dx + dy} ${y - dy - dx}`));
      if (!limit || length < LIMIT_ROOM || labelled.has(`${x} ${y} ${limit}`)) continue;
      labelled.add(`${x} ${y} ${limit}`);
      pen.fillText(limit, x - 6 * dy, y + 3 * dx + 3); // on the right of its way
    }
    pen.strokeStyle = colors.lane;
    pen.lineWidth = 2.5;
    pen.stroke(lines);
    pen.strokeStyle = colors.faint;
    pen.lineWidth = 1.5;
    pen.stroke(arrows);
  }
}

/** Draws the stretches that are on the level that is shown. @param {Pen} pen @param {Camera} camera @param {Point[]} path @param {string} color */
function drawPath(pen, camera, path, color) {
  pen.beginPath();
  path.forEach((point, i) => {
    const at = camera.project(point.x, point.y);
    pen[i > 0 && isShown(point) && isShown(path[i - 1]) ? 'lineTo' : 'moveTo'](at.x, at.y);
  });
  pen.strokeStyle = color;
  pen.lineWidth = 2.5;
  pen.stroke();
}
