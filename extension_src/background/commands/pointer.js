import { performInput } from "../actions/action.js";
import { afterEditTimers } from "../actions/edit-timers.js";
import { setExpanded } from "../actions/expanding.js";
import { afterLoadingFrames } from "../actions/loading-frames.js";
import { clickAt, hoverAt, locatePointer } from "../actions/pointer.js";

/** @import { Command } from "../core/call.js" */

/** @type {Command<"click">} */
export async function click(args, call) {
  return performInput(call, args, async (mode) => {
    await afterEditTimers(call);
    await afterLoadingFrames(call);
    if (args.trial) await locatePointer(call, args.target, { pointer: true, ...args.aim });
    else await clickAt(call, args.target, { ...args, mode });
  });
}

/** @type {Command<"expand">} */
export async function expand(args, call) {
  return performInput(call, args, (mode) => setExpanded(call, args.target, args.expanded, mode));
}

/** @type {Command<"hover">} */
export async function hover(args, call) {
  return performInput(call, args, async (mode) => {
    if (args.trial) await locatePointer(call, args.target, { pointer: true, enabled: false, ...args.aim });
    else await hoverAt(call, args.target, mode, args);
  });
}
