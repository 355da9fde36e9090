// Which part of the world the page draws: one level, with x and y counted from the map's origin.
// A canvas and a graphics card have too few digits for coordinates such as UTM's.

/** @typedef {import('../camera.js').Point} Point */

export const shown = {
  level: 0,
  /** That level's height above the main floor. */
  z: 0,
  origin: { x: 0, y: 0 },
};

/** From the world's frame to the page's. @template {Point} T @param {T} point @param {Point} [origin] @returns {T} */
export const toPage = (point, origin = shown.origin) => ({ ...point, x: point.x - origin.x, y: point.y - origin.y });

/** From the page's frame to the world's, to the millimetre, on the level that is shown. @template {Point} T @param {T} point */
export function toWorld(point) {
  const round = (/** @type {number} */ metres) => Number(metres.toFixed(3)); // a refusal quotes them
  return { ...point, x: round(point.x + shown.origin.x), y: round(point.y + shown.origin.y), level: shown.level };
}

/** @param {{level?: number}} placed */
export const isShown = ({ level = 0 }) => level === shown.level;
