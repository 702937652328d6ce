// What an element is to someone who looks at the page: its role, its name, and what its rows show.
// A description is plain data. core/same-item.js compares two of one element.

import { cachedPerRead, withReadCache } from "../core/read-cache.js";
import { onRelease } from "../core/release.js";
import { isSameItem } from "../core/same-item.js";
import { comparableText } from "../core/text.js";
import { isTextField } from "./editable.js";
import { flatChildren } from "./flat-tree.js";
import { searchesHiddenSelect } from "./forms.js";
import { referencedBy } from "./labels.js";
import { ROW_SELECTOR, rowsAround } from "./rows.js";
import { isElementNode, isTextNode, safeDom } from "./safe-dom.js";
import { isSecret } from "./secrets.js";

/** @import { Row } from "./rows.js" */

/**
 * @typedef {object} RowContent
 * @property {string[]} texts In document order, with the values of text fields.
 * @property {string[]} labels Of its buttons, which may relabel themselves.
 *
 * @typedef {RowContent & {key: string, neighbours: RowContent[]}} RowDescription
 *   `key` is from its key and index attributes. Where that settles which item it is, it has no content.
 *
 * @typedef {object} Description
 * @property {string} role Its `role` attribute, or else its tag.
 * @property {string} name As its markup gives it. Every ref has a description, so no style is computed for one.
 * @property {RowDescription[]} rows Innermost first.
 */

const BUTTONS = "button, [role=button], [role=switch]";
const UNREAD_TAGS = new Set(["script", "select", "style", "template", "textarea"]);
const VALUE_HOLDERS = "[role=combobox], [role=listbox], [role=textbox], [aria-haspopup=listbox]";
const UNUSUAL_SPACE = /[^\S ]| {2}/;
const LONGEST_TEXT = 100;
const MOST_TEXTS = 24;
// With more than this, an element in no row is a part of the layout.
const MOST_LABELS = 6;
const MOST_NODES = 200;
// On each side of a row: how many are kept with its description, and how many are searched for an item that has moved.
const NEIGHBOURS = 3;
const SEARCHED_ROWS = 50;
const KEPT_ENTRIES = 200;

/** @type {RowContent} */
const NO_CONTENT = { texts: [], labels: [] };
/** What was typed into each row. @type {WeakMap<Element, string[]>} */
const entries = new WeakMap();

/** @param {string} text */
function shortText(text) {
  const trimmed = text.trim();
  if (trimmed.length <= LONGEST_TEXT && !UNUSUAL_SPACE.test(trimmed)) return trimmed;
  return comparableText(trimmed.slice(0, LONGEST_TEXT * 10)).slice(0, LONGEST_TEXT);
}

/** @param {Element} element */
function markupName(element) {
  if (!safeDom.hasAttributes(element)) return safeDom.tag(element) === "button" ? shortText(safeDom.text(element)) : "";
  if (safeDom.matches(element, VALUE_HOLDERS)) return "";
  const label = safeDom.attribute(element, "aria-label");
  if (label) return shortText(label);
  const labels = referencedBy(element, "aria-labelledby").map(safeDom.text).join(" ");
  const content = safeDom.matches(element, `${BUTTONS}, a, [role=link], [role=menuitem]`) ? safeDom.text(element) : "";
  const value = element instanceof HTMLInputElement && /button|submit/.test(element.type) ? element.value : "";
  return shortText(labels) || shortText(content) || shortText(value || (safeDom.attribute(element, "title") ?? ""));
}

/** A list may give `role=button` to whichever name has the focus, and that name still says which item the row is.
 * @param {Element} element @param {Element} row */
function isButton(element, row) {
  if (!safeDom.matches(element, BUTTONS)) return false;
  const other = row.previousElementSibling ?? row.nextElementSibling;
  if (!other || !safeDom.matches(element, "[role=button][tabindex]:not(button)")) return true;
  return safeDom.matches(other, "[role=button], :has([role=button])");
}

/** A field stands for a text only if it holds words; otherwise it keeps its column empty. @param {Element} field */
function fieldText(field) {
  const value = isTextField(field) ? field.value : field.firstElementChild ? "" : safeDom.text(field);
  return /\p{L}/u.test(value) && !isSecret(field) ? shortText(value) : "";
}

/** @type {(row: Element) => RowContent} */
const contentOf = cachedPerRead((/** @type {Element} */ row) => {
  /** @type {RowContent} */
  const content = { texts: [], labels: [] };
  const { texts, labels } = content;
  let nodes = 0;
  /** @param {Element} element */
  const visit = (element) => {
    const tag = safeDom.tag(element);
    if (UNREAD_TAGS.has(tag)) return;
    if (tag === "input") return void (isTextField(element) ? texts.push(fieldText(element)) : addLabel(element));
    const authored =
      safeDom.hasAttributes(element) && safeDom.matches(element, "[role], [aria-haspopup], [contenteditable]");
    if (tag === "button" || (authored && isButton(element, row))) return addLabel(element);
    if (authored) {
      if (safeDom.matches(element, VALUE_HOLDERS)) return void texts.push("");
      if (safeDom.matches(element, ":read-write")) return void texts.push(fieldText(element));
    }
    // The rows inside a row, such as a tree item's children, come and go.
    const mayBeRow = element !== row && texts.length > 0 && (authored || tag === "li" || tag === "tr");
    if (mayBeRow && safeDom.matches(element, ROW_SELECTOR)) return;
    if (tag === "img") labels.push(shortText(safeDom.attribute(element, "alt") ?? ""));
    let followsHiddenSelect = false;
    let followsField = false;
    for (const child of flatChildren(element, tag)) {
      if (++nodes > MOST_NODES || texts.length >= MOST_TEXTS) return;
      if (isElementNode(child)) {
        // What is drawn in its place shows a value and options, as a combobox does.
        if (followsHiddenSelect && [...safeDom.all(child, "input")].some(searchesHiddenSelect)) texts.push("");
        else if (!(followsField && child instanceof HTMLElement && child.style.position === "absolute")) visit(child);
        // The suggestions that float under a field come and go as it is typed in.
        followsField ||= child instanceof HTMLInputElement && child.autocomplete === "off";
        followsHiddenSelect = child instanceof HTMLSelectElement && child.style.display === "none";
      } else {
        const text = isTextNode(child) && shortText(child.data);
        if (text) texts.push(text);
      }
    }
  };
  const addLabel = (/** @type {Element} */ control) => void labels.push(markupName(control));
  visit(row);
  return content;
});

