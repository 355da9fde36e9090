// Changing the world by pointer or key: goals, moves, boxes and doors.
import { act } from '../api.js';
import { byId, notify, setPressed, setText } from '../dom.js';
import { bindKeys } from '../keys.js';
import { apart } from '../stage.js';
import { LEAST_RADIUS } from './top.js';
import { isShown, toWorld } from './view.js';
import { Robot, Thing } from './world.js';

/** @typedef {import('../camera.js').Point} Point */
/** @typedef {import('./wire.js').Pose} Pose */
/** @typedef {keyof typeof HINTS} Tool */

const HINTS = {
  choose: '',
  goal: 'Click where it should go, or drag to set the heading too. Enter uses the middle.',
  move: 'Click where to put it, or drag to set the heading too. Enter uses the middle.',
  box: 'Click to drop a box, or click a box to remove it. Enter uses the middle.',
};
/** Pixels by which a click may miss a robot. */
const REACH = 8;
/** With more robots than this, a drag must start on a robot and not just near one, or no floor would be left to pan by. */
const CROWD = 120;

export class Tools {
  /** @type {Tool} */
  tool = 'choose';
  /** @type {{pose: Pose, radius: number} | null} where a drag would put something */
  preview = null;
  #stage;
  #world;
  #choose;
  #live;

  /**
   * @param {import('../stage.js').Stage} stage @param {import('./world.js').World} world
   * @param {(robot: Robot | null) => void} choose @param {boolean} live false in a replay, where one may only choose
   */
  constructor(stage, world, choose, live) {
    this.#stage = stage;
    this.#world = world;
    this.#choose = choose;
    this.#live = live;
    this.take('choose');
    bindKeys({ Escape: () => this.tool === 'choose' ? choose(null) : this.take('choose') });
    if (!live) return;
    for (const tool of /** @type {Tool[]} */ (Object.keys(HINTS))) byId(`tool-${tool}`).onclick = () => this.take(tool);
    bindKeys({ g: () => this.take('goal'), m: () => this.take('move'), b: () => this.take('box'), Enter: () => this.click(stage.camera.middle) });
  }

  /** @param {Tool} tool */
  take(tool) {
    if ((tool === 'goal' || tool === 'move') && !this.#world.chosen) return notify('choose a robot first, in the list or on the map');
    this.#stage.cancelGesture();
    this.tool = tool;
    for (const other of Object.keys(HINTS)) setPressed(byId(`tool-${other}`), other === tool);
    byId('hint').hidden = tool === 'choose';
    setText(byId('hint'), HINTS[tool]);
    this.#stage.canvas.classList.toggle('aiming', tool !== 'choose');
    if (tool !== 'choose') this.#stage.canvas.focus({ preventScroll: true });
    this.#stage.redraw();
  }

  /** The nearest robot at a pixel, or else the box or door there. @param {Point} pixel @param {number} [reach] in pixels */
  pick(pixel, reach = REACH) {
    const { camera } = this.#stage;
    let found = null, least = reach;
    for (const robot of this.#world.robots.filter(isShown)) {
      const at = camera.project(robot.x, robot.y, robot.z + robot.body.height / 2), miss = apart(at, pixel) - robot.body.radius * at.scale;
      if (miss < least) [found, least] = [robot, miss];
    }
    const thing = this.#world.things.find(thing => isShown(thing) && (thing.kind === 'box' || thing.kind === 'door') && covers(thing, camera, pixel));
    return least > 0 && thing ? thing : found;
  }

  /** @param {Point} pixel */
  click(pixel) {
    const picked = this.pick(pixel), at = this.#stage.camera.ground(pixel), { chosen } = this.#world;
    if (this.tool === 'box') {
      if (picked instanceof Thing && picked.kind === 'box') act('DELETE', pathOf(picked));
      else act('PUT', `things/${this.#freeBoxName()}`, toWorld(at));
    } else if (this.tool !== 'choose' && chosen) {
      this.#place(chosen, { ...at, theta: this.tool === 'goal' ? headingTo(chosen, at) : chosen.theta });
    } else if (picked instanceof Thing) {
      if (picked.kind === 'door' && this.#live) workDoor(picked);
    } else {
      this.#choose(picked);
    }
  }

  /** @param {Point} pixel @returns {import('../stage.js').Gesture | null} */
  press(pixel) {
    const { camera } = this.#stage, from = camera.ground(pixel), { chosen } = this.#world;
    if (!this.#live || this.tool === 'box') return null;
    if (this.tool !== 'choose' && chosen) {
      return this.#gesture(chosen.body.radius, to => ({ ...from, theta: headingTo(from, to) }), pose => this.#place(chosen, pose));
    }
    const picked = this.pick(pixel);
    if (!picked || (picked instanceof Thing && picked.kind !== 'box')) return null;
    const crowded = picked !== chosen && this.#world.robots.length > CROWD;
    if (crowded && picked !== this.pick(pixel, LEAST_RADIUS)) return null;
    const { x, y, theta } = picked;
    return this.#gesture(picked.body.radius, to => ({ x: x + to.x - from.x, y: y + to.y - from.y, theta }), pose => {
      if (picked instanceof Robot) {
        this.#choose(picked);
        this.#place(picked, pose);
      } else {
        act('PUT', pathOf(picked), toWorld(pose));
      }
    });
  }

  /** @param {number} radius @param {(to: Point) => Pose} poseAt @param {(pose: Pose) => void} done @returns {import('../stage.js').Gesture} */
  #gesture(radius, poseAt, done) {
    const stage = this.#stage;
    return {
      move: pixel => {
        this.preview = { pose: poseAt(stage.camera.ground(pixel)), radius };
        stage.redraw();
      },
      end: pixel => {
        this.preview = null;
        if (pixel) done(poseAt(stage.camera.ground(pixel)));
      },
    };
  }

