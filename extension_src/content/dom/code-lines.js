// A code editor draws each line as an element, and only the lines near its viewport.

import { flatClosest, flatParent } from "./flat-tree.js";
import { safeDom } from "./safe-dom.js";

export const LINES_NOTE = "(only the lines in view are rendered: `scroll` for more, with until to find a text)";

/** Whether the element's children are the lines of a code editor. @param {Element} element @param {CSSStyleDeclaration} style */
export function holdsCodeLines(element, style) {
  if (element.childElementCount < 2) return false;
  if (style.position !== "absolute" && safeDom.attribute(element, "contenteditable") === null) return false;
  if (!style.fontFamily.includes("monospace") || !/\p{L}/u.test(safeDom.text(element))) return false;
  const isLine = (/** @type {Node} */ node) => node instanceof HTMLDivElement && !node.querySelector("div");
  return [...element.childNodes].every(isLine);
}

/** An editor that the browser scrolls keeps the place of the other lines with an empty box. @param {Element} line */
export function isSpacer(line) {
  return line instanceof HTMLElement && !line.hasChildNodes() && line.style.height !== "" && !line.style.top;
}

/** An editor that scrolls by script places its lines in a box that is as tall as all of them. @param {Element} holder */
function goesOnPastView(holder) {
  const whole = safeDom.rect(holder);
  const isViewport = (/** @type {Element} */ box) =>
    getComputedStyle(box).overflowY !== "visible" && safeDom.rect(box).height < whole.height;
  const viewport = flatClosest(flatParent(holder), isViewport);
  if (!viewport) return false;
  const view = safeDom.rect(viewport);
  const lines = [...holder.children].map(safeDom.rect);
  const top = Math.min(...lines.map((line) => line.top));
  const bottom = Math.max(...lines.map((line) => line.bottom));
  const slack = lines[0].height / 2;
  return (
    (top <= view.top + 1 && whole.top < top - slack) || (bottom >= view.bottom - 1 && whole.bottom > bottom + slack)
  );
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
export function lacksCodeLines(element, style) {
  if (!holdsCodeLines(element, style)) return false;
  return style.position === "absolute" ? goesOnPastView(element) : [...element.children].some(isSpacer);
}
