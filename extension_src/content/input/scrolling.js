// Which box a wheel or a key scrolls, and scrolling it.

import { deepElementFromPoint, flatPath } from "../dom/flat-tree.js";

/** @import { ScrollDirection } from "../../shared/protocol.js" */

/** @param {ScrollDirection} direction */
export function isVertical(direction) {
  return direction === "up" || direction === "down";
}

export function pageScroller() {
  return document.scrollingElement ?? document.documentElement;
}

/**
 * How far a box is scrolled from its top or left edge, and how far it can be.
 * @param {Element} box
 * @param {ScrollDirection} direction
 */
export function scrollExtent(box, direction) {
  if (isVertical(direction)) {
    const limit = box.scrollHeight - box.clientHeight;
    const reversed = limit > 0 && getComputedStyle(box).flexDirection === "column-reverse" && box.scrollTop <= 0;
    return { position: Math.round(box.scrollTop) + (reversed ? limit : 0), limit };
  }
  const limit = box.scrollWidth - box.clientWidth;
  return { position: Math.round(box.scrollLeft) + (getComputedStyle(box).direction === "rtl" ? limit : 0), limit };
}

/**
 * @param {Element} box
 * @param {ScrollDirection} direction
 */
export function roomToScroll(box, direction) {
  const { position, limit } = scrollExtent(box, direction);
  return direction === "up" || direction === "left" ? position : limit - position;
}

/**
 * Whether a person could scroll this box along the direction's axis.
 * @param {Element} box
 * @param {ScrollDirection} direction
 */
export function isUserScrollable(box, direction) {
  if (scrollExtent(box, direction).limit < 1) return false;
  /** @param {Element} element */
  const overflow = (element) => getComputedStyle(element)[isVertical(direction) ? "overflowY" : "overflowX"];
  // The viewport takes its overflow from the root, or from the body if the root's is visible.
  const overflowSource = overflow(document.documentElement) === "visible" ? document.body : document.documentElement;
  if (box === pageScroller()) return !["hidden", "clip"].includes(overflow(overflowSource ?? box));
  return box !== overflowSource && ["auto", "scroll"].includes(overflow(box));
}

/**
 * The nearest box around an element that scrolls along this axis.
 * @param {Element} element
 * @param {ScrollDirection} direction
 */
export function scrollerFor(element, direction) {
  return flatPath(element).find((box) => isUserScrollable(box, direction)) ?? pageScroller();
}

/**
 * What "the page" means: an open dialog that scrolls, the document, or in an app that fills the window its largest pane.
 * @param {ScrollDirection} direction
 */
export function mainScroller(direction) {
  if (isUserScrollable(pageScroller(), direction) && !document.querySelector(":modal")) return pageScroller();
  /** @type {Map<Element, number>} */
  const votes = new Map();
  for (const { x, y } of samplePoints(new DOMRect(0, 0, innerWidth, innerHeight))) {
    const hit = deepElementFromPoint(x, y);
    const box = hit && scrollerFor(hit, direction);
    if (box && box !== pageScroller()) votes.set(box, (votes.get(box) ?? 0) + 1);
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0] ?? pageScroller();
}

/**
 * A grid of points in a rectangle, the centre first.
 * @param {DOMRect} box
 */
export function samplePoints(box) {
  const fractions = [0.5, 0.3, 0.7, 0.05, 0.95];
  return fractions.flatMap((down) =>
    fractions.map((across) => ({ x: box.x + box.width * across, y: box.y + box.height * down })),
  );
}

/**
 * @param {ScrollDirection} direction
 * @param {number} pixels
 */
export function wheelDeltas(direction, pixels) {
  const signed = direction === "up" || direction === "left" ? -pixels : pixels;
  return isVertical(direction) ? { deltaX: 0, deltaY: signed } : { deltaX: signed, deltaY: 0 };
}

/**
 * @param {Element} box
 * @param {ScrollDirection} direction
 * @param {number} pixels
 */
export function scrollAlong(box, direction, pixels) {
  if (!isUserScrollable(box, direction) || roomToScroll(box, direction) < 1) return;
  const { deltaX, deltaY } = wheelDeltas(direction, pixels);
  box.scrollBy({ left: deltaX, top: deltaY, behavior: "instant" });
  fireScrollEvents(box);
}

/**
 * Scroll events are sent when a frame is drawn, which a hidden tab may not do for many seconds.
 * @param {Element} box
 */
export function fireScrollEvents(box) {
  if (!document.hidden) return;
  const page = box === pageScroller();
  for (const type of ["scroll", "scrollend"]) (page ? document : box).dispatchEvent(new Event(type, { bubbles: page }));
}
