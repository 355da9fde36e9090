// Draws a contest's shapes, in both views. Package picture says what each kind means.
import { BOX, CYLINDER, prism, quaternionAxes, SPHERE, yawAxes } from '../solid/forms.js';
import { channels, font } from '../theme.js';

/** @typedef {import('../camera.js').Camera} Camera */
/** @typedef {{kind: string, color: string, at?: number[], size?: number[], yaw?: number, quat?: number[], points?: number[][], text?: string}} Shape */

const ZERO = [0, 0, 0];
/** Pixels below which letters cannot be read. */
const SMALLEST_TEXT = 8;
/** The sum of red, green and blue above which text gets a dark rim. */
const LIGHT = 2.4;

/** @param {Shape} shape */
const axesOf = shape => shape.quat ? quaternionAxes(shape.quat) : yawAxes(shape.yaw ?? 0);

/** The centres of a capsule's or cylinder's ends. @param {number[]} at @param {number[]} axes @param {number} length */
const endsOf = (at, axes, length) => [-0.5, 0.5].map(side => at.map((value, i) => value + side * length * axes[6 + i]));

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Shape[]} shapes */
export function drawFromAbove(pen, camera, shapes) {
  pen.lineJoin = 'round';
  for (const shape of shapes) {
    if (shape.kind === 'text') {
      drawText(pen, camera, shape);
      continue;
    }
    pen.save();
    camera.enter(pen);
    pen.fillStyle = pen.strokeStyle = shape.color;
    pen.beginPath();
    drawOutline(pen, shape, 1 / camera.scale);
    pen.restore();
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Shape} shape @param {number} pixel the least width of a line */
function drawOutline(pen, shape, pixel) {
  const { kind, at = ZERO, size = ZERO, points = [] } = shape, axes = axesOf(shape);
  if (kind === 'line' || kind === 'polygon') {
    for (const [x, y] of points) pen.lineTo(x, y);
    pen.lineWidth = Math.max(size[0], pixel);
    return kind === 'line' ? pen.stroke() : pen.fill();
  }
  if (kind === 'box') {
    for (const [x, y] of boxShadow(at, axes, size)) pen.lineTo(x, y);
    return pen.fill();
  }
  const [a, b] = endsOf(at, axes, kind === 'sphere' ? 0 : size[1]), radius = Math.max(size[0], pixel / 2);
  const along = Math.atan2(axes[7], axes[6]), depth = kind === 'cylinder' ? radius * Math.abs(axes[8]) : radius;
  pen.ellipse(a[0], a[1], depth, radius, along, Math.PI / 2, 3 * Math.PI / 2);
  pen.ellipse(b[0], b[1], depth, radius, along, -Math.PI / 2, Math.PI / 2);
  pen.fill();
}

/** A box from above is a hexagon whose sides are its three edges, in order of angle, twice. @param {number[]} at @param {number[]} axes @param {number[]} size */
function boxShadow(at, axes, size) {
  const edges = size.map((length, i) => [axes[3 * i] * length, axes[3 * i + 1] * length])
    .map(([x, y]) => y < 0 ? [-x, -y] : [x, Math.abs(y)])
    .sort((a, b) => Math.atan2(a[1], a[0]) - Math.atan2(b[1], b[0]));
  let [x, y] = [0, 1].map(i => at[i] - (edges[0][i] + edges[1][i] + edges[2][i]) / 2);
  return [1, -1].flatMap(sign => edges.map(edge => [x += sign * edge[0], y += sign * edge[1]]));
}

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Shape} shape */
function drawText(pen, camera, { at = ZERO, size = ZERO, color, text = '' }) {
  const pixel = camera.project(at[0], at[1], at[2]);
  if (!pixel.scale) return;
  pen.font = font(Math.max(SMALLEST_TEXT, Math.round(size[0] * pixel.scale)), 650);
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  const [red, green, blue] = channels(color);
  if (red + green + blue > LIGHT) { // it may lie over something as light, such as a robot's head
    pen.strokeStyle = '#00000073';
    pen.lineWidth = 2.5;
    pen.lineJoin = 'round';
    pen.strokeText(text, pixel.x, pixel.y);
  }
  pen.fillStyle = color;
  pen.fillText(text, pixel.x, pixel.y);
}

/** @type {WeakMap<Shape, import('../solid/forms.js').Form>} so that a field's polygons are cut up once */
const polygons = new WeakMap();

/**
 * Text goes to the pen, whose canvas lies over the renderer's.
 * @param {CanvasRenderingContext2D} pen @param {import('../solid/renderer.js').Renderer} renderer @param {Camera} camera @param {Shape[]} shapes
 */
export function drawInSpace(pen, renderer, camera, shapes) {
  for (const shape of shapes) {
    const { kind, color, at = ZERO, size = ZERO, points = [] } = shape, axes = axesOf(shape), [radius, length] = size;
    if (kind === 'text') drawText(pen, camera, shape);
    if (kind === 'box') renderer.add(BOX, at, axes, size, color);
    if (kind === 'sphere') renderer.add(SPHERE, at, axes, [radius, radius, radius], color);
    if (kind === 'cylinder' || kind === 'capsule') renderer.add(CYLINDER, at, axes, [radius, radius, length], color);
    if (kind === 'capsule') endsOf(at, axes, length).forEach(end => renderer.add(SPHERE, end, axes, [radius, radius, radius], color));
    if (kind === 'polygon') {
      const form = polygons.get(shape) ?? prism(counterClockwise(points));
      polygons.set(shape, form);
      renderer.add(form, [0, 0, at[2]], yawAxes(0), [1, 1, 0], color);
    }
    for (let i = 1; kind === 'line' && i < points.length; i++) {
      const [ax, ay] = points[i - 1], [bx, by] = points[i], width = Math.max(size[0], 1 / camera.scale);
      renderer.add(BOX, [(ax + bx) / 2, (ay + by) / 2, at[2]], yawAxes(Math.atan2(by - ay, bx - ax)), [Math.hypot(bx - ax, by - ay) + width, width, 0], color);
    }
  }
}

/** @param {number[][]} points */
function counterClockwise(points) {
  const area = points.reduce((sum, [x, y], i) => sum + x * points[(i + 1) % points.length][1] - y * points[(i + 1) % points.length][0], 0);
  return area > 0 ? points : points.toReversed();
}
