// The <select> element.

import { Failure } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { noteArrival } from "../core/action.js";
import { becomesTrue, nextTask } from "../core/waiting.js";
import { shownOptions } from "../dom/forms.js";
import { moveFocus } from "../input/focus.js";
import { pickOptions } from "../input/values.js";
import { checkOptionEnabled, matchOption, noSuchOption } from "./options.js";
import { expectToStay, undoneValue } from "./read-back.js";

/** @import { ChosenTarget } from "../act/chosen-target.js" */
/** @import { PageCall } from "../core/call.js" */
/** @import { OptionChoice } from "../../shared/protocol.js" */

// Options often load after another field was set.
const LATE_OPTIONS_MS = 1000;

/**
 * The options that a choice names.
 * @param {HTMLSelectElement} select
 * @param {OptionChoice} choice
 * @param {PageCall} call
 */
export async function nativeOptions(select, { by, wanted }, call) {
  if (!select.multiple && wanted.length !== 1) {
    throw new Failure("invalid_argument", `${describe(select)} holds one option. Pass exactly one.`);
  }
  const offered = () => (by === "index" ? [...select.options] : shownOptions(select));
  const missing = () => wanted.find((one) => !matchOption(offered(), by, one));
  if (
    !(await becomesTrue(
      () => missing() === undefined,
      Math.min(LATE_OPTIONS_MS, call.targetDeadline - Date.now() - 50),
    ))
  ) {
    throw noSuchOption(offered(), missing() ?? "");
  }
  const options = wanted.flatMap((one) => matchOption(offered(), by, one) ?? []);
  options.forEach(checkOptionEnabled);
  return options;
}

/** @param {HTMLSelectElement} select @param {OptionChoice} choice @param {PageCall} call @param {ChosenTarget} chosen */
export async function chooseNative(select, choice, call, chosen) {
  const options = await nativeOptions(select, choice, call);
  call.check();
  // A hidden select behind a widget may hand the focus on, which does no harm here.
  if (select.ariaHidden !== "true") moveFocus(select);
  chosen.check();
  noteArrival(call);
  pickOptions(select, options);
  await nextTask();
  const values = (/** @type {Iterable<HTMLOptionElement>} */ list) =>
    [...new Set([...list].map((one) => one.value))].sort().join();
  const isUndone = () => values(select.selectedOptions) !== values(options);
  // The choice may have sent its item to another row, and this select now shows that of another.
  if (chosen.hasChanged()) return;
  if (select.isConnected && isUndone()) throw undoneValue(select);
  expectToStay(select, isUndone);
}
