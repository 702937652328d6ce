// Playwright's layout pseudo-classes, such as `:right-of()`.

import { safeDom } from "../dom/safe-dom.js";

/** @import { LayoutStep } from "../../shared/protocol.js" */

const NEAR_PIXELS = 50;

/** The space between two boxes in each direction, negative where there is none. @param {DOMRect} box @param {DOMRect} anchor */
function gapsBetween(box, anchor) {
  return {
    "right-of": box.left - anchor.right,
    "left-of": anchor.left - box.right,
    above: anchor.top - box.bottom,
    below: box.top - anchor.bottom,
  };
}

/** Infinite if the box does not lie so. @param {DOMRect} box @param {DOMRect} anchor @param {LayoutStep} step */
function layoutDistance(box, anchor, { relation, maxDistance }) {
  const gaps = gapsBetween(box, anchor);
  const sum = (/** @type {number[]} */ parts) => parts.reduce((total, part) => total + Math.max(part, 0), 0);
  if (relation === "near") {
    const distance = sum(Object.values(gaps));
    return distance > (maxDistance ?? NEAR_PIXELS) ? Number.POSITIVE_INFINITY : distance;
  }
  const gap = gaps[relation];
  if (gap < 0 || gap > (maxDistance ?? gap)) return Number.POSITIVE_INFINITY;
  const isBeside = relation === "right-of" || relation === "left-of";
  return (
    gap +
    sum(
      isBeside
        ? [anchor.bottom - box.bottom, box.top - anchor.top]
        : [box.left - anchor.left, anchor.right - box.right],
    )
  );
}

/** @param {Element[]} elements @param {LayoutStep} step @param {Element[]} anchors @returns {Element[]} the nearest first */
export function inLayout(elements, step, anchors) {
  const distanceOf = (/** @type {Element} */ element) =>
    anchors
      .filter((anchor) => anchor !== element)
      .reduce(
        (least, anchor) => Math.min(least, layoutDistance(safeDom.rect(element), safeDom.rect(anchor), step)),
        Number.POSITIVE_INFINITY,
      );
  return elements
    .map((element) => ({ element, distance: distanceOf(element) }))
    .filter(({ distance }) => Number.isFinite(distance))
    .sort((a, b) => a.distance - b.distance)
    .map(({ element }) => element);
}
