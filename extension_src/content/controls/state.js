// Controls that are set by pressing them: what state they are in, and waiting for it to change.

import { Failure } from "../../shared/failure.js";
import { waitForActionable } from "../act/actionability.js";
import { describe } from "../aria/describe.js";
import { roleOf } from "../aria/roles.js";
import { checkedStateOf, trustAriaChecked } from "../aria/states.js";
import { currentAction } from "../core/action.js";
import { becomesTrue } from "../core/waiting.js";
import { isReused, lookUpRef, refOf } from "../dom/refs.js";
import { controlOf } from "../locator/retarget.js";
import { rejectedValue, STATE_CHANGE_MS } from "./read-back.js";
import { faceOf } from "./select-box.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { ConfirmStateArgs, ControlReading, ControlState, ReadStateArgs } from "../../shared/protocol.js" */
/** @import { StateValue } from "../../shared/protocol.js" */

/**
 * @type {Record<ControlState, (element: Element) => StateValue | undefined>} undefined where the element has no such state
 */
const CONTROL_STATES = {
  checked: checkedStateOf,
  number: (element) =>
    element instanceof HTMLInputElement && ["number", "range"].includes(element.type)
      ? element.value
      : (element.ariaValueNow ?? undefined),
};

/** @type {WeakMap<Element, string | null>} */
const ariaCheckedBefore = new WeakMap();

/** @param {ReadStateArgs} args @param {PageCall} call @returns {Promise<ControlReading>} */
export async function readState({ target, state }, call) {
  const { element } = await waitForActionable(target, {}, call);
  const control = controlOf(element);
  const value = CONTROL_STATES[state](control);
  if (value === undefined) {
    const kind = { checked: "checked", number: "stepped" }[state];
    throw new Failure("unsupported", `${describe(control)} cannot be ${kind}. Pick another target, or \`click\` it.`);
  }
  ariaCheckedBefore.set(control, control.ariaChecked);
  const face = state === "checked" ? refOf(faceOf(control)) : undefined;
  return { ref: refOf(control), face, value, role: roleOf(control) };
}

/**
 * A control that the page has replaced, or given to another item, cannot be asked; the changed lines show its successor.
 * @param {ConfirmStateArgs} args @returns {Promise<boolean | string | number | null>}
 */
export async function confirmStateChange({ ref, state, from }) {
  const control = lookUpRef(ref);
  const failure = currentAction()?.failure;
  if (failure) throw failure;
  const changed = () => !control?.isConnected || isReused(ref) || CONTROL_STATES[state](control) !== from;
  if (!(await becomesTrue(changed, STATE_CHANGE_MS)) && control?.ariaChecked && state === "checked") {
    if (ariaCheckedBefore.get(control) === String(from) && control.ariaChecked !== String(from))
      trustAriaChecked(control);
  }
  if (!changed()) {
    // The browser ignores `readonly` here, so the space key that is tried next would tick what the page does not keep.
    if (control?.matches("input[readonly]"))
      throw new Failure("not_editable", `${describe(control)} is read-only. Use the control that sets it.`);
    throw rejectedValue(
      /** @type {Element} */ (control),
      "was pressed, but has not changed. Look at what the page says.",
    );
  }
  return control?.isConnected && !isReused(ref) ? (CONTROL_STATES[state](control) ?? null) : null;
}
