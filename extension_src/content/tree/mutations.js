// Which nodes were touched, kept within a bound however busy the page is.

import { LONGEST_NAME } from "../aria/describe.js";
import { CONTROL_ROLES, roleOf } from "../aria/roles.js";
import { clipText, collapseSpace } from "../core/text.js";
import { editingHostOf } from "../dom/editable.js";
import { flatClosest, flatContains, flatParent } from "../dom/flat-tree.js";
import { isOurs } from "../dom/own-nodes.js";
import { childNodesOf, isElementNode, isTextNode, safeDom } from "../dom/safe-dom.js";
import { shownText } from "../dom/secrets.js";
import { CHILDLESS_TAGS, UNRENDERED_TAGS } from "../dom/visibility.js";
import { STEPS_PER_LINE, withGroups } from "./bounded-walk.js";
import { CELL_ROLES } from "./lines.js";
import { isShortEditor, rangeOf, SnapshotWalker } from "./walker.js";

const NOTED_MUTATIONS = 300;
const STATE_ATTRIBUTE =
  /^(aria-(checked|pressed|selected|expanded|disabled|invalid|label|valuenow)|disabled|checked|selected|value|href)$/;
const HIDING_TEXT = /display:\s*none|visibility:\s*hidden|(^|[\s_-])(hidden|hide|invisible|d-none|collapsed)(\s|$)/;

/** @typedef {"added" | "removed" | "text" | "state"} NodeChange showing and hiding count as adding and removing */

export class MutationLog {
  /** @type {Map<Node, NodeChange>} */
  touched = new Map();
  /** Where the nodes that were taken out had been. @type {WeakMap<Node, Node>} */
  formerParents = new WeakMap();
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

  /** @param {Node} node @param {NodeChange} touch */
  #mark(node, touch) {
    const known = this.touched.get(node);
    if (known === "added" && touch === "removed") this.touched.delete(node);
    else if (!known && this.touched.size >= NOTED_MUTATIONS) this.overflowed = true;
    else if (!known || touch === "added" || touch === "removed") this.touched.set(node, touch);
  }

  /** @param {NodeList} nodes @param {NodeChange} touch @param {Node} parent */
  #markAll(nodes, touch, parent) {
    for (const node of nodes) {
      if (this.overflowed) return;
      if (touch === "removed") this.formerParents.set(node, parent instanceof ShadowRoot ? parent.host : parent);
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
export function enclosingBlock(node) {
  const start = isElementNode(node) ? node : flatParent(node);
  const block = flatClosest(
    start,
    (element) => CONTROL_ROLES.has(roleOf(element)) || !/^(inline|contents)/.test(getComputedStyle(element).display),
  );
  const parent = block && CELL_ROLES.has(roleOf(block)) ? flatParent(block) : null;
  return parent ?? block;
}

/** The editor whose one line has the node's text as its value. @param {Node} node */
function shortEditorAround(node) {
  const element = isElementNode(node) ? node : flatParent(node);
  const editor = element && editingHostOf(element);
  return editor && isShortEditor(editor) ? editor : undefined;
}

/** For an element that has left the page, only its attributes can tell. @param {Element} element */
function isHiddenItself(element) {
  if (safeDom.connected(element)) return getComputedStyle(element).display === "none";
  const hides = (/** @type {string} */ name) => HIDING_TEXT.test(safeDom.attribute(element, name) ?? "");
  return safeDom.matches(element, "[hidden], dialog:not([open])") || hides("style") || hides("class");
}

/** The first words of something that is no longer shown; "" if it did not show before either.
 * @param {Element} element @param {Node | null | undefined} parent where it was */
export function removedText(element, parent) {
  if (isOurs(element) || !parent || !isElementNode(parent) || shortEditorAround(parent)) return "";
  if (!safeDom.connected(element) && isHiddenItself(element)) return "";
  // A parent that went or was hidden at the same time is reported by itself.
  if (!new SnapshotWalker([], { bare: true }).showsTextIn(parent)) return "";
  let text = "";
  /** @type {Node[]} */
  const stack = [element];
  for (let node = stack.pop(); node && text.length < LONGEST_NAME; node = stack.pop()) {
    if (isTextNode(node)) text += ` ${shownText(node).trim()}`;
    else if (isElementNode(node) && !UNRENDERED_TAGS.has(safeDom.tag(node)) && !CHILDLESS_TAGS.has(safeDom.tag(node))) {
      if (node === element || !isHiddenItself(node)) stack.push(...childNodesOf(node).slice(0, 50).reverse());
    }
  }
  return clipText(collapseSpace(text), LONGEST_NAME);
}

/** The lines that show a touched node now. @param {Node} node @param {NodeChange} touch @param {number} count */
export function linesShowing(node, touch, count) {
  const root = safeDom.connected(node) ? (shortEditorAround(node) ?? enclosingBlock(node)) : null;
  if (!root || !safeDom.rendered(root)) return [];
  const walker = new SnapshotWalker([rangeOf(root)], { bare: true }).advance(count, count * STEPS_PER_LINE);
  return withGroups(walker.lines).filter(({ line }) => {
    if (flatContains(line.node, node) || (touch === "added" && flatContains(node, line.node))) return true;
    return touch !== "state" && line.role === "" && enclosingBlock(line.node) === root;
  });
}
