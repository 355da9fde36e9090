// The unit meshes that the 3D view scales into every shape: triangles, counter-clockwise from
// outside, with a position and a normal at each corner.

/** @typedef {Float32Array} Form */

const SIDES = 20;

/** @param {number} count */
const circle = count => Array.from({ length: count }, (_, i) => [Math.cos(2 * Math.PI * i / count), Math.sin(2 * Math.PI * i / count)]);

/**
 * An upright solid of height 1, centred on z = 0.
 * @param {number[][]} outline counter-clockwise @param {boolean} [round] shade the sides as a cylinder's
 * @returns {Form}
 */
export function prism(outline, round = false) {
  const corners = [];
  for (const [a, b, c] of triangulate(outline)) {
    for (const p of [a, b, c]) corners.push(...p, 0.5, 0, 0, 1);
    for (const p of [c, b, a]) corners.push(...p, -0.5, 0, 0, -1);
  }
  outline.forEach((a, i) => {
    const b = outline[(i + 1) % outline.length], outward = [b[1] - a[1], a[0] - b[0]];
    const corner = (/** @type {number[]} */ p, /** @type {number} */ z) => [...p, z, ...(round ? p : outward), 0];
    corners.push(...corner(a, -0.5), ...corner(b, -0.5), ...corner(b, 0.5), ...corner(a, -0.5), ...corner(b, 0.5), ...corner(a, 0.5));
  });
  return new Float32Array(corners);
}

/** Cuts off one corner after another, so that an outline need not be convex. @param {number[][]} outline counter-clockwise */
function triangulate(outline) {
  const leftOf = (/** @type {number[]} */ a, /** @type {number[]} */ b, /** @type {number[]} */ p) => (b[0] - a[0]) * (p[1] - a[1]) >= (b[1] - a[1]) * (p[0] - a[0]);
  const rest = [...outline], triangles = [];
  const cornerAt = (/** @type {number} */ i) => [i + rest.length - 1, i, i + 1].map(k => rest[k % rest.length]);
  while (rest.length >= 3) {
    const free = Math.max(0, rest.findIndex((_, i) => {
      const [a, b, c] = cornerAt(i);
      return leftOf(a, b, c) && !rest.some(p => p !== a && p !== b && p !== c && leftOf(a, b, p) && leftOf(b, c, p) && leftOf(c, a, p));
    }));
    triangles.push(cornerAt(free));
    rest.splice(free, 1);
  }
  return triangles;
}

function sphere() {
  const bands = 8, around = circle(2 * bands), corners = [];
  for (let band = 0; band < bands; band++) {
    for (let i = 0; i < around.length; i++) {
      for (const [across, up] of [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]) {
        const latitude = Math.PI * ((band + up) / bands - 0.5);
        const point = [...around[(i + across) % around.length].map(v => v * Math.cos(latitude)), Math.sin(latitude)];
        corners.push(...point, ...point);
      }
    }
  }
  return new Float32Array(corners);
}

/** Sides of 1. */
export const BOX = prism([[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]]);
/** Radius 1, length 1. */
export const CYLINDER = prism(circle(SIDES), true);
/** Radius 1. */
export const SPHERE = sphere();

/** The x, y and z axes of something turned about z. @param {number} yaw */
export function yawAxes(yaw) {
  const cos = Math.cos(yaw), sin = Math.sin(yaw);
  return [cos, sin, 0, -sin, cos, 0, 0, 0, 1];
}

/** The x, y and z axes of something turned by a quaternion. @param {number[]} quaternion w, x, y, z */
export function quaternionAxes([w, x, y, z]) {
  return [
    1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y),
    2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x),
    2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y),
  ];
}

/** The axes of a body that is turned by roll, then by pitch, then by yaw. @param {number} roll @param {number} pitch @param {number} yaw */
export function tiltedAxes(roll, pitch, yaw) {
  const [cr, cp, cy] = [roll, pitch, yaw].map(Math.cos), [sr, sp, sy] = [roll, pitch, yaw].map(Math.sin);
  return [cy * cp, sy * cp, -sp, cy * sp * sr - sy * cr, sy * sp * sr + cy * cr, cp * sr, cy * sp * cr + sy * sr, sy * sp * cr - cy * sr, cp * cr];
}

/** Takes a vector from the frame that has those axes to its parent's. @param {number[]} axes @param {number} x @param {number} y @param {number} z */
export const along = (axes, x, y, z) => [0, 1, 2].map(i => axes[i] * x + axes[3 + i] * y + axes[6 + i] * z);
