// Chrome drops keys and presses until a new page has shown content, or for half a second, and input that may have
// arrived is never sent again. So the release of no key goes first, until the page has seen one.

import { platform } from "../platform/index.js";
import { callFrame } from "./frames.js";
import { FRAME_MS } from "./time.js";

// The page may keep every key from us.
const GIVE_UP_MS = 2000;

/** @param {import("./call.js").TabCall} call @param {number} frameId */
export async function untilInputGetsThrough(call, frameId) {
  const limit = Math.min(Date.now() + GIVE_UP_MS, call.patience);
  for (;;) {
    await call.race(platform.cdp(call.tab, "Input.dispatchKeyEvent", { type: "keyUp", key: "Unidentified" }));
    if (await callFrame(call, frameId, "judgeProbe", { last: Date.now() > limit })) return;
    await call.sleep(FRAME_MS);
  }
}
