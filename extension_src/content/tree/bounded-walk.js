// Walks of a limited number of lines.

import { LOOKAHEAD_LINES, SnapshotPrinter } from "./printer.js";
import { SnapshotWalker } from "./walker.js";

/** @import { SnapshotLine } from "./lines.js" */
/** @import { PrintedLine } from "./printer.js" */
/** @import { SiblingRange } from "./walker.js" */

export const STEPS_PER_LINE = 15;

/**
 * @param {SnapshotLine[]} lines @returns {PrintedLine[]} the lines, each after its groups that are not mere wrappers
 */
export function withGroups(lines) {
  const printer = new SnapshotPrinter({ lines, notes: new Map(), done: true, advance() {} });
  printer.take(Number.POSITIVE_INFINITY);
  return printer.printed;
}

/** A walk to compare with another. A popup that opens between the two does not take the page away.
 * @param {SiblingRange[]} ranges @param {number} lineCount @param {Element} [hoisted] */
export function boundedWalk(ranges, lineCount, hoisted) {
  const walker = new SnapshotWalker(ranges, { hoisted, behindPopup: true }).advance(
    lineCount,
    lineCount * STEPS_PER_LINE,
  );
  return { walker, printed: withGroups(walker.done ? walker.lines : walker.lines.slice(0, -LOOKAHEAD_LINES)) };
}
