// The browser matches `:hover` only for the real pointer, and `:focus` only in a tab that has the focus. In a script's
// selector, each is widened to the elements that it would match for the synthetic pointer and the emulated focus.
// Those are named by their position, so the page's DOM is left as it is.

import { HOVER_EVENT } from "../../shared/hook-events.js";
import { widenPseudoClasses } from "../../shared/pseudo-classes.js";
import { applyFunction, listen, replace } from "../patching.js";
import { hasEmulatedFocus } from "./visibility.js";

/** @import { PseudoClass } from "../../shared/pseudo-classes.js" */

const MAY_HAVE_STATE = /:(hover|focus)/i;
const PRESSED_INPUTS = new Set(["button", "checkbox", "color", "file", "image", "radio", "range", "reset", "submit"]);

/** @type {Element[]} The element under the synthetic pointer, and its ancestors. */
let hovered = [];
let lastInputWasPointer = false;

listen(HOVER_EVENT, (event) => {
  hovered = event.composedPath().filter((node) => node instanceof Element);
});
listen("pointerover", ({ isTrusted }) => {
  if (isTrusted) hovered = [];
});
for (const type of ["pointerdown", "keydown"]) {
  listen(type, () => {
    lastInputWasPointer = type === "pointerdown";
  });
}

/**
 * The focused element and the shadow hosts around it, innermost first.
 * @param {Node} root Only through itself can a closed shadow root be seen into.
 */
function focusedElements(root) {
  /** @type {Element[]} */
  const elements = [];
  let active = /** @type {ShadowRoot} */ (root).activeElement ?? document.activeElement;
  const isNothing = active === document.body && !document.body?.isContentEditable;
  if (isNothing || !hasEmulatedFocus()) return elements;
  for (; active; active = active.shadowRoot?.activeElement ?? null) elements.unshift(active);
  return elements[0] instanceof HTMLIFrameElement ? [] : elements;
}

/** @param {Element | null | undefined} element @returns {Element[]} It, and its ancestors as they are rendered. */
function withAncestors(element) {
  if (!element) return [];
  const host = /** @type {ShadowRoot | null} */ (element.parentNode)?.host;
  return [element, ...withAncestors(element.assignedSlot ?? element.parentElement ?? host)];
}

/** @param {Element} element */
function showsFocusRing(element) {
  if (!lastInputWasPointer || element instanceof HTMLTextAreaElement) return true;
  if (element instanceof HTMLInputElement) return !PRESSED_INPUTS.has(element.type);
  return element instanceof HTMLElement && element.isContentEditable;
}

/** @type {Record<PseudoClass, (root: Node) => Element[]>} */
const elementsMatching = {
  hover: () => hovered,
  focus: focusedElements,
  "focus-within": (root) => withAncestors(focusedElements(root)[0]),
  "focus-visible": (root) => focusedElements(root).slice(0, 1).filter(showsFocusRing),
};

/** @param {Element} element @returns {string} A selector for it alone in its document or shadow root. */
function positionOf(element) {
  let index = 1;
  for (let sibling = element.previousElementSibling; sibling; sibling = sibling.previousElementSibling) index++;
  return `${element.parentElement ? `${positionOf(element.parentElement)} > ` : ":not(* > *)"}:nth-child(${index})`;
}

/** @param {string} selector @param {Node} root */
function widenedSelector(selector, root) {
  return widenPseudoClasses(selector, (name) =>
    elementsMatching[name](root)
      .filter((element) => element.getRootNode() === root)
      .map(positionOf),
  );
}

/** @type {[{prototype: object}, string[]][]} */
const SELECTOR_METHODS = [
  [Element, ["matches", "webkitMatchesSelector", "closest", "querySelector", "querySelectorAll"]],
  [Document, ["querySelector", "querySelectorAll"]],
  [DocumentFragment, ["querySelector", "querySelectorAll"]],
];

for (const [{ prototype }, methods] of SELECTOR_METHODS) {
  for (const method of methods) {
    replace(
      prototype,
      method,
      (native) =>
        /** @this {Node} @param {unknown[]} args */
        function (...args) {
          const [selector] = args;
          if (typeof selector === "string" && MAY_HAVE_STATE.test(selector))
            args[0] = widenedSelector(selector, this.getRootNode());
          return applyFunction(native, this, args);
        },
    );
  }
}
