// What a form control holds, which no attribute shows. A written popup and its opener each have a copy of the control.

/** @import { ControlState } from "../../shared/hook-messages.js" */

/** @param {unknown} element @returns {element is HTMLInputElement} */
export function isCheckable(element) {
  return element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
}

/** @param {unknown} element @returns {ControlState | undefined} */
export function controlStateOf(element) {
  if (element instanceof HTMLSelectElement) return [...element.options].map(({ selected }) => selected);
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (!(element instanceof HTMLInputElement) || /file|submit|reset|button|image/.test(element.type)) return undefined;
  return isCheckable(element) ? Boolean(element.checked) : /** @type {HTMLInputElement} */ (element).value;
}

/** @param {Element} element @param {ControlState} state */
export function setControlState(element, state) {
  if (!Array.isArray(state)) {
    // Through the prototype, as frameworks watch the element's own property and would miss the change.
    Reflect.set(Object.getPrototypeOf(element), typeof state === "boolean" ? "checked" : "value", state, element);
  } else if (element instanceof HTMLSelectElement) {
    element.selectedIndex = -1;
    for (const [index, option] of [...element.options].entries()) if (state[index]) option.selected = true;
  }
}
