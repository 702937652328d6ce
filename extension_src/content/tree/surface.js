// What is on the screen right now, and where.

import { withReadCache } from "../core/read-cache.js";
import { deepElementFromPoint, flatContains, flatParent } from "../dom/flat-tree.js";
import { frameContentBox } from "../dom/frames.js";
import { boxOf } from "../dom/geometry.js";
import { isElementNode, safeDom } from "../dom/safe-dom.js";
import { overlapOf } from "../dom/seen.js";
import { openModal, textRect, xmlSource } from "../dom/visibility.js";
import { SnapshotPrinter } from "./printer.js";
import { splitByView } from "./view.js";
import { rangeOf, SnapshotWalker, wholeDocument } from "./walker.js";

/** @import { SiblingRange } from "./walker.js" */
/** @import { Edges, FramePlace } from "../../shared/protocol.js" */

/** @returns {FramePlace} */
export function wholeViewport() {
  return { x: 0, y: 0, shown: { left: 0, top: 0, right: innerWidth, bottom: innerHeight } };
}

/** The part of a line's box that no scroller or edge cuts off; null if none is left.
 * @param {Node} node @param {Node} lastNode @param {Edges} shown */
function shownBox(node, lastNode, shown) {
  if (node === xmlSource) return shown;
  if (!safeDom.connected(node) || !safeDom.connected(lastNode)) return null;
  const single = node === lastNode && isElementNode(node);
  let box = overlapOf(single ? boxOf(node) : textRect(node, lastNode), shown);
  let position = single ? getComputedStyle(node).position : "static";
  for (
    let outer = flatParent(node);
    outer && outer !== document.body && position !== "fixed";
    outer = flatParent(outer)
  ) {
    const style = getComputedStyle(outer);
    if (position === "absolute" && style.position === "static") continue;
    if (style.overflow !== "visible" && outer !== document.documentElement) box = overlapOf(box, safeDom.rect(outer));
    position = style.position;
  }
  return box.right > box.left && box.bottom > box.top ? box : null;
}

/** By another part of the page, and not by what draws it, such as its label. @param {Element} element @param {Edges} box */
function isCovered(element, { left, top, right, bottom }) {
  const parent = flatParent(element);
  const own = parent && parent !== document.body ? parent : element;
  return [0.1, 0.5, 0.9].every((share) => {
    const hit = deepElementFromPoint(left + (right - left) * share, top + (bottom - top) * share);
    return hit !== null && !flatContains(own, hit) && !flatContains(hit, element);
  });
}

/** @param {Element} frame @param {FramePlace} place of the document that holds it @returns {FramePlace} */
export function placeOfFrame(frame, place) {
  const { x, y } = frameContentBox(frame);
  const box = shownBox(frame, frame, place.shown) ?? { left: x, top: y, right: x, bottom: y };
  const shown = { left: box.left - x, top: box.top - y, right: box.right - x, bottom: box.bottom - y };
  return { x: place.x + x, y: place.y + y, shown };
}

/** @param {SnapshotPrinter["source"]} walker @param {FramePlace} place */
export function surfacePrinter(walker, place) {
  let box = /** @type {Edges | null} */ (null);
  return new SnapshotPrinter(walker, {
    keep(line) {
      box = line.role === "row" && !line.cells ? null : shownBox(line.node, line.lastNode, place.shown);
      return box !== null;
    },
    group: () => false,
    suffix({ hasRef, node }) {
      const { left, top, right, bottom } = /** @type {Edges} */ (box);
      const covered = hasRef && isCovered(/** @type {Element} */ (node), /** @type {Edges} */ (box));
      return `${covered ? " covered" : ""} box=${[place.x + left, place.y + top, right - left, bottom - top].map(Math.round)}`;
    },
  });
}

export function viewportLine() {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const scroll = [scrollX, scrollY].map(Math.round);
  return `viewport ${innerWidth}x${innerHeight} scroll=${scroll} page=${scrollWidth}x${scrollHeight} (box=x,y,width,height)`;
}

/** A walk over what can be used now: an open modal first, and nothing else if it makes the rest inert.
 * @param {() => SiblingRange[]} rest */
export function modalFirstWalker(rest) {
  const modal = openModal();
  if (!modal) return new SnapshotWalker(rest());
  const behind = modal.blocking ? [] : rest().filter(({ parent }) => !parent || !flatContains(modal.element, parent));
  return new SnapshotWalker([rangeOf(modal.element), ...behind], { hoisted: modal.element });
}

/** The elements that a snapshot gives refs, in order: those in view, or all. Allocates no refs. @returns {Element[]} */
export function visibleControls({ wholePage = false } = {}) {
  return withReadCache(() => {
    const walker = modalFirstWalker(wholePage ? wholeDocument : () => splitByView().inView);
    const everywhere = { left: -scrollX, top: -scrollY, right: Infinity, bottom: Infinity };
    const shown = wholePage ? everywhere : wholeViewport().shown;
    return walker
      .advance(Number.POSITIVE_INFINITY)
      .lines.filter(({ hasRef, node }) => hasRef && shownBox(node, node, shown))
      .map(({ node }) => /** @type {Element} */ (node));
  });
}
