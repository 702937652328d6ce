// Moving through a list that may draw only the rows in view.

import { afterPageFrame, becomesTrue, nextTask } from "../core/waiting.js";
import { deepElementFromPoint, flatContains } from "../dom/flat-tree.js";
import { middleOf } from "../dom/geometry.js";
import { elementsUnder } from "../dom/query.js";
import { safeDom } from "../dom/safe-dom.js";
import { mouseInit } from "./pointer.js";
import {
  fireScrollEvents,
  isUserScrollable,
  isVertical,
  pageScroller,
  scrollAlong,
  scrollExtent,
  scrollerFor,
  wheelDeltas,
} from "./scrolling.js";

/** @import { ScrollDirection } from "../../shared/protocol.js" */

/** A list may draw on a timer after the scroll event. */
const REDRAW_MS = 150;

/** A list that draws its own scrollbar hides the overflow, and sets the position by script. @param {Element} box @param {ScrollDirection} direction */
function hasOwnScrollbar(box, direction) {
  const isFarLonger = isVertical(direction) && box.clientHeight > 0 && box.scrollHeight > box.clientHeight * 1.2;
  return isFarLonger && box !== pageScroller() && getComputedStyle(box).overflowY === "hidden";
}

/**
 * The box that scrolls a list. A grid often has it inside, and a plain list around it.
 * @param {Element} list @param {ScrollDirection} direction
 */
export function listScroller(list, direction) {
  if (isUserScrollable(list, direction)) return list;
  const area = (/** @type {Element} */ box) => box.clientWidth * box.clientHeight;
  const inner = [list, ...elementsUnder(list)]
    .filter((box) => area(box) > area(list) / 3)
    .sort((a, b) => area(b) - area(a));
  const scroller = inner.find((box) => isUserScrollable(box, direction));
  return scroller ?? inner.find((box) => hasOwnScrollbar(box, direction)) ?? scrollerFor(list, direction);
}

/** The main document's scroller holds everything. @param {Element} list @param {Element} box */
const scopeOf = (list, box) => (flatContains(list, box) ? list : box);

/**
 * Runs `move`, and waits until the page has drawn the rows for the new place.
 * @param {Element} scope @param {() => boolean} move Whether there is anything to wait for. @returns {Promise<boolean>} Whether it drew.
 */
async function redrawnAfter(scope, move) {
  let changed = false;
  const observer = new MutationObserver((records) => {
    changed ||= records.some(({ type, addedNodes }) => type === "characterData" || addedNodes.length > 0);
  });
  observer.observe(scope, { subtree: true, childList: true, characterData: true });
  if (move()) {
    await afterPageFrame();
    await becomesTrue(() => changed, REDRAW_MS);
    await nextTask();
  }
  observer.disconnect();
  return changed;
}

/**
 * Turns the wheel over a list, as some lists scroll by script alone.
 * @param {Element} list @param {Element} box @param {ScrollDirection} direction @param {number} pixels
 * @returns {Promise<boolean>} Whether it moved.
 */
export async function scrollList(list, box, direction, pixels) {
  const from = scrollExtent(box, direction).position;
  const moved = () => scrollExtent(box, direction).position !== from;
  if (hasOwnScrollbar(box, direction)) {
    await jumpList(list, box, { top: box.scrollTop + wheelDeltas(direction, pixels).deltaY });
    return moved();
  }
  const scope = scopeOf(list, box);
  const point = middleOf(safeDom.connected(list) && scope !== list ? list : box === pageScroller() ? list : box);
  const hit = deepElementFromPoint(point.x, point.y);
  let handled = false;
  const drew = await redrawnAfter(scope, () => {
    const wheel = new WheelEvent("wheel", { ...mouseInit(point), ...wheelDeltas(direction, pixels) });
    handled = !(hit && flatContains(scope, hit) ? hit : box).dispatchEvent(wheel);
    if (!handled) scrollAlong(box, direction, pixels);
    return handled || moved();
  });
  return moved() || (handled && drew);
}

/** @param {Element} list @param {Element} box @param {{top?: number, left?: number}} place */
export function jumpList(list, box, place) {
  const before = [box.scrollTop, box.scrollLeft].join();
  return redrawnAfter(scopeOf(list, box), () => {
    box.scrollTo({ ...place, behavior: "instant" });
    const moved = [box.scrollTop, box.scrollLeft].join() !== before;
    if (moved) fireScrollEvents(box);
    return moved;
  });
}

/** A list may load more when its end is reached. @param {Element} box @param {ScrollDirection} direction @param {number} ms */
export function listGrows(box, direction, ms) {
  const { limit } = scrollExtent(box, direction);
  return becomesTrue(() => scrollExtent(box, direction).limit > limit, ms);
}

/** How much of the list shows at a time. @param {Element} list @param {Element} box @param {ScrollDirection} direction */
export function viewLength(list, box, direction) {
  const length = (/** @type {Element} */ one) => (isVertical(direction) ? one.clientHeight : one.clientWidth);
  // A list that scrolls by script has no scroller of its own, and shows less than the one around it.
  const clips = safeDom.connected(list) && list !== box && getComputedStyle(list).overflow === "hidden";
  return clips ? Math.min(length(list), length(box)) : length(box);
}
