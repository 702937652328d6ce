// A tab's console messages, from the debugger or from the page hooks.

import { on } from "../events.js";
import { needsHooks } from "../injection.js";
import { captureOf, isOpenToAgents } from "./logs.js";

export const MESSAGE_CHARS = 4000;
const LEVELS = ["debug", "log", "info", "warning", "error"];

/**
 * @typedef {import("../tabs.js").Tab} Tab
 * @typedef {object} Message
 * @property {string} level
 * @property {string} message
 * @property {string} [url] Of the source.
 * @property {number} [line]
 * @property {number} timestamp
 * @property {string} page The URL or origin of its frame.
 * @property {string[]} [concerns] The URLs in a remark of the browser's own, which names no frame.
 * @property {() => Promise<string>} [inFull] Looks deeper into the objects that it mentions.
 */

/** @param {string[]} texts The arguments, each described. @param {boolean} hasFormat The first was a string. */
export function formatMessage(texts, hasFormat) {
  if (!hasFormat || texts.length < 2) return texts.join(" ");
  const rest = texts.slice(1);
  const first = texts[0].replace(/%[sdifoOc%]/g, (specifier) => {
    if (specifier === "%%") return "%";
    const text = rest.shift() ?? specifier;
    if (text === specifier) return text;
    if (specifier === "%c") return "";
    return specifier === "%d" || specifier === "%i" ? String(Number.parseInt(text, 10)) : text;
  });
  return [first, ...rest].join(" ");
}

/** @param {Message} message */
export function isVisibleMessage({ page, concerns = [] }) {
  return [page, ...concerns].every(isOpenToAgents);
}

/** @param {Tab} tab @param {Message} message */
export function recordMessage(tab, message) {
  if (!tab.owner || !isVisibleMessage(message)) return;
  message.message = message.message.slice(0, MESSAGE_CHARS);
  message.url = message.url?.slice(0, 500);
  captureOf(tab).console.add(message);
  if (message.level === "error") countErrors(tab, 1);
}

/** Changes the count of new errors that the tab's next result gives. @param {Tab} tab @param {number} more */
export function countErrors(tab, more) {
  const count = (tab.notices.find(({ kind }) => kind === "errors")?.count ?? 0) + more;
  tab.notices = tab.notices.filter(({ kind }) => kind !== "errors");
  if (count > 0) tab.notify({ kind: "errors", count });
}

on("page:console", ({ messages, dropped, droppedErrors }, /** @type {Tab} */ tab, /** @type {number} */ frameId) => {
  const page = tab.links.get(frameId)?.url ?? tab.url;
  // Hooks stay for a moment after the debugger has taken over.
  if (!needsHooks(tab) || !isOpenToAgents(page)) return;
  captureOf(tab).console.dropped += dropped;
  if (droppedErrors) countErrors(tab, droppedErrors);
  for (const { level, texts, hasFormat, url, line, timestamp } of messages) {
    if (!LEVELS.includes(level)) continue;
    recordMessage(tab, { level, message: formatMessage(texts, hasFormat), url, line, timestamp, page });
  }
});
