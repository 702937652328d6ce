// A virtual list or grid keeps only the rows near its viewport in the page.

import { hasSimilarSibling } from "./rows.js";
import { safeDom } from "./safe-dom.js";

const TABLE_ROLES = new Set(["grid", "table", "treegrid"]);
const LIST_ROLES = new Set(["feed", "list", "listbox", "tree"]);
const STATES_SIZE = "[aria-rowcount], [role=listbox]:has([aria-setsize]), [role=tree]:has([aria-setsize])";
const DEEPEST_ROWS = 4;
const FEWEST_ROWS = 3;
const MOST_RENDERED_ROWS = 300;

/** @typedef {{shown: number, total: string}} RowCount */

/** @param {number} shown @param {string | null} stated ARIA writes an unknown size as -1 @returns {RowCount | undefined} */
function partOfStated(shown, stated) {
  const total = Number(stated);
  if (total === -1) return { shown, total: "an unknown number of" };
  return total > shown ? { shown, total: String(total) } : undefined;
}

/** @param {Element} table */
function countOfTable(table) {
  const stated = safeDom.attribute(table, "aria-rowcount");
  if (!stated) return undefined;
  const rows = safeDom.all(table, "tr, [role=row]");
  if (rows.length > MOST_RENDERED_ROWS) return partOfStated(rows.length, stated);
  // A row with pinned columns may be several elements.
  return partOfStated(new Set([...rows].map((row) => safeDom.attribute(row, "aria-rowindex") ?? row)).size, stated);
}

/** The element in there that has the most children, if its content is little else. @param {Element} outer */
function holderOfRows(outer) {
  let holder = outer;
  for (let depth = 0; depth < DEEPEST_ROWS && holder.childElementCount <= FEWEST_ROWS; depth++) {
    const [fullest] = [...holder.children].sort((a, b) => safeDom.all(b, "*").length - safeDom.all(a, "*").length);
    if (!fullest?.childElementCount || (holder.childElementCount === FEWEST_ROWS && hasSimilarRows(holder))) break;
    holder = fullest;
  }
  return holder;
}

/** @param {Element} holder */
function hasSimilarRows(holder) {
  return [...holder.children].every((child) => child.hasChildNodes() && hasSimilarSibling(child));
}

/** @param {Element} list */
function countOfList(list) {
  const item = Element.prototype.querySelector.call(list, "[aria-setsize]");
  if (!item) return undefined;
  return partOfStated(safeDom.all(list, "[aria-setsize]").length, safeDom.attribute(item, "aria-setsize"));
}

/** Of the other content above and below the rows. @param {Element} holder @param {Element} scroller */
function heightBeside(holder, scroller) {
  let height = 0;
  for (let box = holder; box !== scroller && box.parentElement; box = box.parentElement) {
    const { top, bottom } = safeDom.rect(box);
    for (const other of box.parentElement.children) {
      const place = safeDom.rect(other);
      if ((place.bottom <= top + 1 || place.top >= bottom - 1) && safeDom.text(other).trim()) height += place.height;
    }
  }
  return height;
}

/** A scroller that is far longer than its rows, and empty but for them. @param {Element} scroller */
function estimateOfScroller(scroller) {
  if (scroller.scrollHeight < scroller.clientHeight * 2) return undefined;
  if (scroller.getElementsByTagName("*")[MOST_RENDERED_ROWS * 20]) return undefined;
  const holder = holderOfRows(scroller);
  const { children } = holder;
  if (children.length > MOST_RENDERED_ROWS) return undefined;
  // Striped rows differ in their class.
  const isRow = (/** @type {Element} */ row) => safeDom.matches(row, "tr, li, [role=row]") || hasSimilarSibling(row);
  const rows = [...children].filter((row) => safeDom.text(row).trim() && isRow(row));
  if (rows.length < FEWEST_ROWS) return undefined;
  const boxes = rows.map(safeDom.rect);
  const extent = Math.max(...boxes.map(({ bottom }) => bottom)) - Math.min(...boxes.map(({ top }) => top));
  if (extent < scroller.clientHeight / 2 || extent + heightBeside(holder, scroller) > scroller.scrollHeight * 0.6)
    return undefined;
  const lengthOf = (/** @type {Element} */ element) => safeDom.text(element).replace(/\s/g, "").length;
  if (rows.reduce((sum, row) => sum + lengthOf(row), 0) < lengthOf(scroller) * 0.7) return undefined;
  if (safeDom.closest(scroller, STATES_SIZE) || safeDom.all(scroller, "[aria-rowcount], [aria-setsize]").length)
    return undefined;
  return { shown: rows.length, total: `about ${Math.round((scroller.scrollHeight * rows.length) / extent)}` };
}

/** What to say of an element that renders only some of its rows; "" for any other.
 * @param {Element} element @param {string} role @param {boolean} scrollable */
export function virtualListNote(element, role, scrollable) {
  let count;
  if (TABLE_ROLES.has(role)) count = countOfTable(element);
  else if (LIST_ROLES.has(role)) count = countOfList(element);
  if (scrollable) count ??= estimateOfScroller(element);
  if (!count) return "";
  return `(${count.shown} of ${count.total} rows are rendered: \`scroll\` with until, or \`read\` with mode rows)`;
}
