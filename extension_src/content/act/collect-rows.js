// `read` with `mode: rows`: scrolls through a list or grid and collects each row once.

import { Failure } from "../../shared/failure.js";
import { emit } from "../core/port.js";
import { withReadCache } from "../core/read-cache.js";
import { onRelease } from "../core/release.js";
import { hasLetterOrDigit } from "../core/text.js";
import { becomesTrue } from "../core/waiting.js";
import { holdsCodeLines } from "../dom/code-lines.js";
import { DOCUMENT_TOKEN } from "../dom/document.js";
import { elementsUnder, queryDeep } from "../dom/query.js";
import { safeDom } from "../dom/safe-dom.js";
import { noteSecretsIn } from "../dom/secrets.js";
import { isVisible } from "../dom/visibility.js";
import { jumpList, listGrows, listScroller, scrollList, viewLength } from "../input/list-scrolling.js";
import { isUserScrollable, mainScroller, pageScroller, roomToScroll } from "../input/scrolling.js";
import { targetElement } from "../locator/targets.js";
import { declaredRowCount, drawnRows, numberIn } from "../read/drawn-rows.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { DrawnRow } from "../read/drawn-rows.js" */
/** @import { CollectRowsArgs, Rows } from "../../shared/protocol.js" */

const LISTS = "table, [role=grid], [role=treegrid], [role=table], [role=listbox], [role=tree], [role=feed]";
// Steps overlap, so that the last row of one is found again in the next.
const STEP_VIEWS = 0.8;
const ROWS_LOAD_MS = 2000;
const LIST_GROWS_MS = 700;
const GAP_ROWS = 3;
const KEPT_WALKS = 8;

/** @param {DrawnRow} row */
const textOf = (row) => [...row.cells.values()].join("\t");

/** @param {Element} list */
function drawsCode(list) {
  const code = [list, ...elementsUnder(list)].find((one) => holdsCodeLines(one, getComputedStyle(one)));
  return code !== undefined && !queryDeep(list, "li, [role=listitem]").some(isVisible);
}

class RowWalk {
  done = false;
  /** @type {DrawnRow | undefined} */ header;
  headerRows = 0;
  /** @type {number[]} Those seen so far, where the page numbers them. */ columns = [];
  /** Where the next step begins. */ #top = 0;
  /** @type {Set<number>} */ #indexes = new Set();
  /** @type {{text: string, middle: number} | undefined} The latest row, and its place in the scrolled content. */ #last;
  #count = 0;
  /** At the last look, rows filled the view. */ #wasFull = false;

  /** @param {Element} list */
  constructor(list) {
    // Its line numbers would pass for rows, and its lines would lose their indentation.
    if (!queryDeep(list, LISTS).length && !safeDom.matches(list, LISTS) && drawsCode(list))
      throw new Failure(
        "unsupported",
        "this is a code editor, which has no rows. Use `read` without a mode, and `scroll`.",
      );
    this.list = list;
    this.box = listScroller(list, "down");
    this.total = declaredRowCount(list);
    const grid = safeDom.closest(list, "[aria-colcount]") ?? queryDeep(list, "[aria-colcount]")[0] ?? null;
    this.columnCount = numberIn(grid, "aria-colcount") ?? 0;
  }

