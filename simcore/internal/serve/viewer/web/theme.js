// Light and dark, and the style sheet's colours for the canvases.
import { byId, make } from './dom.js';

const NAMES = /** @type {const} */ (['panel', 'line', 'ink', 'faint', 'accent', 'good', 'danger', 'void', 'floor', 'grid', 'solid', 'edge', 'wall', 'scan', 'box', 'load', 'lane', 'actor']);

/** How many colours robots cycle through. */
export const ROBOT_HUES = 6;

/** The present theme's colours as #rrggbb. `revision` rises when they change. */
export const colors = {
  .../** @type {Record<typeof NAMES[number], string>} */ ({}),
  robots: /** @type {string[]} */ ([]),
  revision: 0,
};

/** @param {number} size in pixels @param {number} [weight] */
export const font = (size, weight = 550) => `${weight} ${size}px Inter, system-ui, sans-serif`;

/** Red, green, blue and alpha from 0 to 1. @param {string} hex #rrggbb or #rrggbbaa */
export function channels(hex) {
  return [1, 3, 5, 7].map(at => parseInt(hex.slice(at, at + 2) || 'ff', 16) / 255);
}

function readColors() {
  const probe = document.body.appendChild(make('span'));
  const read = (/** @type {string} */ name) => {
    probe.style.color = `var(--${name})`;
    const parts = getComputedStyle(probe).color.match(/\d+/g) ?? [];
    return '#' + parts.slice(0, 3).map(part => Number(part).toString(16).padStart(2, '0')).join('');
  };
  for (const name of NAMES) colors[name] = read(name);
  colors.robots = Array.from({ length: ROBOT_HUES }, (_, i) => read(`robot-${i}`));
  colors.revision++;
  probe.remove();
}

/** Follows the system's theme until the user picks the other. @param {() => void} changed */
export function startTheme(changed) {
  const root = document.documentElement, system = matchMedia('(prefers-color-scheme: dark)');
  const systemTheme = () => system.matches ? 'dark' : 'light';
  const apply = (/** @type {string} */ theme) => {
    root.dataset.theme = theme;
    readColors();
    changed();
  };
  byId('theme').onclick = () => {
    const theme = root.dataset.theme === 'dark' ? 'light' : 'dark';
    if (theme === systemTheme()) storage()?.removeItem('theme');
    else storage()?.setItem('theme', theme);
    apply(theme);
  };
  system.onchange = () => apply(storage()?.getItem('theme') ?? systemTheme());
  apply(storage()?.getItem('theme') ?? systemTheme());
}

function storage() {
  try {
    return localStorage;
  } catch {
    return null; // the browser is set to keep no site's data
  }
}
