// From a target to the control that it refers to.

import { checkedStateOf } from "../aria/states.js";
import { takesText } from "../dom/editable.js";
import { flatChildren } from "../dom/flat-tree.js";
import { controlOfLabel, labelsOf } from "../dom/labels.js";
import { safeDom } from "../dom/safe-dom.js";

const BOXES = "input:is([type=checkbox], [type=radio])";
const FIELDS = "input:not([type=hidden]), select, textarea";
const CAPTION_CELLS =
  "th:has(+ td), dt:has(+ dd), form td:first-child:has(+ td input):not(:has(a, input, select, textarea))";
const SLIDERS = "input[type=range], [role=slider]";

/** @param {Element} element */
const isCheckbox = (element) => element.matches("input[type=checkbox]");

/** In a row of boxes and their captions, each in a cell, the boxes may come first. @param {Element} caption */
function boxInCellBefore(caption) {
  const boxOf = (/** @type {Element | null} */ cell) => {
    const fields = cell && !safeDom.text(cell).trim() ? safeDom.all(cell, FIELDS) : [];
    return fields.length === 1 && fields[0].matches(BOXES) ? fields[0] : undefined;
  };
  const isCaption = (/** @type {Element | null} */ cell) =>
    cell && safeDom.text(cell).trim() && !safeDom.all(cell, `a, button, ${FIELDS}`).length;
  const box = caption.matches("form :is(td, th)") && isCaption(caption) && boxOf(caption.previousElementSibling);
  if (!box) return undefined;
  const cells = [...(caption.parentElement?.children ?? [])].filter(boxOf);
  const after = cells[cells.length - 1].nextElementSibling;
  const boxesAreFirst = !isCaption(cells[0].previousElementSibling) || (isCaption(after) && !after?.nextElementSibling);
  return boxesAreFirst ? box : undefined;
}

/**
 * Forms also name a field by a label that is tied to nothing, or by the heading in the cell before it.
 * @param {Element} caption
 */
export function captionedBy(caption) {
  const previous = caption.previousElementSibling;
  const followsBox = previous?.matches(BOXES) && caption.parentElement?.firstElementChild?.matches(BOXES);
  if (caption instanceof HTMLLabelElement && !caption.control && previous && followsBox && !labelsOf(previous).length)
    return previous;
  const box = boxInCellBefore(caption);
  if (box) return box;
  const isAloneInCell = caption.matches(":is(dt, th, td) > label:only-child");
  const next = (isAloneInCell ? caption.parentElement : caption)?.nextElementSibling ?? null;
  // What has a label of its own is another field.
  if (caption instanceof HTMLLabelElement && !caption.control)
    return next && !next.matches("label, :has(label):not(:has([type=radio]))") && !labelsOf(next).length ? next : null;
  if (!next || !caption.matches(CAPTION_CELLS) || caption.closest("[role$=grid]")) return null;
  // Such a heading names a record, whose fields are in several columns.
  return next.matches(":has(+ td, + dd)") ? null : next;
}

/** The box that a bare text follows. Where the last box has none after it, the texts come first. @param {Text} text */
export function boxBefore({ previousSibling: box, parentElement }) {
  if (!(box instanceof Element) || !box.matches(BOXES) || labelsOf(box).length) return undefined;
  const after = [...(parentElement?.children ?? [])].findLast((one) => one.matches(BOXES))?.nextSibling;
  return after instanceof Text && after.data.trim() ? box : undefined;
}

/**
 * The element that takes the text meant for a target: itself, its label's control, or the one editor or
 * slider inside it or beside its caption.
 * @param {Element} target
 * @returns {Element}
 */
export function controlOf(target) {
  const labelled = target instanceof HTMLLabelElement && controlOfLabel(target);
  if (labelled) return labelled;
  if (target.matches("input, textarea, select") || takesText(target) || checkedStateOf(target) !== undefined)
    return target;
  /** @type {Element[]} */
  const inside = [];
  /** @param {Node} node */
  const visit = (node) => {
    if (!(node instanceof Element) || inside.length > 1) return;
    if (!takesText(node) && !(node instanceof HTMLSelectElement)) for (const child of flatChildren(node)) visit(child);
    else if (node.checkVisibility() && node.ariaHidden !== "true") inside.push(node);
  };
  visit(target);
  const captioned = inside.length ? null : captionedBy(target);
  if (captioned) visit(captioned);
  if (captioned && !inside.length) inside.push(...[captioned, ...safeDom.all(captioned, "input")].filter(isCheckbox));
  if (!inside.length && target !== document.body && !target.matches(SLIDERS))
    inside.push(...safeDom.all(target, SLIDERS));
  return inside.length === 1 ? inside[0] : target;
}
