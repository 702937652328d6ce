// The last step of choosing in a custom select: close its list, and check what it holds.

import { quote } from "../../shared/failure.js";
import { leaveControl } from "../act/leave.js";
import { withdrawLostClicks } from "../act/press.js";
import { nextTask } from "../core/waiting.js";
import { focusedElement } from "../dom/editable.js";
import { flatClosest, flatContains } from "../dom/flat-tree.js";
import { queryDeep } from "../dom/query.js";
import { currentSelect } from "./custom-select.js";
import { CUSTOM_OPTIONS } from "./option-list.js";
import { optionLabel } from "./options.js";
import { expectToStay, rejectedValue } from "./read-back.js";
import { wordsOf } from "./select-box.js";
import { displaysValue } from "./select-steps.js";
import { heldTexts, surplusOf } from "./surplus.js";

/** @import { ControlNote, FinishChoiceArgs } from "../../shared/protocol.js" */

/** Whether the rows are in a dialog of their own with buttons such as OK and Cancel. @param {Element[]} rows @param {Element} control */
function awaitsConfirmation(rows, control) {
  const dialog = flatClosest(rows[0] ?? null, (box) => box.matches("dialog, [role$=dialog]"));
  if (!dialog || flatContains(dialog, control)) return false;
  const isAction = (/** @type {Element} */ button) =>
    wordsOf(button) && button.checkVisibility() && !button.matches(`[aria-checked], ${CUSTOM_OPTIONS}`);
  return queryDeep(dialog, "button, [role=button]").filter(isAction).length > 1;
}

/**
 * Closes the list, and checks that the select holds just what was chosen.
 * @param {FinishChoiceArgs} args @returns {Promise<ControlNote | undefined>}
 */
export async function finishChoice({ leave }) {
  const select = currentSelect();
  const { list, box, control } = select;
  const held = [...select.held.values()];
  const [extra] = surplusOf(select);
  const extraLabel = extra && optionLabel(extra);
  const rows = list.isOpen() ? list.options() : [];
  const marks = held
    .flatMap(([label]) => rows.find((row) => optionLabel(row) === label) ?? [])
    .map((row) => list.isMarked(row));
  const shown = held.filter((names) => select.shows(names));
  // Closing such a dialog cancels the choice.
  if (!extra && !shown.length && awaitsConfirmation(rows, control)) {
    select.observer.disconnect();
    return { code: "choiceAwaitsButton" };
  }
  await select.close();
  if (leave && flatContains(box, focusedElement())) await leaveControl(focusedElement(), leave);
  await nextTask();
  select.observer.disconnect();
  withdrawLostClicks();
  if (!control.isConnected) return select.note ?? (select.hadOthers() ? { code: "selectReplaced" } : undefined);
  if (extraLabel) throw rejectedValue(control, `also holds ${quote(extraLabel)}. Take that out with \`click\`.`);
  if (select.counted() > held.length)
    throw rejectedValue(control, "also holds other options. Take those out with `click`.");
  // An option without a value is the placeholder.
  const isKept = (/** @type {HTMLOptionElement} */ { label, value }) => value && select.shows([label]);
  const kept = !held.length && displaysValue(select) && [...list.seen.values()].find(isKept);
  if (kept) throw rejectedValue(control, `still holds ${quote(kept.label)}. Click what clears it, or choose another.`);
  // A list that is loaded by searching does not tell a choice from a placeholder.
  if (!held.length && displaysValue(select) && select.shown() && select.isBackAtStart())
    select.note ??= { code: "choiceStillShown" };
  const keptOnlyLast = shown.length === 1 && shown[0].includes(select.shown()) && !select.takesMany;
  if (
    held.length > 1 &&
    (keptOnlyLast || (marks.includes(true) && marks.includes(false) && shown.length < held.length))
  )
    throw rejectedValue(control, "does not keep all these options. Pass one, or click them with a modifier key.");
  const [lost] = held.find((names) => !shown.includes(names)) ?? [];
  const mayCountRest = select.texts().some((text) => /\d|…/.test(text.data) && !heldTexts(select).includes(text));
  const allMarked = marks.length === held.length && !marks.includes(false);
  if (lost && heldTexts(select).length && !mayCountRest && !allMarked)
    throw rejectedValue(control, `no longer shows ${quote(lost)}. Look at what it holds, and choose again.`);
  // Several chips may be drawn as the first and a count.
  const isUndone = () => shown.length > 0 && !shown.some((names) => select.shows(names)) && select.isBackAtStart();
  if (isUndone()) throw rejectedValue(control, "gave up the option as its list closed. Look at what the page says.");
  expectToStay(control, isUndone);
  return select.note;
}
