// What changed in this frame. A window of the page is walked twice and compared, which catches what CSS alone changes;
// outside that window a MutationObserver says where to look.

const SMALL_PAGE_ELEMENTS = 700;
const WATCHED_LINES = 400;
const STEPS_PER_LINE = 15;
const NOTED_MUTATIONS = 300;
const OUTSIDE_LINES = 60;
const STATE_ATTRIBUTE =
  /^(aria-(checked|pressed|selected|expanded|disabled|invalid|label|valuenow)|disabled|checked|selected|value|href)$/;
const HIDING_TEXT = /display:\s*none|visibility:\s*hidden|(^|[\s_-])(hidden|hide|invisible|d-none|collapsed)(\s|$)/;

/** @typedef {[key: number, text: string]} KeyedLine lines of one element have one key */
/** @typedef {{before: KeyedLine[], after: KeyedLine[], altered: string[], more: boolean}} FrameChanges */

/** @param {SnapshotLine[]} lines @returns {PrintedLine[]} the lines, each after its groups that are not mere wrappers */
function withGroups(lines) {
  const printer = new SnapshotPrinter({ lines, notes: new Map(), done: true, advance() {} });
  printer.take(Number.POSITIVE_INFINITY);
  return printer.printed;
}

/** @param {Stretch[]} stretches @param {number} lineCount @param {ConstructorParameters<typeof SnapshotWalker>[1]} [options] */
function boundedWalk(stretches, lineCount, options) {
  const walker = new SnapshotWalker(stretches, options).advance(lineCount, lineCount * STEPS_PER_LINE);
  return { walker, printed: withGroups(walker.done ? walker.lines : walker.lines.slice(0, -LOOKAHEAD_LINES)) };
}

/** Text is known by its element, because setting it replaces the text node. @param {PrintedLine} printed */
function ownerOfLine({ line: { node } }) {
  return isElementNode(node) ? node : (safeDom.parent(node) ?? textOwners.get(node) ?? node);
}

/** @type {WeakMap<Node, Node>} */
const textOwners = new WeakMap();

/** The nearest element whose lines say all about a text or an inline element in it. @param {Node} node */
function enclosingBlock(node) {
  const start = isElementNode(node) ? node : flatParent(node);
  const block = flatClosest(
    start,
    (element) => CONTROL_ROLES.has(roleOf(element)) || !/^(inline|contents)/.test(getComputedStyle(element).display),
  );
  const parent = block && CELL_ROLES.has(roleOf(block)) ? flatParent(block) : null;
  return parent ?? block;
}

class ChangeWatch {
  /** @type {Map<Node, "added" | "removed" | "altered" | "state">} */
  #noted = new Map();
  #overflowed = false;
  #observer = new MutationObserver((records) => this.#note(records));
  #onInput = (/** @type {Event} */ { target }) => target instanceof Node && this.#mark(target, "state");

