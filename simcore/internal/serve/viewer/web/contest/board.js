// A contest's scoreboard: the score, the clock, the referee's calls and buttons.
import { act } from '../api.js';
import { byId, make, setText } from '../dom.js';

/** @typedef {{name: string, color: string, score: number, detail?: string}} Side */
/** @typedef {{clock: string, text: string}} Call */
/** @typedef {{shapes: import('./shapes.js').Shape[] | null, sides: Side[] | null, clock: string, mode: string, calls?: Call[]}} Frame */

let shownSides = '', shownCalls = '';

/** @param {Frame | undefined} frame */
export function showFrame(frame) {
  const sides = frame?.sides ?? [], calls = frame?.calls ?? [];
  setText(byId('match-clock'), frame?.clock ?? '');
  setText(byId('match-mode'), frame?.mode ?? '');
  if (JSON.stringify(sides) !== shownSides) {
    shownSides = JSON.stringify(sides);
    byId('sides-left').replaceChildren(...sides.filter((_, i) => i % 2 === 0).map(sideElement));
    byId('sides-right').replaceChildren(...sides.filter((_, i) => i % 2 === 1).map(sideElement));
    byId('details').replaceChildren(...sides.map(side => colored(make('li', make('bdi', side.name), make('small', side.detail ?? '')), side)));
    byId('details-section').hidden = !sides.some(side => side.detail);
  }
  if (JSON.stringify(calls) !== shownCalls) {
    shownCalls = JSON.stringify(calls);
    byId('calls').replaceChildren(...calls.toReversed().map(call => make('li', make('small', call.clock), call.text)));
    byId('calls-note').hidden = calls.length > 0;
  }
}

/** @param {Side} side */
function sideElement(side) {
  return colored(Object.assign(make('div', make('strong', String(side.score)), make('bdi', side.name)), { className: 'side', title: side.name }), side);
}

/** @param {HTMLElement} element @param {Side} side */
function colored(element, side) {
  element.style.setProperty('--own', side.color);
  return element;
}

/** @param {{name: string, label: string}[]} actions */
export function showActions(actions) {
  byId('actions-section').hidden = actions.length === 0;
  byId('actions').replaceChildren(...actions.map(({ name, label }) => {
    const button = make('button', label);
    button.onclick = () => act('POST', `match/actions/${encodeURIComponent(name)}`);
    return button;
  }));
}

/** @param {string} reason empty while play goes on */
export function showWaiting(reason) {
  byId('waiting').hidden = !reason;
  setText(byId('waiting-reason'), reason);
  byId('step', HTMLButtonElement).disabled = reason !== '';
}

/**
 * @param {boolean} over whether the core has said that it is exiting, so that its going is no fault
 * @param {boolean} finished whether it had played its last match
 */
export function showOver(over, finished) {
  setText(byId('finished'), finished ? 'Finished' : 'Stopped');
  setText(byId('over'), finished ? 'The last match is over. This is its final score.' : 'The core was stopped. This is the last score that reached the page.');
  document.body.classList.toggle('is-over', over);
  if (over) document.body.classList.remove('is-offline');
  byId('over').hidden = !over;
  byId('time-controls').inert = byId('actions').inert = over;
}
