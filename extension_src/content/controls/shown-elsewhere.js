// Whether a text that has gone from a field has turned up in the page, as a tag, a chat message or a hidden value.
// Only what the page has added since counts: the same words may well have been there before.

import { onRelease } from "../core/release.js";
import { isTextField } from "../dom/editable.js";
import { flatClosest, flatContains, flatPath } from "../dom/flat-tree.js";
import { isOurs } from "../dom/own-nodes.js";
import { childNodesOf, safeDom } from "../dom/safe-dom.js";
import { isVisuallyHidden } from "../dom/seen.js";
import { isVisible } from "../dom/visibility.js";
import { hasWords, withoutSpace, wordsOf } from "./value-matching.js";

const KEPT_NODES = 500;
// Suggestions and complaints repeat the text without having taken it.
const ECHOES = "[role=listbox], [role=menu], [role=alert], [role=tooltip], script, style, textarea";
// A tag may have a word such as "Remove" with it. With more, it is a sentence about the text.
const MOST_OTHER_WORDS = 1;
// How far above one box of a code the others may be.
const ROW_LEVELS = 5;

/** @type {{node: Node, record: MutationRecord, order: number}[]} The latest nodes to be added or changed. */
let additions = [];
let count = 0;
/** @type {MutationObserver | undefined} */
let observer;

/** @param {MutationRecord[]} records */
function noteAdditions(records) {
  for (const record of records.slice(-KEPT_NODES)) {
    for (const node of record.type === "childList" ? record.addedNodes : [record.target])
      additions.push({ node, record, order: count++ });
  }
  if (additions.length > 2 * KEPT_NODES) additions = additions.slice(-KEPT_NODES);
}

export function stopNotingAdditions() {
  observer?.disconnect();
  additions = [];
}

onRelease(stopNotingAdditions);

/**
 * Call before the text is entered.
 * @param {Element} field @param {string} text @returns {() => boolean}
 */
export function expectElsewhere(field, text) {
  observer ??= new MutationObserver(noteAdditions);
  for (const root of new Set([document, field.getRootNode()]))
    observer.observe(root, { subtree: true, childList: true, characterDataOldValue: true, attributeFilter: ["value"] });
  noteAdditions(observer.takeRecords());
  const since = count;
  return () => {
    if (!text.trim()) return false;
    noteAdditions(observer?.takeRecords() ?? []);
    if (isSpreadOverRow(field, text)) return true;
    const tags = text.split(/[,;\n]/).filter((tag) => tag.trim());
    // A field for tags keeps the last one until it is ended. Any other text has taken the value's place.
    const rest = isTextField(field) ? field.value.trim() : "";
    if (rest && rest !== tags.at(-1)?.trim()) return false;
    const own = new Set(wordsOf(text));
    const shown = additions
      .filter(({ order }) => order >= since)
      .flatMap(({ node, record }) => {
        const replaced = [record.oldValue, ...[...record.removedNodes].map((old) => old.textContent)];
        const known = new Set(wordsOf(replaced.join(" ")));
        const isNewWord = (/** @type {string} */ word) =>
          /\p{L}\p{L}/u.test(word) && !own.has(word) && !known.has(word);
        return textsShownBy(node, field).filter((one) => wordsOf(one).filter(isNewWord).length <= MOST_OTHER_WORDS);
      })
      .join("\n");
    const sent = rest ? tags.slice(0, -1) : tags;
    return sent.length > 0 && sent.every((tag) => hasWords(shown, tag));
  };
}

/** @param {Node} node @param {Element} field @returns {string[]} */
function textsShownBy(node, field) {
  const element = node instanceof Element ? node : node.parentElement;
  if (!element?.isConnected || isOurs(element) || field.contains(element)) return [];
  // These hold the tags for the form.
  if (element instanceof HTMLOptionElement) return element.selected ? [element.text] : [];
  if (element instanceof HTMLInputElement) return element.type === "hidden" ? element.value.split(/[,;]/) : [];
  if (node instanceof Element) {
    const inner = childNodesOf(node).flatMap((child) => textsShownBy(child, field));
    return inner.length ? [...inner, safeDom.attribute(node, "title") ?? ""] : [];
  }
  const text = node instanceof Text ? node.data.trim() : "";
  const counts = text && !safeDom.closest(element, ECHOES) && !isComplaintAbout(field, element) && isVisible(element);
  // A field that grows with its text measures a copy of it off the screen.
  return counts && !isOffered(element, field) && !flatClosest(element, isVisuallyHidden) ? [text] : [];
}

/** Whether it is a row to click in a popup, as the options of a list without roles are. @param {Element} element @param {Element} field */
function isOffered(element, field) {
  if (getComputedStyle(element).cursor !== "pointer") return false;
  const floats = (/** @type {Element} */ box) => /absolute|fixed/.test(getComputedStyle(box).position);
  return flatPath(element).some((box) => floats(box) && !flatContains(box, field));
}

/** @param {Element} field @param {Element} element */
function isComplaintAbout(field, element) {
  const ids = ["aria-errormessage", "aria-describedby"].flatMap((name) => field.getAttribute(name)?.split(/\s+/) ?? []);
  return field.ariaInvalid === "true" && flatPath(element).some((box) => box.id && ids.includes(box.id));
}

/** A code or a card number that the page has dealt out to a row of boxes. @param {Element} field @param {string} text */
function isSpreadOverRow(field, text) {
  if (!(field instanceof HTMLInputElement) || !field.value) return false;
  const code = withoutSpace(text).replaceAll("-", "").toLowerCase();
  return flatPath(field)
    .slice(1, ROW_LEVELS + 1)
    .some((row) => {
      const boxes = /** @type {HTMLInputElement[]} */ ([...safeDom.all(row, "input:not([type=hidden])")]);
      const values = boxes.slice(boxes.indexOf(field)).map((box) => box.value.toLowerCase());
      return code.length > field.value.length && values.join("").startsWith(code);
    });
}
