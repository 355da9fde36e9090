// The panel with the chosen robot's state and scans.
import { act, call, repeat } from '../api.js';
import { byId, make, setFacts, setName, setText } from '../dom.js';
import { count, degrees, fixed } from '../format.js';
import { drawDial } from './scan.js';
import { SensorPanel } from './sensors.js';
import { toPage } from './view.js';

/** @typedef {import('./wire.js').Pose} Pose */
/** @typedef {{linear: number, lateral: number, angular: number}} Twist */
/**
 * @typedef {Pose & {id: number, model: string, velocity: Twist, command: Twist, odom: Pose, state: import('./world.js').State | 'flat', dock?: string,
 *   z: number, pitch: number, roll: number, off_known_floor: boolean, connected: boolean, wanders: boolean, overruled: boolean, collisions: number, goal: Pose | null, goals_reached: number, command_rate: number,
 *   fleet?: boolean, waits_for?: {kind: string, name?: string}, load?: string,
 *   dropped: number, faults: {lidar_off?: boolean, slip?: number, delay?: number, sensors?: {name: string, off?: boolean}[]}}} Truth
 */

const REASONS = {
  contact: 'Stopped by contact: something is in its way.',
  flat: 'Stopped: its battery is flat.',
  timed_out: 'Stopped by time-out: no command came.',
  disconnected: 'Stopped: its controller is disconnected.',
};

export class Inspector {
  #world;
  #driver;
  #redraw;

