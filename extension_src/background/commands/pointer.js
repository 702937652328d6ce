import { inputCommand } from "../action.js";
import { clickAt, hoverAt } from "../pointer.js";

/** @type {import("../call.js").Commands} */
export const commands = {
  click: inputCommand(async (call, args, mode) => void (await clickAt(call, args.target, { ...args, mode }))),
  hover: inputCommand(async (call, { target }, mode) => void (await hoverAt(call, target, mode))),
};
