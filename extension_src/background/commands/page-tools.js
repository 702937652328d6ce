import { perform } from "../actions/action.js";
import { callFrame } from "../frames/frames.js";

/** @import { Command } from "../core/call.js" */

/** @type {Command<"callPageTool">} */
export async function callPageTool({ frameId, name, input, ...options }, call) {
  // For the journal and the popup.
  call.foundTargets.set("tool", { role: "tool", name });
  return perform(call, options, () => callFrame(call, frameId, "callPageTool", { name, input }, { changes: true }));
}
