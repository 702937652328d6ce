// While a menu or a dialog is open, many pages mark everything else `aria-hidden` or `inert`.

import { cachedPerRead } from "../core/read-cache.js";
import { focusedElement } from "./editable.js";
import { deepElementFromPoint, flatChildren, flatClosest, flatContains, flatPath } from "./flat-tree.js";
import { isOurs } from "./own-nodes.js";
import { isElementNode, safeDom } from "./safe-dom.js";
import { isSeen } from "./seen.js";
import { isAriaHiddenOrInert, isVisible } from "./visibility.js";

const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
const POPUPS = `${DIALOGS}, [role=listbox], [role=menu]`;
const TABBABLE = ':is(a[href], button, input, select, textarea, iframe, [tabindex]):not([tabindex="-1"])';

/** @param {Element} element */
export function holdsControls(element) {
  return safeDom.matches(element, TABBABLE) || Element.prototype.querySelector.call(element, TABBABLE) !== null;
}

/** The marked elements beside this one and beside each of its ancestors. @param {Element} element */
function markedAround(element) {
  return flatPath(element)
    .slice(1)
    .flatMap((parent) => flatChildren(parent).filter(isElementNode))
    .filter((sibling) => isAriaHiddenOrInert(sibling) && !isOurs(sibling) && !flatContains(sibling, element));
}

/** @param {Element} element @param {RegExp} position */
function placedAround(element, position) {
  return flatClosest(element, (box) => position.test(getComputedStyle(box).position));
}

/** @param {Element} popup */
function isOpen(popup) {
  return isVisible(popup) && !flatClosest(popup, isAriaHiddenOrInert) && placedAround(popup, /fixed|absolute/);
}

/** What an overlay without a role covers. */
function markedUnderOverlay() {
  const [x, y] = [innerWidth / 2, innerHeight / 2];
  const top = deepElementFromPoint(x, y);
  const overlay = top && placedAround(top, /fixed/);
  if (!overlay || safeDom.rect(overlay).width < innerWidth * 0.9) return [];
  const marked = markedAround(overlay);
  return marked.some((part) => holdsControls(part) && isSeen(part)) ? marked : [];
}

/** The parts of the page that an open popup has put out of reach. @type {(_: void) => Set<Element>} */
const partsBehindPopup = cachedPerRead((/** @type {void} */ _) => {
  const focus = focusedElement();
  const focused = flatClosest(focus, (element) => safeDom.matches(element, POPUPS));
  const popup = [...document.querySelectorAll(POPUPS), ...(focused ? [focused] : [])].findLast(isOpen);
  if (!popup) return new Set(markedUnderOverlay());
  // The field that a list of options belongs to stays within reach too.
  const marked = [...markedAround(popup), ...(flatContains(popup, focus) ? [] : markedAround(focus))];
  // A terminal or an icon that is always `aria-hidden` has nothing in it that Tab would reach.
  const isPage = (/** @type {Element} */ part) =>
    (holdsControls(part) || (safeDom.matches(popup, DIALOGS) && safeDom.text(part).trim())) && isSeen(part);
  return new Set(marked.some(isPage) ? marked : []);
});

/** @param {Element} element one that is itself `aria-hidden` or inert */
export function isBehindPopup(element) {
  return partsBehindPopup().has(element);
}
