// Where a table's merged cells leave columns that a row has no cell for.

import { cachedPerRead } from "../core/read-cache.js";
import { safeDom } from "./safe-dom.js";

const WIDEST_SPAN = 100;

/** @type {(table: HTMLTableElement) => Map<Element, number>} */
const skippedColumns = cachedPerRead((/** @type {HTMLTableElement} */ table) => {
  /** @type {Map<Element, number>} */
  const skipped = new Map();
  if (!table.querySelector("[colspan], [rowspan]")) return skipped;
  /** For each column, the first row that no cell above reaches into. @type {number[]} */
  let freeFrom = [];
  for (const [index, row] of [...table.rows].entries()) {
    if (!row.previousElementSibling) freeFrom = [];
    let [column, last] = [0, -1];
    for (const cell of row.cells) {
      if (safeDom.hasAttributes(cell) && getComputedStyle(cell).display === "none") continue;
      while (freeFrom[column] > index) column++;
      if (column > last + 1) skipped.set(cell, column - last - 1);
      last = column;
      const end = column + Math.min(cell.colSpan, WIDEST_SPAN);
      for (; column < end; column++) freeFrom[column] = index + (cell.rowSpan || Infinity);
    }
  }
  return skipped;
});

/** How many columns lie between a cell and the start of the one before it, or of its row. @param {Element} cell */
export function columnsSkippedBefore(cell) {
  const table = cell instanceof HTMLTableCellElement && cell.closest("table");
  return (table && skippedColumns(table).get(cell)) || 0;
}
