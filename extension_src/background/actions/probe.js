// Chrome drops keys and presses until a new page has shown content, or for half a second, and input that may have
// arrived is never sent again. So a keyup without a key is sent first, until the page has seen one.

import { platform } from "../../platform/index.js";
import { FRAME_MS } from "../../shared/time.js";
import { callFrame } from "../frames/frames.js";

/** @import { TabCall } from "../core/call.js" */

// The page may keep every key from us.
const GIVE_UP_MS = 2000;

/** @param {TabCall} call @param {number} frameId */
export async function probeInput(call, frameId) {
  const limit = Math.min(Date.now() + GIVE_UP_MS, call.targetDeadline);
  for (;;) {
    await call.race(platform.keyboard.probe(call.tab));
    if (await callFrame(call, frameId, "probeOutcome", { last: Date.now() > limit })) return;
    await call.sleep(FRAME_MS);
  }
}
