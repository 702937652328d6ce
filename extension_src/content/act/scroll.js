// The scroll tool in this frame: where to turn the wheel, and what came of it.

import { Failure } from "../../shared/failure.js";
import { noteArrival } from "../core/action.js";
import { Descend } from "../core/errors.js";
import { afterDrawing, afterPageFrame, becomesTrue } from "../core/waiting.js";
import { deepElementFromPoint, flatContains, flatParent, flatPath } from "../dom/flat-tree.js";
import { isFrameElement } from "../dom/frames.js";
import { boxesInView, scrollToElement } from "../dom/geometry.js";
import { refOf } from "../dom/refs.js";
import { safeDom } from "../dom/safe-dom.js";
import { untilCaretScrolled } from "../input/caret-scroll.js";
import { mouseInit } from "../input/pointer.js";
import {
  fireScrollEvents,
  isUserScrollable,
  isVertical,
  mainScroller,
  pageScroller,
  roomToScroll,
  samplePoints,
  scrollAlong,
  scrollExtent,
  scrollerFor,
  wheelDeltas,
} from "../input/scrolling.js";
import { beginAction } from "./action.js";
import { waitForActionable } from "./actionability.js";
import { showCursor } from "./cursor.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { ScrollDirection, ScrollMotion, ScrollOperationArgs, ScrollStep } from "../../shared/protocol.js" */

const LATE_FRAME_MS = 4000;
const WHEEL_ARRIVES_MS = 2000;
const WHEEL_SETTLE_MS = 500;

/** @type {WeakSet<Element>} Targets that the wheel has scrolled. Scrolling one back into view would undo that. */
const scrolledByWheel = new WeakSet();
/**
 * @type {{element: Element, box: Element, direction: ScrollDirection, from: number, reach: number, wheel?: Event, listening: AbortController} | undefined}
 */
let trustedScroll;

/**
 * @param {Element} box
 * @param {ScrollDirection} direction
 * @param {{from?: number, cancelled?: boolean}} [wheel] the position before, and whether the page cancelled the wheel
 */
export function scrollReport(box, direction, { from, cancelled } = {}) {
  const { position, limit } = scrollExtent(box, direction);
  if (cancelled && position === from) return "the page handled the wheel itself";
  const [axis, start, end] = isVertical(direction) ? ["y", "top", "bottom"] : ["x", "left end", "right end"];
  const edge = position >= limit - 1 ? `, at the ${end}` : position <= 0 ? `, at the ${start}` : "";
  const place = limit ? `${axis}=${position} of ${limit}${edge}` : `it all fits, from ${start} to ${end}`;
  const name = box !== pageScroller() ? `[${refOf(box)}]` : window === window.top ? "page" : "frame";
  return `${name} ${position === from ? "did not move" : "scrolled"}: ${place}`;
}

/**
 * A point over `element` at which the wheel would scroll `box`, and nothing inside it.
 * @param {Element} element
 * @param {Element} box
 * @param {ScrollDirection} direction
 */
function wheelPoint(element, box, direction) {
  const [area] =
    element === pageScroller() ? [{ left: 0, top: 0, width: innerWidth, height: innerHeight }] : boxesInView(element);
  if (!area) return undefined;
  return samplePoints(new DOMRect(area.left, area.top, area.width, area.height)).find(({ x, y }) => {
    const hit = deepElementFromPoint(x, y);
    return hit && !isFrameElement(hit) && flatContains(element, hit) && scrollerFor(hit, direction) === box;
  });
}

/**
 * @param {Element} element
 * @param {Element} box
 * @param {ScrollMotion} motion
 */
function jumpTo(element, box, { direction, to }) {
  const from = scrollExtent(box, direction).position;
  if (to !== "element") {
    scrollAlong(box, direction, box.scrollHeight);
    return scrollReport(box, direction, { from });
  }
  scrollToElement(element, safeDom.rect(element).height > innerHeight ? "start" : "center");
  for (const around of flatPath(element).filter((parent) => isUserScrollable(parent, direction)))
    fireScrollEvents(around);
  return scrollReport(scrollerFor(flatParent(element) ?? element, direction), direction);
}

