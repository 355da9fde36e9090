// Decides whether a key press goes to the page or to the control that has the focus.

/** Keys that go on acting while they are held. A toggle would flicker, and Enter would drop box after box. */
const REPEATING = ['+', '=', '-', '.', '[', ']'];
/** Controls that a click operates in full, unlike a text field. */
const CLICKABLE = 'button, select, input[type=checkbox], input[type=range], [role=listbox]';

/** The control that got the focus from the pointer. Keys stay the page's unless Tab leads there. @type {HTMLElement | null} */
let clicked = null;
/** @type {{slider: HTMLInputElement, from: string} | null} */
let sliding = null;

addEventListener('pointerdown', ({ target }) => {
  if (!(target instanceof Element) || target.closest('dialog')) return;
  clicked = target.closest('label')?.control ?? target.closest(CLICKABLE);
  sliding = target instanceof HTMLInputElement && target.type === 'range' ? { slider: target, from: target.value } : null;
}, { capture: true });

for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => { sliding = null; });

addEventListener('focusin', ({ target }) => {
  // A dialog hands the focus back to the button that opened it.
  if (target !== clicked && target instanceof Element && !target.closest('dialog')) clicked = null;
});

addEventListener('keydown', event => {
  if (event.key !== 'Tab') clicked?.blur();
  if (event.key !== 'Escape' || !sliding) return;
  event.preventDefault();
  const { slider, from } = sliding;
  sliding = null;
  slider.disabled = true; // the only way to end the browser's own drag
  slider.disabled = false;
  slider.value = from;
  slider.dispatchEvent(new Event('input'));
}, { capture: true });

/** Whether a key belongs to the control that has the focus, or to the browser. @param {KeyboardEvent} event */
export function keyIsTaken({ target, key, ctrlKey, metaKey, altKey, defaultPrevented }) {
  if (ctrlKey || metaKey || altKey || defaultPrevented) return true;
  if (!(target instanceof Element) || target === clicked) return false;
  return target.matches('input[type=search], dialog, dialog *')
    || (key.startsWith('Arrow') && target.matches('select, input[type=range], [role=listbox]'))
    || ((key === ' ' || key === 'Enter') && target.matches('button, select, input[type=checkbox]'));
}

/** @param {Record<string, () => unknown>} actions by KeyboardEvent.key, with letters in lower case */
export function bindKeys(actions) {
  addEventListener('keydown', event => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || keyIsTaken(event)) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(event.key)) action();
  });
}
