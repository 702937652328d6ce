// Setting a value that is picked, not typed, with the events that a browser fires for it.

import { BUBBLING } from "../dom/events.js";

/**
 * Tells the page that a control has a new value, as the browser does after a pick.
 * @param {Element} control
 */
export function fireInputAndChange(control) {
  control.dispatchEvent(new Event("input", BUBBLING));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Sets a value that is picked, not typed. Seen from the isolated world, `value` is the browser's own setter, so
 * frameworks that wrap it in the page (React) take the change for the user's.
 * @param {HTMLInputElement} input
 * @param {string} value
 */
export function pickValue(input, value) {
  const before = input.value;
  input.value = value;
  if (input.value !== before) fireInputAndChange(input);
}

/**
 * Makes exactly these options the selected ones.
 * @param {HTMLSelectElement} select
 * @param {HTMLOptionElement[]} options
 */
export function pickOptions(select, options) {
  const wanted = new Set(options);
  if ([...select.options].every((option) => option.selected === wanted.has(option))) return;
  select.selectedIndex = -1;
  for (const option of options) option.selected = true;
  fireInputAndChange(select);
}
