// Small helpers for the document. Text only ever goes in as text.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type] what the element must be
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page has no such element: ${id}`);
  return /** @type {T} */ (/** @type {Element} */ (element));
}

/** @param {string} tag @param {(Node | string)[]} children */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** Leaves unchanged text alone, which spares layout and the reader's selection. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Sets text that may be cut short, and so is also the tooltip. @param {HTMLElement} element @param {string} text */
export function setName(element, text) {
  setText(element, text);
  if (element.title !== text) element.title = text;
}

/** @param {Element} button @param {boolean} pressed */
export function setPressed(button, pressed) {
  button.setAttribute('aria-pressed', String(pressed));
}

/** Fills a list of terms and their values. @param {HTMLElement} list @param {string[][]} facts */
export function setFacts(list, facts) {
  if (list.children.length !== 2 * facts.length) list.replaceChildren(...facts.flatMap(() => [make('dt'), make('dd')]));
  facts.flat().forEach((text, i) => setText(list.children[i], text));
}

/**
 * Gives a canvas the screen's pixels, clears it, and returns a pen that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
export function freshPen(canvas, width, height) {
  resize(canvas, width, height);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/** @param {HTMLCanvasElement} canvas @param {number} width @param {number} height in CSS pixels */
export function resize(canvas, width, height) {
  const [columns, rows] = [width, height].map(length => Math.max(1, Math.round(length * devicePixelRatio)));
  if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
}

let noticeTimer = 0;

/** Shows for a few seconds why something was not done. @param {string} text */
export function notify(text) {
  const notice = byId('notice');
  notice.textContent = text[0].toUpperCase() + text.slice(1);
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => { notice.hidden = true; }, 5000);
}

/** Names the map or the contest, in the header and on the tab. @param {string} subject */
export function showSubject(subject) {
  setName(byId('subject'), subject);
  if (document.title !== `${subject} · Paddock`) document.title = `${subject} · Paddock`;
}
