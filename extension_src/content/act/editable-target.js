// Waits for a target that is to get text: through a frame to its editor, and for a field that is read-only at first.

import { Failure } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { Descend } from "../core/errors.js";
import { becomesTrue } from "../core/waiting.js";
import { focusedElement, isTextField, takesText } from "../dom/editable.js";
import { BUBBLING } from "../dom/events.js";
import { deepElementFromPoint } from "../dom/flat-tree.js";
import { CUSTOM_SELECTS } from "../dom/forms.js";
import { isFrameElement } from "../dom/frames.js";
import { middleOf } from "../dom/geometry.js";
import { refOf } from "../dom/refs.js";
import { safeDom } from "../dom/safe-dom.js";
import { isVisible } from "../dom/visibility.js";
import { domPointerDown, domPointerMove, domPointerUp } from "../input/pointer.js";
import { controlOf } from "../locator/retarget.js";
import { waitForActionable } from "./actionability.js";
import { takeFocus } from "./focus.js";
import { hitTest } from "./hit-test.js";

/** @import { ActionabilityChecks, ReadyTarget } from "./actionability.js" */
/** @import { PageCall } from "../core/call.js" */
/** @import { Target } from "../../shared/protocol.js" */

const OPENS_PICKER = /open|pop|pick|calendar|location/i;
const UNLOCK_MS = 150;
const FRAME_BODY = { selector: "body" };

/**
 * @param {Target} target @param {ActionabilityChecks} needs @param {PageCall} call
 * @returns {Promise<ReadyTarget>}
 */
export async function waitForEditable(target, needs, call) {
  // The body of an empty editor has no height.
  const visible = target.selector === FRAME_BODY.selector || document.body?.isContentEditable ? false : needs.visible;
  const ready = await waitForActionable(target, { ...needs, visible, mayUnlock: true }, call);
  const { element, point } = ready;
  const control = controlOf(element);
  const frame = control === element && !takesText(element) && !target.focused ? soleFrameAt(element) : undefined;
  if (frame) throw new Descend(frame, FRAME_BODY);
  if (isTextField(control)) checkNotDrawnOver(control);
  if (isTextField(control) && !control.readOnly && !target.focused) clickIfExpected(control);
  if (!isTextField(control) || !control.readOnly) return ready;
  if (needs.editable === "orCustomSelect" && control.matches(CUSTOM_SELECTS)) return ready;

  // Pages keep the browser's autofill out of a field by making it read-only until it is focused or pressed.
  takeFocus(control);
  const isUnlocked = () => !control.readOnly;
  if (!(await becomesTrue(isUnlocked, UNLOCK_MS)) && hitTest(control, point) === "direct") {
    call.check();
    ready.chosen.check();
    domPointerMove(point);
    domPointerDown(point);
    domPointerUp(point);
  }
  ready.chosen.check();
  return waitForActionable({ ref: refOf(control) }, needs, call);
}

/** A person clicks a field before typing, and a form may untick a box beside it then. @param {Element} field */
function clickIfExpected(field) {
  // A list that is open before the text comes would pass for a part of the page.
  const hasList = safeDom.matches(
    field,
    `${CUSTOM_SELECTS}, [aria-haspopup], [aria-controls], [aria-owns], [aria-autocomplete]`,
  );
  const handler = !hasList && safeDom.attribute(field, "onclick");
  if (handler && !OPENS_PICKER.test(handler) && focusedElement() !== field)
    field.dispatchEvent(new PointerEvent("click", BUBBLING));
}

/** A field that lets the pointer through to another only shows that one's value in its own way. @param {Element} field */
function checkNotDrawnOver(field) {
  if (getComputedStyle(field).pointerEvents !== "none") return;
  const { x, y } = middleOf(field);
  const real = deepElementFromPoint(x, y);
  if (!isTextField(real) || real.parentElement !== field.parentElement) return;
  throw new Failure("not_editable", `${describe(field)} is only drawn over ${describe(real)}. Enter the text there.`);
}

/** The element if it is a frame, or else the one frame of an editor's container. @param {Element} element */
function soleFrameAt(element) {
  if (isFrameElement(element)) return element;
  const frames = element === document.body ? [] : [...safeDom.all(element, "iframe")].filter(isVisible);
  const hasFields = () => [...safeDom.all(element, "input, textarea, select")].some(isVisible);
  return frames.length === 1 && !hasFields() ? frames[0] : undefined;
}
