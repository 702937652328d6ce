import { platform } from "../../platform/index.js";
import { failedWith } from "../../shared/failure.js";
import { callFrame } from "../frames/frames.js";
import { callTarget } from "../frames/targets.js";

/** @import { OperationName } from "../../shared/types.js" */
/** @import { Command } from "../core/call.js" */

/** Any content operation that only reads, which is why a navigation can be answered by asking again. @type {Command<"page">} */
export async function page({ frameId, target, refs, ...request }, call) {
  // The bridge's types pair each operation with its arguments.
  const { operation, args } = /** @type {{operation: OperationName, args: never}} */ (request);
  if (operation === "snapshot" && !frameId) await platform.lookUpListeners(call.tab);
  if (target) return callTarget(call, target, operation, args, { refs });
  for (;;) {
    try {
      return await callFrame(call, frameId ?? 0, operation, args, { refs });
    } catch (error) {
      if (!failedWith(error, "disconnected") || !error.navigated) throw error;
    }
  }
}
