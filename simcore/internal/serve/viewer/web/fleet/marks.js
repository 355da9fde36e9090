// What is written over the world in both views: names, goals, contact, places. The pen draws in pixels here.
import { colors, font } from '../theme.js';
import { LEAST_RADIUS } from './top.js';
import { isShown } from './view.js';
import { CONTACT_GLOW } from './world.js';

/** @typedef {import('../camera.js').Point} Point */
/** @typedef {import('./wire.js').Pose} Pose */
/** @typedef {import('./world.js').Robot} Robot */
/** @typedef {{places: {name: string, pose: Pose}[], zones: {name: string, polygon: Point[], level?: number}[]}} Places */

/** With more robots than this in view, names and goals would hide the fleet. */
const CROWD = 120;
const LONGEST_LABEL = 24;

export class Marks {
  #pen;
  #camera;
  /** @type {{x: number, y: number, half: number, name: string}[]} the labels so far, which later ones avoid */
  #labels = [];

  /** Lasts for one frame. @param {CanvasRenderingContext2D} pen @param {import('../camera.js').Camera} camera */
  constructor(pen, camera) {
    this.#pen = pen;
    this.#camera = camera;
    pen.textAlign = 'center';
    pen.textBaseline = 'middle';
    pen.lineJoin = pen.lineCap = 'round';
  }

  /** @param {Places} places */
  places({ places, zones }) {
    const pen = this.#pen;
    pen.font = font(11, 450);
    for (const { name, polygon } of zones) {
      this.#stroke([...polygon, polygon[0]], colors.faint + '88', 1, [5, 5]);
      const corner = polygon.reduce((best, p) => p.y - p.x > best.y - best.x ? p : best), at = this.#camera.project(corner.x, corner.y);
      this.#label(name, at.x + pen.measureText(name).width / 2 + 6, at.y + 11, colors.faint);
    }
    for (const { name, pose } of places) {
      const at = this.#camera.project(pose.x, pose.y);
      this.#ring(pose, 3 / at.scale, colors.faint, 1.25);
      this.#label(name, at.x, at.y + 13, colors.faint);
    }
  }

  /** @param {Robot[]} robots those in view @param {Robot | null} chosen */
  goals(robots, chosen) {
    for (const robot of new Set([...robots.length > CROWD ? [] : robots, ...chosen ? [chosen] : []])) {
      if (!robot.goal || !isShown(robot.goal)) continue;
      const color = colors.robots[robot.hue];
      this.#stroke([robot, robot.goal], color + (robot === chosen ? 'ff' : '55'), 1.25, [2, 5]);
      this.#pose(robot.goal, robot.body.radius, color);
      const at = this.#camera.project(robot.goal.x, robot.goal.y), flag = new Path2D();
      flag.addPath(new Path2D('M0 0V-18L11-14 0-10'), { e: at.x, f: at.y });
      this.#pen.fillStyle = color;
      this.#pen.fill(flag);
      this.#pen.stroke(flag);
    }
  }

  /** A halo that stays for a moment after the contact. @param {Robot[]} robots @param {number} now */
  contacts(robots, now) {
    const pen = this.#pen;
    for (const robot of robots) {
      const left = robot.state === 'contact' ? 1 : 1 - (now - robot.touchedAt) / CONTACT_GLOW;
      if (left <= 0) continue;
      pen.globalAlpha = left;
      this.#ring(robot, robot.body.radius + (7 + 10 * (1 - left)) / this.#camera.scale, colors.danger, 2);
      pen.fillStyle = colors.danger + '44';
      pen.fill();
    }
    pen.globalAlpha = 1;
  }

