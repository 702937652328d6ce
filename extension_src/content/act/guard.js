// Watches trusted pointer input arrive. The browser's "sent" proves nothing, and the page may change between
// aiming and pressing: a press that would land on anything else, or too late, is swallowed before the page sees it.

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
const MOVE_EVENTS = ["pointermove", "mousemove"];

/**
 * @typedef {object} PointerGuard
 * @property {PageCall} call
 * @property {Element | undefined} element Undefined in the frames around the target's.
 * @property {"none" | "arrived" | "missed"} verdict
 * @property {boolean} moved
 * @property {boolean} clicked
 * @property {Press} [press]
 * @property {ReturnType<Press["judgeRelease"]>} [release]
 * @property {boolean} pressing
 * @property {boolean} ended
 */

/** @type {PointerGuard | undefined} */
let pointerGuard;

/** Called as the script starts, to be ahead of the page's own listeners, and again in case document.open() removed ours. */
function listenToPointer() {
  for (const type of [...PRESS_EVENTS, ...MOVE_EVENTS]) addEventListener(type, guardPointer, true);
}

onRelease(() => {
  for (const type of [...PRESS_EVENTS, ...MOVE_EVENTS]) removeEventListener(type, guardPointer, true);
  pointerGuard = undefined;
});

/** @param {PageCall} call @param {Element | undefined} element @param {boolean} pressing */
function startPointerGuard(call, element, pressing) {
  listenToPointer();
  pointerGuard = { call, element, verdict: "none", moved: false, clicked: false, pressing, ended: false };
}

/** @param {number} callId */
function endPointerGuard(callId) {
  const guard = pointerGuard;
  if (guard?.call.id !== callId || guard.ended) return;
  guard.ended = true;
  if (guard.verdict === "arrived" && !guard.clicked) noteLostClick();
}

/** @param {Event} event */
function guardPointer(event) {
  const guard = pointerGuard;
  if (!guard || guard.ended || !event.isTrusted) return;
  const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (event);
  const isOnTarget = () => guard.element !== undefined && judgeSpot(guard.element, { x, y }) !== "miss";
  if (MOVE_EVENTS.includes(event.type)) {
    guard.moved ||= isOnTarget();
    return;
  }
  if (!guard.pressing) return;
  if (guard.verdict === "none") {
    // A guard whose press was never sent must not swallow the person's own, later on.
    guard.ended = Date.now() - (performance.now() - event.timeStamp) > guard.call.deadline + 100;
    if (guard.ended) return;
    // A release with neither a press nor a move before it is the tail of input that the browser dropped.
    const whole = event.type.endsWith("down") || guard.moved;
    const usable = guard.element && !isDisabled(guard.element);
    guard.verdict = whole && usable && !guard.call.isOver && isOnTarget() ? "arrived" : "missed";
    if (guard.verdict === "arrived") noteArrival(guard.call);
  }
  if (guard.verdict === "missed" || !guard.element) swallow(event);
  else followPress(guard, guard.element, /** @type {PointerEvent} */ (event));
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {PointerGuard} guard @param {Element} element @param {PointerEvent} event of a press that has arrived */
function followPress(guard, element, event) {
  // The browser's own menu would open on the person's screen.
  if (event.type === "contextmenu") afterPage(event, () => event.preventDefault());
  if (event.type === "pointerup") emit("buttonUp", guard.call.action?.id);
  if (guard.clicked) return;
  if (event.type === "pointerdown") guard.press = new Press(element, { x: event.clientX, y: event.clientY });
  if (event.type === "pointerup") guard.release = guard.press?.judgeRelease();
  if (!["click", "auxclick", "contextmenu"].includes(event.type)) return;
  // A target that captured the pointer gets its click wherever it is.
  const reaches = (guard.release ?? "kept") === "kept" || event.composedPath().includes(element);
  guard.clicked = reaches || guard.release === "moved";
  if (reaches || !guard.clicked) return;
  swallow(event);
  noteForAction("the press moved the target, so its click event was DOM input");
  guard.press?.pressed.dispatchEvent(new PointerEvent(event.type, event));
}

operations.judgeMove = () => Boolean(pointerGuard?.moved || pointerGuard?.element?.matches(":hover"));

operations.judgePress = () => {
  if (!pointerGuard) return "unseen";
  if (pointerGuard.verdict !== "none") return pointerGuard.verdict;
  // With the pointer known to be there, a press that we did not see may have been kept from us.
  return pointerGuard.moved || pointerGuard.element?.matches(":hover") ? "unseen" : "dropped";
};
