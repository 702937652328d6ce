// Facts about form controls.

import { isTextField } from "./editable.js";
import { flatPath } from "./flat-tree.js";
import { safeDom } from "./safe-dom.js";

export const PRESSED_BY_KEY = "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image])";
/** @type {Record<string, string>} The inputs whose value is picked, not typed, with an example of each. */
export const PICKED_FORMATS = {
  date: "2031-12-31",
  time: "23:59",
  "datetime-local": "2031-12-31T23:59",
  month: "2031-12",
  week: "2031-W52",
  color: "#1a73e8",
  range: "50",
};
const WIDGET_LEVELS = 3;
export const CUSTOM_SELECTS = "[role=combobox], [role=listbox], [aria-haspopup=listbox]";

/** @param {unknown} element @returns {element is HTMLInputElement} */
export function isFileInput(element) {
  return element instanceof HTMLInputElement && element.type === "file";
}

/**
 * What a page draws in place of a select that it hides: the combobox around it, the element after it, or the combobox before it.
 * @param {HTMLSelectElement} select
 */
export function widgetOver(select) {
  const { width, height } = select.getBoundingClientRect();
  if (width > 2 && height > 2 && getComputedStyle(select).opacity !== "0") return undefined;
  const next = select.nextElementSibling;
  const label = select.selectedOptions[0]?.label.trim();
  const standsIn = (/** @type {Element} */ box) =>
    !box.matches("select, label, :has(select, label)") &&
    (box.matches(`${CUSTOM_SELECTS}, :has(${CUSTOM_SELECTS})`) || (label && box.textContent.includes(label)));
  const previous = select.previousElementSibling;
  const drawsIt = previous?.matches(`:has(${CUSTOM_SELECTS}):not(select + *, :has(select, label))`);
  return select.closest(CUSTOM_SELECTS) ?? (next && standsIn(next) ? next : (drawsIt && previous) || undefined);
}

/** The search field of what a page draws after a select that it hides. It may have no role. @param {Element} field */
export function searchesHiddenSelect(field) {
  if (!(field instanceof HTMLInputElement) || field.type !== "text" || field.name) return false;
  return flatPath(field)
    .slice(1, WIDGET_LEVELS + 1)
    .some((box) => {
      const select = box.previousElementSibling;
      if (!(select instanceof HTMLSelectElement) || getComputedStyle(select).display !== "none") return false;
      return box.querySelectorAll("input, select, label").length === 1;
    });
}

/** @param {HTMLInputElement} radio */
export function radioGroupOf(radio) {
  if (!radio.name) return [radio];
  const inputs = /** @type {ParentNode} */ (radio.getRootNode()).querySelectorAll("input");
  return [...inputs].filter(
    (other) => other.type === "radio" && other.name === radio.name && other.form === radio.form,
  );
}

/**
 * Lists that depend on another field hide options. One that hides them all only holds the value for a widget.
 * @param {HTMLSelectElement} select
 */
export function shownOptions(select) {
  const hides = (/** @type {Element | null} */ element) =>
    element !== null && (element.hasAttribute("hidden") || getComputedStyle(element).display === "none");
  const shown = [...select.options].filter((option) => !hides(option) && !hides(option.closest("optgroup")));
  return shown.length ? shown : [...select.options];
}

/** @param {unknown} element @returns {element is HTMLButtonElement} */
export function isSubmitButton(element) {
  const isControl = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return isControl && ["submit", "image"].includes(element.type);
}

/** The first field that keeps the browser from submitting. @param {HTMLFormElement} form @param {HTMLButtonElement} [button] */
export function invalidFieldOf(form, button) {
  if (form.noValidate || button?.formNoValidate) return null;
  return /** @type {HTMLInputElement | null} */ (form.querySelector(":is(input, select, textarea):invalid"));
}

/** Image buttons are missing from `form.elements`, so the tree is searched. @param {HTMLFormElement} form */
export function submitButtonsOf(form) {
  const controls = /** @type {ParentNode} */ (form.getRootNode()).querySelectorAll("button, input");
  return [...controls].filter(isSubmitButton).filter((button) => button.form === form);
}

/** @param {HTMLFormElement} form */
export function defaultButtonOf(form) {
  return submitButtonsOf(form).at(0);
}

/** @param {HTMLFormElement} form one without a default button */
export function submitsOnEnter(form) {
  return [...form.querySelectorAll("input")].filter(isTextField).length <= 1;
}

/** @param {Element} field @returns {HTMLFormElement | undefined} */
export function formOwnerOf(field) {
  return /** @type {HTMLInputElement} */ (field).form ?? flatPath(field).find((box) => box instanceof HTMLFormElement);
}

/** @param {Element} field */
export function isInSearchForm(field) {
  return flatPath(field).some((box) => safeDom.matches(box, "search, [role=search]"));
}

/** @param {Element} field */
export function isSearchField(field) {
  return isInSearchForm(field) || safeDom.matches(field, "[type=search], [role=searchbox], [enterkeyhint=search]");
}
