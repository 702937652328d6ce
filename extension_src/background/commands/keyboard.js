import { perform, performInput } from "../actions/action.js";
import { sendKeys } from "../actions/keys.js";
import { enterSecret } from "../actions/secret-entry.js";
import { callTarget } from "../frames/targets.js";

/** @import { Command } from "../core/call.js" */

const CLIPBOARD_COMMAND = /^(copy|cut|paste)/;

/** @type {Command<"type">} */
export async function type(args, call) {
  const { target, strokes, clear, delayMs, secret } = args;
  return performInput(call, args, async (mode) => {
    if (secret) {
      const { frameId } = await enterSecret(call, target ?? { focused: true }, secret, {
        byKeys: true,
        clear,
        delayMs,
      });
      if (strokes.length && !call.action?.navigation())
        await sendKeys(call, { focused: true, frameId }, strokes, { mode });
      return;
    }
    await sendKeys(call, target, strokes, { mode, text: true, clear, delayMs, compare: true });
  });
}

/** @type {Command<"press">} */
export async function press(args, call) {
  const { target, stroke } = args;
  return performInput(call, args, async (usual) => {
    // A trusted chord would reach the person's own clipboard.
    const mode = CLIPBOARD_COMMAND.test(stroke.command) ? "dom" : usual;
    return (await sendKeys(call, target, [stroke], { mode })).copied;
  });
}

/** @type {Command<"paste">} */
export async function paste(args, call) {
  return perform(call, args, async () => {
    await callTarget(call, args.target ?? { focused: true }, "paste", { content: args.content });
  });
}

/** @type {Command<"selectText">} */
export async function selectText(args, call) {
  return perform(call, args, async () => {
    await callTarget(call, args.target, "selectText", { passage: args.passage });
  });
}
