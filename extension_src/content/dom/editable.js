// What takes the focus, and what takes text.

import { flatPath, hostedRoot } from "./flat-tree.js";
import { safeDom } from "./safe-dom.js";

const FOCUSABLE =
  "a[href], area[href], button, input, select, textarea, iframe, summary, audio[controls], video[controls], [tabindex]";
const TYPED_INPUTS = new Set(["text", "search", "url", "tel", "email", "password", "number"]);
const TINY_PIXELS = 4;
const TALLEST_SWITCH = 48;

/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextField */

/**
 * @param {unknown} element
 * @returns {element is TextField}
 */
export function isTextField(element) {
  return (
    element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && TYPED_INPUTS.has(element.type))
  );
}

/**
 * The outermost element of the rich-text region that holds this one.
 * @param {Element} element
 * @returns {HTMLElement | undefined}
 */
export function editingHostOf(element) {
  if (!(element instanceof HTMLElement && element.isContentEditable)) return undefined;
  let host = element;
  while (host !== document.body && host.parentElement?.isContentEditable) host = host.parentElement;
  return host;
}

/** @param {Element} element */
export function takesFocus(element) {
  if (element.matches(":disabled")) return false;
  return element.matches(FOCUSABLE) || editingHostOf(element) === element || editContextOf(element) !== undefined;
}

/**
 * Editors such as Monaco take text through an EditContext, on an element that is not otherwise editable.
 * @param {Element} element
 * @returns {EditContext | undefined}
 */
export function editContextOf(element) {
  return /** @type {{editContext?: EditContext}} */ (element).editContext ?? undefined;
}

/** The element that keys go to, inside any shadow root. */
export function focusedElement() {
  let element = document.activeElement ?? document.documentElement;
  for (let inner = /** @type {Element | null} */ (element); inner; inner = hostedRoot(inner)?.activeElement ?? null)
    element = inner;
  return element;
}

/** @param {Element} element */
export function takesText(element) {
  if (isTextField(element)) return !element.readOnly && !element.matches(":disabled");
  return editingHostOf(element) !== undefined || editContextOf(element) !== undefined;
}

/** Too small to be seen, or in a box that is and clips it. @param {Element} element */
function isTiny(element) {
  const small = (/** @type {Element} */ box) =>
    Math.min(safeDom.rect(box).width, safeDom.rect(box).height) <= TINY_PIXELS;
  const parent = element.parentElement;
  return small(element) || (parent !== null && getComputedStyle(parent).overflow === "hidden" && small(parent));
}

/** @param {Element} element */
function boxAround(element) {
  const hasArea = (/** @type {Element} */ box) => box.clientWidth > TINY_PIXELS && box.clientHeight > TINY_PIXELS;
  return /** @type {HTMLElement | undefined} */ (flatPath(element).slice(1).find(hasArea));
}

/**
 * Code editors take input through a hidden element and draw the text, only the part in view, beside it.
 * @param {Element} control
 * @param {boolean} managed Whether the page's own code manages the text.
 * @returns {HTMLElement | undefined}
 */
export function editorAroundHiddenInput(control, managed) {
  if (editContextOf(control)) return boxAround(control);
  if (!managed || !(control instanceof HTMLTextAreaElement)) return undefined;
  const { opacity, color } = getComputedStyle(control);
  return isTiny(control) || opacity === "0" || color === "rgba(0, 0, 0, 0)" ? boxAround(control) : undefined;
}

/**
 * The small box without text that draws a checkbox which has no size and no label, and is pressed in its place.
 * @param {Element} input
 */
export function switchAround(input) {
  const box = input.parentElement;
  if (!box || !input.matches("input[type=checkbox]") || !input.checkVisibility() || !isTiny(input)) return undefined;
  const { width, height } = safeDom.rect(box);
  const isAlone = safeDom.all(box, FOCUSABLE).length === 1 && !box.textContent.trim();
  return isAlone && height <= TALLEST_SWITCH && width <= 3 * height ? box : undefined;
}

/**
 * What a person sees in place of an input that is there only to take keys: the editor, the slider's thumb, or
 * the canvas that draws it.
 * @param {Element} input
 * @returns {Element[]}
 */
export function drawnInPlaceOf(input) {
  const canvas = input.parentElement?.closest("canvas");
  if (canvas) return [canvas];
  if (!input.matches("textarea, input[type=range]") && !editContextOf(input)) return [];
  const isLifted = (/** @type {Element} */ box) => /absolute|fixed/.test(getComputedStyle(box).position);
  const takesKeys = input.checkVisibility({ visibilityProperty: true }) && flatPath(input).slice(0, 2).some(isLifted);
  const box = takesKeys && isTiny(input) && boxAround(input);
  return box ? [box] : [];
}

/** An editor's hidden input holds a scrap of its text, or an old one. @param {Element} element @returns {Element} What to read for it. */
export function withDrawnText(element) {
  if (!(element instanceof HTMLTextAreaElement) || element.closest("canvas")) return element;
  return drawnInPlaceOf(element)[0] ?? element;
}
