// What every kind of DOM event shares.

import { nextTask } from "../core/waiting.js";

export const BUBBLING = { bubbles: true, composed: true };
export const CANCELABLE = { ...BUBBLING, cancelable: true };
export const MODIFIER_KEYS = ["Alt", "Control", "Meta", "Shift"];

/** @param {string[]} modifiers any of Alt, Control, Meta and Shift */
export function modifierFlags(modifiers) {
  return {
    altKey: modifiers.includes("Alt"),
    ctrlKey: modifiers.includes("Control"),
    metaKey: modifiers.includes("Meta"),
    shiftKey: modifiers.includes("Shift"),
  };
}

/** @param {Event} event */
export function blockEvent(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Runs `then` once the page's listeners have all had the event, just before its default action.
 * @template {Event} E @param {E} event Being captured at the window. @param {(event: E) => void} then
 */
export function afterPageListeners(event, then) {
  const listening = new AbortController();
  for (const node of event.composedPath()) {
    const last = (/** @type {Event} */ seen) => {
      if (seen !== event || !(event.cancelBubble || node === window)) return;
      listening.abort();
      if (!event.defaultPrevented) then(event);
    };
    EventTarget.prototype.addEventListener.call(node, event.type, last, { signal: listening.signal });
  }
  nextTask().then(() => listening.abort());
}