  /** A ring round the robot, and a dashed one where its odometry puts it. @param {Robot} robot @param {Pose | null} drift */
  chosen(robot, drift) {
    const { x, y, theta, body } = robot, pixel = 1 / this.#camera.scale;
    this.#ring(robot, Math.max(body.radius, LEAST_RADIUS * pixel) + 4 * pixel, colors.ink, 1.5);
    if (!drift || Math.hypot(drift.x, drift.y) < 8 * pixel) return;
    this.#pose({ x: x + drift.x, y: y + drift.y, theta: theta + drift.theta }, body.radius, colors.faint, [3, 4]);
  }

  /** @param {Robot[]} robots @param {Robot | null} chosen comes first, so its name always shows */
  names(robots, chosen) {
    for (const robot of [...chosen ? [chosen] : [], ...robots.length > CROWD ? [] : robots.filter(other => other !== chosen)]) {
      const at = this.#camera.project(robot.x, robot.y, robot.z + robot.body.height), above = Math.max(robot.body.radius * at.scale, LEAST_RADIUS);
      this.#pen.font = robot === chosen ? font(12, 650) : font(10, 450);
      this.#label(robot.name, at.x, at.y - above - (robot === chosen ? 14 : 8), robot === chosen ? colors.ink : colors.faint);
    }
  }

  /** The whole name of the label at a pixel, which may be cut short. @param {Point} pixel */
  nameAt({ x, y }) {
    return this.#labels.find(label => Math.abs(label.x - x) < label.half && Math.abs(label.y - y) < 7)?.name;
  }

  /** Shows where a drag would put something. @param {Pose} pose @param {number} radius */
  preview(pose, radius) { this.#pose(pose, radius, colors.accent); }

  /** A ring with a tick for the heading. @param {Pose} pose @param {number} radius @param {string} color @param {number[]} [dashes] */
  #pose(pose, radius, color, dashes) {
    const shown = Math.max(radius, 4 / this.#camera.scale), along = (/** @type {number} */ length) => onCircle(pose, length, pose.theta);
    this.#ring(pose, shown, color, 1.5, dashes);
    this.#stroke([along(shown), along(shown + 7 / this.#camera.scale)], color, 1.5);
  }

  /** @param {Point} centre @param {number} radius @param {string} color @param {number} width @param {number[]} [dashes] */
  #ring(centre, radius, color, width, dashes) {
    this.#stroke(Array.from({ length: 33 }, (_, i) => onCircle(centre, radius, i * Math.PI / 16)), color, width, dashes);
  }

  /** Shows where Enter would use the tool. */
  sights() {
    const { x, y } = this.#camera.middle, pen = this.#pen;
    pen.strokeStyle = colors.ink;
    pen.lineWidth = 1.5;
    pen.stroke(new Path2D(`M${x - 12} ${y}h8m8 0h8M${x} ${y - 12}v8m0 8v8`));
  }

  /** @param {(Point & {z?: number})[]} points @param {string} color @param {number} width @param {number[]} [dashes] */
  #stroke(points, color, width, dashes = []) {
    const pen = this.#pen;
    pen.beginPath();
    for (const { x, y, z } of points) {
      const at = this.#camera.project(x, y, z);
      pen.lineTo(at.x, at.y);
    }
    pen.strokeStyle = color;
    pen.lineWidth = width;
    pen.setLineDash(dashes);
    pen.stroke();
    pen.setLineDash([]);
  }

  /** @param {string} name @param {number} x @param {number} y @param {string} color */
  #label(name, x, y, color) {
    const pen = this.#pen, text = name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;
    const half = pen.measureText(text).width / 2 + 2;
    if (this.#labels.some(other => Math.abs(other.y - y) < 12 && Math.abs(other.x - x) < other.half + half)) return;
    this.#labels.push({ x, y, half, name });
    pen.strokeStyle = colors.floor + 'cc';
    pen.lineWidth = 3;
    pen.strokeText(text, x, y);
    pen.fillStyle = color;
    pen.fillText(text, x, y);
  }
}

/** @param {Point & {z?: number}} centre @param {number} radius @param {number} angle */
const onCircle = ({ x, y, z }, radius, angle) => ({ x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle), z });
