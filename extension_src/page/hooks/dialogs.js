// A native dialog would stop the page with no way to answer it.

import { tell } from "../channel.js";
import { applyFunction, replace } from "../patching.js";

/** @import { DialogDecision } from "../../shared/hook-messages.js" */

/** @param {string} type @param {(answer: DialogDecision, preset: unknown) => unknown} result */
function hookDialog(type, result) {
  replace(window, type, (native) => (/** @type {unknown[]} */ ...args) => {
    const defaultText = type === "prompt" ? `${args[1] ?? ""}` : "";
    const answer = tell("dialog", { type, message: args[0] === undefined ? "" : `${args[0]}`, defaultText });
    return answer ? result(answer, args[1]) : applyFunction(native, window, args);
  });
}

hookDialog("alert", () => undefined);
hookDialog("confirm", ({ accept }) => accept);
hookDialog("prompt", ({ accept, text }, preset) => (accept ? `${text ?? preset ?? ""}` : null));
