// Robots, things and trails from above. The pen draws in the world's units here.
import { colors } from '../theme.js';

/** @typedef {import('./world.js').Robot} Robot */
/** @typedef {import('./wire.js').Pose} Pose */
/** @typedef {CanvasRenderingContext2D} Pen */

/** A robot's least radius in pixels, however far out the view is. */
export const LEAST_RADIUS = 2.5;
/** The radius in pixels from which a robot has room for an arrow. */
const DETAILED = 5;
/** Pieces of trail in one frame. The more robots show, the shorter their trails. */
const TRAIL_BUDGET = 8000;
/** Bodies in one path, which share a colour. */
const BATCH = 32;

/** @param {Robot} robot */
export function robotColor({ state, hue }) {
  return state === 'contact' ? colors.danger : state === 'disconnected' ? colors.faint : colors.robots[hue];
}

/** @param {import('./world.js').Thing} thing */
export function thingColor({ kind, load }) {
  return load ? colors.load : kind === 'box' ? colors.box : kind === 'door' ? colors.good : kind === 'glass' ? colors.faint : colors.actor;
}

/** @param {Pen} pen @param {Robot[]} robots @param {number} scale */
export function drawTrails(pen, robots, scale) {
  const longest = 2 * Math.floor(TRAIL_BUDGET / robots.length), bands = longest > 24 ? 3 : 1;
  pen.lineWidth = (robots.length > 300 ? 1 : 1.75) / scale;
  for (let band = 0; band < bands; band++) { // the oldest is the faintest
    pen.globalAlpha = 0.5 * (band + 1) / (bands + 0.3);
    inBatches(pen, robots, robot => colors.robots[robot.hue], () => pen.stroke(), ({ trail, x, y }) => {
      const points = Math.min(trail.length, longest) / 2, start = trail.length - 2 * points;
      const from = start + 2 * Math.floor(points * band / bands), to = start + 2 * Math.floor(points * (band + 1) / bands);
      pen.moveTo(trail[from], trail[from + 1]);
      for (let i = from + 2; i <= to; i += 2) pen.lineTo(trail[i] ?? x, trail[i + 1] ?? y);
    });
  }
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {import('./world.js').Thing[]} things @param {number} scale */
export function drawThings(pen, things, scale) {
  pen.lineWidth = 1.5 / scale;
  inBatches(pen, things, thingColor, () => {
    pen.globalAlpha = 0.3;
    pen.fill();
    pen.globalAlpha = 1;
    pen.stroke();
  }, thing => {
    traceBody(pen, thing, thing.body, scale);
    if (thing.load?.kind === 'shelf') traceDiagonals(pen, thing);
    if (thing.kind !== 'person' && thing.kind !== 'vehicle') return;
    const reach = Math.min(thing.body.radius, 0.4);
    pen.moveTo(thing.x, thing.y);
    pen.lineTo(thing.x + reach * Math.cos(thing.theta), thing.y + reach * Math.sin(thing.theta));
  });
}

/** @param {Pen} pen @param {Robot[]} robots @param {number} scale */
export function drawRobots(pen, robots, scale) {
  const detailed = (/** @type {Robot} */ robot) => robot.body.radius * scale >= DETAILED;
  inBatches(pen, robots, robotColor, () => pen.fill(), robot => {
    if (detailed(robot)) traceBody(pen, robot, robot.body, scale);
    else traceArrow(pen, robot, 1.5 * Math.max(robot.body.radius, LEAST_RADIUS / scale));
  });
  inBatches(pen, robots.filter(detailed), () => colors.floor, () => pen.fill(), robot => traceArrow(pen, robot, Math.min(0.72 * robot.body.radius, 0.2)));
}

/** @param {Pen} pen @param {Pose} pose @param {import('./wire.js').Body} body @param {number} scale */
function traceBody(pen, { x, y, theta }, { polygon, radius }, scale) {
  if (polygon.length === 0) {
    const shown = Math.max(radius, LEAST_RADIUS / scale);
    pen.moveTo(x + shown, y);
    pen.arc(x, y, shown, 0, 2 * Math.PI);
    return;
  }
  const cos = Math.cos(theta), sin = Math.sin(theta);
  for (let i = 0; i <= polygon.length; i++) {
    const corner = polygon[i % polygon.length];
    pen[i ? 'lineTo' : 'moveTo'](x + cos * corner.x - sin * corner.y, y + sin * corner.x + cos * corner.y);
  }
}

/** @param {Pen} pen @param {import('./world.js').Thing} thing a rectangle */
function traceDiagonals(pen, { x, y, theta, body }) {
  const cos = Math.cos(theta), sin = Math.sin(theta);
  for (const corner of body.polygon) {
    pen.moveTo(x, y);
    pen.lineTo(x + cos * corner.x - sin * corner.y, y + sin * corner.x + cos * corner.y);
  }
}

/** @param {Pen} pen @param {Pose} pose @param {number} length from the middle to the tip */
function traceArrow(pen, { x, y, theta }, length) {
  const dx = length * Math.cos(theta), dy = length * Math.sin(theta);
  pen.moveTo(x + dx, y + dy);
  pen.lineTo(x - 0.65 * (dx + dy), y - 0.65 * (dy - dx));
  pen.lineTo(x - 0.3 * dx, y - 0.3 * dy);
  pen.lineTo(x - 0.65 * (dx - dy), y - 0.65 * (dy + dx));
}

/**
 * Traces the items colour by colour, a few to a path.
 * @template T
 * @param {Pen} pen @param {T[]} items @param {(item: T) => string} colorOf @param {() => void} paint @param {(item: T) => void} trace
 */
function inBatches(pen, items, colorOf, paint, trace) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const color = colorOf(item), group = groups.get(color);
    if (group) group.push(item);
    else groups.set(color, [item]);
  }
  for (const [color, group] of groups) {
    pen.fillStyle = pen.strokeStyle = color;
    for (let start = 0; start < group.length; start += BATCH) {
      pen.beginPath();
      group.slice(start, start + BATCH).forEach(trace);
      paint();
    }
  }
}
