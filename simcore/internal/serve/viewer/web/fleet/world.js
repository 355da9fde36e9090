// What the page knows of the world: the latest frame, and poses interpolated towards it.
import { wrap } from '../format.js';
import { ROBOT_HUES } from '../theme.js';
import { Scan } from './scan.js';
import { isShown, shown, toPage } from './view.js';

/** @typedef {import('./wire.js').Pose} Pose */
/** @typedef {import('./wire.js').Body} Body */
/** @typedef {'driving' | 'contact' | 'timed_out' | 'disconnected'} State */

const CONTACT = 1, TIMED_OUT = 2, PARKED = 4;
const THING_KINDS = /** @type {const} */ (['box', 'person', 'vehicle', 'door', 'glass']);
/** A trail has a point every so many metres, and at most so many. */
const TRAIL_STEP = 0.2, TRAIL_POINTS = 36;
/** Metres between two frames beyond which a body is drawn to jump, not to glide. */
const JUMP = 1.5;
/** Milliseconds for which a contact stays marked, since it may last a single tick. */
export const CONTACT_GLOW = 900;

/** A robot or a thing. Its x, y and theta are where it is drawn. */
export class Mover {
  x = NaN;
  y = NaN;
  theta = 0;
  level = 0;
  /** @type {import('./wire.js').Stance} with z from the main floor */
  stance = { z: 0, roll: 0, pitch: 0 };
  #from = { x: 0, y: 0, theta: 0 };
  #to = { x: NaN, y: NaN, theta: 0 };

  /** @param {string} name @param {Body} body */
  constructor(name, body) {
    this.name = name;
    this.body = body;
  }

  /** Its height above the level that is shown. */
  get z() { return this.stance.z - shown.z; }

  /** @param {Float32Array} stances empty on flat ground @param {number} i */
  stand(stances, i) {
    const [z = 0, roll = 0, pitch = 0, level = 0] = stances.subarray(4 * i, 4 * i + 4);
    [this.stance, this.level] = [{ z, roll, pitch }, level];
  }

  /**
   * Sets out for pose i, and says whether that is a jump.
   * @param {Float32Array} poses @param {number} i @param {number} elapsed simulated seconds since the last pose
   */
  aim(poses, i, elapsed) {
    const to = { x: poses[3 * i], y: poses[3 * i + 1], theta: poses[3 * i + 2] };
    const way = Math.abs(to.x - this.#to.x) + Math.abs(to.y - this.#to.y);
    const jump = elapsed < 0 || (elapsed === 0 && way > 0) || !(way < JUMP);
    // Not from where it was last drawn: on a slow page, which gets frames in bursts, it would never catch up.
    this.#from = jump ? to : this.#to;
    this.#to = to;
    this.glide(0);
    return jump;
  }

  /** @param {number} share of the way, from 0 to 1 */
  glide(share) {
    const from = this.#from, to = this.#to;
    this.x = from.x + (to.x - from.x) * share;
    this.y = from.y + (to.y - from.y) * share;
    this.theta = from.theta + wrap(to.theta - from.theta) * share;
  }
}

export class Thing extends Mover {
  /** @param {import('./wire.js').Roster['things'][number]} entry @param {import('./loads.js').Load | undefined} load */
  constructor({ name, body, kind }, load) {
    super(name, body);
    this.load = load;
    this.kind = THING_KINDS[kind];
  }
}

export class Robot extends Mover {
  /** @type {State} */
  state = 'driving';
  touchedAt = -Infinity;
  /** @type {number[]} x and y, oldest first */
  trail = [];
  /** @type {Pose | null} */
  goal = null;

  /** @param {number} id @param {string} name @param {import('./wire.js').Model} model */
  constructor(id, name, model) {
    super(name, model.body);
    this.id = id;
    this.model = model;
    this.hue = id % ROBOT_HUES;
  }

  /** @param {number} flags @param {number} now */
  setFlags(flags, now) {
    if (flags & CONTACT) this.touchedAt = now;
    this.state = flags & CONTACT ? 'contact' : !(flags & TIMED_OUT) ? 'driving' : flags & PARKED ? 'disconnected' : 'timed_out';
  }

  extendTrail() {
    const { trail, x, y } = this, last = trail.length - 2;
    if (last >= 0 && Math.abs(x - trail[last]) + Math.abs(y - trail[last + 1]) < TRAIL_STEP) return;
    if (trail.length === 2 * TRAIL_POINTS) trail.splice(0, 2);
    trail.push(x, y);
  }
}

export class World {
  /** @type {Robot[]} */
  robots = [];
  /** @type {Thing[]} */
  things = [];
  /** @type {Robot | null} */
  chosen = null;
  /** Whether a fault withholds the chosen robot's scans. */
  lidarOff = false;
  /** @type {Pose | null} where the chosen robot's odometry puts it, less where it truly is */
  drift = null;
  /** @type {(import('../camera.js').Point & {level?: number})[]} what the chosen robot has planned */
  path = [];
  /** Whether any frame has come. */
  known = false;

  /** @type {Map<number, Scan>} the latest of each of the chosen robot's lidars */
  #scans = new Map();
  /** @type {Map<string, import('./loads.js').Load>} by name */
  #loads = new Map();
  /** @type {Map<number, Robot>} */
  #byId = new Map();
  /** @type {import('./wire.js').Roster | null} held back until its poses come */
  #roster = null;
  #time = 0;
  #arrived = 0;
  /** Milliseconds between frames, smoothed. */
  #gap = 50;
  #restless = 0;
  /** @type {import('./wire.js').Frame | undefined} */
  #frame;
  /** @type {string | undefined} */
  #chosenName;
  #replay;

