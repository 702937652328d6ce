// What the prompt hooks ask and tell the content script. With a debugger they run before it, and in frames that it has
// not entered. They then go by what the debugger last said, and keep their messages until it connects.

import { on, tell } from "./channel.js";
import { onUnhook } from "./patching.js";

/** @import { FromHooks, ToHooks } from "../shared/hook-messages.js" */
/** @import { PromptKind } from "../shared/protocol.js" */

const MOST_UNDELIVERED = 100;

/** @type {ToHooks["promptState"] | undefined} */
let stateFromDebugger;
/** @type {(() => unknown)[]} */
const undelivered = [];

on("promptState", (state) => {
  stateFromDebugger = state;
});
// The page may have kept a hooked function.
onUnhook(() => {
  stateFromDebugger = undefined;
});
on("configured", () => {
  stateFromDebugger = undefined;
  for (const send of undelivered.splice(0)) send();
});

/** @template {"prompt" | "toWindow"} Type @param {Type} type @param {FromHooks[Type]["data"]} data */
export function tellOnceConnected(type, data) {
  const send = () => tell(type, data);
  if (!send() && undelivered.length < MOST_UNDELIVERED) undelivered.push(send);
}

export function preventsPrompts() {
  // An agent's input comes only with the content script, so real input without it is the person's.
  return (
    tell("preventsPrompts", undefined) ?? Boolean(stateFromDebugger?.prevents && !navigator.userActivation.isActive)
  );
}

/** Whether to keep this prompt from showing. If so, it has been reported. @param {PromptKind} kind @param {string} [detail] */
export function preventPrompt(kind, detail) {
  if (!preventsPrompts()) return false;
  tellOnceConnected("prompt", { kind, detail });
  return true;
}

export function describeOpener() {
  return tell("opener", undefined) ?? (window === window.top ? stateFromDebugger?.opener : undefined);
}
