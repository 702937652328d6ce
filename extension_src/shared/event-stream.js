// Server-sent events, from the bytes of a response: https://html.spec.whatwg.org/#event-stream-interpretation

import { STREAM_MESSAGE_CHARS } from "./network.js";

// Enough for the log to see that a message is too long.
const KEPT_CHARS = STREAM_MESSAGE_CHARS + 100;

/** @param {(message: {event: string, text: string}) => void} onMessage @returns {(bytes: AllowSharedBufferSource) => void} */
export function eventStreamParser(onMessage) {
  const decoder = new TextDecoder();
  let [unfinished, event, data] = ["", "", ""];
  let endedInReturn = false;

  /** @param {string} line */
  function readLine(line) {
    const [, field, value = ""] = /^([^:]*)(?:: ?(.*))?$/s.exec(line) ?? [];
    if (field === "event") event = value;
    if (field === "data") data = `${data}${value}\n`.slice(0, KEPT_CHARS);
    if (line) return;
    if (data) onMessage({ event: event || "message", text: data.slice(0, -1) });
    [event, data] = ["", ""];
  }

  return (bytes) => {
    const text = decoder.decode(bytes, { stream: true });
    if (!text) return;
    const lines = (unfinished + (endedInReturn ? text.replace(/^\n/, "") : text)).split(/\r\n?|\n/);
    endedInReturn = text.endsWith("\r");
    unfinished = (lines.pop() ?? "").slice(0, KEPT_CHARS);
    lines.forEach(readLine);
  };
}
