// Giving a target the focus, and the errors when it cannot have it.

import { Failure } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { nextTask } from "../core/waiting.js";
import { editingHostOf, focusedElement, isTextField, takesFocus } from "../dom/editable.js";
import { flatContains, flatPath } from "../dom/flat-tree.js";
import { safeDom } from "../dom/safe-dom.js";
import { isVisible } from "../dom/visibility.js";
import { focusForKeys } from "../input/caret.js";
import { moveFocus } from "../input/focus.js";

/**
 * Focuses an element, and fails if the page does not let it keep the focus.
 * @param {Element} element
 * @returns {Element} what has the focus: the element, or the editor or control around it
 */
export function takeFocus(element) {
  focusForKeys(element);
  const focused = focusedElement();
  if (flatContains(element, focused) || focused === (editingHostOf(element) ?? flatPath(element).find(takesFocus)))
    return focused;
  const modal = document.querySelector("dialog:modal");
  if (modal && !flatContains(modal, element)) {
    throw new Failure(
      "covered",
      `${describe(element)} is covered by ${describe(modal)}. Dismiss or act on that first.`,
    );
  }
  throw focusLost(element);
}

/**
 * A person reaches what a canvas draws through the canvas, which selects its first item as it gets the focus. That has
 * to be over before another item is focused.
 * @param {Element} element
 */
export async function enterCanvasAround(element) {
  const canvas = element.parentElement?.closest("canvas");
  if (!canvas || !takesFocus(canvas) || canvas.contains(focusedElement())) return;
  moveFocus(canvas);
  await nextTask();
}

/** @param {Element} element */
export function focusLost(element) {
  const holder = focusedElement() === document.body ? "nothing" : describe(focusedElement());
  return new Failure(
    "not_editable",
    `${describe(element)} does not have the focus; ${holder} has. Act on that, or click first.`,
  );
}

/** Trusted keys go to the frame that has the focus, whatever the active element of this one is. */
export function getsTrustedKeys() {
  return window === window.top || document.hasFocus();
}

/** @param {Element} element */
export function focusInOtherFrame(element) {
  return new Failure(
    "not_editable",
    `${describe(element)} does not have the focus; another frame has. Click it first.`,
  );
}

/** @param {Element} element */
export function takesNoText(element) {
  const field = fieldAfter(element);
  const other = field ? `The field after it is ${describe(field)}.` : "Pick a field or an editor, or `click` this.";
  const remedy = element.matches("input[type=file]") ? "Use `upload`." : other;
  return new Failure("not_editable", `${describe(element)} takes no text. ${remedy}`);
}

/** A text may be the caption of the next field, with nothing in the markup to say so. @param {Element} element */
function fieldAfter(element) {
  const next = element.matches("a, button, input") ? null : element.nextElementSibling;
  const fields = next ? [next, ...safeDom.all(next, "input, textarea")].filter(isTextField).filter(isVisible) : [];
  return fields.length === 1 ? fields[0] : undefined;
}
