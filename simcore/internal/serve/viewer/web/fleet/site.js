// What never moves in a run: the plan, the mesh and the named places. Each is fetched when first drawn.
import { request, sleep } from '../api.js';
import { byId, setText } from '../dom.js';
import { fixed } from '../format.js';
import { Plan } from './plan.js';
import { isShown, shown, toPage } from './view.js';

/** Metres above the floor at which the 3D view first cuts the map, which takes most roofs off. */
const FIRST_CUT = 2.4;

export class Site {
  /** @type {Map<number, Plan | undefined>} by level, from when each is asked for */
  #plans = new Map();
  /** @type {import('./marks.js').Places} */
  #places = { places: [], zones: [] };
  #levels;
  #chooser = byId('level', HTMLSelectElement);
  /** @type {Float32Array | undefined} */
  #mesh;
  #meshAsked = false;
  #stage;
  #cut = byId('cut', HTMLInputElement);

  /**
   * @param {import('../stage.js').Stage} stage @param {NonNullable<import('../api.js').Status['map']>} map
   * @param {(lanes: import('./traffic.js').Graph) => void} takeLanes
   */
  constructor(stage, { max, floor, origin, levels }, takeLanes) {
    const height = max[2] - floor;
    this.#stage = stage;
    this.#levels = levels;
    shown.origin = { x: origin[0], y: origin[1] };
    this.#chooser.replaceChildren(...levels.map(({ level, z }) => new Option(`${level} (${fixed(z, 1)} m)`, String(level))).reverse());
    this.#chooser.onchange = () => this.show(Number(this.#chooser.value));
    byId('level-control').hidden = levels.length < 2;
    this.#cut.max = String(Math.ceil(height * 10 + 1) / 10);
    this.#cut.valueAsNumber = FIRST_CUT;
    this.#cut.oninput = () => stage.redraw();
    this.show(0);
    this.#load('lanes', async response => takeLanes(await response.json()));
    this.#load('places', async response => {
      /** @type {import('./marks.js').Places} */
      const { places, zones } = await response.json();
      this.#places = {
        places: places.map(place => ({ ...place, pose: toPage(place.pose) })),
        zones: zones.map(zone => ({ ...zone, polygon: zone.polygon.map(corner => toPage(corner)) })),
      };
    });
  }

  get plan() { return this.#plans.get(shown.level); }

  /** Those of the level that is shown. */
  get places() {
    const { places, zones } = this.#places;
    return { places: places.filter(({ pose }) => isShown(pose)), zones: zones.filter(zone => zone.level === undefined || isShown(zone)) };
  }

  /** @param {number} level */
  show(level) {
    Object.assign(shown, this.#levels.find(other => other.level === level));
    this.#chooser.value = String(level);
    this.#stage.redraw();
    if (this.#plans.has(level)) return;
    this.#plans.set(level, undefined);
    this.#load(`map/plan?level=${level}`, async response => {
      const plan = new Plan(await response.json());
      this.#plans.set(level, plan);
      if (level === 0) this.#stage.setArea(plan.area);
    });
  }

  /** @param {import('../solid/renderer.js').Renderer} renderer */
  drawMesh(renderer) {
    if (!this.#meshAsked) this.#load('map/mesh', async response => { this.#mesh = new Float32Array(await response.arrayBuffer()); });
    this.#meshAsked = true;
    setText(byId('cut-height'), this.#mesh ? `${fixed(this.#cut.valueAsNumber, 1)} m` : 'loading the map…');
    if (this.#mesh) renderer.map(this.#mesh, this.#cut.valueAsNumber, shown.z);
  }

  /** Keeps trying, with no time limit, since a large map takes a while. @param {string} path @param {(response: Response) => Promise<void>} take */
  async #load(path, take) {
    while (!await request(path).then(take).then(() => true, () => false)) await sleep(2000);
    this.#stage.redraw();
  }
}
