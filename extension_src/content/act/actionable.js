// Waits until a target can be acted on. Each attempt fails with a named reason, and one loop tries again.

const RETRY_MS = [0, 16, 16, 32, 50];
const CARET_SCROLL_MS = 1200;
const WORTH_WAITING = ["not_found", "not_visible", "disabled", "not_editable", "covered", "moving"];

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {object} Needs `enabled` and `visible` are needed unless false.
 * @property {boolean} [pointer]
 * @property {boolean | "orChoosable"} [editable] A read-only input may be the face of a custom select.
 * @property {boolean} [enabled]
 * @property {boolean} [visible]
 * @property {(element: Element) => boolean} [leaveInPlace] Whether it is not to be scrolled into view.
 * @property {(point: Point) => void} [approach] Moves the DOM pointer there, which may change what is under it.
 */

/** @template T @param {PageCall} call @param {(attempt: number) => T | Promise<T>} attempt @returns {Promise<T>} */
async function retrying(call, attempt) {
  for (let count = 0; ; count++) {
    const pause = RETRY_MS[Math.min(count, RETRY_MS.length - 1)];
    try {
      return await attempt(count);
    } catch (error) {
      if (!(error instanceof Failure) || !WORTH_WAITING.includes(error.code)) throw error;
      const reason = error.code === "moving" ? new Failure("timeout", error.message) : error;
      if (Date.now() + pause >= call.patience) throw reason;
      emit("waiting", { id: call.id, code: reason.code, message: reason.message });
      await (pause ? sleep(pause) : nextTask());
      if (call.isOver) throw reason;
    }
  }
}

/**
 * Finds the target, scrolls it into view and waits for `needs`. Nothing can change between its last check and
 * the code that awaits it.
 * @param {Target} target @param {Needs} needs @param {PageCall} call @returns {Promise<{element: Element, point: Point}>}
 */
async function actionable(target, needs, call) {
  const caretLimit = call.limit(CARET_SCROLL_MS);
  const ready = await retrying(call, async (attempt) => {
    // Another edit takes the caret, and so the scroll, along.
    if (caretWillScroll() && !needs.editable && !isInSight(targetElement(target))) await untilCaretScrolled(caretLimit);
    let element = targetElement(target);
    if (target.x !== undefined && target.y !== undefined) {
      const point = { x: target.x, y: target.y };
      if (needs.approach) {
        await needs.approach(point);
        element = targetElement(target);
      }
      checkEnabled(element, needs);
      return { element, point };
    }
    const surfaces = [element, ...standInLabels(element)].filter((surface) => isVisible(surface));
    if (surfaces.length === 0 && needs.visible !== false) {
      throw new Failure("not_visible", `${describe(element)} is not visible. Reveal it first, or pick another target.`);
    }
    checkEnabled(element, needs);
    if (needs.leaveInPlace?.(element)) return { element, point: middleOf(element) };
    if (!needs.pointer) return { element, point: bringIntoView(surfaces[0] ?? element) };
    const stillness = checkStill(surfaces[0] ?? element);
    if (stillness) {
      await stillness;
      // Time has passed, in which it may have been replaced or switched off.
      if (targetElement(target) !== element) throw new Failure("moving", "the target keeps being replaced. Try again.");
      checkEnabled(element, needs);
    }
    const point = pointerSpot(element, surfaces, attempt);
    if (needs.approach) {
      // Frameworks render in the microtasks after an event.
      await needs.approach(point);
      if (judgeSpot(element, point) === "miss") throw stillMoving(element);
      checkEnabled(element, needs);
    }
    return { element, point };
  });
  call.check();
  beginAction(call);
  return ready;
}

/** @param {Element} element */
function isInSight(element) {
  return findSpot(element, [element]) !== undefined;
}

/** @param {Element} element @param {Needs} needs */
function checkEnabled(element, needs) {
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  const owner = control.closest(":disabled") instanceof HTMLButtonElement ? control.closest(":disabled") : control;
  if (needs.enabled !== false && isDisabled(owner ?? control)) {
    throw new Failure("disabled", `${describe(owner ?? control)} is disabled. Do what the page needs first.`);
  }
  const choosable = needs.editable === "orChoosable" && control.matches(CUSTOM_SELECTS);
  const { readOnly } = /** @type {HTMLInputElement} */ (control);
  if (needs.editable && ((readOnly === true && !choosable) || control.ariaReadOnly === "true")) {
    throw new Failure("not_editable", `${describe(control)} is read-only. Use the control that sets it.`);
  }
}

/** A styled checkbox is often hidden, and pressed through its label. @param {Element} element @returns {Element[]} */
function standInLabels(element) {
  const pressable = element instanceof HTMLInputElement && ["checkbox", "radio", "file"].includes(element.type);
  return pressable ? [...(element.labels ?? [])] : [];
}

/** @param {Element} element @returns {Point} Its middle. */
function bringIntoView(element) {
  const { top, left, bottom, right } = safeDom.rect(element);
  if (top < 0 || left < 0 || bottom > innerHeight || right > innerWidth) scrollToElement(element, "nearest");
  return middleOf(element);
}

/** @param {Element} element @returns {Point} */
function middleOf(element) {
  const box = safeDom.rect(element);
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

/** @param {Element} element @param {ScrollLogicalPosition} block */
function scrollToElement(element, block) {
  const inline = block === "nearest" ? block : "center";
  Element.prototype.scrollIntoView.call(element, { block, inline, behavior: "instant" });
}

/**
 * The pointer's work in the target's frame. `guard` watches for the trusted input that follows; `domInput` is
 * dispatched at once, unless the frames around this one have yet to be checked for covers.
 */
operations.aim = async ({ target, needs, guard, domInput, now }, call) => {
  const done = Boolean(domInput) && (now || window === window.top);
  /** @param {Point} point */
  const approach = (point) => {
    call.check();
    beginAction(call);
    domPointerMove({ ...point, ...domInput });
  };
  const { element, point } = await actionable(target, done && !domInput.move ? { ...needs, approach } : needs, call);
  const ref = refOf(element);
  if (guard || done) showCursor(element, point, { pulse: guard === "press" || (done && !domInput.move) });
  if (guard) startPointerGuard(call, element, guard === "press");
  if (done) {
    noteArrival(call);
    await (domInput.move ? domHover(point) : domPointerClick({ ...point, ...domInput }, element));
  }
  return { ref, point, done, framed: window.length > 0, probe: guard === "press" && expectProbeBeforePress() };
};

/** Carries a point from a child frame into this one, scrolling it into view and checking that nothing covers it. */
operations.liftPoint = async ({ frameId, point, pointer, guard }, call) => {
  if (!frameElementOf(frameId)) await pairFrames();
  await untilCaretScrolled(call.limit(CARET_SCROLL_MS));
  const lifted = await retrying(call, async (attempt) => {
    const frame = frameElementOf(frameId);
    if (!frame) throw new Failure("stale_ref", "the target's frame is gone. Take a new snapshot.");
    if (!isVisible(frame))
      throw new Failure("not_visible", `the target is in ${describe(frame)}, which is not visible. Reveal it first.`);
    if (pointer) await checkStill(frame);
    return spotInFrame(frame, point, pointer, attempt);
  });
  beginAction(call);
  // No press belongs in this frame.
  if (guard) startPointerGuard(call, undefined, true);
  return lifted;
};
