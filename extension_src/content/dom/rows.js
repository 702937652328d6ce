// Which elements are the rows of a list. Lists reuse one element for many items, and a ref must not follow it to another.

import { flatParent, flatPath } from "./flat-tree.js";
import { childNodesOf, isElementNode, safeDom } from "./safe-dom.js";
import { clipsContent, isScrollable } from "./visibility.js";
import { PLACED_INLINE } from "./visual-order.js";

const ROW_KEY_ATTRIBUTE =
  /^(aria-(rowindex|posinset)|(data-)?((row|item|list)-?)?(key|index|idx)|(data-|(data-)?(row|item)-?)id|data-row)$/;
export const ROW_SELECTOR = "tr, li, [role=row], [role=listitem], [role=option], [role=treeitem], [role=article]";
export const CELLS = "td, [role=cell], [role=gridcell]";
export const CELLS_AND_HEADERS = `${CELLS}, th, [role=columnheader], [role=rowheader]`;
const PRESSED_CONTROLS =
  "a[href], button, select, [role=button], [onclick], input:is([type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=number], [aria-label])";
const CONTROLS = `${PRESSED_CONTROLS}, input`;
const CELL_TAGS = new Set(["td", "th", "tbody"]);
const TALLEST_PLAIN_ROW = 80;

/**
 * @typedef {object} Row
 * @property {Element} element
 * @property {string[]} keys The names of its key and index attributes.
 * @property {"table" | "list" | "guessed" | "repeated" | "keyed" | "single"} kind The first two have markup for it.
 *   "guessed" is placed or keyed as in a virtual list, "repeated" is only built like a sibling, and "keyed" has a key and
 *   no such sibling. "single" is an element in no row, which stands for one by itself.
 */

/** Decided once for each element, so that a description does not change when siblings come and go.
 * @type {WeakMap<Element, Row[]>} */
const knownRows = new WeakMap();

/**
 * Whether a sibling is made like it, as the rows and cards of a list without list markup are.
 * @param {Element} element
 */
export function hasSimilarSibling(element) {
  return [element.previousElementSibling, element.nextElementSibling].some(
    (sibling) =>
      sibling instanceof Element &&
      safeDom.tag(sibling) === safeDom.tag(element) &&
      safeDom.attribute(sibling, "class")?.split(" ")[0] === safeDom.attribute(element, "class")?.split(" ")[0],
  );
}

/** Whether more is in there than shows at once. @param {Element} parent */
function isLongerThanItsView(parent) {
  if (parent !== document.body && safeDom.rect(parent).height > innerHeight * 1.5) return true;
  return flatPath(parent)
    .slice(0, 3)
    .some((box) => {
      const style = getComputedStyle(box);
      return isScrollable(box, style) || (clipsContent(style) && box.scrollHeight > box.clientHeight * 2);
    });
}

/** Layouts place their panels by hand too, but those share out the view, where rows and tiles repeat down a list.
 * @param {Element} element @param {Element} parent */
function isPlacedAsRow(element, parent) {
  const own = safeDom.rect(element);
  // Hidden, it cannot be measured, and a ref that goes stale is the safer mistake.
  if (!own.width && !own.height) return true;
  const isLong = isLongerThanItsView(parent);
  return [element.previousElementSibling, element.nextElementSibling].some((sibling) => {
    const other = sibling && safeDom.rect(sibling);
    if (!other?.height) return false;
    const isStacked = Math.abs(other.left - own.left) < 2 && other.top !== own.top;
    if (isLong) return isStacked || (parent.childElementCount > 3 && Math.abs(other.width - own.width) < 2);
    const isNear = Math.abs(other.top - own.top) <= TALLEST_PLAIN_ROW || parent.childElementCount > 4;
    return isStacked && isNear && Math.max(own.height, other.height) <= TALLEST_PLAIN_ROW;
  });
}

/** A row without markup for it: one of several alike, placed by hand or close inside a scroller.
 * @param {Element} element @param {Element | null} parent */
function isUnmarkedRow(element, parent) {
  if (safeDom.tag(element) !== "div" || !parent || !hasSimilarSibling(element)) return false;
  if (PLACED_INLINE.test(safeDom.attribute(element, "style") ?? "")) return isPlacedAsRow(element, parent);
  return [parent, flatParent(parent)].some((box) => box && isScrollable(box, getComputedStyle(box)));
}

/** What a row's first control is, and the first word on it. @param {Element} row */
function firstControlOf(row) {
  const control = Element.prototype.querySelector.call(row, CONTROLS);
  if (!control) return "";
  const word = safeDom.tag(control) === "button" ? safeDom.text(control).trim().split(/\s/)[0] : "";
  return `${safeDom.tag(control)} ${safeDom.attribute(control, "type")} ${word}`;
}

/** A card or a line without markup for it: a sibling is built the same way, and offers the same control.
 * @param {Element} element */
function isRepeated(element) {
  const shapeOf = (/** @type {Element} */ one) =>
    safeDom.attribute(one, "class")?.split(" ")[0] || childNodesOf(one).filter(isElementNode).map(safeDom.tag).join();
  const alike = [element.previousElementSibling, element.nextElementSibling].filter(
    (sibling) => sibling instanceof Element && safeDom.tag(sibling) === safeDom.tag(element),
  );
  const control = alike.length > 0 && !CELL_TAGS.has(safeDom.tag(element)) && firstControlOf(element);
  // A field with its label is part of a form.
  if (!control || !Element.prototype.querySelector.call(element, PRESSED_CONTROLS)) return false;
  return alike.some(
    (sibling) => sibling && shapeOf(sibling) === shapeOf(element) && firstControlOf(sibling) === control,
  );
}

/** @param {Element} element @param {Element | null} parent @returns {Row | undefined} */
function asRow(element, parent) {
  const marked = safeDom.hasAttributes(element);
  const keys = marked ? safeDom.attributeNames(element).filter((name) => ROW_KEY_ATTRIBUTE.test(name)) : [];
  const tag = safeDom.tag(element);
  if (tag === "tr" || (marked && safeDom.attribute(element, "role") === "row")) return { element, keys, kind: "table" };
  if (marked ? safeDom.matches(element, ROW_SELECTOR) : tag === "li") return { element, keys, kind: "list" };
  if (keys.length) return { element, keys, kind: hasSimilarSibling(element) ? "guessed" : "keyed" };
  if (marked && safeDom.attribute(element, "role") === "tabpanel") return undefined;
  if (isUnmarkedRow(element, parent)) return { element, keys, kind: "guessed" };
  return isRepeated(element) ? { element, keys, kind: "repeated" } : undefined;
}

/** @param {Element} element @returns {Row[]} The rows that it is or is in, innermost first. */
export function rowsAround(element) {
  const unknown = [];
  /** @type {Element | null} */
  let parent = element;
  for (; parent && !knownRows.has(parent); parent = flatParent(parent)) unknown.push(parent);
  let rows = (parent && knownRows.get(parent)) ?? [];
  for (const inner of unknown.reverse()) {
    const row = asRow(inner, parent);
    if (row) rows = [row, ...rows];
    knownRows.set(inner, rows);
    parent = inner;
  }
  return rows.length ? rows : [{ element, keys: [], kind: "single" }];
}
