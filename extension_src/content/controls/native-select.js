// The <select> element.

import { Failure } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { currentAction, noteArrival, noteForAction } from "../core/action.js";
import { emit } from "../core/port.js";
import { becomesTrue, nextTask } from "../core/waiting.js";
import { flatClosest } from "../dom/flat-tree.js";
import { formOwnerOf, shownOptions } from "../dom/forms.js";
import { safeDom } from "../dom/safe-dom.js";
import { isVisible } from "../dom/visibility.js";
import { moveFocus } from "../input/focus.js";
import { pickOptions } from "../input/values.js";
import { checkOptionEnabled, matchOption, noSuchOption, noteAlikeOptions } from "./options.js";
import { expectToStay, undoneValue } from "./read-back.js";
import { expectElsewhere } from "./shown-elsewhere.js";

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

/** Two lists with buttons between them that move options. What counts there is the list that an option is in.
 * @param {HTMLSelectElement} select */
function isOneOfPair(select) {
  if (!select.multiple || !isVisible(select)) return false;
  const listsIn = (/** @type {Element} */ box) => [...safeDom.all(box, "select[multiple]")].filter(isVisible);
  const box = flatClosest(select, (one) => listsIn(one).length > 1);
  if (!box || listsIn(box).length > 2 || listsIn(box).some((list) => formOwnerOf(list) !== formOwnerOf(select)))
    return false;
  const parts = [...safeDom.all(box, "select[multiple], button, a, [type=button], [role=button]")];
  const [one, other] = listsIn(box).map(safeDom.rect);
  if (one.bottom < other.top) return false;
  const [first, second] = listsIn(box).map((list) => parts.indexOf(list));
  return parts.slice(first + 1, second).filter(isVisible).length > 1;
}

/** @param {HTMLSelectElement} select @param {OptionChoice} choice @param {PageCall} call @param {ChosenTarget} chosen */
export async function chooseNative(select, choice, call, chosen) {
  const options = await nativeOptions(select, choice, call);
  call.check();
  // A hidden select behind a widget may hand the focus on, which does no harm here.
  if (select.ariaHidden !== "true") moveFocus(select);
  chosen.check();
  noteArrival(call);
  for (const [index, option] of options.entries()) noteAlikeOptions(shownOptions(select), option, choice.wanted[index]);
  // A note of the action's would be lost if another field fails.
  if (isOneOfPair(select)) emit("note", { code: "optionsOnlyHighlighted" });
  const isElsewhere = expectElsewhere(select, options.map(({ label }) => label).join());
  pickOptions(select, options);
  await nextTask();
  const values = (/** @type {Iterable<HTMLOptionElement>} */ list) =>
    [...new Set([...list].map((one) => one.value))].sort().join();
  const isUndone = () => values(select.selectedOptions) !== values(options);
  // The choice may have sent its item to another row, and this select now shows that of another.
  if (chosen.hasChanged()) return;
  // A menu of places to go to is put back for the visitor's return.
  if (currentAction()?.leaving) return;
  if (!select.isConnected || !isUndone()) return expectToStay(select, isUndone);
  // A select that adds something to the page goes back to its placeholder.
  if (select.value || !isElsewhere()) throw undoneValue(select);
  noteForAction({ code: "valueShownElsewhere" });
}
