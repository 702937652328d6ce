// Grids, virtual lists and code editors reuse elements and place them by style, so the DOM's order is not what shows.

import { isElementNode, isTextNode, safeDom } from "./safe-dom.js";

export const PLACED_INLINE = /translate|(^|[ ;])top:/;
export const MOST_REORDERED = 500;
// Fewer are the parts of a layout, whose order the page has thought about.
const FEWEST_GRID_ITEMS = 12;

/** @param {Element} element @param {string} attribute @returns {number} its own or its first descendant's, else NaN */
function statedIndex(element, attribute) {
  const holder = safeDom.matches(element, `[${attribute}]`) ? element : safeDom.all(element, `[${attribute}]`)[0];
  return Number.parseInt((holder && safeDom.attribute(holder, attribute)) ?? "", 10);
}

/** @param {Element[]} elements @param {string} attribute */
function statedIndexes(elements, attribute) {
  const indexes = elements.map((element) => statedIndex(element, attribute));
  return indexes.some(Number.isNaN) ? undefined : indexes;
}

/** Where each begins, if they are side by side. @param {Element} row @param {Element[]} cells */
function offsetsAcross(row, cells) {
  const boxes = cells.map(safeDom.rect);
  const drawn = boxes.filter(({ height }) => height > 0);
  if (drawn.some(({ top }) => drawn.some(({ bottom }) => top >= bottom))) return undefined;
  return getComputedStyle(row).direction === "rtl" ? boxes.map(({ right }) => -right) : boxes.map(({ left }) => left);
}

/** Where each begins, if they are placed one below another. @param {Element[]} rows */
function offsetsDown(rows) {
  if (!rows.every((row) => PLACED_INLINE.test(safeDom.attribute(row, "style") ?? ""))) return undefined;
  const boxes = rows.map(safeDom.rect);
  return boxes.every(({ left }) => left === boxes[0]?.left) ? boxes.map(({ top }) => top) : undefined;
}

/** @param {Element} element */
export function isPlacedInGrid(element) {
  return /grid-(area|row)/.test(safeDom.attribute(element, "style") ?? "");
}

/** A timetable lists all its hours first, and then all its entries. @param {Node[]} children */
function byRowsOfGrid(children) {
  if (children.some((child) => isTextNode(child) && child.data.trim())) return children;
  return children
    .filter(isElementNode)
    .map((element) => ({ element, box: safeDom.rect(element) }))
    .sort((a, b) => a.box.top - b.box.top || a.box.left - b.box.left)
    .map(({ element }) => element);
}

/** @param {Element} parent @param {Node[]} children its flat children @returns {Node[]} */
export function inVisualOrder(parent, children) {
  if (children.length < 2 || children.length > MOST_REORDERED) return children;
  const first = children.find(isElementNode);
  if (!first || !safeDom.hasAttributes(first)) return children;
  if (children.length >= FEWEST_GRID_ITEMS && isPlacedInGrid(first)) return byRowsOfGrid(children);
  const isRow = safeDom.attribute(parent, "role") === "row" || safeDom.attribute(first, "aria-colindex") !== null;
  const isStack = !isRow && PLACED_INLINE.test(safeDom.attribute(first, "style") ?? "");
  if (!(isRow || isStack) || children.some((child) => isTextNode(child) && child.data.trim())) return children;
  const elements = children.filter(isElementNode);
  const keys = isRow
    ? (statedIndexes(elements, "aria-colindex") ?? offsetsAcross(parent, elements))
    : offsetsDown(elements);
  if (!keys || keys.every((key, index) => key >= (keys[index - 1] ?? key))) return children;
  return elements
    .map((element, index) => ({ element, key: keys[index] ?? 0 }))
    .sort((a, b) => a.key - b.key)
    .map(({ element }) => element);
}
