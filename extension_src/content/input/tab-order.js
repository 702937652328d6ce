// Where the Tab key takes the focus.

import { isTextField, takesFocus } from "../dom/editable.js";
import { flatChildren, flatPath } from "../dom/flat-tree.js";
import { radioGroupOf } from "../dom/forms.js";
import { isFrameElement } from "../dom/frames.js";
import { scrollToElement } from "../dom/geometry.js";
import { moveCaret, selectAllIn } from "./caret.js";
import { moveFocus } from "./focus.js";

/**
 * The elements that Tab visits, in order. `from` is included even if Tab would skip it, to mark the starting place.
 * @param {Element} [from]
 */
function tabOrder(from) {
  /** @type {HTMLElement[]} */
  const stops = [];
  /** @param {Node} node */
  const visit = (node) => {
    if (!(node instanceof Element) || node.hasAttribute("inert")) return;
    if (node === from || isTabStop(node, from)) stops.push(/** @type {HTMLElement} */ (node));
    for (const child of flatChildren(node)) visit(child);
  };
  visit(flatPath(from).find((element) => element.matches(":modal")) ?? document.documentElement);
  /** @param {HTMLElement} element */
  const rank = (element) => (element === document.body ? 0 : element.tabIndex > 0 ? element.tabIndex : 2 ** 31);
  return stops.sort((a, b) => rank(a) - rank(b));
}

/**
 * @param {Element} element
 * @param {Element} [from]
 */
function isTabStop(element, from) {
  if (!takesFocus(element) || Number(element.getAttribute("tabindex")) < 0) return false;
  // The option's older name, which Chrome 120 needs.
  if (!element.checkVisibility({ checkVisibilityCSS: true })) return false;
  if (!(element instanceof HTMLInputElement && element.type === "radio")) return true;
  const group = radioGroupOf(element);
  return !group.some((radio) => radio === from) && (element.checked || !group.some((radio) => radio.checked));
}

/**
 * @param {Element | undefined} from undefined when Tab enters this frame from outside
 * @param {boolean} backwards
 * @returns {Element | "parent" | undefined} the frame in which Tab has to go on, if it does not end here
 */
export function tabFrom(from, backwards) {
  const stops = tabOrder(from);
  if (backwards) stops.reverse();
  const onward = stops.slice(from ? stops.indexOf(/** @type {HTMLElement} */ (from)) + 1 : 0);
  const wraps = window === window.top || from?.closest(":modal");
  const next = [...onward, ...(wraps ? stops : [])].find((stop) => stop !== document.body || stop.isContentEditable);
  if (!next) {
    moveFocus(null);
    return wraps ? undefined : "parent";
  }
  moveFocus(next);
  scrollToElement(next, "nearest");
  if (next instanceof HTMLInputElement && isTextField(next)) selectAllIn(next);
  else if (next.isContentEditable) moveCaret(next, { forward: false, unit: "documentboundary" }, false);
  return isFrameElement(next) ? next : undefined;
}
