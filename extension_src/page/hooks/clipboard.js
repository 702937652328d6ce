// Firefox hides from a page the data that an extension puts into an event, so a paste is filled from this side.

import { on } from "../channel.js";
import { listen } from "../patching.js";

/** @import { ToHooks } from "../../shared/hook-messages.js" */

/** @type {ToHooks["clipboard"] | undefined} */
let nextClipboardEvent;

on("clipboard", (next) => {
  nextClipboardEvent = next;
});

listen("paste", (event) => {
  if (event.isTrusted || nextClipboardEvent?.type !== "paste") return;
  for (const [format, data] of Object.entries(nextClipboardEvent.content)) event.clipboardData?.setData(format, data);
  nextClipboardEvent = undefined;
});
