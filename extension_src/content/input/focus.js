// Focus, with the events that browsers leave out while a tab is in the background.

import { config } from "../core/config.js";
import { afterHandlerTimers } from "../core/handler-timers.js";
import { onRelease } from "../core/release.js";
import { nextTask } from "../core/waiting.js";
import { focusedElement } from "../dom/editable.js";
import { BUBBLING } from "../dom/events.js";
import { flatPath } from "../dom/flat-tree.js";
import { isActiveFrame, isFrameElement } from "../dom/frames.js";
import { commitEdit } from "./change-event.js";
import { setCssFocus } from "./style-rules.js";

const FOCUS_EVENTS = ["focus", "focusin", "blur", "focusout"];

/** @type {Element | null} What has had a `focus` event, and no `blur` since. */
let announced = null;
/** @type {Element | null} What has the focus already, while the `blur` handlers of the element before it run. */
let arriving = null;
/** @type {(() => void)[]} One for each of the page's calls that is under way; a handler's call is inside another. */
const pageCalls = [];
let justFocused = false;

/** The focused element; null if the focus is on nothing. */
function focusHolder() {
  const element = /** @type {HTMLElement} */ (focusedElement());
  const isFallback = element === document.body || element === document.documentElement;
  return isFallback && !element.isContentEditable ? null : element;
}

/**
 * Moves the focus, or with null takes it away.
 * @param {Element | null} element
 */
export function moveFocus(element) {
  const previous = focusHolder();
  if (element === document.body && document.body.isContentEditable) focusOwnFrame();
  if (previous === element) return announceFocus();
  commitEdit();
  const finish = watchFocus();
  if (element) /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
  else previous?.blur();
  finish();
}

/** A body is its document's active element even while the keys go to another frame. */
function focusOwnFrame() {
  document.body.focus({ preventScroll: true });
  // Firefox takes that for a call on what has the focus already.
  if (!isActiveFrame()) /** @type {HTMLElement | null} */ (window.frameElement)?.focus({ preventScroll: true });
}

/** Call before something that may move the focus. @returns {() => void} Call after it, to fire what the browser has not. */
function watchFocus() {
  const previous = focusHolder();
  const listening = new AbortController();
  let browserFired = false;
  const notice = () => {
    browserFired = true;
  };
  // Focus events stop at the shadow root that holds both elements, so the window alone would miss some.
  for (const node of [window, previous?.getRootNode()]) {
    for (const type of ["focus", "blur"])
      node?.addEventListener(type, notice, { capture: true, signal: listening.signal });
  }
  return () => {
    listening.abort();
    const current = focusHolder();
    if (browserFired) announced = current;
    else if (current !== previous) fireFocusMove(previous === arriving ? null : previous, current);
  };
}

/** For focus that came with no event: by `autofocus`, or before the tab was the agent's. */
function announceFocus() {
  const current = focusHolder();
  if (!current || current === announced || document.hasFocus()) return;
  fireFocusMove(announced?.isConnected ? announced : null, current);
}

/** @param {Element | null} from @param {Element | null} to */
function fireFocusMove(from, to) {
  announced = null;
  arriving = to;
  setCssFocus(flatPath(to));
  if (from) {
    commitEdit(from);
    fireFocusEvents(from, "blur", "focusout", to);
  }
  // A handler has sent the focus elsewhere, and that move has had its own events.
  if (arriving !== to) return;
  arriving = null;
  if (!to || focusHolder() !== to) return;
  announced = to;
  justFocused = true;
  fireFocusEvents(to, "focus", "focusin", from);
}

/**
 * @param {Element} element
 * @param {string} type
 * @param {string} bubblingType
 * @param {Element | null} relatedTarget
 */
function fireFocusEvents(element, type, bubblingType, relatedTarget) {
  if (isFrameElement(element)) return;
  element.dispatchEvent(new FocusEvent(type, { composed: true, view: window, relatedTarget }));
  element.dispatchEvent(new FocusEvent(bubblingType, { ...BUBBLING, view: window, relatedTarget }));
}

/** The page is about to call `focus()`, `blur()` or the like. */
export function onFocusCallStarts() {
  if (config.emulatesFocus) pageCalls.push(watchFocus());
}

export function onFocusCallEnds() {
  pageCalls.pop()?.();
}

/** Resolves once the focused element has had its `focus` event, and the short timers that the page set then have run. */
export async function afterFocusHandlers() {
  announceFocus();
  if (justFocused) await nextTask();
  justFocused = false;
  await afterHandlerTimers();
}

/** @type {string[]} The events that are still to come of a change of tab that is being kept from the page. */
let withheld = [];

/**
 * Follows the browser's own focus events. Those that only say that the person has selected or left the tab are kept
 * from a page that is told that it has the focus all along. A frame cannot tell them from a move to its parent.
 * @param {Event} event
 */
function onBrowserFocusEvent(event) {
  if (!event.isTrusted) return;
  const { type, target } = event;
  const holder = focusHolder();
  const emulating = config.emulatesFocus && window === window.top;
  if (!(target instanceof Element)) {
    if (emulating && type === "blur" && !(holder && isFrameElement(holder))) event.stopImmediatePropagation();
  } else if (type === "focus" || type === "blur") {
    // An element that is blurred with its tab stays the active one.
    const isTabChange = emulating && holder === announced && target === document.activeElement;
    withheld = isTabChange ? [type, type === "focus" ? "focusin" : "focusout"] : [];
    if (!isTabChange) announced = type === "focus" ? holder : null;
    setCssFocus(isTabChange && type === "blur" ? flatPath(holder) : []);
  }
  if (target instanceof Element && withheld[0] === type) {
    withheld.shift();
    event.stopImmediatePropagation();
  }
}

/** Called as the script starts, to be ahead of the page's own listeners. */
export function listenToFocus() {
  for (const type of FOCUS_EVENTS) addEventListener(type, onBrowserFocusEvent, true);
}

onRelease(() => {
  for (const type of FOCUS_EVENTS) removeEventListener(type, onBrowserFocusEvent, true);
  announced = null;
});
