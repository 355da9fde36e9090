// Figures as people read them.

/** Never gives "-0.00". @param {number} value @param {number} [digits] */
export function fixed(value, digits = 2) {
  const text = Math.abs(value).toFixed(digits);
  return value < 0 && Number(text) > 0 ? `−${text}` : text;
}

/** Wraps to half a turn each way. @param {number} radians */
export const wrap = radians => radians - 2 * Math.PI * Math.round(radians / (2 * Math.PI));

/** @param {number} radians */
export const degrees = radians => `${fixed(wrap(radians) * 180 / Math.PI, 1)}°`;

/** @param {number} value */
export const count = value => value.toLocaleString('en');

/** As 4:07.25, or 1:04:07.25. @param {number} seconds */
export function clock(seconds) {
  const hundredths = Math.round(seconds * 100), minutes = Math.floor(hundredths / 6000);
  const rest = (hundredths % 6000 / 100).toFixed(2).padStart(5, '0');
  return minutes < 60 ? `${minutes}:${rest}` : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}:${rest}`;
}

/** @param {number} seconds */
export function brief(seconds) {
  return seconds < 1e-3 ? `${fixed(seconds * 1e6, 0)} µs` : `${fixed(seconds * 1e3, 1)} ms`;
}
