// Robots and things in 3D.
import { along, CYLINDER, prism, SPHERE, tiltedAxes, yawAxes } from '../solid/forms.js';
import { colors } from '../theme.js';
import { robotColor, thingColor } from './top.js';

/** @typedef {import('../solid/renderer.js').Renderer} Renderer */
/** @typedef {import('./world.js').Mover} Mover */

const ARROW = prism([[1, 0], [-0.65, 0.65], [-0.3, 0], [-0.65, -0.65]]);
const TYRE = '#232a36';
/** The radius of a shelf's legs, in metres. */
const LEG = 0.025;

/** @type {WeakMap<import('./wire.js').Body, import('../solid/forms.js').Form>} */
const prisms = new WeakMap();

/** The point at a height on a body's own upright axis, and its axes. @param {Mover} mover @param {number} height @returns {[number[], number[]]} */
function above({ x, y, z, theta, stance: { roll, pitch } }, height) {
  const axes = roll || pitch ? tiltedAxes(roll, pitch, theta) : yawAxes(theta), up = along(axes, 0, 0, height);
  return [[x + up[0], y + up[1], z + up[2]], axes];
}

/** Adds the part of a body between two heights. @param {Renderer} renderer @param {Mover} mover @param {number} bottom @param {number} top @param {string} color */
function addSlab(renderer, mover, bottom, top, color) {
  const { body } = mover, round = body.polygon.length === 0, width = round ? body.radius : 1;
  let form = round ? CYLINDER : prisms.get(body);
  if (!form) prisms.set(body, form = prism(body.polygon.map(corner => [corner.x, corner.y])));
  renderer.add(form, ...above(mover, (bottom + top) / 2), [width, width, top - bottom], color);
}

/** @param {Renderer} renderer @param {import('./world.js').Robot[]} robots @param {number} scale */
export function addRobots(renderer, robots, scale) {
  for (const robot of robots) {
    const { height, radius } = robot.body, detailed = radius * scale > 3, skirt = detailed ? 0.18 * height : 0;
    addSlab(renderer, robot, skirt, height, robotColor(robot));
    if (!detailed) continue;
    const arrow = Math.min(0.72 * radius, 0.2);
    addSlab(renderer, robot, 0, skirt, TYRE);
    renderer.add(ARROW, ...above(robot, height), [arrow, arrow, 0.02], colors.floor);
  }
}

/** @param {Renderer} renderer @param {import('./world.js').Thing[]} things */
export function addThings(renderer, things) {
  for (const thing of things) {
    const { height, radius } = thing.body, head = thing.kind === 'person' ? Math.min(0.65 * radius, height / 4) : 0;
    const clearance = thing.load?.clearance ?? 0;
    addSlab(renderer, thing, clearance, height - 2 * head, thingColor(thing));
    if (clearance) addLegs(renderer, thing, clearance);
    if (head) renderer.add(SPHERE, [thing.x, thing.y, thing.z + height - head], yawAxes(0), [head, head, head], thingColor(thing));
  }
}

/** @param {Renderer} renderer @param {import('./world.js').Thing} thing @param {number} height */
function addLegs(renderer, thing, height) {
  const [middle, axes] = above(thing, height / 2);
  for (const { x, y } of thing.body.polygon) {
    const offset = along(axes, x - Math.sign(x) * LEG, y - Math.sign(y) * LEG, 0);
    renderer.add(CYLINDER, middle.map((value, i) => value + offset[i]), axes, [LEG, LEG, height], thingColor(thing));
  }
}
