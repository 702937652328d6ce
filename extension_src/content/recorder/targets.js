// From an event to the element that the person meant.

import { CONTROL_ROLES, roleOf } from "../aria/roles.js";
import { editingHostOf, focusedElement } from "../dom/editable.js";
import { deepElementFromPoint, flatClosest, flatContains, flatParent, hostedRoot } from "../dom/flat-tree.js";
import { safeDom } from "../dom/safe-dom.js";
import { buttonAround } from "../locator/fingerprint.js";

// A press inside one of these is meant for the part that it is on.
const CONTAINER_ROLES = ["listbox", "iframe", "treeitem"];

/** Also inside a closed shadow root, where the event's own path ends. @param {Event} event */
export function eventTarget(event) {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return (first instanceof Node && flatParent(first)) || document.documentElement;
  if (!hostedRoot(first)) return first;
  const inner = event instanceof MouseEvent ? deepElementFromPoint(event.clientX, event.clientY) : focusedElement();
  return inner && flatContains(first, inner) ? inner : first;
}

/** An icon or a word stands for the control that it is in. @param {Element} hit */
export function pressedElement(hit) {
  const element = buttonAround(safeDom.closest(hit, "svg") ?? hit);
  const control = flatClosest(element, (one) => CONTROL_ROLES.has(roleOf(one)) || safeDom.tag(one) === "summary");
  if (control && !CONTAINER_ROLES.includes(roleOf(control))) return control;
  const isNamelessIcon = safeDom.matches(element, ":is(svg, i, img):not([aria-label], [title], [alt], [id])");
  return editingHostOf(element) ?? ((isNamelessIcon && flatParent(element)) || element);
}

/** @param {MouseEvent | KeyboardEvent} event */
export function heldModifiers({ altKey, ctrlKey, metaKey, shiftKey }) {
  const held = { Control: ctrlKey, Alt: altKey, Meta: metaKey, Shift: shiftKey };
  return Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? name : []));
}
