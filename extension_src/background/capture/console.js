// A tab's console messages, from the debugger or from the page hooks.

import { formatMessage, MESSAGE_CHARS } from "../../shared/console.js";
import { events } from "../core/events.js";
import { needsHooks } from "../frames/injection.js";
import { isOpenToAgents } from "../policy/rules.js";
import { captureOf, isRecording } from "./logs.js";

/** @import { ConsoleEntry } from "../../shared/console.js" */
/** @import { FrameEventHandler } from "../frames/port.js" */
/** @import { Tab } from "../tabs/tabs.js" */

const LEVELS = ["debug", "log", "info", "warning", "error"];

/** @param {ConsoleEntry} message @param {string | undefined} session */
export function isVisibleMessage({ page, mentionedUrls = [] }, session) {
  return [page, ...mentionedUrls].every((url) => isOpenToAgents(url, session));
}

/** @param {Tab} tab @param {ConsoleEntry} message */
export function recordMessage(tab, message) {
  if (!isRecording(tab) || !isVisibleMessage(message, tab.owner)) return;
  message.message = message.message.slice(0, MESSAGE_CHARS);
  message.url = message.url?.slice(0, 500);
  captureOf(tab).console.add(message);
  events.emit("logged", tab, message);
  if (message.level === "error") countErrors(tab, 1);
}

/** The page has handled a rejection after all. @param {Tab} tab @param {string} exceptionId */
export function revokeException(tab, exceptionId) {
  const { entries } = captureOf(tab).console;
  const index = entries.findLastIndex((entry) => entry.exceptionId === exceptionId);
  if (index < 0) return;
  entries.splice(index, 1);
  countErrors(tab, -1);
}

/** Changes the count of new errors that the tab's next result gives. @param {Tab} tab @param {number} more */
export function countErrors(tab, more) {
  const count = (tab.notices.find((notice) => notice.kind === "errors")?.count ?? 0) + more;
  tab.notices = tab.notices.filter(({ kind }) => kind !== "errors");
  if (count > 0) tab.notify({ kind: "errors", count });
}

/** @type {FrameEventHandler<"console">} */
export function onConsoleBatch({ messages, dropped, droppedErrors }, tab, frameId) {
  const page = tab.ports.get(frameId)?.url ?? tab.url;
  // Hooks stay for a moment after the debugger has taken over.
  if (!needsHooks(tab) || !isOpenToAgents(page, tab.owner)) return;
  captureOf(tab).console.dropped += dropped;
  if (droppedErrors) countErrors(tab, droppedErrors);
  for (const { level, texts, hasFormat, ...about } of messages) {
    if (!LEVELS.includes(level)) continue;
    recordMessage(tab, { level, message: formatMessage(texts, hasFormat), ...about, page });
  }
}
