// Splits the page into what is in view, what follows it and what precedes it, without visiting most of it.

import { quote } from "../../shared/failure.js";
import { startOfText } from "../aria/describe.js";
import { NAMED_BY_CONTENT } from "../aria/names.js";
import { roleOf } from "../aria/roles.js";
import { cachedPerRead } from "../core/read-cache.js";
import { clipText } from "../core/text.js";
import { deepElementFromPoint, flatPath, hostedRoot } from "../dom/flat-tree.js";
import { hasSimilarSibling } from "../dom/rows.js";
import { isElementNode, safeDom } from "../dom/safe-dom.js";
import { CHILDLESS_TAGS, clipsContent, isScrollable, renderedChildren, UNRENDERED_TAGS } from "../dom/visibility.js";
import { isPlacedInGrid, MOST_REORDERED } from "../dom/visual-order.js";
import { CELL_ROLES } from "./lines.js";
import { wholeDocument } from "./walker.js";

/** @import { SiblingRange } from "./walker.js" */

const DEEPEST_SPLIT = 60;
// With more children than this, those in view are found by bisection. Pinned ones are sought near the two ends.
const MANY_CHILDREN = 120;
const END_CHILDREN = 12;
// How far from the viewport's edges bars, banners and floating buttons are sought.
const PINNED_INSETS = [10, 45];
const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]";
const LONGEST_TITLE = 40;

/** @typedef {{top: number, bottom: number, probe: boolean}} Band */
/** @typedef {{inView: SiblingRange[], below: SiblingRange[], above: SiblingRange[]}} ViewSplit */

/** What shows at a few points, with its ancestors: a pinned box is in view even when they are not. */
const probedElements = cachedPerRead((/** @type {void} */ _) => {
  const inset = PINNED_INSETS[1];
  const rows = [...PINNED_INSETS.flatMap((edge) => [edge, innerHeight - edge]), innerHeight / 2];
  const hits = rows.flatMap((y) => [inset, innerWidth / 2, innerWidth - inset].map((x) => deepElementFromPoint(x, y)));
  return new Set(hits.flatMap((hit) => (hit ? flatPath(hit) : [])));
});

/** @param {Element} element @param {Band} band @returns {-1 | 0 | 1} above, in or below the band */
function sideOfBand(element, band) {
  const { top, bottom, height } = safeDom.rect(element);
  // Without a height it may be hidden for now, or hold something pinned to the viewport.
  if (height === 0 || (bottom > band.top && top < band.bottom)) return 0;
  const overflows = top < band.top && top + element.scrollHeight > band.top;
  if (overflows && getComputedStyle(element).overflow === "visible") return 0;
  if (band.probe && probedElements().has(element)) return 0;
  return top < band.top ? -1 : 1;
}

/** @param {ArrayLike<Node>} nodes @param {number} start @param {number} end */
function sliceOfNodes(nodes, start, end) {
  const slice = [];
  for (let index = start; index < end; index++) slice.push(/** @type {Node} */ (nodes[index]));
  return slice;
}

/** Listing thousands of nodes takes milliseconds, and most callers want only those in view.
 * @param {Element} parent @param {ArrayLike<Node>} children @param {number} start @param {number} end @returns {SiblingRange} */
function lazyRange(parent, children, start, end) {
  return {
    parent,
    get nodes() {
      return sliceOfNodes(children, start, end);
    },
  };
}

