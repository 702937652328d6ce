// Which nodes were touched, kept within a bound however busy the page is.

const NOTED_MUTATIONS = 300;
const STATE_ATTRIBUTE =
  /^(aria-(checked|pressed|selected|expanded|disabled|invalid|label|valuenow)|disabled|checked|selected|value|href)$/;
const HIDING_TEXT = /display:\s*none|visibility:\s*hidden|(^|[\s_-])(hidden|hide|invisible|d-none|collapsed)(\s|$)/;

/** @typedef {"added" | "removed" | "text" | "state"} NodeTouch showing and hiding count as adding and removing */

class MutationLog {
  /** @type {Map<Node, NodeTouch>} */
  touched = new Map();
  overflowed = false;
  #observer = new MutationObserver((records) => this.#note(records));
  // A field's value is no attribute.
  #onInput = (/** @type {Event} */ { target }) => target instanceof Node && this.#mark(target, "state");

  /** @param {Iterable<Node>} roots */
  observe(roots) {
    const all = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
    for (const root of roots) this.#observer.observe(root, all);
    document.addEventListener("input", this.#onInput, true);
  }

  catchUp() {
    this.#note(this.#observer.takeRecords());
  }

  stop() {
    this.#observer.disconnect();
    document.removeEventListener("input", this.#onInput, true);
  }

  /** @param {Node} node @param {NodeTouch} touch */
  #mark(node, touch) {
    const known = this.touched.get(node);
    if (known === "added" && touch === "removed") this.touched.delete(node);
    else if (!known && this.touched.size >= NOTED_MUTATIONS) this.overflowed = true;
    else if (!known || touch === "added" || touch === "removed") this.touched.set(node, touch);
  }

  /** @param {NodeList} nodes @param {NodeTouch} touch @param {Node} parent */
  #markAll(nodes, touch, parent) {
    for (const node of nodes) {
      if (this.overflowed) return;
      if (isElementNode(node)) this.#mark(node, touch);
      else if (isTextNode(node) && node.data.trim())
        this.#mark(parent instanceof ShadowRoot ? parent.host : parent, "text");
    }
  }

  /** @param {MutationRecord[]} records */
  #note(records) {
    for (const record of records) {
      if (this.overflowed) return this.stop();
      if (record.type === "characterData") this.#mark(record.target, "text");
      else if (record.attributeName)
        this.#noteAttribute(/** @type {Element} */ (record.target), record.attributeName, record.oldValue);
      else {
        this.#markAll(record.removedNodes, "removed", record.target);
        this.#markAll(record.addedNodes, "added", record.target);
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
}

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

/** The lines that show a touched node now. @param {Node} node @param {NodeTouch} touch @param {number} count */
function linesShowing(node, touch, count) {
  const root = safeDom.connected(node) ? enclosingBlock(node) : null;
  if (!root || !safeDom.rendered(root)) return [];
  const walker = new SnapshotWalker([stretchOf(root)], { bare: true }).advance(count, count * STEPS_PER_LINE);
  return withGroups(walker.lines).filter(({ line }) => {
    if (flatContains(line.node, node) || (touch === "added" && flatContains(node, line.node))) return true;
    return touch !== "state" && line.role === "" && enclosingBlock(line.node) === root;
  });
}
