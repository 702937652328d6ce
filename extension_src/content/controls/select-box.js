// The box that draws a custom select while it is closed: its value or chips, its placeholder, and often a tiny input.

import { receivesPointer } from "../act/hit-test.js";
import { collapseSpace, hasLetterOrDigit } from "../core/text.js";
import { isTextField } from "../dom/editable.js";
import { deepElementFromPoint, flatContains, flatParent, flatPath } from "../dom/flat-tree.js";
import { widgetOver } from "../dom/forms.js";
import { bringIntoView, middleOf } from "../dom/geometry.js";
import { labelsOf } from "../dom/labels.js";
import { safeDom } from "../dom/safe-dom.js";
import { isVisible } from "../dom/visibility.js";
import { drawnTexts } from "./options.js";

const FIELDS = "input, textarea, select, [role=combobox], [role=checkbox], [role=radio], [role=switch]";
export const ANNOUNCEMENTS = "[aria-live], [role=log], [role=status], [role=alert]";
/** What stands for the chips that are not drawn, such as "+2". */
export const CHIP_COUNT = /^\W*\+\s*(\d+)/;
const CROSS = /^[×✕✖⨯x]$/;
const BOX_LEVELS = 5;
// An input this narrow only takes the keys; what a person sees is drawn around it.
const TINY_PX = 20;

/** The control and the elements around it that hold no other field, innermost first. @param {Element} control */
function wrappersOf(control, levels = BOX_LEVELS) {
  const isOther = (/** @type {Element} */ field) =>
    !flatContains(field, control) &&
    !flatContains(control, field) &&
    field.ariaHidden !== "true" &&
    isVisible(field) &&
    !(field instanceof HTMLSelectElement && widgetOver(field)) &&
    safeDom.rect(field).width > 1;
  const path = flatPath(control).slice(0, levels);
  const end = path.findIndex(
    (box) => safeDom.matches(box, "body, form, fieldset, dialog") || [...safeDom.all(box, FIELDS)].some(isOther),
  );
  return end < 0 ? path : path.slice(0, Math.max(end, 1));
}

/** Where a press is outside the select, and still inside the form, dialog or popup that holds it. @param {Element} control */
export function outsideOf(control) {
  const path = flatPath(control).slice(1, wrappersOf(control, Infinity).length + 1);
  const popup = path.findIndex((box) => /absolute|fixed/.test(getComputedStyle(box).position));
  // What floats may be a backdrop, which closes when it is pressed.
  return path.at(popup < 0 ? -1 : Math.max(popup - 1, 0)) ?? control;
}

/** @param {Element} element */
function hasBorder(element) {
  return safeDom.rect(element).width > TINY_PX && getComputedStyle(element).borderBottomWidth !== "0px";
}

/** @param {Element} control */
export function boxOf(control) {
  if (!isTextField(control) && drawnTexts(control).length) return control;
  const wrappers = wrappersOf(control);
  const height = Math.max(...wrappers.slice(0, 3).map((box) => safeDom.rect(box).height));
  // Further out, a border around something much taller is a card's.
  const framed = wrappers.find((box, level) => hasBorder(box) && (level < 3 || safeDom.rect(box).height < 2 * height));
  return framed ?? wrappers.slice(0, 3).at(-1) ?? control;
}

/**
 * What a person would press for this control: itself, or what is drawn over or around a tiny or hidden input.
 * @param {Element} control
 */
export function faceOf(control) {
  const labels = control.matches("[type=checkbox], [type=radio]") ? labelsOf(control) : [];
  if (labels.some((label) => isVisible(label))) return control;
  const wrappers = wrappersOf(control).slice(0, 4);
  bringIntoView(wrappers.find((box) => safeDom.rect(box).width > 1) ?? control);
  return wrappers.find((box) => safeDom.rect(box).width > 1 && receivesPointer(box) && isNear(box, control)) ?? control;
}

