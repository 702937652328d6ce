// Text that was filled into a combobox: whether it stands by itself, or only searches for an option to choose.

import { takeFocus } from "../act/focus.js";
import { leaveControl } from "../act/leave.js";
import { isMoment } from "../core/text.js";
import { becomesTrue, sleep } from "../core/waiting.js";
import { isTextField, takesText } from "../dom/editable.js";
import { flatContains, flatPath } from "../dom/flat-tree.js";
import { isInSearchForm, isSearchField } from "../dom/forms.js";
import { referencedBy } from "../dom/labels.js";
import { checkAcceptable } from "./constraints.js";
import { beginCustomChoice, currentSelect, LIST_CLOSES_MS } from "./custom-select.js";
import { matchOption, optionLabel, optionThatAdds } from "./options.js";
import { readBack } from "./read-back.js";
import { outsideOf } from "./select-box.js";
import { firePress } from "./slider-pointer.js";
import { isReformatOf } from "./value-matching.js";

/** @import { TextField } from "../dom/editable.js" */
/** @import { CustomSelect } from "./custom-select.js" */
/** @import { FillOptions } from "./read-back.js" */
/** @import { AwaitSuggestionArgs, TextOutcome } from "../../shared/protocol.js" */

// Pages search once the typing has paused, and a search that ran after the choice would open the list again.
const TYPING_PAUSE_MS = 350;
const OPTIONS_LOAD_MS = 2000;

/** @type {FillOptions | undefined} */
let fillOptions;

/** An input with no role may point to a list only once it has the focus. @param {Element} control @param {string} text */
export function opensListOnFocus(control, text) {
  if (!(control instanceof HTMLInputElement) || !takesText(control)) return false;
  checkAcceptable(control, text);
  takeFocus(control);
  const lists = ["aria-owns", "aria-controls"].flatMap((name) => referencedBy(control, name));
  // One that is part of the page, or of a command palette, is only filtered by the field.
  return lists.some((list) => list.role === "listbox" && isInPopup(list, control));
}

/** Call it before the text is entered. @param {TextField} field @param {string} text @param {FillOptions} options */
export function beginSuggestions(field, text, options) {
  fillOptions = options;
  const select = beginCustomChoice(field);
  select.search = { field, before: field.value, text };
  select.mayAdd = true;
  return select;
}

/** @param {CustomSelect} select */
function searchOf(select) {
  return /** @type {NonNullable<CustomSelect["search"]>} */ (select.search);
}

/** @param {CustomSelect} select */
function matchingOption(select) {
  const options = select.list.options();
  const { text } = searchOf(select);
  return matchOption(options, "label", text) ?? (options.length === 1 ? optionThatAdds(options, text) : undefined);
}

/** @param {AwaitSuggestionArgs} args @returns {Promise<boolean>} whether an option for the text has come */
export async function awaitSuggestion({ ms }) {
  const select = currentSelect();
  const paused = sleep(TYPING_PAUSE_MS);
  const isOffered = () => becomesTrue(() => matchingOption(select), ms);
  // A list that says it is open may still be fading in.
  const isOpening = () => select.list.expanded && !select.list.options().length;
  if (!((await isOffered()) || (isOpening() && (await isOffered())))) return false;
  await paused;
  return true;
}

/** @param {Element} field */
function pressOutside(field) {
  const outside = outsideOf(field);
  firePress(outside, "down");
  firePress(outside, "up");
}

/** An emptied field that was left may only search, and show its choice again once its list closes. @param {Element} field */
export async function closeListOf(field) {
  if (field.ariaExpanded !== "true") return;
  pressOutside(field);
  await becomesTrue(() => isTextField(field) && field.value, LIST_CLOSES_MS);
}

/** @param {Element} option @param {Element} field */
function isInPopup(option, field) {
  return flatPath(option).some(
    (box) => !flatContains(box, field) && /absolute|fixed/.test(getComputedStyle(box).position),
  );
}

/**
 * An option that is the very text is chosen, unless that may start a search or run a command. Otherwise the field is
 * left, which a text that only searches does not survive. Unless the fill is to leave the field, a text that stands
 * keeps the focus and its suggestions.
 * @returns {Promise<TextOutcome>}
 */
export async function textOutcome() {
  const select = currentSelect();
  const { list } = select;
  const { leave, watch } = /** @type {FillOptions} */ (fillOptions);
  const { field, text, before } = searchOf(select);
  const [match, [offered]] = [matchingOption(select), list.options()];
  const searches = isSearchField(field);
  const mayAct = searches || list.wasOpen || match?.matches("a[href], a[href] *, :has(a[href])");
  if (!field.value && select.draws([text])) return { choose: true };
  if (match && !mayAct && optionLabel(match) === text) return { choose: true };
  const entered = field.value;
  const isDate = field.ariaHasPopup === "dialog" && isMoment(text);
  /** @returns {TextOutcome} */
  const stands = () => {
    select.observer.disconnect();
    const read = () => field.value;
    const outcome = () =>
      isReformatOf(read(), entered, before) || read() === entered
        ? "held"
        : select.draws([text])
          ? "elsewhere"
          : "lost";
    if (entered && field.isConnected) readBack({ control: field, before, read, outcome }, { watch });
    const needsNoOption = isInSearchForm(field) || text === before || isDate;
    return { choose: false, note: needsNoOption ? undefined : { code: "noOptionChosen" } };
  };
  // The caller may be about to pick from the list, and a search in an overlay closes when it is left.
  const isOverlay = mayAct && !(offered && isInPopup(offered, field)) && (searches || offered);
  if (!entered || (!leave && ((offered && !match) || isOverlay) && !select.draws([text]))) return stands();

  await leaveControl(field, { ...leave, submits: false });
  const losesText = () => becomesTrue(() => field.value !== entered, LIST_CLOSES_MS);
  let isLost = await losesText();
  // Some selects take no notice of the focus while their list is open, and drop the text at a press elsewhere.
  if (!isLost && field.isConnected && list.expanded && !list.wasOpen && list.options().length) {
    pressOutside(field);
    isLost = await losesText();
  }
  if (!field.isConnected) return stands();
  if (isLost && (match || select.draws([text]))) return { choose: true };
  // The page may reformat a text that it accepts, and a calendar has no option for a date that it refuses.
  if (isLost && (isDate || isReformatOf(field.value, text, before))) return stands();
  if (leave) return isLost ? { choose: true } : stands();
  await select.searchFor(text);
  if (!isLost) return stands();
  await becomesTrue(() => list.options().length, OPTIONS_LOAD_MS);
  return list.options().length && !matchingOption(select) ? stands() : { choose: true };
}
