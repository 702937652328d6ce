// The rows that a list or grid has drawn just now, with their cells in the order in which they are seen.

import { pictureIn } from "../aria/cell-picture.js";
import { checkedState, checkMark } from "../aria/states.js";
import { collapseSpace } from "../core/text.js";
import { flatChildren, flatClosest, flatContains, flatParent } from "../dom/flat-tree.js";
import { queryDeep } from "../dom/query.js";
import { CELLS_AND_HEADERS } from "../dom/rows.js";
import { isElementNode, safeDom } from "../dom/safe-dom.js";
import { pushedColumn } from "../dom/table-spans.js";
import { isVisible } from "../dom/visibility.js";
import { safeText } from "./inspect.js";

const TABLE_ROWS = "tr, [role=row]";
const LIST_ROWS = "li, article, [role=listitem], [role=option], [role=treeitem], [role=article]";
const LONGEST_CELL = 2000;

/**
 * @typedef {object} DrawnRow
 * @property {number | undefined} index Its number in the whole list, if the page gives one.
 * @property {number} top In the viewport.
 * @property {number} height
 * @property {boolean} isHeader
 * @property {Map<number, string>} cells By their column's number, or where the page gives none by their left edge.
 * @property {boolean} hasColumnNumbers
 */

/** @param {Element | null} element @param {string} name */
export function numberIn(element, name) {
  const number = Number.parseInt((element && safeDom.attribute(element, name)) ?? "", 10);
  return number >= 0 ? number : undefined;
}

/** The matches that are not inside another. @param {Element} scope @param {string} selector */
function outermost(scope, selector) {
  const isOuter = (/** @type {Element} */ one) => one === scope || safeDom.matches(one, selector);
  return queryDeep(scope, selector).filter((one) => flatClosest(flatParent(one), isOuter) === scope && isVisible(one));
}

/** Rows without markup: the children of the first element in the list that has several, one below the other. @param {Element} list @returns {Element[]} */
function unmarkedRows(list) {
  const children = flatChildren(list).filter(isElementNode).filter(isVisible);
  const withText = children.filter((child) => safeDom.text(child).trim());
  const tallest = withText.toSorted((a, b) => safeDom.rect(b).height - safeDom.rect(a).height)[0];
  const isMostOfIt = tallest && safeDom.rect(tallest).height > safeDom.rect(list).height / 2;
  const holdsAll = withText.length === 1 || (withText.length === 2 && isMostOfIt);
  const inner = holdsAll ? unmarkedRows(tallest) : [];
  return inner.length > 1 ? inner : withText;
}

/** @param {Element} list @param {Element} box */
function rowElements(list, box) {
  for (const selector of [TABLE_ROWS, LIST_ROWS]) {
    const rows = outermost(list, selector);
    // A table may have markup for its header alone, which stays outside the box that scrolls.
    const isOnlyHeader = flatContains(list, box) && !rows.some((row) => flatContains(box, row));
    if (rows.length) return isOnlyHeader ? [...rows, ...unmarkedRows(box)] : rows;
  }
  return unmarkedRows(flatContains(list, box) ? box : list);
}

/** @param {Element} cell */
function cellText(cell) {
  const text = safeText(cell, LONGEST_CELL, { chosenOptions: true }) || pictureIn(cell);
  // The outermost counts, as a checkbox that the page draws may hold an input that it never checks.
  const fields = text ? [] : queryDeep(cell, "input:not([type=hidden]), textarea, [aria-checked]");
  const isTwin = (/** @type {Element} */ field) => field.ariaHidden === "true" && field !== fields[0];
  const outer = fields.filter(
    (field) => !isTwin(field) && !fields.some((other) => other !== field && flatContains(other, field)),
  );
  const fieldText = (/** @type {Element} */ field) => {
    const checked = checkedState(field);
    return checked === undefined ? safeText(field, LONGEST_CELL) : checkMark(checked);
  };
  return collapseSpace(text || outer.map(fieldText).join(" ")).trim();
}

/** @param {Element} row @returns {DrawnRow} */
function drawnRow(row) {
  const { top, height } = safeDom.rect(row);
  const cells = outermost(row, CELLS_AND_HEADERS);
  const numbers = cells.map((cell) => numberIn(cell, "aria-colindex"));
  const hasColumnNumbers = cells.length > 0 && !numbers.includes(undefined);
  const sign = getComputedStyle(row).direction === "rtl" ? -1 : 1;
  const blocks = () => safeText(row, LONGEST_CELL, { chosenOptions: true }).split(/[\n\t]+/);
  /** @type {[number, string][]} */
  const entries = cells.length
    ? cells.flatMap((cell, place) => {
        const column = hasColumnNumbers ? Number(numbers[place]) : sign * safeDom.rect(cell).left;
        const texts = [cellText(cell), ...(hasColumnNumbers ? [] : (pushedColumn(cell)?.skipped ?? [])).toReversed()];
        return texts.map((text, offset) => /** @type {[number, string]} */ ([column - offset / 1000, text]));
      })
    : blocks().map((text, place) => [place, collapseSpace(text).trim()]);
  const isHeading = (/** @type {Element} */ cell) => safeDom.matches(cell, "th:not([scope=row]), [role=columnheader]");
  // Outside the head, one heading across the table names the group of rows below it.
  const namesGroup = cells.length === 1 && Number(numberIn(cells[0], "colspan")) > 1 && !safeDom.closest(row, "thead");
  return {
    index:
      numberIn(row, "aria-rowindex") ??
      (safeDom.matches(row, "[aria-level]") ? undefined : numberIn(row, "aria-posinset")),
    top,
    height,
    isHeader:
      !namesGroup && cells.some(isHeading) && cells.every((cell) => isHeading(cell) || !safeDom.text(cell).trim()),
    cells: new Map(entries),
    hasColumnNumbers,
  };
}

/** From top to bottom. A grid with pinned columns draws each row in several parts. @param {Element} list @param {Element} box Its scroller. @returns {DrawnRow[]} */
export function drawnRows(list, box) {
  /** @type {DrawnRow[]} */
  const rows = [];
  const elements = rowElements(list, box);
  const isTable = elements.some((row) => safeDom.matches(row, TABLE_ROWS));
  for (const row of elements.map(drawnRow).sort((a, b) => a.top - b.top)) {
    const last = rows.at(-1);
    if (isTable && last && row.index === last.index && Math.abs(row.top - last.top) < 2) {
      for (const [column, text] of row.cells) last.cells.set(column, text);
    } else rows.push(row);
  }
  return rows;
}

/** How many rows the page says that the list has, with those of its header. @param {Element} list */
export function declaredRowCount(list) {
  const grid = safeDom.closest(list, "[aria-rowcount]") ?? queryDeep(list, "[aria-rowcount]")[0] ?? null;
  return (
    numberIn(grid, "aria-rowcount") ??
    numberIn(queryDeep(list, "[aria-setsize]:not([aria-level])")[0] ?? null, "aria-setsize")
  );
}
