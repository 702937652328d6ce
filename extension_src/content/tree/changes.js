// What changed in this frame. A part of the page, the window, is walked twice and compared, which catches what CSS
// alone changes; outside that window a MutationObserver says where to look.

import { quote } from "../../shared/failure.js";
import { withReadCache } from "../core/read-cache.js";
import { flatChildren, flatContains, flatParent } from "../dom/flat-tree.js";
import { isElementNode, safeDom } from "../dom/safe-dom.js";
import { isVisible } from "../dom/visibility.js";
import { inVisualOrder } from "../dom/visual-order.js";
import { boundedWalk } from "./bounded-walk.js";
import { endOfShared, trimCommonEnds } from "./diff.js";
import { SnapshotLine } from "./lines.js";
import { linesShowing, MutationLog, removedText } from "./mutations.js";
import { LOOKAHEAD_LINES } from "./printer.js";
import { splitByView } from "./view.js";
import { BEHIND_POPUP_NOTE, wholeDocument } from "./walker.js";

/** @import { PrintedLine } from "./printer.js" */
/** @import { SiblingRange, SnapshotWalker } from "./walker.js" */
/** @import { FrameChanges, KeyedLine } from "../../shared/protocol.js" */

export const SMALL_PAGE_ELEMENTS = 700;
const WATCHED_LINES = 400;
const OUTSIDE_LINES = 60;

export class ChangeWatch {
  /** The frames among the lines that `changes` last walked. @type {PrintedLine[]} */
  frames = [];
  #log = new MutationLog();
  #root = document.documentElement;

  /** @param {SnapshotWalker} walker @param {PrintedLine[]} before grows if the walk goes on */
  constructor(walker, before) {
    this.walker = walker;
    this.before = before;
    const firsts = walker.ranges.flatMap(({ nodes }) => nodes.slice(0, 1));
    const seesAll = this.#isComplete() && firsts.includes(document.documentElement);
    if (!seesAll) this.#log.observe(new Set([document, ...firsts.map((node) => safeDom.root(node))]));
  }

  stop() {
    this.#log.stop();
  }

