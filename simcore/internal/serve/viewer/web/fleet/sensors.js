// The chosen robot's camera image, and the readings of its other sensors.
import { TIMEOUT, call, repeat, request } from '../api.js';
import { byId, setFacts } from '../dom.js';
import { fixed } from '../format.js';

/** @typedef {{name: string, kind: string, values: (number | null)[]}} Reading */

const CAMERAS = ['colour', 'depth', 'labels'];

/** How each kind's values are put in words. @type {Record<string, (values: number[]) => string>} */
const WORDS = {
  range: ([metres]) => metres === null ? 'out of range' : `${fixed(metres)} m`,
  battery: ([charge, volts, amperes]) => `${fixed(100 * charge, 0)}%, ${fixed(volts, 1)} V, ${fixed(amperes, 1)} A`,
  dock: ([x, y]) => `${fixed(x)} m ahead, ${fixed(y)} left`,
  bumper: values => values.length ? `pressed at ${fixed(values[0])}, ${fixed(values[1])}` : 'free',
  gnss: ([latitude, longitude]) => `${fixed(latitude, 6)}°, ${fixed(longitude, 6)}°`,
};

export class SensorPanel {
  #world;
  #chooser = byId('camera-name', HTMLSelectElement);
  #picture = byId('camera-picture', HTMLCanvasElement);

  /** @param {import('./world.js').World} world */
  constructor(world) {
    this.#world = world;
    repeat(200, () => this.#refresh());
  }

  async #refresh() {
    const robot = this.#world.chosen;
    /** @type {Reading[]} */
    const readings = robot?.model.sensors.length ? await call('GET', `robots/${robot.id}/readings`) : [];
    if (robot !== this.#world.chosen) return;
    setFacts(byId('sensor-facts'), readings.filter(({ kind }) => kind in WORDS).map(({ name, kind, values }) => [name, WORDS[kind](/** @type {number[]} */ (values))]));

    // A camera that a fault has turned off has no reading, and so leaves the list.
    const names = CAMERAS.flatMap(kind => readings.filter(reading => reading.kind === kind).map(({ name }) => name));
    if (String(names) !== String([...this.#chooser.options].map(({ value }) => value))) this.#chooser.replaceChildren(...names.map(name => new Option(name, name)));
    byId('camera').hidden = names.length === 0;
    if (!robot || names.length === 0) return;
    const response = await request(`robots/${robot.id}/picture?camera=${encodeURIComponent(this.#chooser.value)}`, { signal: AbortSignal.timeout(TIMEOUT) });
    const image = await createImageBitmap(await response.blob());
    Object.assign(this.#picture, { width: image.width, height: image.height });
    this.#picture.getContext('bitmaprenderer')?.transferFromImageBitmap(image);
  }
}
