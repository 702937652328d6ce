// Waits until a target can be acted on. Each attempt fails with a named reason, and `retrying` tries again.

import { Failure } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { retrying } from "../core/retry.js";
import { drawnInPlaceOf, switchAround } from "../dom/editable.js";
import { deepElementFromPoint } from "../dom/flat-tree.js";
import { CUSTOM_SELECTS, widgetOver } from "../dom/forms.js";
import { bringIntoView, middleOf } from "../dom/geometry.js";
import { controlOfLabel } from "../dom/labels.js";
import { isDisabled, isVisible } from "../dom/visibility.js";
import { caretWillScroll, untilCaretScrolled } from "../input/caret-scroll.js";
import { targetElement } from "../locator/targets.js";
import { beginAction } from "./action.js";
import { ChosenTarget } from "./chosen-target.js";
import { hitTest, receivesPointer, scrollToClickablePoint, scrollToPosition } from "./hit-test.js";
import { checkStable, unstableFailure } from "./stability.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { Point, Target } from "../../shared/protocol.js" */

export const CARET_SCROLL_MS = 1200;

/**
 * @typedef {Omit<import("../../shared/protocol.js").ActionabilityChecks, "editable"> & PageChecks} ActionabilityChecks
 * @typedef {object} PageChecks Those that only the content script asks for.
 * @property {boolean | "orCustomSelect"} [editable] A custom select often shows its value in a read-only input.
 * @property {boolean} [forValue] It is to be given a value, so a link with the same name is not meant.
 * @property {boolean} [mayUnlock] A read-only input passes, as it may be so only until it has the focus.
 * @property {(element: Element) => boolean} [leaveInPlace] Whether it is not to be scrolled into view.
 * @property {(point: Point) => void} [approach] Moves the DOM pointer there, which may change what is under it.
 */

/** @typedef {{element: Element, point: Point, chosen: ChosenTarget}} ReadyTarget */

/**
 * Finds the target, scrolls it into view and waits for `needs`. Nothing can change between its last check and
 * the code that awaits it.
 * @param {Target} target @param {ActionabilityChecks} needs @param {PageCall} call
 * @returns {Promise<ReadyTarget>}
 */
export async function waitForActionable(target, needs, call) {
  const caretLimit = call.limit(CARET_SCROLL_MS);
  const ready = await retrying(call, async (attempt) => {
    // An edit need not wait: it moves the caret, so the pending scroll goes to the new target.
    if (caretWillScroll() && !needs.editable && !receivesPointer(targetElement(target)))
      await untilCaretScrolled(caretLimit);
    let element = targetElement(target, Boolean(needs.editable || needs.forValue));
    if (target.x !== undefined && target.y !== undefined) {
      const point = { x: target.x, y: target.y };
      if (needs.approach) {
        await needs.approach(point);
        element = targetElement(target);
      }
      checkEnabled(element, needs);
      return { element, point, chosen: new ChosenTarget(element, target) };
    }
    const clickTargets = [element, ...clickableLabels(element)].filter((one) => isVisible(one));
    if (!clickTargets.length && !needs.pointer) clickTargets.push(...drawnInPlaceOf(element).filter(isVisible));
    if (clickTargets.length === 0 && needs.visible !== false) {
      throw new Failure(
        "not_visible",
        `${describe(element)} is not visible. Reveal it first, as by \`hover\`, or pick another target.`,
      );
    }
    checkEnabled(element, needs);
    const chosen = new ChosenTarget(element, target);
    if (needs.leaveInPlace?.(element)) return { element, chosen, point: middleOf(element) };
    if (!needs.pointer) return { element, chosen, point: bringIntoView(clickTargets[0] ?? element) };
    if (needs.force) {
      const point = scrollToPosition(element, needs.position, { covered: true });
      await needs.approach?.(point);
      const top = deepElementFromPoint(point.x, point.y) ?? element;
      return hitTest(element, point) === "miss"
        ? { element: top, chosen: new ChosenTarget(top, point), point }
        : { element, chosen, point };
    }
    const watching = checkStable(clickTargets[0] ?? element);
    if (watching) {
      await watching;
      // Time has passed, in which it may have been replaced or disabled.
      if (targetElement(target) !== element || chosen.hasChanged())
        throw new Failure("moving", "the target keeps being replaced. Try again.");
      checkEnabled(element, needs);
    }
    const point = needs.position
      ? scrollToPosition(element, needs.position)
      : scrollToClickablePoint(element, clickTargets, attempt);
    if (needs.approach) {
      // Frameworks render in the microtasks after an event.
      await needs.approach(point);
      if (hitTest(element, point) === "miss" || chosen.hasChanged()) throw unstableFailure(element);
      checkEnabled(element, needs);
    }
    return { element, point, chosen };
  });
  call.check();
  beginAction(call);
  return ready;
}

/** @param {Element} element @param {ActionabilityChecks} needs */
export function checkEnabled(element, needs) {
  const control = element instanceof HTMLLabelElement ? (controlOfLabel(element) ?? element) : element;
  const owner = control.closest(":disabled") instanceof HTMLButtonElement ? control.closest(":disabled") : control;
  if (needs.enabled !== false && !needs.force && isDisabled(owner ?? control)) {
    throw new Failure("disabled", `${describe(owner ?? control)} is disabled. Do what the page needs first.`);
  }
  const showsSelection = needs.editable === "orCustomSelect" && control.matches(CUSTOM_SELECTS);
  // HTML gives `readonly` no effect on these.
  const readOnly =
    /** @type {HTMLInputElement} */ (control).readOnly && !control.matches("[type=checkbox], [type=radio]");
  if (
    needs.editable &&
    !showsSelection &&
    ((readOnly === true && !needs.mayUnlock) || control.ariaReadOnly === "true")
  ) {
    throw new Failure("not_editable", `${describe(control)} is read-only. Use the control that sets it.`);
  }
}

/** A styled checkbox is often hidden, and pressed through its label. @param {Element} element @returns {Element[]} */
function clickableLabels(element) {
  if (element instanceof HTMLSelectElement) return [widgetOver(element) ?? []].flat();
  const pressable = element instanceof HTMLInputElement && ["checkbox", "radio", "file"].includes(element.type);
  return pressable ? [...(element.labels ?? []), switchAround(element) ?? []].flat() : [];
}
