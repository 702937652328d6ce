// Where on a target the pointer can land, and what is in the way when it cannot.

import { Failure } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { switchAround } from "../dom/editable.js";
import { deepElementFromPoint, flatClosest, flatContains, flatParent } from "../dom/flat-tree.js";
import { frameContentBox } from "../dom/frames.js";
import { boxesInView, middleOf, pointAt, pointsOnShape, scrollToElement } from "../dom/geometry.js";
import { queryDeep } from "../dom/query.js";
import { safeDom } from "../dom/safe-dom.js";
import { canvasAround, isVisible } from "../dom/visibility.js";

/** @import { Point } from "../../shared/protocol.js" */

const POINT_FRACTIONS = [0.5, 0.2, 0.8, 0.04, 0.96];
const SCROLL_ALIGNMENTS = /** @type {const} */ (["center", "end", "start"]);
const CONTROLS =
  "a[href], button, input, select, textarea, summary, label, iframe, [role=button], [role=link], [role=checkbox], [role=menuitem], [onclick]";

/**
 * The nearest control at or around `element`, stopping short of `limit`.
 * @param {Node | null} element @param {Node} [limit]
 */
function controlAround(element, limit) {
  for (let node = element; node && node !== limit; node = flatParent(node)) {
    if (node instanceof Element && Element.prototype.matches.call(node, CONTROLS)) return node;
  }
  return undefined;
}

/** @param {Element} element */
function isTreeItem(element) {
  return safeDom.attribute(element, "role") === "treeitem";
}

/** The part of a tree item above its children; none for anything else. @param {Element} element */
function ownRowOf(element) {
  const child = isTreeItem(element) && queryDeep(element, "[role=treeitem]").find(isVisible);
  if (!child) return [];
  const { left, top, width } = safeDom.rect(element);
  return [new DOMRect(left, top, width, safeDom.rect(child).top - top)];
}

/**
 * What a press at this point would be to `element`: "direct", "nested" (on another control inside it) or "miss".
 * @param {Element} element @param {Point} point
 */
export function hitTest(element, { x, y }) {
  const hit = deepElementFromPoint(x, y);
  if (!hit) return "miss";
  // The box of an open tree item has its children in it, and a press there is theirs.
  if (isTreeItem(element) && flatClosest(hit, isTreeItem) !== element) return "miss";
  if (flatContains(element, hit)) return controlAround(hit, element) ? "nested" : "direct";
  const control = controlAround(hit);
  if (control instanceof HTMLLabelElement && control.control === element) return "direct";
  if (element instanceof HTMLLabelElement && element.control === hit) return "direct";
  const drawnSwitch = switchAround(element);
  if (drawnSwitch && flatContains(drawnSwitch, hit)) return "direct";
  // A custom element may take the pointer for the control that it is made of.
  const isHost = hit === /** @type {ShadowRoot} */ (element.getRootNode()).host && flatParent(element) === hit;
  if (isHost && getComputedStyle(element).pointerEvents === "none") return "direct";
  // An icon or text that lets the pointer through to its own button.
  const own = control && control === controlAround(flatParent(element)) && flatContains(hit, element);
  return own && getComputedStyle(element).pointerEvents === "none" ? "direct" : "miss";
}

/** @param {Element} element @param {Element[]} clickTargets @returns {Point | undefined} */
function findClickablePoint(element, clickTargets) {
  let nested;
  for (const box of [...ownRowOf(element), ...clickTargets.flatMap(boxesInView)]) {
    for (const down of POINT_FRACTIONS.slice(0, 3)) {
      for (const across of POINT_FRACTIONS) {
        const point = { x: Math.floor(box.left + box.width * across), y: Math.floor(box.top + box.height * down) };
        const hit = hitTest(element, point);
        if (hit === "direct") return point;
        if (hit === "nested") nested ??= point;
        // A wrapper around one control means that control; a card with a button in its middle does not.
        if (nested === point && wrapsOneControl(element, point)) return point;
      }
    }
  }
  // Mouse events have whole coordinates, and a thin stroke or a tiny box may pass on either side of them.
  const onShape = [...pointsOnShape(element), middleOf(element)].flatMap(({ x, y }) =>
    [Math.round, Math.floor, Math.ceil].map((whole) => ({ x: whole(x), y: whole(y) })),
  );
  return onShape.find((point) => hitTest(element, point) === "direct") ?? nested;
}

