// One lidar scan as points, and its picture in the inspector.
import { freshPen } from '../dom.js';
import { wrap } from '../format.js';
import { along, tiltedAxes } from '../solid/forms.js';
import { colors, font } from '../theme.js';
import { shown } from './view.js';

/** @typedef {import('./wire.js').Pose} Pose */

export class Scan {
  /**
   * @param {import('./wire.js').Lidar} lidar
   * @param {Float32Array} ranges
   * @param {import('./wire.js').Packet['groundTruth']} pose the robot's true one when it scanned, and that time
   */
  constructor(lidar, ranges, pose) {
    this.lidar = lidar;
    this.pose = pose;
    const { x, y, z } = lidar.mount, body = tiltedAxes(pose.roll, pose.pitch, pose.theta), mount = along(body, x, y, z);
    /** The lidar's place in the world, with z from the level that is shown. */
    this.origin = [pose.x + mount[0], pose.y + mount[1], pose.z - shown.z + mount[2]];
    /** Every hit's x, y and z in the world. */
    this.points = hits(lidar, ranges, this.origin, body);

    const ring = lidar.rings > 1 ? Math.round(-lidar.elevationMin / lidar.elevationIncrement) : 0;
    const first = lidar.beams * Math.min(Math.max(ring, 0), lidar.rings - 1);
    /** The ranges of the ring that is closest to level. */
    this.level = ranges.subarray(first, first + lidar.beams);
  }

  /** Whether this can be the lidar's latest scan at a simulated time. @param {number} time */
  fits(time) { return time >= this.pose.time && time - this.pose.time < 1.5 / this.lidar.rate; }

  /** Beam i's direction from the robot's heading. @param {number} i */
  bearing(i) { return this.lidar.mount.yaw + this.lidar.angleMin + i * this.lidar.angleIncrement; }

  /** The range straight ahead, or NaN if no beam points there. */
  get ahead() {
    return this.level.find((_, i) => Math.abs(wrap(this.bearing(i))) <= Math.abs(this.lidar.angleIncrement) * 0.51) ?? NaN;
  }

  get nearest() { return this.level.reduce((least, range) => Math.min(least, range), Infinity); }

  /** Traces the area that the level ring found free, in the world's units. @param {CanvasRenderingContext2D} pen */
  traceFree(pen) {
    const [x, y] = this.origin;
    pen.moveTo(x, y);
    const { beams, angleIncrement, rangeMax } = this.lidar, closed = beams * angleIncrement > 6.28;
    for (let i = 0; i < beams + (closed ? 1 : 0); i++) {
      const reach = Math.max(0, Math.min(this.level[i % beams], rangeMax)), angle = this.pose.theta + this.bearing(i);
      pen.lineTo(x + reach * Math.cos(angle), y + reach * Math.sin(angle));
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} dot a hit's width @param {number} most hits to draw */
  drawHits(pen, dot, most) {
    const { points } = this, stride = 3 * Math.ceil(points.length / 3 / most), floorLevel = this.lidar.rings > 1 ? 0.05 : -Infinity;
    for (let i = 0; i < points.length; i += stride) {
      if (points[i + 2] > floorLevel) pen.fillRect(points[i] - dot / 2, points[i + 1] - dot / 2, dot, dot);
    }
  }
}

/** @param {import('./wire.js').Lidar} lidar @param {Float32Array} ranges @param {number[]} origin @param {number[]} body the robot's axes */
function hits(lidar, ranges, origin, body) {
  const turn = (/** @type {number} */ angle) => [Math.cos(angle), Math.sin(angle)];
  const own = tiltedAxes(lidar.mount.roll, lidar.mount.pitch, lidar.mount.yaw);
  const axes = [0, 3, 6].flatMap(i => along(body, own[i], own[i + 1], own[i + 2]));
  const rings = Array.from({ length: lidar.rings }, (_, ring) => turn(lidar.elevationMin + ring * lidar.elevationIncrement));
  const points = new Float32Array(3 * ranges.length);
  let end = 0;
  for (let beam = 0; beam < lidar.beams; beam++) {
    const [cos, sin] = turn(lidar.angleMin + beam * lidar.angleIncrement);
    for (let ring = 0; ring < rings.length; ring++) {
      const range = ranges[ring * lidar.beams + beam];
      if (!Number.isFinite(range)) continue;
      const x = range * rings[ring][0] * cos, y = range * rings[ring][0] * sin, z = range * rings[ring][1];
      for (let i = 0; i < 3; i++) points[end++] = origin[i] + axes[i] * x + axes[3 + i] * y + axes[6 + i] * z;
    }
  }
  return points.subarray(0, end);
}

/**
 * Draws the free area and the hits from above, in the world's units.
 * @param {CanvasRenderingContext2D} pen @param {Scan[]} scans @param {number} dot a hit's width @param {number} most hits to draw of each
 */
export function drawScans(pen, scans, dot, most) {
  pen.beginPath();
  scans.forEach(scan => scan.traceFree(pen));
  pen.fillStyle = colors.scan + '1a';
  pen.fill();
  pen.fillStyle = colors.scan;
  scans.forEach(scan => scan.drawHits(pen, dot, most));
}

/** Draws the scans as the robot sees them, facing up. @param {HTMLCanvasElement} canvas @param {Scan[]} scans */
export function drawDial(canvas, scans) {
  const size = canvas.clientWidth, middle = size / 2, pen = freshPen(canvas, size, size);
  const reach = Math.min(12, Math.max(1, ...scans.map(scan => scan.lidar.rangeMax))), scale = (middle - 3) / reach;
  pen.translate(middle, middle);
  pen.strokeStyle = colors.line;
  for (const share of [1 / 3, 2 / 3, 1]) {
    pen.beginPath();
    pen.arc(0, 0, share * reach * scale, 0, 2 * Math.PI);
    pen.stroke();
  }
  if (scans.length > 0) {
    const { x, y, theta } = scans[0].pose;
    pen.save();
    pen.scale(scale, -scale);
    pen.rotate(Math.PI / 2 - theta);
    pen.translate(-x, -y);
    drawScans(pen, scans, 1.6 / scale, 1500);
    pen.restore();
  }
  pen.fillStyle = colors.ink;
  pen.fill(new Path2D('M0-5L4 4 0 2-4 4z'));
  pen.fillStyle = colors.faint;
  pen.font = font(9, 400);
  pen.textAlign = 'center';
  pen.fillText(`${reach} m`, 0, middle - 8);
}