  /** Whether a part of the view has no rows, as a list may draw nothing for those that it is fetching. @param {DrawnRow[]} rows */
  #hasGap(rows) {
    const { list, box } = this;
    if (box === pageScroller() || rows.some((row) => row.isHeader || row.index !== undefined)) return false;
    const [view, area] = [safeDom.rect(box), safeDom.rect(list)];
    const [start, end] = [Math.max(view.top, area.top), Math.min(view.top + box.clientHeight, area.bottom)];
    const shown = rows.filter(({ top, height }) => top + height > start && top < end);
    if (!shown.length) return end > start;
    const tolerated = GAP_ROWS * Math.max(...shown.map(({ height }) => height));
    const bottoms = [start, ...shown.map(({ top, height }) => top + height)];
    // A list may end in a margin.
    const tops = [...shown.map(({ top }) => top), ...(roomToScroll(box, "down") > box.clientHeight / 2 ? [end] : [])];
    return tops.some((top, at) => top - bottoms[at] > tolerated);
  }

  /** The drawn rows. A grid that draws only the columns in view is moved across for the others. */
  async #look() {
    const read = () => withReadCache(() => drawnRows(this.list, this.box));
    let rows = read();
    const isBlank = (/** @type {DrawnRow} */ row) => !textOf(row).trim();
    // Rows that are still being fetched are drawn empty, many together.
    const lacksRows = () => this.#wasFull && this.#hasGap(rows);
    const isLoading = () =>
      rows.filter(isBlank).length > 2 || queryDeep(this.list, "[aria-busy=true]").length > 0 || lacksRows();
    if (isLoading()) {
      await becomesTrue(() => {
        rows = read();
        return !isLoading();
      }, ROWS_LOAD_MS);
    }
    if (lacksRows()) emit("note", { code: "rowsMayBeMissing" });
    this.#wasFull = rows.length > GAP_ROWS && !this.#hasGap(rows);
    if (!rows.some((row) => row.hasColumnNumbers) || rows.some((row) => row.cells.size >= this.columnCount))
      return rows;
    const across = [this.box, this.list, ...elementsUnder(this.list)].find((box) => isUserScrollable(box, "right"));
    if (!across) return rows;
    const { scrollLeft } = across;
    for (let left = 0; left === 0 || roomToScroll(across, "right") >= 1; left += across.clientWidth * STEP_VIEWS) {
      await jumpList(this.list, across, { left });
      for (const part of read()) {
        const row = rows.find(({ top }) => Math.abs(top - part.top) < 2);
        for (const [column, text] of part.cells) row?.cells.set(column, text);
      }
      if (left > across.scrollWidth) break;
    }
    await jumpList(this.list, across, { left: scrollLeft });
    return rows;
  }

  /** Those not collected yet. @param {DrawnRow[]} drawn */
  #newRows(drawn) {
    const headers = drawn.filter((row) => row.isHeader);
    // Rows above it group the columns, and one below it holds filters.
    const named = (/** @type {DrawnRow} */ row) => [...row.cells.values()].filter(hasLetterOrDigit).length;
    this.header ??= headers.toSorted((a, b) => named(b) - named(a) || b.cells.size - a.cells.size)[0];
    this.headerRows = Math.max(this.headerRows, headers.length);
    const origin = (this.box === pageScroller() ? 0 : safeDom.rect(this.box).top) - this.box.scrollTop;
    const middleOf = (/** @type {DrawnRow} */ row) => row.top + row.height / 2 - origin;
    let rows = drawn.filter((row) => !row.isHeader && textOf(row).trim());
    // A list keeps the row with the focus drawn, however far away it is.
    const viewEnd = this.box.scrollTop + this.box.clientHeight;
    const gap = rows.findIndex(
      (row, at) => at && middleOf(row) > viewEnd && row.top > rows[at - 1].top + rows[at - 1].height * 2,
    );
    if (gap > 0 && roomToScroll(this.box, "down") >= 1) rows = rows.slice(0, gap);
    const last = this.#last;
    if (rows.every((row) => row.index !== undefined)) {
      rows = rows.filter((row) => !this.#indexes.has(Number(row.index)));
      for (const row of rows) this.#indexes.add(Number(row.index));
    } else if (last) {
      // Rows move a little as a list measures them, and two may have the same text.
      const distance = (/** @type {DrawnRow} */ row) => Math.abs(middleOf(row) - last.middle);
      const [same] = rows.filter((row) => textOf(row) === last.text).sort((a, b) => distance(a) - distance(b));
      if (same) rows = rows.slice(rows.indexOf(same) + 1);
      else if (this.box.scrollTop > 0) rows = rows.filter((row) => middleOf(row) > last.middle + 1);
    }
    const latest = rows.at(-1);
    if (latest) this.#last = { text: textOf(latest), middle: middleOf(latest) };
    this.#count += rows.length;
    return rows;
  }

  /** @param {DrawnRow} row */
  cellsOf(row) {
    const columns = row.hasColumnNumbers ? this.columns : [...row.cells.keys()].sort((a, b) => a - b);
    return columns.map((column) => row.cells.get(column) ?? "");
  }

  /** Moves on, past the rows that are drawn already. @param {DrawnRow[]} drawn @returns {Promise<boolean>} */
  async #advance(drawn) {
    const { list, box } = this;
    if (this.total !== undefined && this.#count + this.headerRows >= this.total) return false;
    const view = viewLength(list, box, "down");
    const top = box === pageScroller() ? 0 : safeDom.rect(box).top;
    // The list has been passed, in a page that goes on below it.
    if (safeDom.rect(list).bottom < top && list !== box) return false;
    const reached = (this.#last?.middle ?? 0) - box.scrollTop - view * (1 - STEP_VIEWS);
    const pixels = Math.max(
      view * STEP_VIEWS - (this.header?.height ?? 0),
      drawn.length && box.scrollTop > 0 ? reached : 0,
      1,
    );
    if (await scrollList(list, box, "down", pixels)) return true;
    return isUserScrollable(box, "down") && listGrows(box, "down", LIST_GROWS_MS);
  }

  /** @param {number} chars @param {number} until @param {PageCall} call @returns {Promise<DrawnRow[]>} */
  async take(chars, until, call) {
    const { list, box } = this;
    const { scrollTop } = box;
    /** @type {DrawnRow[]} */
    const rows = [];
    try {
      await jumpList(list, box, { top: this.#top });
      for (let left = chars; !this.done && left > 0 && !call.isOver && (!rows.length || Date.now() < until); ) {
        const drawn = await this.#look();
        const numbered = drawn.filter((row) => row.hasColumnNumbers).flatMap((row) => [...row.cells.keys()]);
        this.columns = [...new Set([...this.columns, ...numbered])].sort((a, b) => a - b);
        for (const row of this.#newRows(drawn)) {
          rows.push(row);
          left -= textOf(row).length + 2 * row.cells.size + 3;
        }
        this.done = !(await this.#advance(drawn));
      }
      this.#top = box.scrollTop;
    } finally {
      await jumpList(list, box, { top: scrollTop });
    }
    return rows;
  }
}

/** @type {Map<number, RowWalk>} */
const rowWalks = new Map();
let latestRowWalk = 0;

onRelease(() => rowWalks.clear());

/** The largest table or list on show, or else the page's main scroller. */
function mainList() {
  const area = (/** @type {Element} */ one) => safeDom.rect(one).width * safeDom.rect(one).height;
  const largest = (/** @type {Element[]} */ all) => all.filter(isVisible).sort((a, b) => area(b) - area(a))[0];
  const scrollers = () =>
    elementsUnder(document).filter((box) => box !== pageScroller() && isUserScrollable(box, "down"));
  return (
    largest(queryDeep(document, LISTS)) ??
    largest(scrollers()) ??
    largest(queryDeep(document, ":is(ul, ol, [role=list]):not(nav *)")) ??
    mainScroller("down")
  );
}

/** @param {CollectRowsArgs} args @param {PageCall} call @returns {Promise<Rows>} */
export async function collectRows({ target, chars, walk: wanted }, call) {
  const id = wanted ?? ++latestRowWalk;
  withReadCache(() => {
    noteSecretsIn(document);
    if (wanted === undefined) rowWalks.set(id, new RowWalk(target ? targetElement(target) : mainList()));
  });
  rowWalks.delete(id - KEPT_WALKS);
  const walk = rowWalks.get(id);
  if (!walk?.list.isConnected)
    throw new Failure("stale_ref", "the list has gone since this cursor was made. Start again.");
  const rows = await walk.take(chars, Date.now() + (call.deadline - Date.now()) / 2, call);
  if (walk.done) rowWalks.delete(id);
  return {
    header: walk.header ? walk.cellsOf(walk.header) : null,
    rows: rows.map((row) => walk.cellsOf(row)),
    total: walk.total === undefined ? null : walk.total - walk.headerRows,
    walk: walk.done ? null : id,
    document: DOCUMENT_TOKEN,
  };
}
