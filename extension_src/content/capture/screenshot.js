// What a screenshot needs to know from the page. Marks are drawn on the image, never in the page.

import { Failure } from "../../shared/failure.js";
import { CARET_SCROLL_MS, waitForActionable } from "../act/actionability.js";
import { describe } from "../aria/describe.js";
import { nextTask, sleep } from "../core/waiting.js";
import { findFrameElement, frameContentBox, frameIdOf, isFrameElement, pairFrames } from "../dom/frames.js";
import { scrollToElement } from "../dom/geometry.js";
import { refOf } from "../dom/refs.js";
import { safeDom } from "../dom/safe-dom.js";
import { untilCaretScrolled } from "../input/caret-scroll.js";
import { visibleControls } from "../tree/surface.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { Box, ControlBox, ControlBoxesArgs, PlaceFrameArgs, FrameOrigin } from "../../shared/protocol.js" */
/** @import { PageMetrics, TargetArgs } from "../../shared/protocol.js" */

const LONGEST_TRANSITION_MS = 600;

/** @param {Element} element */
function plainBox(element) {
  const { x, y, width, height } = safeDom.rect(element);
  return { x, y, width, height };
}

/** A picture of a section that is still opening would lack it. */
async function afterTransitions() {
  const timeLeft = (/** @type {Animation} */ { effect }) => {
    const { endTime, localTime } = effect?.getComputedTiming() ?? {};
    return Number(endTime) <= LONGEST_TRANSITION_MS ? Number(endTime) - Number(localTime) : 0;
  };
  const transitions = document.getAnimations().filter((animation) => animation instanceof CSSTransition);
  const ms = Math.max(0, ...transitions.map(timeLeft));
  if (!ms) return;
  await sleep(ms);
  // A tab that is not drawn may not have started their clock.
  for (const transition of transitions)
    if (transition.playState === "running" && timeLeft(transition)) transition.finish();
  await nextTask();
}

/** @returns {Promise<PageMetrics>} */
export async function measurePage() {
  await afterTransitions();
  const root = document.scrollingElement ?? document.documentElement;
  return {
    ratio: devicePixelRatio,
    view: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    width: Math.max(root.scrollWidth, 1),
    height: Math.max(root.scrollHeight, innerHeight),
  };
}

/** @param {TargetArgs} args @param {PageCall} call @returns {Promise<Box>} */
export async function elementClip({ target }, call) {
  const { element } = await waitForActionable(target, { enabled: false }, call);
  await afterTransitions();
  // Being within the viewport is not enough inside a scroller.
  scrollToElement(element, "nearest");
  return plainBox(element);
}

/**
 * Where a child frame's content lies in this viewport.
 * @param {PlaceFrameArgs} args @param {PageCall} call @returns {Promise<FrameOrigin>}
 */
export async function placeFrame({ frameId, scroll }, call) {
  await untilCaretScrolled(call.limit(CARET_SCROLL_MS));
  const frame = await findFrameElement(frameId);
  if (!frame) throw new Failure("stale_ref", "the target's frame is gone. Take a new snapshot.");
  if (scroll) scrollToElement(frame, "nearest");
  return frameContentBox(frame);
}

/** @param {ControlBoxesArgs} args @returns {Promise<ControlBox[]>} */
export async function controlBoxes({ wholePage }) {
  const controls = visibleControls({ wholePage });
  if (controls.some((control) => isFrameElement(control) && frameIdOf(control) === undefined)) await pairFrames();
  return controls.map((control) => ({
    ref: refOf(control),
    line: describe(control),
    box: plainBox(control),
    frame: isFrameElement(control) ? { frameId: frameIdOf(control), ...frameContentBox(control) } : undefined,
  }));
}