  /** @param {SnapshotWalker} walker @param {PrintedLine[]} before grows if the walk goes on */
  constructor(walker, before) {
    this.walker = walker;
    this.before = before;
    for (const { line } of before) {
      const parent = line.role === "" && safeDom.parent(line.node);
      if (parent) textOwners.set(line.node, parent);
    }
    if (walker.done && walker.stretches.some(({ nodes }) => nodes[0] === document.documentElement)) return;
    const all = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
    this.#observer.observe(document, all);
    document.addEventListener("input", this.#onInput, true);
  }

  stop() {
    this.#observer.disconnect();
    document.removeEventListener("input", this.#onInput, true);
  }

  /** @param {Node} node @param {"added" | "removed" | "altered" | "state"} kind */
  #mark(node, kind) {
    const known = this.#noted.get(node);
    if (known === "added" && kind === "removed") this.#noted.delete(node);
    else if (!known && this.#noted.size >= NOTED_MUTATIONS) this.#overflowed = true;
    else if (!known || kind === "added" || kind === "removed") this.#noted.set(node, kind);
  }

  /** @param {MutationRecord[]} records */
  #note(records) {
    for (const { type, target, attributeName, oldValue, addedNodes, removedNodes } of records) {
      if (this.#overflowed) return;
      if (type === "characterData") this.#mark(target, "altered");
      else if (attributeName) this.#noteAttribute(/** @type {Element} */ (target), attributeName, oldValue);
      for (const [nodes, kind] of /** @type {const} */ ([
        [removedNodes, "removed"],
        [addedNodes, "added"],
      ])) {
        for (const node of nodes) {
          if (this.#overflowed) return;
          if (isElementNode(node)) this.#mark(node, kind);
          else if (isTextNode(node) && node.data.trim()) this.#mark(target, "altered");
        }
      }
    }
  }

  /** @param {Element} element @param {string} name @param {string | null} old */
  #noteAttribute(element, name, old) {
    const now = safeDom.attribute(element, name);
    if (now === old) return;
    const hides = (/** @type {string | null} */ value) => {
      if (name === "hidden" || name === "open") return (value === null) === (name === "open");
      return (name === "class" || name === "style") && HIDING_TEXT.test(value ?? "");
    };
    if (hides(old) !== hides(now)) this.#mark(element, hides(now) ? "removed" : "added");
    else if (STATE_ATTRIBUTE.test(name)) this.#mark(element, "state");
  }

  /** The window's lines now, and as they were, both cut at the same place. */
  #walkAgain() {
    const { entered, hoisted, bare, done } = this.walker;
    const stretches = entered.map(({ parent, nodes }) => {
      if (!parent) return { parent, nodes };
      if (this.#noted.get(parent) !== "altered" && !nodes.some((node) => this.#noted.has(node)))
        return { parent, nodes };
      // Children came, went or moved: the stretch now runs from the first to the last that is left of it.
      const own = new Set(nodes);
      const children = flatChildren(parent);
      const isOwn = (/** @type {Node} */ node) => own.has(node) && this.#noted.get(node) !== "added";
      const isNew = (/** @type {Node | undefined} */ node) => node && (!isElementNode(node) || this.#noted.has(node));
      let [from, to] = [children.findIndex(isOwn), children.findLastIndex(isOwn)];
      if (from < 0) return { parent, nodes: children.filter((node) => own.has(node)) };
      while (isNew(children[from - 1])) from--;
      while (isNew(children[to + 1])) to++;
      return { parent, nodes: children.slice(from, to + 1) };
    });
    const again = boundedWalk(stretches, this.before.length + WATCHED_LINES, { hoisted, bare });
    let [before, after] = [this.before, again.printed];
    const lastShared = (/** @type {PrintedLine[]} */ lines, /** @type {PrintedLine[]} */ others) => {
      const owners = new Set(others.map(ownerOfLine));
      return lines.findLastIndex((printed) => owners.has(ownerOfLine(printed))) + 1;
    };
    const complete = done && before.at(-1)?.line === this.walker.lines.at(-1);
    if (!complete && before.length) {
      const last = /** @type {PrintedLine} */ (before.at(-1));
      const end = after.findLastIndex(({ line }) => line.node === last.line.node) + 1;
      after = after.slice(0, end || lastShared(after, before) || before.length);
    }
    if (!again.walker.done) {
      const end = lastShared(before, after);
      before = before.filter((printed, index) => index < end || !safeDom.connected(printed.line.node));
    }
    return { before, after, more: complete && !again.walker.done };
  }

  /** Lines for the mutations that the window does not show.
   * @param {PrintedLine[]} before @param {PrintedLine[]} after */
  #outside(before, after) {
    const known = new Set([...before, ...after].map(ownerOfLine));
    /** @type {{added: PrintedLine[], altered: PrintedLine[], removed: PrintedLine[]}} */
    const found = { added: [], altered: [], removed: [] };
    let room = OUTSIDE_LINES;
    for (const [node, kind] of this.#noted) {
      if (room <= 0) break;
      if (kind === "removed") {
        const element = /** @type {Element} */ (node);
        if (before.some(({ line }) => element.contains(line.node))) continue;
        const text = safeDom.connected(element) && isVisible(element) ? "" : departedText(element);
        if (text)
          room -= found.removed.push({ line: new SnapshotLine(element, "", text, null), text: quote(text) }) && 1;
        continue;
      }
      const root = safeDom.connected(node) ? enclosingBlock(node) : null;
      if (!root || !safeDom.rendered(root) || flatClosest(root, (e) => isWithdrawn(e) || isOurs(e))) continue;
      const added = kind === "added" && root === node;
      const walker = new SnapshotWalker([stretchOf(root)], { bare: true });
      walker.advance(room + LOOKAHEAD_LINES, OUTSIDE_LINES * STEPS_PER_LINE);
      const concerns = (/** @type {PrintedLine} */ printed) =>
        added ||
        flatContains(printed.line.node, node) ||
        (kind !== "state" && flatContains(node, printed.line.node)) ||
        printed.line.role === "";
      const lines = withGroups(walker.lines).filter((printed) => concerns(printed) && !known.has(ownerOfLine(printed)));
      for (const printed of lines) known.add(ownerOfLine(printed));
      found[added ? "added" : "altered"].push(...lines);
      room -= Math.max(lines.length, 1);
    }
    return { ...found, more: room <= 0 };
  }

  /** @returns {FrameChanges | null} null if nothing changed */
  changes() {
    return whileReading(() => {
      this.#note(this.#observer.takeRecords());
      // After that many mutations the window may be gone altogether, and what is in view is the best account.
      const { before, after, more } = this.#overflowed
        ? { before: this.before, after: watchedWalk(this.before.length).printed, more: true }
        : this.#walkAgain();
      const outside = this.#overflowed ? { added: [], altered: [], removed: [], more } : this.#outside(before, after);
      /** @type {Map<Node, number>} */
      const keys = new Map();
      const keyed = (/** @type {PrintedLine[]} */ lines) =>
        lines
          .filter(({ line }) => !line.foldable)
          .map((printed) => {
            const owner = ownerOfLine(printed);
            if (!keys.has(owner)) keys.set(owner, keys.size);
            return /** @type {KeyedLine} */ ([keys.get(owner), printed.text]);
          });
      const [was, now] = trimCommonEnds(keyed(before), keyed(after));
      this.frames = [...after, ...outside.added].filter(({ line }) => line.role === "iframe");
      const result = {
        before: [...was, ...keyed(outside.removed)],
        after: [...now, ...keyed(outside.added)],
        altered: keyed(outside.altered).map(([, text]) => text),
        more: more || outside.more,
      };
      return result.before.length || result.after.length || result.altered.length || this.#overflowed ? result : null;
    });
  }

  /** The frames among the lines that `changes` last walked. @type {PrintedLine[]} */
  frames = [];
}

/** The first words of something that is no longer shown. @param {Element} element */
function departedText(element) {
  if (isOurs(element)) return "";
  let text = "";
  /** @type {Node[]} */
  const stack = [element];
  for (let node = stack.pop(); node && text.length < LONGEST_NAME; node = stack.pop()) {
    if (isTextNode(node)) text += ` ${shownText(node).trim()}`;
    else if (isElementNode(node) && !UNRENDERED_TAGS.has(safeDom.tag(node)) && !CHILDLESS_TAGS.has(safeDom.tag(node))) {
      stack.push(...childNodesOf(node).slice(0, 50).reverse());
    }
  }
  return clipText(collapseSpace(text), LONGEST_NAME);
}

/** @param {KeyedLine[]} before @param {KeyedLine[]} after @returns {[KeyedLine[], KeyedLine[]]} */
function trimCommonEnds(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head]?.[1] === after[head]?.[1]) head++;
  while (head + tail < shorter && before.at(-1 - tail)?.[1] === after.at(-1 - tail)?.[1]) tail++;
  return [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
}

/** All of a page that fits into `lineCount` lines, else what is in view. @param {number} lineCount */
function watchedWalk(lineCount) {
  const limit = Math.max(lineCount, WATCHED_LINES);
  if (document.getElementsByTagName("*").length <= (limit / WATCHED_LINES) * SMALL_PAGE_ELEMENTS) {
    const whole = boundedWalk(wholeDocument(), limit * 2);
    if (whole.walker.done) return whole;
  }
  return boundedWalk(splitByView().inView, limit);
}

/** Starts to watch this frame. `changes()` compares with this moment, each time that it is called. */
function watchChanges(lineCount = WATCHED_LINES) {
  return whileReading(() => {
    const { walker, printed } = watchedWalk(lineCount);
    return new ChangeWatch(walker, printed);
  });
}
