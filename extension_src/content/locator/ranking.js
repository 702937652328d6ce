// Of the elements that have a name, those that a person would mean: shown before hidden, a control before a text.

import { CONTROL_ROLES, roleOf } from "../aria/roles.js";
import { isTextField } from "../dom/editable.js";
import { flatClosest, flatContains } from "../dom/flat-tree.js";
import { widgetOver } from "../dom/forms.js";
import { labelsOf, referencedBy } from "../dom/labels.js";
import { isOurs } from "../dom/own-nodes.js";
import { safeDom } from "../dom/safe-dom.js";
import { isAriaHiddenOrInert, isVisible, openModal } from "../dom/visibility.js";
import { captionedBy } from "./retarget.js";

/** @import { Matches } from "./find.js" */

/** Of a shown text that has the name in it, and is no control. */
export const MENTION_RANK = 10;
/** What each role may wrap, and share its name with. */
const WRAPPED_CONTROLS = new Map([
  ["combobox", "input[role=combobox]"],
  ["menuitem", "a, button"],
]);

/**
 * @param {Map<Element, number>} grades @param {Element[]} order
 * @param {Set<Element>} byBareText These count no more than other texts, which may be the captions of other fields.
 * @returns {Matches}
 */
export function bestMatches(grades, order, byBareText) {
  const modal = grades.size > 1 ? openModal()?.element : undefined;
  /** @type {Map<Element, number>} */
  const ranks = new Map();
  let best = Number.POSITIVE_INFINITY;
  for (const [element, grade] of [...grades].sort((a, b) => a[1] - b[1])) {
    if (grade === 2 && best < 8) break;
    const control = CONTROL_ROLES.has(roleOf(element)) && !byBareText.has(element);
    const isInClosedList =
      element instanceof HTMLOptionElement && safeDom.matches(element, "select:not([multiple], [size]) *");
    const shown = (isVisible(element) && !isInClosedList) || (control && labelsOf(element).some(isVisible));
    const isHidden = flatClosest(element, (box) => box !== modal && isAriaHiddenOrInert(box));
    const usable = shown && !isHidden && (!modal || flatContains(modal, element));
    // A hidden "Delete" comes before a shown "Delete all": waiting for the one is safer than clicking the other.
    const tier = grade === 2 ? (usable ? 8 : 16) : usable ? 0 : control ? 4 : 12;
    const rank = tier + (control ? 0 : 2) + (grade % 2);
    ranks.set(element, rank);
    best = Math.min(best, rank);
  }
  const tied = order.filter((element) => ranks.get(element) === best && !isOurs(element));
  // A caption stands for what it names, a list for its combobox, and a hidden select for the widget that draws it.
  const captions = tied.flatMap((one) => referencedBy(one, "aria-labelledby").filter((by) => by !== one));
  const isBeforeTied = (/** @type {Element} */ one) => {
    const captioned = captionedBy(one);
    return captioned && tied.some((other) => flatContains(captioned, other));
  };
  const isCaption = (/** @type {Element} */ one) =>
    (captions.some((caption) => flatContains(caption, one)) || isBeforeTied(one)) && !CONTROL_ROLES.has(roleOf(one));
  const lists = tied.flatMap((one) => (roleOf(one) === "combobox" ? referencedBy(one, "aria-controls") : []));
  const isDrawnByOther = (/** @type {Element} */ one) => {
    const widget = one instanceof HTMLSelectElement && widgetOver(one);
    return widget && tied.some((other) => other !== one && flatContains(widget, other));
  };
  const shownFields = tied.filter((one) => isTextField(one) && isVisible(one));
  const isReplacedField = (/** @type {Element} */ one) => isTextField(one) && shownFields.length > 0 && !isVisible(one);
  const isInnerBox = (/** @type {Element} */ one) =>
    one.matches("input:is([type=checkbox], [type=radio])") &&
    tied.some((other) => other !== one && roleOf(other) === roleOf(one) && flatContains(other, one));
  const wrapsBox = (/** @type {Element} */ one) =>
    roleOf(one) === "option" && tied.some((other) => other instanceof HTMLInputElement && flatContains(one, other));
  const wrapsControl = (/** @type {Element} */ one) => {
    const inner = WRAPPED_CONTROLS.get(roleOf(one));
    const isOwn = (/** @type {Element} */ other) => other.parentElement?.closest(`[role=${roleOf(one)}]`) === one;
    return inner && tied.some((other) => other.matches(inner) && isOwn(other) && !other.matches("[role=menuitem]"));
  };
  /** @type {Set<Element | null>} */
  const aroundBoxes = new Set(tied.filter((one) => byBareText.has(one)).map((box) => box.parentElement));
  const matches = tied.filter(
    (one) =>
      !wrapsControl(one) &&
      !aroundBoxes.has(one) &&
      !isCaption(one) &&
      !lists.includes(one) &&
      !isDrawnByOther(one) &&
      !wrapsBox(one) &&
      !isReplacedField(one) &&
      !isInnerBox(one),
  );
  return Object.assign(matches, { rank: matches.length ? best : undefined });
}
