// Many pages stop loading and refreshing while they are hidden. In a tab that an agent owns, the page is told that it
// is visible and has the focus, as the debugger's focus emulation does. The content script still sees the real state.

import { on, tell } from "../channel.js";
import { applyFunction, dispatchOnWindow, listen, onUnhook, replace, replaceGetter } from "../patching.js";

let emulating = Boolean(tell("emulatesFocus", undefined));

/** @param {string} key @param {unknown} value @returns {() => unknown} Reads the real value. */
function emulateOnDocument(key, value) {
  const native = replaceGetter(Document.prototype, key, (real, self) =>
    emulating && self === document ? value : real,
  );
  return () => native && applyFunction(native, document, []);
}

const readHidden = emulateOnDocument("hidden", false);
emulateOnDocument("visibilityState", "visible");
emulateOnDocument("webkitHidden", false);
emulateOnDocument("webkitVisibilityState", "visible");

export function isReallyHidden() {
  return Boolean(readHidden());
}

const nativeHasFocus = document.hasFocus.bind(document);

/** Whether the focus would be in this frame if the tab were selected. */
function holdsTabFocus() {
  if (window === window.top) return true;
  const frame = window.frameElement;
  if (frame) return /** @type {Document} */ (frame.getRootNode()).activeElement === frame && parent.document.hasFocus();
  // A parent of another origin cannot be asked.
  const active = /** @type {HTMLElement | null} */ (document.activeElement);
  return active !== null && (active !== document.body || active.isContentEditable);
}

/** Whether this document is told that it has the focus, and does not have it. */
export function hasEmulatedFocus() {
  return emulating && !nativeHasFocus() && holdsTabFocus();
}

replace(
  Document.prototype,
  "hasFocus",
  (native) =>
    /** @this {unknown} */
    function hasFocus() {
      return applyFunction(native, this, []) || (this === document && hasEmulatedFocus());
    },
);

listen("visibilitychange", (event) => emulating && event.isTrusted && event.stopImmediatePropagation());

/** @param {boolean} wanted */
function setEmulating(wanted) {
  if (emulating === wanted) return;
  emulating = wanted;
  if (isReallyHidden()) document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  if (!nativeHasFocus() && holdsTabFocus()) dispatchOnWindow(new FocusEvent(wanted ? "focus" : "blur"));
}

on("emulateFocus", (wanted) => setEmulating(Boolean(wanted)));
onUnhook(() => setEmulating(false));
