// Which listeners make an element something to click. A content script cannot see listeners, so the debugger or a
// page hook tells content/dom/listeners.js.

/** Every element is looked at, which would slow the snapshot of a larger page. */
export const MOST_QUERIED_ELEMENTS = 4000;
export const LISTENING_ELEMENTS =
  "div, span, li, ul, ol, tbody, tr, td, th, p, i, b, img, svg, svg *, a:not([href]), article, h2, h3, h4";
const PRESS_TYPES = ["click", "dblclick", "mousedown", "pointerdown"];
// The root of a framework listens for everything, on behalf of what is inside it.
const MOST_LISTENED_TYPES = 20;

/** @param {Set<string>} types of the events that an element listens for */
export function listensForPress(types) {
  return types.size <= MOST_LISTENED_TYPES && PRESS_TYPES.some((type) => types.has(type));
}