/** The indexes of the children worth measuring, ascending. @param {ArrayLike<Node>} children @param {Band} band */
function likelyInBand(children, band) {
  const count = children.length;
  if (count <= MANY_CHILDREN) return Array(count).keys();
  const firstWhere = (/** @type {(box: DOMRect) => boolean} */ test) => {
    let [low, high] = [0, count];
    while (low < high) {
      const middle = (low + high) >> 1;
      const boxed = sliceOfNodes(children, middle, Math.min(high, middle + 4)).find(
        (node) => isElementNode(node) && safeDom.rect(node).height > 0,
      );
      if (!boxed || test(safeDom.rect(/** @type {Element} */ (boxed)))) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const from = firstWhere((box) => box.bottom > band.top) - END_CHILDREN;
  const to = firstWhere((box) => box.top >= band.bottom) + END_CHILDREN;
  const indexes = [];
  for (let index = 0; index < count; index++) {
    if (index >= END_CHILDREN && index < from) index = from;
    else if (index >= Math.max(to, END_CHILDREN) && index < count - END_CHILDREN) index = count - END_CHILDREN;
    indexes.push(index);
  }
  return indexes;
}

/** Whether its content can be printed in parts: a row, a control or a heading cannot.
 * @param {Element} element @param {string} tag */
function isDivisible(element, tag) {
  if (UNRENDERED_TAGS.has(tag) || CHILDLESS_TAGS.has(tag) || tag === "svg" || tag === "label") return false;
  const role = roleOf(element, tag);
  if (role === "row" || CELL_ROLES.has(role) || role === "listitem") return safeDom.rect(element).height > innerHeight;
  return !NAMED_BY_CONTENT.has(role);
}

/**
 * What is out of view in one of several columns, as on a board, comes after the last column and would pass for its part.
 * @param {Element} element @param {SiblingRange[]} ranges Inside it.
 */
function underColumnTitle(element, ranges) {
  if (!ranges.length || !safeDom.attribute(element, "class") || !hasSimilarSibling(element)) return ranges;
  const { top, height } = safeDom.rect(element);
  const isBeside = (/** @type {Element | null} */ other) =>
    other !== null && Math.abs(safeDom.rect(other).top - top) < 2 && safeDom.rect(other).height > 0;
  if (!height || ![element.previousElementSibling, element.nextElementSibling].some(isBeside)) return ranges;
  const first = ranges.find(({ nodes }) => nodes.some((node) => safeDom.text(node).trim()));
  const title = clipText(startOfText(safeDom.all(element, HEADINGS)[0] ?? element), LONGEST_TITLE);
  const note = `more of the column ${quote(title)}:`;
  return ranges.map((range) => (range === first && !range.note ? { ...range, note } : range));
}

/**
 * @param {Element} parent @param {Band} outer @param {number} depth @returns {ViewSplit | null} null if all is in view
 */
function splitChildren(parent, outer, depth) {
  const tag = safeDom.tag(parent);
  if (depth > DEEPEST_SPLIT || !(parent.firstElementChild || tag === "slot" || hostedRoot(parent, tag))) return null;
  const style = getComputedStyle(parent);
  if (style.display === "none" || !isDivisible(parent, tag)) return null;
  let band = style.position === "fixed" ? { ...outer, top: 0, bottom: innerHeight } : outer;
  if (clipsContent(style) && isScrollable(parent, style)) {
    const { top, bottom } = safeDom.rect(parent);
    band = { ...band, top: Math.max(top, band.top), bottom: Math.min(bottom, band.bottom) };
  }
  const own = safeDom.children(parent);
  const isReordered =
    own.length <= MOST_REORDERED && parent.firstElementChild && isPlacedInGrid(parent.firstElementChild);
  const plain = own.length > MANY_CHILDREN && !isReordered && tag !== "details" && !hostedRoot(parent, tag);
  const children = plain ? own : renderedChildren(parent, tag, style);
  /** @type {ViewSplit} */
  const split = { inView: [], below: [], above: [] };
  let placed = 0;
  let side = 0;
  /** Gives the children before `end` to the side that the latest of them was on. @param {number} end */
  const place = (end) => {
    const list = side === 0 ? split.inView : side < 0 ? split.above : split.below;
    if (end > placed) list.push(lazyRange(parent, children, placed, end));
    placed = end;
  };
  let whole = true;
  let afterElement = 0;
  let previous = -1;
  for (const index of likelyInBand(children, band)) {
    const child = /** @type {Node} */ (children[index]);
    if (index > previous + 1 && side === 0) {
      // Bisection skipped these, so they are out of view: above it, unless the gap reaches to the last children.
      place(previous + 1);
      side = index === children.length - END_CHILDREN ? 1 : -1;
      whole = false;
    }
    if (index > previous + 1) afterElement = index;
    previous = index;
    if (!isElementNode(child)) continue;
    const childSide = UNRENDERED_TAGS.has(safeDom.tag(child)) ? side : sideOfBand(child, band);
    const inner = childSide === 0 ? splitChildren(child, band, depth + 1) : null;
    if (childSide !== side) {
      // Text between two elements goes with the one in view.
      place(childSide === 0 ? Math.max(placed, afterElement) : index);
      side = childSide;
    }
    if (inner) {
      place(index);
      placed = index + 1;
      split.inView.push(...(inner.above.length ? underColumnTitle(child, inner.inView) : inner.inView));
      split.below.push(...underColumnTitle(child, inner.below));
      split.above.push(...underColumnTitle(child, inner.above));
    }
    whole &&= childSide === 0 && !inner;
    afterElement = index + 1;
  }
  place(children.length);
  return whole ? null : split;
}

/** @returns {ViewSplit} every node of the page is in exactly one range, or is an ancestor of ranges */
export function splitByView({ probe = true } = {}) {
  const root = document.documentElement;
  const split = root && splitChildren(root, { top: 0, bottom: innerHeight, probe }, 0);
  return split ?? { inView: wholeDocument(), below: [], above: [] };
}
