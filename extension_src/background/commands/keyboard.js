import { inputCommand, perform } from "../action.js";
import { sendKeys } from "../keys.js";
import { callTarget } from "../targets.js";

const CLIPBOARD_COMMAND = /^(copy|cut|paste)/;

/** @type {import("../call.js").Commands} */
export const commands = {
  type: inputCommand(async (call, { target, strokes, clear, delayMs }, mode) => {
    await sendKeys(call, target, strokes, { mode, text: true, clear, delayMs });
  }),

  press: inputCommand(async (call, { target, stroke }, usual) => {
    // A trusted chord would reach the person's own clipboard.
    const mode = CLIPBOARD_COMMAND.test(stroke.command) ? "dom" : usual;
    return (await sendKeys(call, target, [stroke], { mode })).copied;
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
