// Where a table's merged cells leave columns that a row has no cell for.

import { cachedPerRead } from "../core/read-cache.js";
import { safeDom } from "./safe-dom.js";

const WIDEST_SPAN = 100;
const AS_ABOVE = "(as above)";

/** @type {(table: HTMLTableElement) => Map<Element, {skipped: string[], column: number}>} */
const pushedCells = cachedPerRead((/** @type {HTMLTableElement} */ table) => {
  /** @type {Map<Element, {skipped: string[], column: number}>} */
  const pushed = new Map();
  if (!table.querySelector("[colspan], [rowspan]")) return pushed;
  /** For each column, the first row that no cell above reaches into. @type {number[]} */
  let freeFrom = [];
  for (const [index, row] of [...table.rows].entries()) {
    if (!row.previousElementSibling) freeFrom = [];
    let [column, last] = [0, -1];
    for (const cell of row.cells) {
      if (safeDom.hasAttributes(cell) && getComputedStyle(cell).display === "none") continue;
      const skipped = Array(column - last - 1).fill("");
      for (; freeFrom[column] > index; column++) skipped.push(AS_ABOVE);
      if (skipped.length) pushed.set(cell, { skipped, column: column + 1 });
      last = column;
      const end = column + Math.min(cell.colSpan, WIDEST_SPAN);
      for (; column < end; column++) freeFrom[column] = index + (cell.rowSpan || Infinity);
    }
  }
  return pushed;
});

/**
 * For a cell that a merged one has pushed on: its column, from 1, and a text for each that lies between it and the
 * start of the cell before it, or of its row.
 * @param {Element} cell
 */
export function pushedColumn(cell) {
  const table = cell instanceof HTMLTableCellElement && cell.closest("table");
  return table ? pushedCells(table).get(cell) : undefined;
}
