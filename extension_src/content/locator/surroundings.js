// What tells an element from those that look the same: its row, the texts near it, and its place among them.

import { cachedPerRead } from "../core/read-cache.js";
import { clipText, comparableText, hasLetterOrDigit } from "../core/text.js";
import { isTextField } from "../dom/editable.js";
import { flatChildren, flatPath } from "../dom/flat-tree.js";
import { LABELABLE_TAGS, labelsOf, referencedBy } from "../dom/labels.js";
import { isOurs } from "../dom/own-nodes.js";
import { queryScope } from "../dom/query.js";
import { ROW_SELECTOR } from "../dom/rows.js";
import { isElementNode, isTextNode, safeDom } from "../dom/safe-dom.js";
import { isSecret, shownText } from "../dom/secrets.js";
import { canvasAround, isVisible, UNRENDERED_TAGS } from "../dom/visibility.js";

/** @import { Fingerprint } from "../../shared/protocol.js" */

const LONGEST_TEXT = 200;
const MOST_TEXTS = 12;
const MOST_NODES = 300;
const MOST_NEIGHBOURS = 4;
// On each side of a row, how many are compared with it.
const COMPARED_ROWS = 3;
// Every action pays for the search, so among more elements of one tag than this only those nearby are compared.
const MOST_COMPARED = 400;
const LABELLING_ATTRIBUTES = ["role", "type", "aria-label", "title", "placeholder", "alt"];
const DRAWN_FIELDS = "[role=spinbutton], [role=textbox], [role=searchbox], [role=slider]";
const MESSAGES = "output, [role=status], [role=alert], [role=log], [aria-live=polite], [aria-live=assertive]";
const UNREAD = "button, select, [role=button]:not([tabindex]), [role=listbox], [role=menu]";

/** The first texts that it shows, without the labels of its buttons. @type {(container: Element) => {text: string, node: Node}[]} */
const textsIn = cachedPerRead((/** @type {Element} */ container) => {
  /** @type {{text: string, node: Node}[]} */
  const found = [];
  let nodes = 0;
  /** @param {Node} node @param {string} raw */
  const add = (node, raw) => {
    const text = clipText(comparableText(raw.slice(0, LONGEST_TEXT * 10)), LONGEST_TEXT);
    if (hasLetterOrDigit(text)) found.push({ text, node });
  };
  /** @param {Element} element */
  const visit = (element) => {
    if (isTextField(element)) return add(element, isSecret(element) ? "" : element.value);
    for (const child of flatChildren(element)) {
      if (++nodes > MOST_NODES || found.length >= MOST_TEXTS) return;
      if (isTextNode(child)) add(child, shownText(child));
      else if (isElementNode(child) && isRead(child)) {
        // The rows inside a row, such as a tree item's children, come and go.
        const isInner =
          found.length && safeDom.matches(container, ROW_SELECTOR) && safeDom.matches(child, ROW_SELECTOR);
        if (!isInner) visit(child);
      }
    }
  };
  visit(container);
  return found;
});

/** @param {Element} element */
function isRead(element) {
  if (UNRENDERED_TAGS.has(safeDom.tag(element)) || safeDom.matches(element, UNREAD) || isOurs(element)) return false;
  if (safeDom.rendered(element) || getComputedStyle(element).display === "contents") return true;
  return Boolean(canvasAround(element)) && isVisible(element);
}

/** @param {Element} container @param {Element} element Its own texts are left out. */
function textsAround(container, element) {
  return textsIn(container)
    .filter(({ node }) => !Node.prototype.contains.call(element, node))
    .map(({ text }) => text);
}

/** @param {Element | null} holder Of a text. */
function isInField(holder) {
  return Boolean(holder && (safeDom.matches(holder, ":read-write") || safeDom.closest(holder, DRAWN_FIELDS)));
}

/** Without what fields hold, messages, and the rows of other lists: those are data. @param {Element} container @param {Element} element */
function textsBeside(container, element) {
  const path = flatPath(element);
  const isInOtherList = (/** @type {Element | null} */ holder) => {
    const list = holder && safeDom.closest(holder, ROW_SELECTOR)?.parentElement;
    return Boolean(list && !path.includes(list));
  };
  const isInMessage = (/** @type {Element | null} */ holder) => {
    const message = holder && safeDom.closest(holder, MESSAGES);
    return Boolean(message && !path.includes(message));
  };
  return textsIn(container)
    .filter(({ node }) => isTextNode(node) && !Node.prototype.contains.call(element, node))
    .filter(({ node }) => ![isInOtherList, isInField, isInMessage].some((isIn) => isIn(node.parentElement)))
    .map(({ text }) => text);
}

