// What never moves in a run: the plan, the mesh and the named places. Each is fetched when first drawn.
import { request, sleep } from '../api.js';
import { byId, setText } from '../dom.js';
import { fixed } from '../format.js';
import { Plan } from './plan.js';

/** Metres above the floor at which the 3D view first cuts the map, which takes most roofs off. */
const FIRST_CUT = 2.4;

export class Site {
  /** @type {Plan | undefined} */
  plan;
  /** @type {import('./marks.js').Places} */
  places = { places: [], zones: [] };
  /** @type {Float32Array | undefined} */
  #mesh;
  #meshAsked = false;
  #stage;
  #cut = byId('cut', HTMLInputElement);

  /** @param {import('../stage.js').Stage} stage @param {number} height of the map above its floor */
  constructor(stage, height) {
    this.#stage = stage;
    this.#cut.max = String(Math.ceil(height * 10 + 1) / 10);
    this.#cut.valueAsNumber = FIRST_CUT;
    this.#cut.oninput = () => stage.redraw();
    this.#load('map/plan', async response => {
      this.plan = new Plan(await response.json());
      stage.setArea(this.plan.area);
    });
    this.#load('places', async response => { this.places = await response.json(); });
  }

  /** @param {import('../solid/renderer.js').Renderer} renderer */
  drawMesh(renderer) {
    if (!this.#meshAsked) this.#load('map/mesh', async response => { this.#mesh = new Float32Array(await response.arrayBuffer()); });
    this.#meshAsked = true;
    setText(byId('cut-height'), this.#mesh ? `${fixed(this.#cut.valueAsNumber, 1)} m` : 'loading the map…');
    if (this.#mesh) renderer.map(this.#mesh, this.#cut.valueAsNumber);
  }

  /** Keeps trying, with no time limit, since a large map takes a while. @param {string} path @param {(response: Response) => Promise<void>} take */
  async #load(path, take) {
    while (!await request(path).then(take).then(() => true, () => false)) await sleep(2000);
    this.#stage.redraw();
  }
}