/**
 * Scrolls by DOM input and reports it as `line`, or says where the background is to turn the real wheel.
 * @param {ScrollOperationArgs} args @param {PageCall} call @returns {Promise<ScrollStep>}
 */
export async function scroll({ target, motion, trusted }, call) {
  const { direction, to } = motion;
  await untilCaretScrolled(call.limit(LATE_FRAME_MS));
  const page = target.page ? mainScroller(direction) : undefined;
  const leaveInPlace = (/** @type {Element} */ one) => !to && scrolledByWheel.has(one);
  const aimed = page ? undefined : await waitForActionable(target, { enabled: false, leaveInPlace }, call);
  const element = page ?? /** @type {Element} */ (aimed?.element);
  if (isFrameElement(element) && to !== "element") throw new Descend(element, { page: true });
  beginAction(call);
  const box = scrollerFor(element, direction);
  if (to) {
    noteArrival(call);
    return { line: jumpTo(element, box, motion) };
  }

  const over = (/** @type {Element} */ one) => wheelPoint(one, box, direction);
  const point =
    target.x === undefined ? (over(element) ?? (leaveInPlace(element) ? over(box) : undefined)) : aimed?.point;
  const pixels =
    motion.pixels ?? Math.round(motion.pages * (isVertical(direction) ? box.clientHeight : box.clientWidth));
  const deltas = wheelDeltas(direction, pixels);
  const from = scrollExtent(box, direction).position;
  const room = roomToScroll(box, direction);
  if (point) showCursor(page ? null : element, point);
  // At its end a box hands a real wheel on to the one around it, which is not what was asked for.
  if (trusted && point && (room >= 1 || box === pageScroller())) {
    trustedScroll?.listening.abort();
    /** @type {NonNullable<typeof trustedScroll>} */
    const scroll = { element, box, direction, from, reach: Math.min(pixels, room), listening: new AbortController() };
    trustedScroll = scroll;
    /** @param {Event} event */
    const notice = (event) => {
      scroll.wheel = event;
      noteArrival(call);
    };
    addEventListener("wheel", notice, { capture: true, passive: true, once: true, signal: scroll.listening.signal });
    await afterDrawing();
    return { point, deltas };
  }
  noteArrival(call);
  const under = (point && deepElementFromPoint(point.x, point.y)) ?? element;
  const cancelled = !under.dispatchEvent(new WheelEvent("wheel", { ...mouseInit(point ?? { x: 0, y: 0 }), ...deltas }));
  if (!cancelled) scrollAlong(box, direction, pixels);
  return { line: await afterWheel({ element, box, direction, from }, cancelled) };
}

/**
 * @param {{element: Element, box: Element, direction: ScrollDirection, from: number}} scroll
 * @param {boolean} [cancelled]
 */
async function afterWheel({ element, box, direction, from }, cancelled) {
  await afterPageFrame();
  if (element !== box && scrollExtent(box, direction).position !== from) scrolledByWheel.add(element);
  return scrollReport(box, direction, { from, cancelled });
}

/** @returns {Promise<string>} */
export async function confirmScroll() {
  const scroll = /** @type {NonNullable<typeof trustedScroll>} */ (trustedScroll);
  const { box, direction, from, reach } = scroll;
  const moved = () => Math.abs(scrollExtent(box, direction).position - from);
  const locked = !isUserScrollable(box, direction);
  await becomesTrue(() => scroll.wheel || moved(), WHEEL_ARRIVES_MS);
  await becomesTrue(
    () => scroll.wheel && (scroll.wheel.defaultPrevented || locked || moved() >= reach - 1),
    WHEEL_SETTLE_MS,
  );
  scroll.listening.abort();
  if (!scroll.wheel && !moved())
    throw new Failure("timeout", "the wheel did not reach the page. Try again, or with inputMode dom.");
  return afterWheel(scroll, scroll.wheel?.defaultPrevented);
}
