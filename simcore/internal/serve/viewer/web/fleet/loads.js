// Shelves and pallets. The stream shows them as boxes, and the API says which they are.
import { call, repeat } from '../api.js';

/** @typedef {{kind: 'shelf' | 'pallet', clearance?: number}} Load */

/** Asks again whenever the world's things have changed. @param {import('./world.js').World} world @param {() => void} redraw */
export function watchLoads(world, redraw) {
  let known = world.things;
  repeat(300, async () => {
    const { things } = world;
    if (things === known || !things.some(({ kind }) => kind === 'box')) return;
    /** @type {(Load & {name: string})[]} */
    const all = await call('GET', 'things');
    world.setLoads(new Map(all.filter(({ kind }) => kind === 'shelf' || kind === 'pallet').map(load => [load.name, load])));
    known = things;
    redraw();
  });
}
