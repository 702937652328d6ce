// The operations that bring the pointer to a target, and click with DOM events where there is no debugger.

import { Failure } from "../../shared/failure.js";
import { BEFORE_THIRD_PRESS_MS } from "../../shared/time.js";
import { describe } from "../aria/describe.js";
import { noteArrival } from "../core/action.js";
import { retrying } from "../core/retry.js";
import { sleep } from "../core/waiting.js";
import { flatContains } from "../dom/flat-tree.js";
import { frameElementOf, pairFrames } from "../dom/frames.js";
import { refOf } from "../dom/refs.js";
import { isVisible } from "../dom/visibility.js";
import { untilCaretScrolled } from "../input/caret-scroll.js";
import { domHover, domPointerDown, domPointerMove, domPointerUp } from "../input/pointer.js";
import { beginAction } from "./action.js";
import { CARET_SCROLL_MS, waitForActionable } from "./actionability.js";
import { showCursor } from "./cursor.js";
import { noteDragSource } from "./drag-guard.js";
import { startHitTargetInterceptor } from "./hit-target-interceptor.js";
import { pointOverFrame } from "./hit-test.js";
import { leaveBeforeSubmit, mayNeedLeaving } from "./leave.js";
import { noteLostClick, Press, withholdClick } from "./press.js";
import { expectProbeBeforePress } from "./probe.js";
import { checkStable } from "./stability.js";

/** @import { ChosenTarget } from "./chosen-target.js" */
/** @import { PageCall } from "../core/call.js" */
/** @import { PointerInput } from "../input/pointer.js" */
/** @import { PreparePointerArgs, PreparedPointer, PointInParentArgs, Point } from "../../shared/protocol.js" */

/**
 * Finds the point for the pointer in the target's frame. `intercept` watches the trusted input that follows;
 * `domInput` is dispatched at once, unless the frames around this one have yet to be hit-tested.
 * @param {PreparePointerArgs} args @param {PageCall} call @returns {Promise<PreparedPointer>}
 */
export async function preparePointer({ target, checks, intercept, domInput, now }, call) {
  const done = domInput !== undefined && (now || window === window.top);
  /** @param {Point} point */
  const approach = (point) => {
    call.check();
    beginAction(call);
    domPointerMove({ ...point, ...domInput });
  };
  if ((intercept === "press" || (domInput && !domInput.move)) && mayNeedLeaving()) {
    const { element: pressed } = await waitForActionable(
      target,
      { enabled: false, visible: false, leaveInPlace: () => true },
      call,
    );
    await leaveBeforeSubmit(pressed);
  }
  const { element, point, chosen } = await waitForActionable(
    target,
    done && !domInput.move ? { ...checks, approach } : checks,
    call,
  );
  const ref = refOf(element);
  noteDragSource(chosen);
  if (intercept || done) showCursor(element, point, { pulse: intercept === "press" || (done && !domInput.move) });
  if (intercept) startHitTargetInterceptor(call, chosen, intercept === "press", checks.force);
  if (done) {
    noteArrival(call);
    await (domInput.move ? domHover({ ...point, ...domInput }) : domPointerClick({ ...point, ...domInput }, chosen));
  }
  return { ref, point, done, hasFrames: window.length > 0, probe: intercept === "press" && expectProbeBeforePress() };
}

/**
 * Carries a point from a child frame into this one, scrolling it into view and checking that nothing covers it.
 * @param {PointInParentArgs} args @param {PageCall} call @returns {Promise<Point>}
 */
export async function pointInParent({ frameId, point, pointer = false, intercept }, call) {
  if (!frameElementOf(frameId)) await pairFrames();
  await untilCaretScrolled(call.limit(CARET_SCROLL_MS));
  const lifted = await retrying(call, async (attempt) => {
    const frame = frameElementOf(frameId);
    if (!frame) throw new Failure("stale_ref", "the target's frame is gone. Take a new snapshot.");
    if (!isVisible(frame))
      throw new Failure("not_visible", `the target is in ${describe(frame)}, which is not visible. Reveal it first.`);
    if (pointer) await checkStable(frame);
    return pointOverFrame(frame, point, pointer, attempt);
  });
  beginAction(call);
  // No press belongs in this frame.
  if (intercept) startHitTargetInterceptor(call, undefined, true);
  return lifted;
}

/** @param {PointerInput & {holdMs?: number}} input where the pointer already is @param {ChosenTarget} chosen what it is meant for */
async function domPointerClick(input, chosen) {
  const { element } = chosen;
  for (let clickCount = 1; clickCount <= (input.clickCount ?? 1); clickCount++) {
    if (clickCount > 1 && chosen.hasChanged()) return withholdClick(chosen);
    const press = new Press(element, input);
    domPointerDown({ ...input, clickCount });
    // After a real event the page's microtasks run, and frameworks render in those.
    await (input.holdMs && clickCount === (input.clickCount ?? 1) ? sleep(input.holdMs) : undefined);
    const release = press.checkRelease();
    let withheld = false;
    const mayGoOn = () => {
      withheld = chosen.hasChanged();
      return !withheld;
    };
    const clicked = domPointerUp({ ...input, clickCount }, release === "moved" ? press.pressed : undefined, mayGoOn);
    if (withheld) return withholdClick(chosen);
    if (clickCount === 1 && !(clicked && (release !== "lost" || flatContains(element, clicked)))) noteLostClick();
    await (clickCount === 2 && input.clickCount === 3 ? sleep(BEFORE_THIRD_PRESS_MS) : undefined);
  }
}
