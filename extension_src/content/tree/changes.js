// What changed in this frame. A window of the page is walked twice and compared, which catches what CSS alone changes;
// outside that window a MutationObserver says where to look.

const SMALL_PAGE_ELEMENTS = 700;
const WATCHED_LINES = 400;
const STEPS_PER_LINE = 15;
const OUTSIDE_LINES = 60;

/** @typedef {[key: number, text: string]} KeyedLine lines of one element have one key */
/** @typedef {{before: KeyedLine[], after: KeyedLine[], altered: string[], more: boolean}} FrameChanges */

/** @param {SnapshotLine[]} lines @returns {PrintedLine[]} the lines, each after its groups that are not mere wrappers */
function withGroups(lines) {
  const printer = new SnapshotPrinter({ lines, notes: new Map(), done: true, advance() {} });
  printer.take(Number.POSITIVE_INFINITY);
  return printer.printed;
}

/** @param {Stretch[]} stretches @param {number} lineCount @param {Element} [hoisted] */
function boundedWalk(stretches, lineCount, hoisted) {
  const walker = new SnapshotWalker(stretches, { hoisted }).advance(lineCount, lineCount * STEPS_PER_LINE);
  return { walker, printed: withGroups(walker.done ? walker.lines : walker.lines.slice(0, -LOOKAHEAD_LINES)) };
}

/** One past the last of `lines` whose element also has a line in `others`.
 * @param {PrintedLine[]} lines @param {PrintedLine[]} others */
function endOfShared(lines, others) {
  const owners = new Set(others.map(({ owner }) => owner));
  return lines.findLastIndex(({ owner }) => owners.has(owner)) + 1;
}

class ChangeWatch {
  /** The frames among the lines that `changes` last walked. @type {PrintedLine[]} */
  frames = [];
  #log = new MutationLog();

  /** @param {SnapshotWalker} walker @param {PrintedLine[]} before grows if the walk goes on */
  constructor(walker, before) {
    this.walker = walker;
    this.before = before;
    const firsts = walker.stretches.flatMap(({ nodes }) => nodes.slice(0, 1));
    const seesAll = this.#isComplete() && firsts.includes(document.documentElement);
    if (!seesAll) this.#log.observe(new Set([document, ...firsts.map((node) => safeDom.root(node))]));
  }

  stop() {
    this.#log.stop();
  }

  #isComplete() {
    return this.walker.done && this.before.at(-1)?.line === this.walker.lines.at(-1);
  }

  /** The stretch after children came, went or moved: from the first to the last that is left, with new neighbours.
   * @param {Stretch} stretch @returns {Stretch} */
  #renewed({ parent, nodes }) {
    const { touched } = this.#log;
    if (!parent || !(touched.has(parent) || nodes.some((node) => touched.has(node)))) return { parent, nodes };
    const own = new Set(nodes);
    const children = flatChildren(parent);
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
    // After that many mutations the window may be gone altogether, and what is in view is the best account.
    if (this.#log.overflowed) return { before, after: watchedWalk(before.length).printed, more: true };
    const stretches = this.walker.entered.map((stretch) => this.#renewed(stretch));
    const again = boundedWalk(stretches, before.length + WATCHED_LINES, this.walker.hoisted);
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
    return { before, after, more: complete && !again.walker.done };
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
        const told = this.before.some(({ owner }) => flatContains(element, owner));
        const text = told || (safeDom.connected(element) && isVisible(element)) ? "" : departedText(element);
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
    return whileReading(() => {
      this.#log.catchUp();
      const { before, after, more } = this.#walkAgain();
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

/** @param {KeyedLine[]} before @param {KeyedLine[]} after @returns {[KeyedLine[], KeyedLine[]]} */
function trimCommonEnds(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head]?.[1] === after[head]?.[1]) head++;
  while (head + tail < shorter && before.at(-1 - tail)?.[1] === after.at(-1 - tail)?.[1]) tail++;
  return [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
}

/** @param {number} count */
function hasFewerElements(count) {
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
function watchChanges(lineCount = WATCHED_LINES) {
  return whileReading(() => {
    const { walker, printed } = watchedWalk(lineCount);
    return new ChangeWatch(walker, printed);
  });
}