/** @param {Element} element @param {Point} point */
function wrapsOneControl(element, { x, y }) {
  const control = controlAround(deepElementFromPoint(x, y), element);
  return (
    !Element.prototype.matches.call(element, CONTROLS) && control?.textContent?.trim() === element.textContent?.trim()
  );
}

/** @param {Element} element @param {Element[]} clickTargets @param {number} attempt @returns {Point} */
export function scrollToClickablePoint(element, clickTargets, attempt) {
  const shown = clickTargets.findLast((target) => safeDom.rect(target).width > 1) ?? clickTargets[0] ?? element;
  let found = findClickablePoint(element, clickTargets);
  // Each alignment gets it out from under another kind of sticky bar. Only every tenth attempt tries them all,
  // so that the page does not jump while the action waits.
  for (const alignment of attempt % 10 === 0 ? [...SCROLL_ALIGNMENTS, "center"] : ["center"]) {
    if (found) return found;
    scrollToElement(shown, /** @type {ScrollLogicalPosition} */ (alignment));
    found = findClickablePoint(element, clickTargets);
  }
  if (found) return found;
  const [box] = boxesInView(shown);
  throw notHitFailure(element, box && { x: box.left + box.width / 2, y: box.top + box.height / 2 });
}

/**
 * For a caller that chooses the point: `position` in the element, or else its middle.
 * @param {Element} element @param {Point | undefined} position @param {{covered?: boolean}} [may] @returns {Point}
 */
export function scrollToPosition(element, position, may = {}) {
  const place = () => (position ? pointAt(element, position) : middleOf(element));
  const isHit = (/** @type {Point} */ point) =>
    may.covered ? Boolean(deepElementFromPoint(point.x, point.y)) : hitTest(element, point) !== "miss";
  if (hitTest(element, place()) === "miss") {
    scrollToElement(element, may.covered ? "nearest" : "center");
    scrollUntilHit(element, place, isHit);
  }
  if (isHit(place())) return place();
  throw notHitFailure(element, place());
}

/**
 * What is larger than the view has to be scrolled by the point, in every scroller around it.
 * @param {Element} element @param {() => Point} place @param {(point: Point) => boolean} isHit
 */
function scrollUntilHit(element, place, isHit) {
  for (let node = flatParent(element); node && !isHit(place()); node = flatParent(node)) {
    if (!(node instanceof Element)) continue;
    const view = node === document.scrollingElement ? new DOMRect(0, 0, innerWidth, innerHeight) : safeDom.rect(node);
    const { x, y } = place();
    node.scrollBy({ left: x - view.left - view.width / 2, top: y - view.top - view.height / 2, behavior: "instant" });
  }
}

/** @param {Element} element @param {Point | undefined} point */
function notHitFailure(element, point) {
  const cover = point && deepElementFromPoint(point.x, point.y);
  if (canvasAround(element)) {
    const next = "`press` a key on its ref, or click by x and y from a screenshot.";
    return new Failure("not_visible", `${describe(element)} is drawn on a canvas, which does not say where. ${next}`);
  }
  if (!cover) {
    return new Failure(
      "not_visible",
      `${describe(element)} cannot be scrolled into view. Reveal it first, as by \`hover\` on its row.`,
    );
  }
  const modal = document.querySelector("dialog:modal");
  const blocker = modal && !flatContains(modal, element) ? modal : (controlAround(cover) ?? cover);
  if (flatContains(blocker, element)) {
    const cause = `the pointer passes through ${describe(element)} to ${describe(blocker)}`;
    return new Failure(
      "covered",
      `${cause}: it is disabled, clipped, inert or takes no pointer events. Pick another target.`,
    );
  }
  return new Failure(
    "covered",
    `${describe(element)} is covered by ${describe(blocker)}. Dismiss or act on that first.`,
  );
}

/** @param {Element} frame @param {Point} inner @param {boolean} pointer @param {number} attempt @returns {Point} */
export function pointOverFrame(frame, inner, pointer, attempt) {
  const place = () => {
    const box = frameContentBox(frame);
    return { x: box.x + inner.x * box.scale, y: box.y + inner.y * box.scale };
  };
  const isHit = (/** @type {Point} */ { x, y }) => deepElementFromPoint(x, y) === frame;
  if (!isHit(place()) && attempt % 10 === 0) {
    scrollToElement(frame, "center");
    scrollUntilHit(frame, place, isHit);
  }
  if (pointer && !isHit(place())) throw notHitFailure(frame, place());
  return place();
}

/** @param {Element} element */
export function receivesPointer(element) {
  return findClickablePoint(element, [element]) !== undefined;
}
