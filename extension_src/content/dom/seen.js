// Whether a rendered element reaches a person's eyes. These measure boxes, so they are asked only about what a page
// has marked as being for one audience (`aria-hidden` content and live regions) or has put far off screen.

import { cachedPerRead } from "../core/read-cache.js";
import { flatClosest, flatParent, flatPath } from "./flat-tree.js";
import { safeDom } from "./safe-dom.js";

/** @import { Edges } from "../../shared/protocol.js" */

export const LIVE_REGIONS = "[aria-live=polite], [aria-live=assertive], [role=alert], [role=log], [role=status]";
const CLIPPED_AWAY = /^(rect\((\dpx,? ?){4}\)|inset\((50|100)%\))$/;
// Further off than anything that slides in from the edge.
export const FAR_OFF_PX = 900;
const HIDING_WRAPPERS = 3;

/** Its box, or that of its content if it has no area of its own. @param {Element} element */
function drawnBox(element) {
  const box = safeDom.rect(element);
  if (box.width > 0 && box.height > 0) return box;
  const range = new Range();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

/** What an element lets show of its content. Whatever can be scrolled into view counts as showing. */
const clipOf = cachedPerRead((/** @type {Element} */ element) => {
  const style = getComputedStyle(element);
  const edges = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
  const hasBox = style.display !== "inline" && style.display !== "contents";
  // The overflow of these two is the viewport's, and a page stops its scrolling for as long as a popup is open.
  const isPage = element === document.body || element === document.documentElement;
  if (hasBox && style.overflow !== "visible") {
    const { left, top, right, bottom } = safeDom.rect(element);
    if (/hidden|clip/.test(style.overflowX))
      Object.assign(edges, isPage ? { right: Math.max(right, innerWidth) } : { left, right });
    if (/hidden|clip/.test(style.overflowY) && !isPage) Object.assign(edges, { top, bottom });
  }
  return {
    edges,
    position: style.position,
    holdsPlaced: style.position !== "static" || style.transform !== "none",
    scrolls: hasBox && !isPage && /auto|scroll/.test(style.overflow),
    hides: style.opacity === "0" || isClippedAway(style),
  };
});

/** @param {CSSStyleDeclaration} style */
export function isClippedAway(style) {
  return CLIPPED_AWAY.test(style.getPropertyValue("clip")) || CLIPPED_AWAY.test(style.clipPath);
}

/** @param {Edges} a @param {Edges} b @returns {Edges} */
export function overlapOf(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** @param {Edges} box */
function isMoreThanADot({ left, top, right, bottom }) {
  return right - left > 1 && bottom - top > 1;
}

/** Whether it is drawn where a person can see it or scroll to it. @param {Element} element */
export function isSeen(element) {
  /** @type {Edges} */
  let box = drawnBox(element);
  let position = "static";
  for (const outer of flatPath(element)) {
    const clip = clipOf(outer);
    if (clip.hides) return false;
    if (position === "fixed" || (position === "absolute" && !clip.holdsPlaced)) continue;
    box = overlapOf(box, clip.edges);
    if (!isMoreThanADot(box)) return false;
    if (clip.scrolls && outer !== element) box = safeDom.rect(outer);
    position = clip.position;
  }
  const reach =
    position === "fixed"
      ? { left: 0, top: 0, right: innerWidth, bottom: innerHeight }
      : { left: -scrollX, top: -scrollY, right: Infinity, bottom: Infinity };
  return isMoreThanADot(overlapOf(box, reach));
}

/** Whether it is styled to be there for screen readers alone. @param {Element} element */
export function isVisuallyHidden(element) {
  const style = getComputedStyle(element);
  if (style.position !== "absolute" && style.position !== "fixed") return false;
  if (isClippedAway(style)) return true;
  const { width, height, right, bottom } = safeDom.rect(element);
  if (width <= 1 && height <= 1 && style.overflow === "hidden") return true;
  const isFarOff = right + scrollX < -FAR_OFF_PX || bottom + scrollY < -FAR_OFF_PX;
  return isFarOff && !flatClosest(flatParent(element), (outer) => clipOf(outer).scrolls);
}

/** A live region that only speaks. One that is fading or sliding in does not count. @param {Element} element */
export function isUnseenLiveRegion(element) {
  if (!safeDom.matches(element, LIVE_REGIONS)) return false;
  return flatPath(element).slice(0, HIDING_WRAPPERS).some(isVisuallyHidden);
}

/**
 * Whether no scrolling moves the element, as it is fixed to the viewport or inside what is.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {boolean | undefined} inFixed
 */
export function isFixed(element, style, inFixed) {
  if (inFixed) return true;
  // One with an offset parent is placed in a transformed ancestor, and scrolls with that.
  return style.position === "fixed" && element instanceof HTMLElement && element.offsetParent === null;
}

/** One that is taller than the viewport is only too long for this window, and its end is not put away. @param {Element} box */
export function fitsViewport(box) {
  return safeDom.rect(box).height <= innerHeight;
}

/** Whether something fixed is parked past an edge of the viewport, as a closed drawer is. @param {Element} element */
export function isParkedOffScreen(element) {
  const { left, top, right, bottom, width, height } = safeDom.rect(element);
  // Unlike `innerWidth`, these leave out the scrollbars.
  const view = /** @type {VisualViewport} */ (visualViewport);
  const distance = Math.max(-right, -bottom, left - view.width * view.scale, top - view.height * view.scale);
  // Text that is far away is no drawer, and is counted among the texts that nobody can see.
  if (distance <= -1 || distance > FAR_OFF_PX) return false;
  // A frame that is sized to its content may have no viewport yet.
  if (width <= 1 || height <= 1 || !innerWidth || !innerHeight) return false;
  // Editors and upload buttons keep their real inputs out there.
  const kept = "textarea, input[type=file], :focus";
  if (safeDom.matches(element, kept) || safeDom.all(element, "input[type=file], :focus").length) return false;
  const isMoving = (/** @type {Element} */ one) => one.getAnimations().some(({ playState }) => playState === "running");
  return !flatClosest(element, isMoving);
}

/** Of a box with no area: a message starts so as it comes in, and a hidden tab is slow to draw it. @param {Element} box */
export function isUnfolding(box) {
  const runs = (/** @type {Animation} */ { playState, effect }) =>
    playState === "running" && (effect?.getComputedTiming().progress ?? 1) < 0.5;
  return [box, box.parentElement].some((one) => one && Element.prototype.getAnimations.call(one).some(runs));
}
