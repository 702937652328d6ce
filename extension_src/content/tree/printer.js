// Turns walked lines into indented text, putting each under the groups that it belongs to.

import { safeDom } from "../dom/safe-dom.js";

/** @import { SnapshotLine } from "./lines.js" */
/** @import { SnapshotWalker } from "./walker.js" */

// Folding looks at the lines that follow, so a line is final only once this many more were walked.
export const LOOKAHEAD_LINES = 8;
const DEEPEST_INDENT = 24;

/** @typedef {{line: SnapshotLine, owner: Node, text: string}} PrintedLine `owner` is the element, also of a text */
/** @typedef {{element: Element, indent: number}} FrameSlot where the lines of a frame belong */

export class SnapshotPrinter {
  /** Every line given out so far, without indent. @type {PrintedLine[]} */
  printed = [];
  #next = 0;
  /** The groups above the latest line, outermost first, and that line. @type {SnapshotLine[]} */
  #open = [];
  /** @type {Set<SnapshotLine>} */
  #seenGroups = new Set();

  /**
   * @param {Pick<SnapshotWalker, "lines" | "notes" | "done"> & {advance: (count: number) => unknown}} source
   * @param {{keep?: (line: SnapshotLine) => boolean, group?: (line: SnapshotLine) => boolean,
   *   suffix?: (line: SnapshotLine) => string}} style which lines and which groups are shown, and what follows a line
   */
  constructor(source, { keep = () => true, group = () => true, suffix = () => "" } = {}) {
    this.source = source;
    this.keep = keep;
    this.group = group;
    this.suffix = suffix;
  }

  get done() {
    return this.source.done && this.#next >= this.source.lines.length;
  }

  /** The next lines, just over `chars` characters of them. @param {number} chars @returns {(string | FrameSlot)[]} */
  take(chars) {
    /** @type {(string | FrameSlot)[]} */
    const output = [];
    for (let left = chars; left > 0; ) {
      this.source.advance(this.#next + LOOKAHEAD_LINES);
      const line = this.source.lines[this.#next];
      if (!line) break;
      const note = this.source.notes.get(this.#next++);
      if (note) {
        output.push(note);
        this.#open = [];
      }
      if (this.keep(line)) left -= this.#print(line, output);
    }
    return output;
  }

  /** @param {SnapshotLine} line @param {(string | FrameSlot)[]} output @returns {number} characters written */
  #print(line, output) {
    let chain = [line];
    for (let group = line.parent; group; group = group.parent) {
      // Once folded, always folded: its one line may be out already.
      if (group.foldable && group.children < 2) group.children = Number.NEGATIVE_INFINITY;
      else if (this.group(group)) chain.push(group);
    }
    chain.reverse();
    if (chain.length > DEEPEST_INDENT) chain = chain.filter((one, index) => index < DEEPEST_INDENT || one.standsAlone);
    let depth = 0;
    while (depth < chain.length && chain[depth] === this.#open[depth]) depth++;
    this.#open = chain;
    let written = 0;
    for (; depth < chain.length; depth++) {
      const shown = /** @type {SnapshotLine} */ (chain[depth]);
      const indent = Math.min(depth, DEEPEST_INDENT);
      const again = this.#seenGroups.has(shown);
      const text = again ? `${shown.role} continued` : shown.text();
      if (shown !== line || shown.children) this.#seenGroups.add(shown);
      if (!again)
        this.printed.push({
          line: shown,
          owner: shown.role ? shown.node : (safeDom.parent(shown.node) ?? shown.node),
          text,
        });
      const full = " ".repeat(indent) + text + this.suffix(shown);
      output.push(full);
      written += full.length + 1;
      if (shown.role === "iframe") output.push({ element: /** @type {Element} */ (shown.node), indent: indent + 1 });
    }
    return written;
  }
}
