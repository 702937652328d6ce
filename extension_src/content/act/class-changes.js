// A star or a toggle may show its state by a class or a picture alone. Told of no change, an agent would click it back.

import { quote } from "../../shared/failure.js";
import { clipText } from "../core/text.js";
import { flatPath } from "../dom/flat-tree.js";
import { safeDom } from "../dom/safe-dom.js";

/** @import { Note } from "../../shared/protocol.js" */

const WATCHED_LEVELS = 5;
const LISTED_CLASSES = 4;
const LONGEST_CLASS = 40;
// What any press brings, and names that a style library has generated.
const SAYS_NOTHING = /hover|focus|ripple|wave|press|anim|touch|mouse|^(css-|sc-|jss)|\d{3}/i;

/** With a picture's file name, as its `alt` is often left as it was. @param {Element} element */
function classesOf(element) {
  const picture = element instanceof HTMLImageElement && /^http.*\/([^/?#]+)/.exec(element.src.split(/[?#]/)[0])?.[1];
  const classes = (safeDom.attribute(element, "class") ?? "").split(/\s+/);
  return [...classes, picture || ""].filter((name) => name && !SAYS_NOTHING.test(name));
}

/**
 * @param {AbortSignal} signal Ends the watch.
 * @returns {() => Note | undefined} Tells, once, of the classes that the pressed element or one around it got or lost.
 */
export function watchPressedClasses(signal) {
  /** @type {Map<Element, string[]>} */
  const before = new Map();
  const onPress = (/** @type {Event} */ event) => {
    const [target] = event.composedPath();
    const path = target instanceof Element ? flatPath(target).slice(0, WATCHED_LEVELS) : [];
    for (const box of path) if (!safeDom.matches(box, "html, body")) before.set(box, classesOf(box));
  };
  addEventListener("pointerdown", onPress, { capture: true, once: true, signal });
  return () => {
    const changes = [...before].flatMap(([element, old]) => {
      const now = classesOf(element);
      return [
        ...now.filter((name) => !old.includes(name)).map((name) => `+${quote(clipText(name, LONGEST_CLASS))}`),
        ...old.filter((name) => !now.includes(name)).map((name) => `-${quote(clipText(name, LONGEST_CLASS))}`),
      ];
    });
    if (!changes.length) return undefined;
    before.clear();
    return { code: "classesChanged", reason: changes.slice(0, LISTED_CLASSES).join(" ") };
  };
}