  #isComplete() {
    return this.walker.done && this.before.at(-1)?.line === this.walker.lines.at(-1);
  }

  /** The range after children came, went or moved: from the first to the last that is left, with new neighbours.
   * @param {SiblingRange} range @returns {SiblingRange} */
  #renewed({ parent, nodes }) {
    const { touched } = this.#log;
    if (!parent || !(touched.has(parent) || nodes.some((node) => touched.has(node)))) return { parent, nodes };
    const own = new Set(nodes);
    const children = inVisualOrder(parent, flatChildren(parent));
    const stayed = (/** @type {Node} */ node) => own.has(node) && touched.get(node) !== "added";
    const isNew = (/** @type {Node | undefined} */ node) =>
      node && (!isElementNode(node) || touched.get(node) === "added");
    let [from, to] = [children.findIndex(stayed), children.findLastIndex(stayed)];
    if (from < 0) return { parent, nodes: children.filter((node) => own.has(node)) };
    while (isNew(children[from - 1])) from--;
    while (isNew(children[to + 1])) to++;
    return { parent, nodes: children.slice(from, to + 1) };
  }

  /** The window's lines as they were and as they are, both cut at the same place. */
  #walkAgain() {
    let { before } = this;
    // After that many mutations the window may be gone altogether, and what is in view is the best report.
    if (this.#log.overflowed) {
      const { walker, printed } = watchedWalk(before.length);
      return { before, after: printed, more: true, behindPopup: walker.sawPageBehindPopup };
    }
    // As by `document.open()`.
    const isRewritten = this.#root !== document.documentElement;
    const ranges = isRewritten ? wholeDocument() : this.walker.entered.map((range) => this.#renewed(range));
    const again = boundedWalk(ranges, before.length + WATCHED_LINES, this.walker.hoisted);
    let after = again.printed;
    const complete = this.#isComplete();
    if (!complete) {
      const end = after.findLastIndex(({ line }) => line.node === before.at(-1)?.line.node) + 1;
      after = after.slice(0, end || endOfShared(after, before) || before.length);
    }
    if (!again.walker.done) {
      const end = endOfShared(before, after);
      before = before.filter(({ line }, index) => index < end || !safeDom.connected(line.node));
    }
    return { before, after, more: complete && !again.walker.done, behindPopup: again.walker.sawPageBehindPopup };
  }

  /** Lines for the mutations that the window does not show. @param {PrintedLine[]} window before and after */
  #outside(window) {
    /** @type {Record<"added" | "altered" | "removed", PrintedLine[]>} */
    const found = { added: [], altered: [], removed: [] };
    const { touched, overflowed } = this.#log;
    if (overflowed || !touched.size) return { ...found, more: false };
    const known = new Set(window.map(({ owner }) => owner));
    let room = OUTSIDE_LINES;
    for (const [node, touch] of touched) {
      if (room <= 0) return { ...found, more: true };
      if (touch === "removed") {
        const element = /** @type {Element} */ (node);
        const reported = this.before.some(({ owner }) => flatContains(element, owner));
        const parent = this.#log.formerParents.get(node) ?? flatParent(node);
        const text = reported || (safeDom.connected(element) && isVisible(element)) ? "" : removedText(element, parent);
        if (text) found.removed.push({ line: new SnapshotLine(node, "", text, null), owner: node, text: quote(text) });
        room -= text ? 1 : 0;
        continue;
      }
      for (const printed of linesShowing(node, touch, room + LOOKAHEAD_LINES).filter(
        ({ owner }) => !known.has(owner),
      )) {
        found[touch === "added" && flatContains(node, printed.owner) ? "added" : "altered"].push(printed);
        known.add(printed.owner);
        room--;
      }
    }
    return { ...found, more: room < 0 };
  }

  /** @returns {FrameChanges | null} null if nothing changed */
  changes() {
    return withReadCache(() => {
      this.#log.catchUp();
      const { before, after, more, behindPopup } = this.#walkAgain();
      const outside = this.#outside([...before, ...after]);
      /** @type {Map<Node, number>} */
      const keys = new Map();
      /** @type {(lines: PrintedLine[]) => KeyedLine[]} */
      const keyed = (lines) =>
        lines
          .filter(({ line }) => !line.foldable)
          .map(({ owner, text }) => {
            const key = keys.get(owner) ?? keys.size;
            keys.set(owner, key);
            return [key, text];
          });
      const [was, now] = trimCommonEnds(keyed(before), keyed(after));
      if (behindPopup !== this.walker.sawPageBehindPopup) (behindPopup ? now : was).push([-1, BEHIND_POPUP_NOTE]);
      this.frames = [...after, ...outside.added].filter(({ line }) => line.role === "iframe");
      const result = {
        before: [...was, ...keyed(outside.removed)],
        after: [...now, ...keyed(outside.added)],
        altered: keyed(outside.altered).map(([, text]) => text),
        more: more || outside.more,
      };
      return result.before.length || result.after.length || result.altered.length || result.more ? result : null;
    });
  }
}

/** @param {number} count */
export function hasFewerElements(count) {
  return document.getElementsByTagName("*")[count] === undefined;
}

/** All of a page that fits into `lineCount` lines, else what is in view. @param {number} lineCount */
function watchedWalk(lineCount) {
  const limit = Math.max(lineCount, WATCHED_LINES);
  if (hasFewerElements(SMALL_PAGE_ELEMENTS + (limit - WATCHED_LINES) * 4)) {
    const whole = boundedWalk(wholeDocument(), limit * 2);
    if (whole.walker.done) return whole;
  }
  // Every action pays for this, and a pinned box that it misses still shows in the mutations.
  return boundedWalk(splitByView({ probe: false }).inView, limit);
}

/** Starts to watch this frame. `changes()` compares with this moment, each time that it is called. */
export function watchChanges(lineCount = WATCHED_LINES) {
  return withReadCache(() => {
    const { walker, printed } = watchedWalk(lineCount);
    return new ChangeWatch(walker, printed);
  });
}
