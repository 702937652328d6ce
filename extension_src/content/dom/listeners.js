// Elements that nothing but a listener makes clickable. The answer comes from the page's main world:
// from page/hooks/listeners.js, or from platform/chrome/listeners.js.

import { LISTENER_QUERY_EVENT, LISTENS_EVENT } from "../../shared/hook-events.js";
import { LISTENING_ELEMENTS, MOST_QUERIED_ELEMENTS } from "../../shared/press-listeners.js";
import { holdsControls } from "./behind-popup.js";
import { safeDom } from "./safe-dom.js";

const LONGEST_CLICKABLE_TEXT = 300;

/** @type {WeakSet<Element>} */
const pressable = new WeakSet();

/** @param {Element} element */
function isOneThing(element) {
  if (safeDom.text(element).length > LONGEST_CLICKABLE_TEXT || holdsControls(element)) return false;
  return (
    !safeDom.closest(element, "label, [contenteditable]") && !safeDom.all(element, "[role]:not([role=img])").length
  );
}

/** Asks the page. Only a snapshot does, so that an action costs no more and its two walks agree. */
export function findListeners() {
  if (document.getElementsByTagName("*")[MOST_QUERIED_ELEMENTS]) return;
  /** @type {Element[]} */
  const listening = [];
  const note = (/** @type {Event} */ { target }) => target instanceof Element && listening.push(target);
  addEventListener(LISTENS_EVENT, note, true);
  dispatchEvent(new Event(LISTENER_QUERY_EVENT));
  removeEventListener(LISTENS_EVENT, note, true);
  for (const element of listening.filter((one) => safeDom.matches(one, LISTENING_ELEMENTS))) {
    // A list, or the box around it, listens on behalf of its items.
    const items = [...safeDom.all(element, ":scope > li, :scope > :is(ul, ol) > li, :scope > tr")];
    for (const target of (items.length ? items : [element]).filter(isOneThing)) pressable.add(target);
  }
}

/** Whether it listened for a press at a snapshot. @param {Element} element */
export function hasPressListener(element) {
  return pressable.has(element);
}