  /**
   * @param {import('./world.js').World} world @param {import('./drive.js').Driver | null} driver null in a replay
   * @param {() => void} redraw asks for the picture, which shows the drift and the scans too
   */
  constructor(world, driver, redraw) {
    this.#world = world;
    this.#driver = driver;
    this.#redraw = redraw;
    byId('poses').append(...['True', 'Odometry', 'Drift'].map(name => make('tr', make('th', name), make('td'), make('td'), make('td'))));
    byId('clear-goal').onclick = () => act('DELETE', `robots/${world.chosen?.id}/goal`);
    new SensorPanel(world);
    repeat(200, () => this.#refresh());
  }

  /** Shows the robot that has just been chosen, if any. */
  open() {
    const { chosen } = this.#world;
    byId('inspector').hidden = !chosen;
    // The figures are another robot's until the next answer comes.
    if (chosen?.name !== byId('robot-name').textContent) byId('inspector').classList.add('is-loading');
    setName(byId('robot-name'), chosen?.name ?? '');
  }

  async #refresh() {
    const robot = this.#world.chosen;
    if (!robot) return;
    /** @type {Truth} */
    const truth = await call('GET', `robots/${robot.id}`);
    /** @type {Pose[]} */
    const planned = truth.fleet ? (await call('GET', `robots/${robot.id}/path`)).path : [], path = planned.map(pose => toPage(pose));
    if (robot !== this.#world.chosen) return;
    const { odom, state } = truth, drift = { x: odom.x - truth.x, y: odom.y - truth.y, theta: odom.theta - truth.theta };
    const lidarOff = truth.faults.lidar_off ?? false;
    const changed = lidarOff !== this.#world.lidarOff || JSON.stringify([drift, path]) !== JSON.stringify([this.#world.drift, this.#world.path]);
    Object.assign(this.#world, { drift, lidarOff, path });
    if (changed) this.#redraw();

    byId('robot-state').dataset.state = state;
    setText(byId('robot-state'), state === 'driving' ? this.#whoDrives(robot, truth) : REASONS[state]);
    [truth, odom, drift].forEach(({ x, y, theta }, row) => {
      [fixed(x), fixed(y), degrees(theta)].forEach((text, i) => setText(byId('poses').children[row].children[i + 1], text));
    });
    setFacts(byId('robot-facts'), facts(truth, robot.model, this.#driver !== null));
    byId('clear-goal').hidden = !truth.goal;
    this.#showScans(robot.model, truth);
    byId('inspector').classList.remove('is-loading');
  }

  /** A recording does not say who gave a command. @param {import('./world.js').Robot} robot @param {Truth} truth */
  #whoDrives(robot, truth) {
    if (!this.#driver) return 'Driving.';
    if (this.#driver.drives(robot)) return truth.connected ? 'Driven by the keys and its controller: the latest command wins.' : 'Driven by the keys.';
    return (truth.wanders || truth.fleet) && !truth.overruled ? 'Driving itself.' : 'Driving, as commanded.';
  }

  /** @param {import('./wire.js').Model} model @param {Truth} truth */
  #showScans({ lidars }, truth) {
    const { scans } = this.#world;
    drawDial(byId('scan', HTMLCanvasElement), scans);
    setFacts(byId('scan-facts'), lidars.length === 0 ? [['Lidar', 'none']] : [
      ['Beams', count(lidars.reduce((sum, lidar) => sum + lidar.beams * lidar.rings, 0))],
      ['Hits', scans.length ? count(scans.reduce((sum, scan) => sum + scan.points.length / 3, 0)) : '–'],
      ['Nearest', range(scans.length ? Math.min(...scans.map(scan => scan.nearest)) : NaN)],
      ['Ahead', range(scans.map(scan => scan.ahead).find(ahead => !Number.isNaN(ahead)) ?? NaN)],
      ...lidars.map(({ name, rate }) => [lidars.length > 1 ? name : 'Rate', truth.faults.lidar_off ? 'off' : `${rate} Hz nominal`]),
    ]);
  }
}

/** @param {number} metres */
function range(metres) {
  return Number.isNaN(metres) ? '–' : metres === Infinity ? 'clear' : metres < 0 ? 'too near' : `${fixed(metres)} m`;
}

/** @param {Twist} twist */
function twist({ linear, lateral, angular }) {
  return `${fixed(linear)} m/s, ${lateral ? `${fixed(lateral)} left, ` : ''}${fixed(angular)} rad/s`;
}

/** @param {Truth} truth @param {import('./wire.js').Model} model @param {boolean} live a replay knows nothing of connections */
function facts(truth, model, live) {
  const { goal, faults } = truth;
  const wrong = [faults.lidar_off && 'lidar off', faults.slip && `${fixed(100 * faults.slip, 0)}% slip`, faults.delay && `${faults.delay} s delay`,
    ...(faults.sensors ?? []).map(({ name, off }) => `${name} ${off ? 'off' : 'degraded'}`)].filter(Boolean);
  return [
    ['Command', twist(truth.command)],
    ['Velocity', twist(truth.velocity)],
    ...live ? [
      ['Controller', truth.connected ? `${fixed(truth.command_rate, 1)} commands/s` : truth.wanders || truth.fleet ? 'built in' : 'none'],
      ['Dropped packets', count(truth.dropped)],
    ] : [],
    ['IMU, odometry', `${model.imu.rate} Hz, ${model.odometry.rate} Hz nominal`],
    ...truth.z || truth.pitch || truth.roll ? [['Level, height', `${truth.level}, ${fixed(truth.z)} m`], ['Roll, pitch', `${degrees(truth.roll)}, ${degrees(truth.pitch)}`]] : [],
    ...truth.off_known_floor ? [['Ground', 'off the known floor']] : [],
    ...truth.dock ? [['Dock', truth.dock]] : [],
    ['Collisions', count(truth.collisions)],
    ['Goal', `${goal ? `${fixed(goal.x)}, ${fixed(goal.y)}` : 'none'} (${count(truth.goals_reached)} reached)`],
    ...truth.waits_for?.kind ? [['Waits for', `${truth.waits_for.kind} ${truth.waits_for.name ?? ''}`]] : [],
    ...truth.load ? [['Load', truth.load]] : [],
    ['Model, id', `${truth.model}, ${truth.id}`],
    ...wrong.length ? [['Faults', wrong.join(', ')]] : [],
  ];
}