  /** @param {Robot} robot @param {Pose} pose */
  #place(robot, { x, y, theta }) {
    const pose = toWorld({ x, y, theta });
    byId('notice').hidden = true; // the refusal of an earlier try would seem to be of this one
    if (this.tool === 'goal') act('PUT', `robots/${robot.id}/goal`, pose);
    else act('PUT', `robots/${robot.id}/pose`, { ...pose, nearby: true });
    this.take('choose');
  }

  #freeBoxName() {
    const taken = new Set(this.#world.things.map(thing => thing.name));
    let name;
    do name = `box_${Math.random().toString(36).slice(2, 6)}`; while (taken.has(name)); // random, since another viewer may drop one too
    return name;
  }
}

/** @param {Thing} thing */
const pathOf = thing => `things/${encodeURIComponent(thing.name)}`;

/** @param {Point} from @param {Point} to */
const headingTo = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);

/** @param {Thing} door */
async function workDoor(door) {
  /** @type {{name: string, open?: boolean}[] | undefined} */
  const things = await act('GET', 'things');
  if (things) await act('PUT', `${pathOf(door)}/door`, { open: !things.find(thing => thing.name === door.name)?.open });
}

/** Whether a pixel is on a thing's bounding box, at the floor or further up. @param {Thing} thing @param {import('../camera.js').Camera} camera @param {Point} pixel */
function covers({ x, y, theta, body }, camera, pixel) {
  const corners = body.polygon.length ? body.polygon : [-1, 1].map(sign => ({ x: sign * body.radius, y: sign * body.radius }));
  const floor = camera.ground(pixel), eye = camera.eye, slack = 3 / camera.scale, cos = Math.cos(theta), sin = Math.sin(theta);
  const within = (/** @type {number} */ value, /** @type {'x' | 'y'} */ axis) => corners.some(c => c[axis] - slack <= value) && corners.some(c => c[axis] + slack >= value);
  return (camera.solid ? [0, 0.25, 0.5, 0.75, 1] : [0]).some(share => {
    const back = share * body.height / eye[2], dx = floor.x + (eye[0] - floor.x) * back - x, dy = floor.y + (eye[1] - floor.y) * back - y;
    return within(cos * dx + sin * dy, 'x') && within(cos * dy - sin * dx, 'y');
  });
}