  /** @param {boolean} replay in which a robot is chosen again when it returns, since a seek may pass a time without it */
  constructor(replay) {
    this.#replay = replay;
  }

  /** The chosen robot's scans that belong to the moment on screen. */
  get scans() {
    return this.lidarOff || !this.chosen || !isShown(this.chosen) ? [] : [...this.#scans.values()].filter(scan => scan.fits(this.#time));
  }

  /** Takes a message in, and says whether anything looks different. @param {ReturnType<import('./wire.js').decodeServerMessage>} message */
  update({ roster, fleet }) {
    this.#roster = roster ?? this.#roster;
    if (!fleet) return false;
    const scansBefore = this.scans.length, now = performance.now(), changed = this.#roster !== null || differs(fleet, this.#frame), elapsed = fleet.time - this.#time;
    if (this.#roster) this.#enrol(this.#roster);
    this.#gap += (Math.min(now - this.#arrived, 500) - this.#gap) / 4;
    [this.#roster, this.#frame, this.#time, this.#arrived, this.known] = [null, fleet, fleet.time, now, true];

    this.robots.forEach((robot, i) => {
      const { level } = robot;
      robot.stand(fleet.robotStances, i);
      const jumped = robot.aim(fleet.robotPoses, i, elapsed) || robot.level !== level;
      if (jumped) robot.trail = [];
      if (jumped && robot === this.chosen) this.#scans.clear();
      robot.extendTrail();
      robot.setFlags(fleet.robotFlags[i], now);
      robot.goal = null;
      if (robot.state === 'contact') this.#restless = now + CONTACT_GLOW;
    });
    this.things.forEach((thing, i) => {
      thing.stand(fleet.thingStances, i);
      thing.aim(fleet.thingPoses, i, elapsed);
    });
    const { origin = { x: 0, y: 0 } } = fleet;
    for (const { robotId, pose } of fleet.goals) {
      const robot = this.#byId.get(robotId);
      if (robot) robot.goal = toPage(pose, origin);
    }
    fleet.scans.forEach(packet => this.#takeScans({ ...packet, groundTruth: toPage(packet.groundTruth, origin) }));
    if (changed) this.#restless = Math.max(this.#restless, now + 2 * this.#gap);
    return changed || this.scans.length !== scansBefore;
  }

  /** Moves everything to where it is drawn now, and says whether more frames are needed. @param {number} now */
  glide(now) {
    const share = now < this.#restless ? Math.min((now - this.#arrived) / this.#gap, 1) : 1;
    for (const robot of this.robots) robot.glide(share);
    for (const thing of this.things) thing.glide(share);
    return now < this.#restless;
  }

  /** @param {Map<string, import('./loads.js').Load>} loads by name */
  setLoads(loads) {
    this.#loads = loads;
    for (const thing of this.things) thing.load = loads.get(thing.name);
  }

  /** @param {Robot | null} robot */
  choose(robot) {
    this.#chosenName = robot?.name;
    this.#setChosen(robot);
  }

  /** @param {Robot | null} robot */
  #setChosen(robot) {
    if (robot === this.chosen) return;
    [this.chosen, this.drift, this.lidarOff, this.path] = [robot, null, false, []];
    this.#scans.clear();
  }

  /** Keeps the trails of the robots that stay. The selection goes by name, which outlives a restart of the core. @param {import('./wire.js').Roster} roster */
  #enrol({ robots, things, models }) {
    const modelsByName = new Map(models.map(model => [model.name, model]));
    this.robots = robots.map(({ id, name, model }) => {
      const known = this.#byId.get(id), current = modelsByName.get(model) ?? models[0];
      return known?.name === name ? Object.assign(known, { model: current, body: current.body }) : new Robot(id, name, current);
    });
    this.#byId = new Map(this.robots.map(robot => [robot.id, robot]));
    this.things = things.map(entry => new Thing(entry, this.#loads.get(entry.name)));
    const chosen = this.robots.find(robot => robot.name === this.#chosenName) ?? null;
    if (this.#replay) this.#setChosen(chosen);
    else this.choose(chosen);
  }

  /** @param {import('./wire.js').Packet} packet */
  #takeScans({ robotId, lidar, moreLidars, groundTruth }) {
    if (robotId !== this.chosen?.id) return;
    for (const { index, ranges } of lidar ? [lidar, ...moreLidars] : moreLidars) {
      this.#scans.set(index, new Scan(this.chosen.model.lidars[index], ranges, groundTruth));
    }
  }
}

/** A paused world keeps sending the same frame. @param {import('./wire.js').Frame} a @param {import('./wire.js').Frame | undefined} b */
function differs(a, b) {
  const same = (/** @type {Float32Array | Uint8Array} */ these, /** @type {Float32Array | Uint8Array} */ those) => these.every((value, i) => value === those[i]);
  return !b || a.scans.length > 0 || !same(a.robotPoses, b.robotPoses) || !same(a.thingPoses, b.thingPoses)
    || a.robotStances.length !== b.robotStances.length || !same(a.robotStances, b.robotStances)
    || !same(a.robotFlags, b.robotFlags) || JSON.stringify(a.goals) !== JSON.stringify(b.goals);
}
