// Comparing two lists of lines.

/** @import { PrintedLine } from "./printer.js" */
/** @import { KeyedLine } from "../../shared/protocol.js" */

/** One past the last of `lines` whose element also has a line in `others`.
 * @param {PrintedLine[]} lines @param {PrintedLine[]} others */
export function endOfShared(lines, others) {
  const owners = new Set(others.map(({ owner }) => owner));
  return lines.findLastIndex(({ owner }) => owners.has(owner)) + 1;
}

/** @param {KeyedLine[]} before @param {KeyedLine[]} after @returns {[KeyedLine[], KeyedLine[]]} */
export function trimCommonEnds(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head]?.[1] === after[head]?.[1]) head++;
  while (head + tail < shorter && before.at(-1 - tail)?.[1] === after.at(-1 - tail)?.[1]) tail++;
  return [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
}
