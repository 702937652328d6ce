// The hit target interceptor. The debugger may drop input that it reports as sent, and the page may change between
// the hit test and the press. So each trusted press is checked as it arrives, and one that would land on another
// element, on one that stands for another item by now, or after the deadline, is blocked before the page sees it.

import { noteArrival, noteForAction } from "../core/action.js";
import { emit } from "../core/port.js";
import { onRelease } from "../core/release.js";
import { afterPageListeners, blockEvent } from "../dom/events.js";
import { isDisabled } from "../dom/visibility.js";
import { hitTest } from "./hit-test.js";
import { noteLostClick, Press, withholdClick } from "./press.js";

/** @import { ChosenTarget } from "./chosen-target.js" */
/** @import { PageCall } from "../core/call.js" */
/** @import { PressOutcome } from "../../shared/protocol.js" */

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const MOVE_EVENTS = ["pointerover", "pointermove", "mousemove"];

/**
 * @typedef {object} HitTargetInterceptor
 * @property {PageCall} call
 * @property {ChosenTarget | undefined} chosen Undefined in the frames around the target's.
 * @property {boolean} [changedBeforeMove]
 * @property {boolean} [withheld] The target changed after the press had arrived.
 * @property {"none" | "arrived" | "missed"} outcome
 * @property {boolean} moved
 * @property {boolean} clicked
 * @property {Press} [press]
 * @property {ReturnType<Press["checkRelease"]>} [release]
 * @property {boolean} pressing
 * @property {boolean} forced The element may be disabled.
 * @property {boolean} ended
 */

/** @type {HitTargetInterceptor | undefined} */
let current;

/** Called as the script starts, to be ahead of the page's own listeners. */
export function listenToPointer() {
  for (const type of [...PRESS_EVENTS, ...MOVE_EVENTS]) addEventListener(type, interceptPointerEvent, true);
}

onRelease(() => {
  for (const type of [...PRESS_EVENTS, ...MOVE_EVENTS]) removeEventListener(type, interceptPointerEvent, true);
  current = undefined;
});

/** @param {PageCall} call @param {ChosenTarget | undefined} chosen @param {boolean} pressing False for a move alone. */
export function startHitTargetInterceptor(call, chosen, pressing, forced = false) {
  current = { call, chosen, outcome: "none", moved: false, clicked: false, pressing, forced, ended: false };
}

/** @param {number} callId */
export function endHitTargetInterceptor(callId) {
  const interceptor = current;
  if (interceptor?.call.id !== callId || interceptor.ended) return;
  interceptor.ended = true;
  if (interceptor.outcome === "arrived" && !interceptor.clicked && !interceptor.withheld) noteLostClick();
}

/** @param {Event} event */
function interceptPointerEvent(event) {
  const interceptor = current;
  if (!interceptor || interceptor.ended || !event.isTrusted) return;
  const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (event);
  const { chosen } = interceptor;
  const isOnTarget = () => chosen !== undefined && hitTest(chosen.element, { x, y }) !== "miss";
  if (MOVE_EVENTS.includes(event.type)) {
    if (!interceptor.moved) interceptor.changedBeforeMove = chosen?.hasChanged();
    interceptor.moved ||= isOnTarget();
    return;
  }
  if (!interceptor.pressing) return;
  if (interceptor.outcome === "none") {
    // An interceptor whose press was never sent must not block the person's own, later on.
    interceptor.ended = Date.now() - (performance.now() - event.timeStamp) > interceptor.call.deadline + 100;
    if (interceptor.ended) return;
    // A release with neither a press nor a move before it is the tail of input that the browser dropped.
    const whole = event.type.endsWith("down") || interceptor.moved;
    const usable = chosen && (interceptor.forced || !isDisabled(chosen.element)) && !chosen.hasChanged();
    interceptor.outcome = whole && usable && !interceptor.call.isOver && isOnTarget() ? "arrived" : "missed";
    if (interceptor.outcome === "arrived") noteArrival(interceptor.call);
  } else if (interceptor.outcome === "arrived" && !interceptor.withheld && chosen?.hasChanged()) {
    interceptor.withheld = true;
    withholdClick(chosen);
  }
  if (interceptor.outcome === "arrived" && event.type === "pointerup") emit("buttonUp", interceptor.call.action?.id);
  if (interceptor.outcome === "missed" || interceptor.withheld || !chosen) blockEvent(event);
  else followPress(interceptor, chosen.element, /** @type {PointerEvent} */ (event));
}

/**
 * @param {HitTargetInterceptor} interceptor @param {Element} element
 * @param {PointerEvent} event of a press that has arrived
 */
function followPress(interceptor, element, event) {
  // The browser's own menu would open on the person's screen.
  if (event.type === "contextmenu") afterPageListeners(event, () => event.preventDefault());
  if (interceptor.clicked) return;
  if (event.type === "pointerdown") interceptor.press = new Press(element, { x: event.clientX, y: event.clientY });
  if (event.type === "pointerup") interceptor.release = interceptor.press?.checkRelease();
  if (!["click", "auxclick", "contextmenu"].includes(event.type)) return;
  // A target that captured the pointer gets its click wherever it is.
  const reaches = (interceptor.release ?? "kept") === "kept" || event.composedPath().includes(element);
  interceptor.clicked = reaches || interceptor.release === "moved";
  if (reaches || !interceptor.clicked) return;
  blockEvent(event);
  noteForAction({ code: "clickSynthesized" });
  interceptor.press?.pressed.dispatchEvent(new PointerEvent(event.type, event));
}

/** @returns {boolean} */
export function moveOutcome() {
  return !current?.changedBeforeMove && Boolean(current?.moved || current?.chosen?.element.matches(":hover"));
}

/** @returns {PressOutcome} */
export function pressOutcome() {
  if (!current) return "unseen";
  if (current.outcome !== "none") return current.outcome;
  // With the pointer known to be there, a press that we did not see may have been kept from us.
  return current.moved || current.chosen?.element.matches(":hover") ? "unseen" : "dropped";
}

/**
 * The press of a drag is judged at once, as no click follows it.
 * @returns {PressOutcome}
 */
export function dragPressOutcome() {
  const outcome = pressOutcome();
  if (current) current.ended = true;
  return outcome;
}
