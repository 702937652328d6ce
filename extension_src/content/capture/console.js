// Passes what the console hook captures on to the background's log.

import { emit } from "../core/port.js";

/** @import { ConsoleBatch } from "../../shared/protocol.js" */

const BATCHED_MESSAGES = 1000;

/** @type {ConsoleBatch | undefined} */
let consoleBatch;

/** Messages of one task go to the background together. @param {string} text JSON from page/hooks/console.js. */
export function reportConsoleMessage(text) {
  const { level, texts, hasFormat, uncaught, url, line } = JSON.parse(text);
  if (!consoleBatch) {
    consoleBatch = { messages: [], dropped: 0, droppedErrors: 0 };
    Promise.resolve().then(() => {
      if (consoleBatch) emit("console", consoleBatch);
      consoleBatch = undefined;
    });
  }
  const message = {
    level: String(level),
    texts: Array.from(texts, (one) => String(one).slice(0, 4000)).slice(0, 50),
    hasFormat: Boolean(hasFormat),
    uncaught: Boolean(uncaught),
    url: url ? String(url) : undefined,
    line: Number(line) || undefined,
    timestamp: Date.now(),
  };
  if (consoleBatch.messages.push(message) <= BATCHED_MESSAGES) return;
  consoleBatch.dropped++;
  if (consoleBatch.messages.shift()?.level === "error") consoleBatch.droppedErrors++;
}