/** Whether a press on the box is still one on the control. @param {Element} box @param {Element} control */
function isNear(box, control) {
  return box === control || safeDom.rect(box).height <= Math.max(3 * safeDom.rect(control).height, 4 * TINY_PX);
}

/**
 * The texts in the box, but for its label and its list.
 * @param {Element} box @param {(element: Element) => boolean} isInList
 */
export function textsIn(box, isInList) {
  // A chip may have the role of a status, and is told from one by its cross.
  return drawnTexts(box, `select, label, legend, :is(${ANNOUNCEMENTS}):not([role=status]:has(button))`).filter(
    (text) => !isInList(/** @type {Element} */ (flatParent(text))),
  );
}

/** @param {Node} node */
export function wordsOf(node) {
  return collapseSpace(node.textContent ?? "").trim();
}

/**
 * The chips that stand in a row with those of these texts, and are not among them.
 * @param {Text[]} wanted @param {Element} box @param {Element} control
 */
export function otherChips(wanted, box, control) {
  const isAlike = (/** @type {Element} */ one, /** @type {Element} */ other) =>
    one !== other && one.localName === other.localName && one.classList[0] === other.classList[0];
  const isChip = (/** @type {Element} */ part) =>
    part !== box && flatContains(box, part) && !flatContains(part, control) && !safeDom.all(part, FIELDS).length;
  const isOther = (/** @type {Element} */ part) =>
    isChip(part) &&
    !wanted.some((text) => flatContains(part, text)) &&
    drawnTexts(part).some((text) => hasLetterOrDigit(text.data) && !CHIP_COUNT.test(wordsOf(part)));
  const rows = flatPath(wanted[0] && flatParent(wanted[0]))
    .filter(isChip)
    .map((chip) => [...(chip.parentElement?.children ?? [])].filter((part) => isAlike(part, chip)))
    // The parts of one chip may be alike too, so the outermost row counts.
    .findLast((row) => row.length);
  return rows?.filter(isOther) ?? [];
}

/** The cross on a chip. @param {Element} chip */
export function removerOf(chip) {
  const parts = [...chip.querySelectorAll("*")].filter((part) => isVisible(part));
  return (
    parts.findLast((part) => part.matches("button, [role=button]") || CROSS.test(wordsOf(part))) ??
    parts.findLast((part) => part.matches("svg, i"))
  );
}

/** The cross that empties a select. Its arrow is an icon too, so it has to say what it is. @param {Element} control */
export function clearerOf(control) {
  // Outside the select's own outline, a cross may clear or close anything.
  const isOutlined = (/** @type {Element} */ one) => {
    const { borderLeftWidth, boxShadow } = getComputedStyle(one);
    return (hasBorder(one) && borderLeftWidth !== "0px") || boxShadow.includes("inset");
  };
  const hugs = (/** @type {Element} */ one) => safeDom.rect(one).height < safeDom.rect(control).height + TINY_PX;
  const box = wrappersOf(control).find((one) => isOutlined(one) && (isTextField(control) || hugs(one))) ?? control;
  const saysSo = (/** @type {Element} */ part) =>
    CROSS.test(wordsOf(part)) ||
    (!wordsOf(part) &&
      ["aria-label", "title", "class"].some((name) => /(\b|_)clear(\b|_)/i.test(part.getAttribute(name) ?? "")));
  return [...safeDom.all(box, "*")].find((part) => saysSo(part) && isVisible(part) && receivesPointer(part));
}

/** A click goes to the middle of a box, where a chip may have its cross. Its field or a text then stands for it. @param {Element} box */
export function clearOfRemovers(box) {
  const { x, y } = middleOf(box);
  const hit = deepElementFromPoint(x, y);
  if (!hit || hit === box || !flatContains(box, hit) || !(hit.closest("svg, i") || CROSS.test(wordsOf(hit))))
    return box;
  const texts = drawnTexts(box).filter((text) => !CROSS.test(wordsOf(text)));
  const parts = [...safeDom.all(box, "input"), ...texts.flatMap((text) => text.parentElement ?? [])];
  return parts.find(receivesPointer) ?? box;
}
