// The searchable list of robots.
import { byId, make, setName, setText } from '../dom.js';
import { count } from '../format.js';
import { bindKeys } from '../keys.js';

/** @typedef {import('./world.js').Robot} Robot */

/** Rows at a time. More come when the list is scrolled to its end. */
const PAGE = 200;
const STATE_NAMES = { driving: 'driving', contact: 'contact', timed_out: 'timed out', disconnected: 'disconnected' };

export class List {
  #world;
  #list = byId('robots');
  #search = byId('search', HTMLInputElement);
  #limit = PAGE;
  /** @type {Robot[]} */
  #found = [];

  /** @param {import('./world.js').World} world @param {(robot: Robot) => void} choose */
  constructor(world, choose) {
    this.#world = world;
    const list = this.#list, search = this.#search;
    const chooseRow = (/** @type {number} */ row) => this.#found[row] && choose(this.#found[row]);
    bindKeys({ '/': () => search.select() });
    search.oninput = () => {
      this.#limit = PAGE;
      this.show();
    };
    search.onkeydown = event => {
      if (event.key === 'Escape' && !search.value) search.blur();
      if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
      event.preventDefault();
      chooseRow(0);
      (event.key === 'Enter' ? byId('flat') : list).focus();
    };
    list.onclick = ({ target }) => chooseRow([...list.children].findIndex(row => row.contains(/** @type {Node} */ (target))));
    list.onkeydown = event => {
      const at = this.#found.findIndex(robot => robot === world.chosen);
      const row = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: this.#found.length - 1 }[event.key];
      if (row === undefined || document.activeElement !== list) return;
      event.preventDefault();
      chooseRow(row);
    };
    new ResizeObserver(() => this.#scrollToChosen()).observe(list); // the inspector takes its room
    list.onscroll = () => {
      if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) this.#limit = list.children.length + PAGE;
    };
  }

  show() {
    const { robots } = this.#world, typed = this.#search.value.trim(), words = typed.toLowerCase().split(/\s+/).filter(Boolean), list = this.#list;
    this.#found = words.length === 0 ? robots : robots.filter(robot => {
      const text = `${robot.name} ${robot.model.name} ${STATE_NAMES[robot.state]}`.toLowerCase();
      return words.every(word => text.includes(word));
    });
    if (words.length > 0) this.#found.sort((a, b) => likeness(b.name, typed) - likeness(a.name, typed));
    const shown = this.#found.slice(0, this.#limit);
    while (list.children.length > shown.length) list.lastChild?.remove();
    while (list.children.length < shown.length) list.append(Object.assign(make('li', make('bdi'), ' ', make('span')), { role: 'option' }));
    shown.forEach((robot, i) => this.#fill(/** @type {HTMLElement} */ (list.children[i]), robot));

    this.#search.hidden = robots.length === 0;
    byId('empty').hidden = robots.length > 0;
    const touching = robots.filter(robot => robot.state === 'contact').length;
    setText(byId('census'), count(robots.length) + (touching ? `, ${count(touching)} in contact` : ''));
    setText(byId('robots-note'), robots.length > 0 && shown.length === 0 ? 'No robot matches.' : '');
  }

  /** Scrolls to the chosen robot's row. */
  reveal() {
    this.#limit = Math.max(PAGE, this.#found.findIndex(robot => robot === this.#world.chosen) + PAGE / 2);
    this.show();
    this.#scrollToChosen();
  }

  #scrollToChosen() {
    const list = this.#list, row = document.getElementById(`robot-${this.#world.chosen?.id}`);
    if (!row) return list.removeAttribute('aria-activedescendant');
    list.setAttribute('aria-activedescendant', row.id);
    list.scrollTop = Math.min(row.offsetTop, Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight));
  }

  /** @param {HTMLElement} row @param {Robot} robot */
  #fill(row, robot) {
    const id = `robot-${robot.id}`, selected = String(robot === this.#world.chosen);
    setName(/** @type {HTMLElement} */ (row.children[0]), robot.name);
    if (row.id === id && row.dataset.state === robot.state && row.ariaSelected === selected) return;
    Object.assign(row, { id, ariaSelected: selected });
    row.dataset.state = robot.state;
    row.style.setProperty('--own', `var(--robot-${robot.hue})`);
    setText(row.children[1], STATE_NAMES[robot.state]);
  }
}

/** Ranks a name for a search, since Enter takes the first row: amr_1 must come before amr_10. @param {string} name @param {string} typed */
function likeness(name, typed) {
  const ours = name.toLowerCase(), theirs = typed.toLowerCase();
  return [name === typed, ours === theirs, ours.startsWith(theirs), ours.includes(theirs)].filter(Boolean).length;
}