/** An element that is its own row may be anything, such as a message among others, so its text is only a label.
 * @type {(element: Element) => RowContent} */
const contentAsLabels = cachedPerRead((/** @type {Element} */ element) => {
  const { texts, labels } = contentOf(element);
  return {
    texts: [],
    labels: isTextField(element) || texts.length + labels.length > MOST_LABELS ? [] : [...labels, ...texts],
  };
});

/** Each row is the neighbour of several, and asking the DOM costs more than looking it up. */
const placeOf = cachedPerRead((/** @type {Element} */ element) => {
  const tag = safeDom.tag(element);
  const shape = tag === "tr" ? `tr ${element.childElementCount}` : tag;
  const [previous, next] = [element.previousElementSibling, element.nextElementSibling].map((one) =>
    one instanceof Element ? one : null,
  );
  return { shape, previous, next };
});

/** @param {Row} row @param {number} reach On each side. @returns {RowContent[]} Of the siblings that are made like it. */
function contentBeside({ element, kind }, reach) {
  const own = placeOf(element);
  const found = [];
  for (const step of /** @type {const} */ (["previous", "next"])) {
    let sibling = own[step];
    for (let left = reach; sibling && left > 0; left--) {
      const place = placeOf(sibling);
      if (place.shape === own.shape) found.push(kind === "single" ? contentAsLabels(sibling) : contentOf(sibling));
      sibling = place[step];
    }
  }
  return found;
}

/** @param {Row} row @param {boolean} withContent @returns {RowDescription} */
function describeRow(row, withContent) {
  const key = row.keys.map((name) => safeDom.attribute(row.element, name)).join("\n");
  // A small number may be a place in the list, whatever its attribute is called.
  const isSettled = row.keys.some((name) => !/index|idx|posinset|row$/.test(name)) && !/(^|\D)\d{1,3}$/m.test(key);
  if (!withContent || isSettled) return { key, ...NO_CONTENT, neighbours: [] };
  const { texts, labels } = row.kind === "single" ? contentAsLabels(row.element) : contentOf(row.element);
  return { key, texts, labels, neighbours: contentBeside(row, NEIGHBOURS) };
}

const describeWholeRow = cachedPerRead((/** @type {Row} */ row) => describeRow(row, true));

/** @param {Element} element @returns {Description} */
export function descriptionOf(element) {
  return withReadCache(() => {
    const name = markupName(element);
    // What a field holds names no row of that field: typing would change which of its rows are compared.
    const ownText = isTextField(element) ? fieldText(element) : "";
    let [inRow, named, inTableRow] = [false, false, false];
    const rows = rowsAround(element).map((row) => {
      const { kind, keys } = row;
      // A list inside a row may hold its actions, which are the same in every row.
      const counts = kind === "table" ? !inTableRow : kind === "guessed" ? !inRow : kind !== "keyed" && !named;
      const described = counts ? describeWholeRow(row) : describeRow(row, false);
      // What is only repeated may be a field of a row, and a key on the control itself may name its action.
      if (kind !== "repeated" && kind !== "single" && (row.element !== element || !keys.length || kind === "list")) {
        inRow = true;
        named ||= keys.length > 0 || described.texts.some((text) => text && text !== name && text !== ownText);
      }
      inTableRow ||= kind === "table";
      return described;
    });
    return { role: safeDom.attribute(element, "role") ?? safeDom.tag(element), name, rows };
  });
}

/**
 * Whether the element stands for the item that it did when it was described.
 * @param {Element} element @param {Description} shown @param {Description} [now]
 */
export function showsSameItem(element, shown, now) {
  const isSame = withReadCache(() =>
    isSameItem(shown, now ?? descriptionOf(element), (index) => {
      const row = rowsAround(element)[index];
      return { others: contentBeside(row, SEARCHED_ROWS), entered: entries.get(row.element) ?? [] };
    }),
  );
  // What was typed belongs to the item that has gone.
  if (!isSame) for (const row of rowsAround(element)) entries.delete(row.element);
  return isSame;
}

/** A row that comes to show this text has been edited, not reused. @param {Element} field @param {string} text */
export function noteEntered(field, text) {
  for (const { element } of rowsAround(field))
    entries.set(element, [...(entries.get(element) ?? []).slice(1 - KEPT_ENTRIES), shortText(text)]);
}

/** @param {Event} event */
function noteInput(event) {
  const [field] = event.composedPath();
  if (!(field instanceof HTMLElement) || isSecret(field)) return;
  if (field instanceof HTMLSelectElement) noteEntered(field, field.selectedOptions[0]?.label ?? "");
  else if (isTextField(field)) noteEntered(field, field.value);
  else if (field.isContentEditable) noteEntered(field, safeDom.text(field));
}

export function listenToEdits() {
  addEventListener("input", noteInput, true);
}

onRelease(() => removeEventListener("input", noteInput, true));
