import { inputModeFor, perform } from "../action.js";
import { sendKeys } from "../keys.js";
import { callTarget } from "../targets.js";

const CLIPBOARD_COMMAND = /^(copy|cut|paste)/;

/** @type {import("../call.js").Commands} */
export const commands = {
  type: (args, call) =>
    perform(call, args, async () => {
      const { target, strokes, clear, delayMs } = args;
      await sendKeys(call, target, strokes, { mode: await inputModeFor(call, args), text: true, clear, delayMs });
    }),

  press: (args, call) =>
    perform(call, args, async () => {
      const usual = await inputModeFor(call, args);
      // A trusted chord would reach the person's own clipboard.
      const mode = CLIPBOARD_COMMAND.test(args.stroke.command) ? "dom" : usual;
      return (await sendKeys(call, args.target, [args.stroke], { mode })).copied;
    }),

  paste: (args, call) =>
    perform(call, args, async () => {
      await callTarget(call, args.target ?? { focused: true }, "paste", { content: args.content });
    }),

  selectText: (args, call) =>
    perform(call, args, async () => {
      await callTarget(call, args.target, "selectText", { passage: args.passage });
    }),
};
