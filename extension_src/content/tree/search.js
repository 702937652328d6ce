// A snapshot's `find`: the matching lines, each with its row and the heading of its section.

import { quote } from "../../shared/failure.js";
import { cachedPerRead } from "../core/read-cache.js";
import { comparableText } from "../core/text.js";
import { flatClosest, flatContains, flatParent } from "../dom/flat-tree.js";
import { hasSimilarSibling, ROW_SELECTOR } from "../dom/rows.js";
import { isElementNode, safeDom } from "../dom/safe-dom.js";
import { enclosingBlock } from "./mutations.js";

/** @import { SnapshotLine } from "./lines.js" */

const NEIGHBOUR_LINES = 8;
const LONGEST_CARD = 500;

const isSmallCard = cachedPerRead((/** @type {Element} */ element) => safeDom.text(element).length <= LONGEST_CARD);

/** The row, card or paragraph around a line. @param {SnapshotLine} line */
function surroundingsOf({ node }) {
  const start = isElementNode(node) ? node : flatParent(node);
  const marked = flatClosest(start, (element) => safeDom.matches(element, ROW_SELECTOR));
  if (marked) return marked;
  const block = enclosingBlock(isElementNode(node) ? (flatParent(node) ?? node) : node);
  const card = flatClosest(
    block,
    (element) => !isSmallCard(element) || (hasSimilarSibling(element) && element.childElementCount > 1),
  );
  return card && isSmallCard(card) ? card : block;
}

/** @param {SnapshotLine[]} lines the whole page @param {string} query @param {boolean} controlsOnly */
export function matchingLines(lines, query, controlsOnly) {
  const needle = comparableText(query).toLowerCase();
  const forms = [needle, quote(needle).slice(1, -1)];
  /** @type {Set<number>} */
  const chosen = new Set();
  /** @type {Map<SnapshotLine, boolean>} */
  const groups = new Map();
  const matches = (/** @type {SnapshotLine} */ line) => {
    const label = line.label().replace(line.note, "").replaceAll("\u00a0", " ").toLowerCase();
    return forms.some((form) => label.includes(form));
  };
  let heading = -1;
  for (const [index, line] of lines.entries()) {
    if (line.role === "heading") heading = index;
    // A frame is searched by itself, and shown only if it has a match.
    if (line.role === "iframe") {
      chosen.add(index);
      line.parent = null;
    }
    // A named group has no line of its own, so its first line stands for it.
    const { parent } = line;
    const opensMatch = parent?.name && !parent.standsAlone && !groups.has(parent) && matches(parent);
    if (parent?.name) groups.set(parent, true);
    if (line.role === "iframe" || !(opensMatch || matches(line))) continue;
    chosen.add(index).add(heading);
    const around = surroundingsOf(line);
    for (const step of around ? [-1, 1] : []) {
      for (let distance = 1; distance <= NEIGHBOUR_LINES; distance++) {
        const neighbour = lines[index + step * distance];
        if (!neighbour || !flatContains(/** @type {Element} */ (around), neighbour.node)) break;
        if (neighbour.hasRef || !controlsOnly) chosen.add(index + step * distance);
      }
    }
  }
  return lines.filter((_, index) => chosen.has(index));
}
