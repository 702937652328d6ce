import { failedWith } from "../failure.js";
import { callFrame } from "../frames.js";
import { callTarget } from "../targets.js";

/** @type {import("../call.js").Commands} */
export const commands = {
  /** Any content operation that only reads, which is why a navigation can be answered by asking again. */
  async page({ operation, args, frameId, target, refs }, call) {
    if (target) return callTarget(call, target, operation, args, { refs });
    for (;;) {
      try {
        return await callFrame(call, frameId ?? 0, operation, args, { refs });
      } catch (error) {
        if (!failedWith(error, "disconnected") || !error.navigated) throw error;
      }
    }
  },
};
