// What followed a step in its own document: the texts that appeared, and a dialog with the person's answer.

import { clipText, comparableText } from "../core/text.js";
import { flatParent } from "../dom/flat-tree.js";
import { isElementNode, isTextNode, safeDom } from "../dom/safe-dom.js";
import { namesSecret, shownText } from "../dom/secrets.js";
import { isVisible } from "../dom/visibility.js";
import { amendStep, lastStep, pageSecretMasker } from "./steps.js";

/** @import { AnsweredWith } from "../../shared/protocol.js" */
/** @import { Captured } from "./steps.js" */

const ALERTS = "[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output";
const UNREAD_TEXT = "script, style, textarea, select, [contenteditable], [role=tooltip]";
const ALERT_MS = 5000;
// A person takes their time, and a page changes by itself too.
const TEXT_MS = 1000;
const MOST_NEW_TEXTS = 8;
const MOST_VISITED = 200;
const LONGEST_NEW_TEXT = 200;

/** @type {MutationObserver | undefined} */
let textObserver;
/** @type {Captured | undefined} Since this step the pointer has moved on, so a new text may be a tooltip. */
let leftStep;
/** @type {WeakMap<Captured, number>} */
const answeredAt = new WeakMap();

export function onPointerElsewhere() {
  leftStep = lastStep();
}

/** @param {Node} root @returns {Text[]} */
function textNodesOf(root) {
  if (!isElementNode(root)) return isTextNode(root) ? [root] : [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const found = [];
  while (found.length < MOST_VISITED && walker.nextNode()) found.push(/** @type {Text} */ (walker.currentNode));
  return found;
}

/** @param {MutationRecord[]} records */
function onTextChanges(records) {
  const last = lastStep();
  const age = last ? Date.now() - (answeredAt.get(last) ?? last.at) : ALERT_MS;
  if (!last || age >= ALERT_MS || ["fill", "type", "hover", "request_human"].includes(last.step.tool)) return;
  const { texts = [], alerts = [] } = last.step;
  const count = texts.length;
  const latest = records.slice(-MOST_VISITED);
  const removed = new Set(latest.flatMap((one) => [...one.removedNodes].flatMap(textNodesOf)).map(({ data }) => data));
  const nodes = latest.flatMap(({ type, target, addedNodes }) => (type === "childList" ? [...addedNodes] : [target]));
  const mask = pageSecretMasker();
  for (const node of nodes.flatMap(textNodesOf).slice(0, MOST_VISITED)) {
    const parent = flatParent(node);
    const whole = comparableText(shownText(node));
    const text = clipText(whole, LONGEST_NEW_TEXT);
    if (!parent || !/\p{L}/u.test(text) || texts.includes(text) || removed.has(node.data)) continue;
    const isAlert = safeDom.closest(parent, ALERTS) !== null;
    const counts = isAlert ? alerts.length : age < TEXT_MS && leftStep !== last ? texts.length : MOST_NEW_TEXTS;
    if (counts >= MOST_NEW_TEXTS || safeDom.closest(parent, UNREAD_TEXT)) continue;
    if (mask(whole) !== whole || !isVisible(parent)) continue;
    texts.push(text);
    if (isAlert) alerts.push(text);
  }
  if (texts.length > count) amendStep(last, { texts, alerts });
}

export function watchTexts() {
  textObserver ??= new MutationObserver(onTextChanges);
  textObserver.observe(document, { subtree: true, childList: true, characterData: true });
}

export function stopWatchingTexts() {
  textObserver?.disconnect();
}

/** The page can send this too, so it only ever adds to a step of the person's. @param {Event} event */
export function onDialog(event) {
  const last = lastStep();
  if (!last || last.step.dialog) return;
  /** @type {AnsweredWith} */
  const { type, message, accept, text } = JSON.parse(/** @type {CustomEvent} */ (event).detail);
  const dialog = { type: String(type), message: String(message).slice(0, 2000), accept: Boolean(accept) };
  answeredAt.set(last, Date.now());
  leftStep = undefined;
  if (!text || !namesSecret(dialog.message)) {
    return amendStep(last, { dialog: { ...dialog, text: typeof text === "string" ? text : undefined } });
  }
  const name = last.step.targets?.[0].name ?? "";
  const args = { message: `Press “${name}” and answer “${clipText(dialog.message, LONGEST_NEW_TEXT)}”.` };
  amendStep(last, { tool: "request_human", args, targets: undefined });
}