/** The same for elements that differ at most in their numbers. No style is computed for it. */
const lookOf = cachedPerRead((/** @type {Element} */ element) => {
  const tag = safeDom.tag(element);
  const labels = [...(LABELABLE_TAGS.has(tag) ? labelsOf(element) : []), ...referencedBy(element, "aria-labelledby")];
  const content = safeDom.matches(element, "select, textarea, :read-write") ? [] : [element];
  const texts = [...labels, ...content].map((one) => safeDom.text(one).trim().slice(0, LONGEST_TEXT));
  const attributes = LABELLING_ATTRIBUTES.map((name) => safeDom.attribute(element, name));
  return [...attributes, ...texts].join("\n").replace(/\d+/g, "0");
});

/** @param {Element} element */
const kindOf = (element) => safeDom.attribute(element, "class")?.split(" ")[0];

/** With itself, in document order. @param {Element} element @param {Element[]} path */
function lookAlikesOf(element, path) {
  const tag = safeDom.tag(element);
  const selector = CSS.escape(tag);
  let others = [...queryScope(safeDom.root(element), selector)];
  if (others.length > MOST_COMPARED) {
    const index = others.indexOf(element);
    others = others.slice(Math.max(0, index - MOST_COMPARED / 2), index + MOST_COMPARED / 2);
  }
  // A page is made of these, and only a class says what one is for.
  const isPlain = (tag === "div" || tag === "span") && !safeDom.attribute(element, "role");
  const [look, kind] = [lookOf(element), kindOf(element)];
  return others.filter(
    (other) =>
      other === element ||
      ((!isPlain || (kindOf(other) === kind && other.childElementCount === element.childElementCount)) &&
        lookOf(other) === look &&
        !path.includes(other) &&
        !Node.prototype.contains.call(element, other) &&
        isVisibleCached(other)),
  );
}

const isVisibleCached = cachedPerRead(isVisible);

/** @param {Element} row */
function rowsBeside(row) {
  const found = [];
  for (const step of /** @type {const} */ (["previousElementSibling", "nextElementSibling"])) {
    let sibling = row[step];
    for (let left = COMPARED_ROWS; sibling instanceof Element && left > 0; left--, sibling = sibling[step])
      found.push(sibling);
  }
  return found;
}

/** The widest element around it that holds none of `others`. @param {Element} element @param {Element[]} others */
function ownPartOf(element, others) {
  const shared = new Set(others.flatMap((other) => (other === element ? [] : flatPath(other))));
  return flatPath(element).findLast((around) => !shared.has(around)) ?? element;
}

/**
 * Its row is one with markup for it, or else the part of the page that it shares with no look-alike.
 * @param {Element} element @param {string} name
 * @returns {Pick<Fingerprint, "row" | "distinct" | "neighbours" | "place">}
 */
export function surroundingsOf(element, name) {
  const path = flatPath(element);
  const alike = lookAlikesOf(element, path);
  const index = alike.indexOf(element);
  const saysMore = (/** @type {Element} */ around) => textsAround(around, element).some((text) => text !== name);
  const near = alike.slice(Math.max(0, index - COMPARED_ROWS), index + COMPARED_ROWS + 1);
  const marked = path.find((around) => safeDom.matches(around, ROW_SELECTOR) && saysMore(around));
  const row = marked ?? (alike.length > 1 ? ownPartOf(element, near) : undefined);
  const beside = marked ? rowsBeside(marked) : near.flatMap((one) => (one === element ? [] : ownPartOf(one, near)));
  const common = new Set(beside.flatMap((other) => textsIn(other).map(({ text }) => text)));
  const texts = row ? textsAround(row, element) : [];
  const distinct = [...texts.keys()].filter((at) => !common.has(texts[at]));
  const nearest = path.slice(1, 6).find((around) => textsBeside(around, element).some((text) => text !== name));
  return {
    row: texts,
    // What follows the title of a part of the page may be anything.
    distinct: marked ? distinct : distinct.slice(0, 1),
    neighbours: nearest ? textsBeside(nearest, element).slice(0, MOST_NEIGHBOURS) : [],
    place: alike.length > 1 ? [index, alike.length] : undefined,
  };
}
