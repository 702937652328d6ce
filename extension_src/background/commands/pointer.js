import { inputModeFor, perform } from "../action.js";
import { clickAt, hoverAt } from "../pointer.js";

/** @type {import("../call.js").Commands} */
export const commands = {
  click: (args, call) =>
    perform(call, args, async () => {
      await clickAt(call, args.target, { ...args, mode: await inputModeFor(call, args) });
    }),

  hover: (args, call) =>
    perform(call, args, async () => {
      await hoverAt(call, args.target, await inputModeFor(call, args));
    }),
};
