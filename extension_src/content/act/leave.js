// Leaving a field, which is when many pages take its value, or correct it.

import { Failure } from "../../shared/failure.js";
import { Descend } from "../core/errors.js";
import { isMoment } from "../core/text.js";
import { afterTwoPageFrames, nextTask } from "../core/waiting.js";
import { focusedElement, takesFocus } from "../dom/editable.js";
import { flatClosest, flatContains, flatParent } from "../dom/flat-tree.js";
import { CUSTOM_SELECTS, defaultButtonOf, formOwnerOf, submitButtonsOf } from "../dom/forms.js";
import { isFrameElement } from "../dom/frames.js";
import { CELLS } from "../dom/rows.js";
import { safeDom } from "../dom/safe-dom.js";
import { isSecret } from "../dom/secrets.js";
import { isVisible } from "../dom/visibility.js";
import { focusForKeys } from "../input/caret.js";
import { moveFocus } from "../input/focus.js";
import { fireKey, namedKeystroke } from "../input/keyboard.js";
import { controlOf } from "../locator/retarget.js";
import { targetElement } from "../locator/targets.js";

/** @import { Leaving, Target } from "../../shared/protocol.js" */

const DATE = /^\d{1,4}([-/.])\d\d?\1\d{1,4}\b/;
const TAB = namedKeystroke("Tab", 9);

/** @type {{field: Element, holder: Element} | undefined} The field that was left last, and where the focus went. */
let lastLeft;

function forgetLeftField() {
  lastLeft = undefined;
}

/**
 * A date field may take its text only at Tab, as its calendar gets the focus too. In other fields Tab may do more.
 * @param {Element} field @param {boolean} [inCell] It is a cell's editor, from which Tab goes on to another cell.
 */
export function hasCalendar(field, inCell = field.matches("[role=grid] *")) {
  if (!(field instanceof HTMLInputElement)) return false;
  if (field.closest("[aria-haspopup=dialog], [aria-haspopup=grid]")) return true;
  // Older ones do not say that they have one.
  return !inCell && field.type === "text" && !field.matches(CUSTOM_SELECTS) && DATE.test(field.value);
}

/**
 * Gives a date field its Tab without leaving it, as the click that leaves it later will bring none.
 * @param {Element} field @param {boolean} [inCell]
 */
export async function commitAsByTab(field, inCell) {
  // A combobox's Tab may choose a suggestion.
  if (field !== focusedElement() || !hasCalendar(field, inCell) || field.matches(CUSTOM_SELECTS)) return;
  fireKey("keydown", TAB, []);
  fireKey("keyup", TAB, []);
  await nextTask();
  await nextTask();
}

/** @param {Element} control @param {Leaving} leaving */
export async function leaveControl(control, { next, submits }) {
  const field = focusedElement();
  if (!flatContains(control, field)) return;
  // Without a form it is sent with Enter, and an editor that opened in place would close on being left.
  if (submits && !next && !formOwnerOf(control)) return;
  // A popup closes when the focus goes nowhere, so it goes where a person's next press would take it.
  const mayHold = (/** @type {Element | undefined} */ element) =>
    element && !flatContains(control, element) && takesFocus(element) && isVisible(element) ? element : undefined;
  const tabs = hasCalendar(field);
  if (tabs) fireKey("keydown", TAB, []);
  moveFocus(mayHold(next && plainControlAt(next, control)) ?? mayHold(buttonFor(control)) ?? null);
  if (focusedElement() === field) moveFocus(null);
  if (tabs) fireKey("keyup", TAB, []);
  lastLeft = { field, holder: focusedElement() };
  addEventListener("pointerdown", forgetLeftField, { capture: true, once: true });
  // Frameworks render in a task that the handler queued, and their effects in the next.
  await nextTask();
  await nextTask();
  // What corrects a number or a date may write it in the next frame.
  if (isForNumberOrDate(field)) await afterTwoPageFrames();
}

/** @param {Element} field */
function isForNumbers(field) {
  const marks = "[inputmode=decimal], [inputmode=numeric], [role=spinbutton]";
  return field instanceof HTMLInputElement && field.type === "text" && field.matches(marks);
}

/** @param {Element} field */
function isForNumberOrDate(field) {
  return isForNumbers(field) || hasCalendar(field) || (field instanceof HTMLInputElement && isMoment(field.value));
}

/** Undefined if it is not in this frame yet, or if the focus would open it. @param {Target} target @param {Element} left */
function plainControlAt(target, left) {
  if (target.ref === undefined && (target.frameId || window !== window.top)) return undefined;
  try {
    const control = controlOf(targetElement({ frameId: 0, ...target }));
    // The two ends of a range share a popup, and neither is kept without the other.
    const popup = left.getAttribute("aria-controls");
    if (popup && control.getAttribute("aria-controls") === popup) return control;
    return control.matches(`${CUSTOM_SELECTS}, [role=gridcell]`) || isFrameElement(control) ? undefined : control;
  } catch (error) {
    // Its own turn reports what is wrong with it.
    if (error instanceof Failure || error instanceof Descend || error instanceof DOMException) return undefined;
    throw error;
  }
}

/** The button that ends the form or the popup that a control is in. @param {Element} control */
function buttonFor(control) {
  const form = formOwnerOf(control);
  const floats = (/** @type {Element} */ box) => /absolute|fixed/.test(getComputedStyle(box).position);
  const submit = form && defaultButtonOf(form);
  if (submit && takesFocus(submit)) return submit;
  const popup = flatClosest(flatParent(control), floats);
  return popup ? [...safeDom.all(popup, "button:enabled")].at(-1) : undefined;
}

/**
 * Keys without a target that follow a `fill_form`, such as Enter, are meant for its last field.
 * @param {boolean} followsFocus Whether the keys have no target.
 */
export function returnToLeftField(followsFocus) {
  if (followsFocus && lastLeft?.holder === focusedElement() && lastLeft.field.isConnected) focusForKeys(lastLeft.field);
  forgetLeftField();
}

/**
 * A field for numbers may keep one that is out of range from the page, and correct it only as it is left. Enter would
 * send the form with another number than is shown, so the field is left for a moment first.
 */
export async function leaveNumberBeforeEnter() {
  const field = focusedElement();
  if (!(field instanceof HTMLInputElement) || !field.value || !field.form || !defaultButtonOf(field.form)) return;
  if (!isForNumbers(field) || field.matches(CUSTOM_SELECTS) || field.closest(CELLS)) return;
  if (hasCalendar(field) || isSecret(field)) return;
  await leaveControl(field, { submits: true });
  returnToLeftField(true);
}

/** Whether the focus is in a form's number or date. */
export function mayNeedLeaving() {
  const field = focusedElement();
  return field instanceof HTMLInputElement && field.value !== "" && field.form !== null && isForNumberOrDate(field);
}

/**
 * A person's press lasts long enough for the page to take the value of the field that it leaves. Ours does not, so a
 * number or a date is left before its form's button is pressed.
 * @param {Element} pressed
 */
export async function leaveBeforeSubmit(pressed) {
  const field = focusedElement();
  const form = formOwnerOf(field);
  if (form && submitButtonsOf(form).some((button) => button.contains(pressed)))
    await leaveControl(field, { submits: true });
}
