import assert from "node:assert/strict";
import { test } from "node:test";
import { eventStreamParser } from "../../../extension_src/shared/event-stream.js";

test("an event stream reads the same wherever its bytes are split", () => {
  const stream =
    "\ufeffdata:é\r\ndata:  b\r\n\r\n: note\nevent: lost\n\nevent: tick\rdata\r\rid: 1\ndata: c\n\ndata: open";
  const bytes = new TextEncoder().encode(stream);
  for (let at = 0; at <= bytes.length; at++) {
    /** @type {object[]} */
    const messages = [];
    const parse = eventStreamParser((message) => messages.push(message));
    parse(bytes.slice(0, at));
    parse(bytes.slice(at));
    assert.deepEqual(messages, [
      { event: "message", text: "é\n b" },
      { event: "tick", text: "" },
      { event: "message", text: "c" },
    ]);
  }
});
