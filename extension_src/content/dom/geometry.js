// Where an element is in the viewport, and bringing it there.

import { imageOfArea, outlineOfArea } from "./image-map.js";
import { safeDom } from "./safe-dom.js";
import { boxDrawnBy } from "./visibility.js";

/** @import { Point } from "../../shared/protocol.js" */

const STROKE_POINT_SHARES = [0.5, 0.3, 0.7, 0.1, 0.9];
const SAMPLED_SHAPES = 6;

/** Its bounding box, also for an image map's area and for a level or an upright line. @param {Element} element */
export function boxOf(element) {
  if (element instanceof HTMLAreaElement) {
    const outline = outlineOfArea(element);
    if (!outline.length) return new DOMRect();
    const [xs, ys] = [outline.map(({ x }) => x), outline.map(({ y }) => y)];
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    return new DOMRect(left, top, Math.max(...xs) - left, Math.max(...ys) - top);
  }
  const box = safeDom.rect(element);
  const isLine = element instanceof SVGElement && !box.width !== !box.height;
  return isLine ? new DOMRect(box.x - 1, box.y - 1, box.width + 2, box.height + 2) : box;
}

/** Points on a shape that may fill little of its box: along an SVG stroke, or in the corners of an area.
 * @param {Element} element @returns {Point[]} */
export function pointsOnShape(element) {
  if (element instanceof HTMLAreaElement) {
    return outlineOfArea(element).map((corner, index, outline) => {
      const [a = corner, b = corner] = [outline.at(index - 1), outline.at(index - 2)];
      return { x: (corner.x + a.x + b.x) / 3, y: (corner.y + a.y + b.y) / 3 };
    });
  }
  if (!(element instanceof SVGElement)) return [];
  const shapes = [element, ...safeDom.all(element, "*")].filter((part) => part instanceof SVGGeometryElement);
  return shapes.slice(0, SAMPLED_SHAPES).flatMap((shape) => {
    const matrix = safeDom.rendered(shape) && shape.getScreenCTM();
    const length = matrix && shape.getTotalLength();
    if (!length) return [];
    return STROKE_POINT_SHARES.map((share) => shape.getPointAtLength(length * share).matrixTransform(matrix));
  });
}

/** @param {Element} element @returns {Point} */
export function middleOf(element) {
  const box = boxOf(element);
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

/** @param {Element} element @param {Point} position From the corner of its padding box. @returns {Point} */
export function pointAt(element, { x, y }) {
  const [box, style] = [boxOf(element), getComputedStyle(element)];
  const [left, top] = [style.borderLeftWidth, style.borderTopWidth].map((width) => Number.parseFloat(width) || 0);
  return { x: box.left + left + x, y: box.top + top + y };
}

/** The boxes of an element that are in the viewport: a wrapped link has several. @param {Element} target */
export function boxesInView(target) {
  const isShape = target instanceof HTMLAreaElement || target instanceof SVGElement;
  let rects = (isShape ? [boxOf(target)] : [...Element.prototype.getClientRects.call(target)]).filter(
    (rect) => rect.width && rect.height,
  );
  if (rects.length === 0) {
    // It has no box of its own, as with display: contents or floated children.
    const range = document.createRange();
    range.selectNodeContents(target);
    const drawn = target instanceof HTMLLabelElement && boxDrawnBy(target);
    rects = drawn ? [drawn] : [...range.getClientRects()];
  }
  return rects
    .slice(0, 6)
    .map((rect) => {
      const [left, top] = [Math.max(rect.left, 0), Math.max(rect.top, 0)];
      return {
        left,
        top,
        width: Math.min(rect.right, innerWidth) - left,
        height: Math.min(rect.bottom, innerHeight) - top,
      };
    })
    .filter((box) => box.width >= 1 && box.height >= 1);
}

/** @param {Element} element @param {ScrollLogicalPosition} block */
export function scrollToElement(element, block) {
  const inline = block === "nearest" ? block : "center";
  const image = element instanceof HTMLAreaElement ? imageOfArea(element) : undefined;
  Element.prototype.scrollIntoView.call(image ?? element, { block, inline, behavior: "instant" });
  // The image may be larger than the view, or than a scroller around it.
  for (let outer = image?.parentElement; outer; outer = outer.parentElement) {
    const view = outer === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : safeDom.rect(outer);
    const { x, y } = middleOf(element);
    outer.scrollBy({ left: x - view.x - view.width / 2, top: y - view.y - view.height / 2, behavior: "instant" });
  }
}

/** @param {Element} element @returns {Point} Its middle. */
export function bringIntoView(element) {
  const { top, left, bottom, right } = boxOf(element);
  if (top < 0 || left < 0 || bottom > innerHeight || right > innerWidth) scrollToElement(element, "nearest");
  return middleOf(element);
}
