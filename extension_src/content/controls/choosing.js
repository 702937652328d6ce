// The steps of choosing in a custom select, between which the background clicks.

import { quote } from "../../shared/failure.js";
import { receivesPointer } from "../act/hit-test.js";
import { leaveControl } from "../act/leave.js";
import { withdrawLostClicks } from "../act/press.js";
import { afterPageFrame, becomesTrue, nextTask } from "../core/waiting.js";
import { focusedElement, isTextField, takesFocus } from "../dom/editable.js";
import { flatClosest, flatContains } from "../dom/flat-tree.js";
import { CUSTOM_SELECTS } from "../dom/forms.js";
import { scrollToElement } from "../dom/geometry.js";
import { referencedBy } from "../dom/labels.js";
import { queryDeep } from "../dom/query.js";
import { refOf } from "../dom/refs.js";
import { focusForKeys } from "../input/caret.js";
import { domKeystroke, namedKeystroke } from "../input/keyboard.js";
import { currentSelect, isCustomSelect, LIST_CLOSES_MS } from "./custom-select.js";
import { CUSTOM_OPTIONS, isInBranch, shownIcons } from "./option-list.js";
import {
  checkOptionEnabled,
  keepLabel,
  matchOption,
  noSuchOption,
  noteAlikeOptions,
  optionLabel,
  optionParts,
  optionThatAdds,
  optionValue,
} from "./options.js";
import { expectToStay, rejectedValue, STATE_CHANGE_MS } from "./read-back.js";
import { clearerOf, clearOfRemovers, faceOf, otherChips, removerOf, wordsOf } from "./select-box.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { ControlNote, FindOptionArgs, FindSurplusArgs, FinishChoiceArgs, FoundOption, OptionOutcome, Surplus, WantedOption } from "../../shared/protocol.js" */
/** @import { CustomSelect } from "./custom-select.js" */

const LIST_OPENS_MS = 250;
const LIST_LOADS_MS = 2000;
const SCROLLING_MS = 10_000;
const MOST_CHIPS = 200;

/** @param {CustomSelect} select @param {WantedOption} option */
function drawnMatch({ list }, { by, wanted }) {
  const options = list.options();
  // An index counts from the top of the list, of which only a part may be drawn.
  return typeof wanted === "number"
    ? matchOption(options, "label", [...list.seen.keys()][wanted] ?? "\0")
    : matchOption(options, by, wanted);
}

/** A menu's button may bear the name of an item, without that being chosen. @param {CustomSelect} select */
function displaysValue({ control }) {
  return isTextField(control) || control.matches(CUSTOM_SELECTS) || control.querySelector(CUSTOM_SELECTS) !== null;
}

/** @param {CustomSelect} select @param {string} key @param {number} keyCode */
async function pressKey(select, key, keyCode, held = /** @type {ReturnType<typeof namedKeystroke>[]} */ ([])) {
  const { control, box, list } = select;
  const focused = focusedElement();
  if (!flatContains(box, focused) && !list.holds(focused) && focused !== select.search?.field)
    focusForKeys(select.searchField() ?? [control, ...control.querySelectorAll("*")].find(takesFocus) ?? control);
  await domKeystroke(namedKeystroke(key, keyCode, { held }));
  await nextTask();
}

/** What to click for the list. In a dialog that is still opening, nothing takes the pointer yet. @param {Element} control */
async function openerOf(control) {
  await becomesTrue(() => receivesPointer(faceOf(control)), STATE_CHANGE_MS);
  return { opener: refOf(clearOfRemovers(faceOf(control))) };
}

/** After a click on the select. One that a click does not open is opened with the keyboard. */
export async function awaitList() {
  const select = currentSelect();
  const { list } = select;
  const isOffering = () => list.options().length > 0;
  if (!(await becomesTrue(() => list.expanded || isOffering(), LIST_OPENS_MS)))
    await pressKey(select, "ArrowDown", 40, [namedKeystroke("Alt", 18)]);
  await becomesTrue(isOffering, select.searchField() ? LIST_OPENS_MS : LIST_LOADS_MS);
  if (isOffering()) list.ignoresExpanded = !(await becomesTrue(() => list.expanded !== false, LIST_OPENS_MS));
}

/** Whether the list has only a row, without a role or a value, that says what was searched for. @param {CustomSelect} select */
function repeatsSearch({ list, search }) {
  const [row, other] = list.options();
  return row && !other && !row.matches(CUSTOM_OPTIONS) && !optionValue(row) && optionLabel(row) === search?.text;
}

/**
 * Such a row may add the text as a new value, and then repeats any other too. The real option's label need not be what
 * the page searches by, so its start is tried: the first word, or all but the last letter of a single one.
 * @param {CustomSelect} select @param {string} wanted @param {() => unknown} isFound
 */
async function searchPastRepeat(select, wanted, isFound) {
  const [start] = /^[\p{L}\p{N}]+(?=.)/u.exec(wanted) ?? [];
  if (!start) return;
  const repeatsStart = () => select.list.options().some((row) => optionLabel(row) === start && !optionValue(row));
  await select.searchFor(start);
  // The list may take a moment to follow.
  const adds = await becomesTrue(repeatsStart, LIST_OPENS_MS);
  if (adds && (await becomesTrue(isFound, LIST_LOADS_MS))) return;
  await select.searchFor(wanted);
  await becomesTrue(isFound, LIST_LOADS_MS);
  await afterPageFrame();
  if (adds && repeatsSearch(select)) select.note = { code: "optionAdded" };
}

/**
 * The ways to bring an option into view, each slower than the one before.
 * @type {Record<FindOptionArgs["way"], (select: CustomSelect, wanted: string | number, isFound: () => unknown, call: PageCall) => Promise<unknown>>}
 */
const WAYS_TO_OPTION = {
  look: async () => {},
  async search(select, wanted, isFound) {
    if (typeof wanted !== "string" || !select.searchField()) return;
    if (select.search?.text !== wanted || select.search.field.value !== wanted) await select.searchFor(wanted);
    await becomesTrue(isFound, LIST_LOADS_MS);
    await afterPageFrame();
    if (repeatsSearch(select)) await searchPastRepeat(select, wanted, isFound);
  },
  async scroll(select, wanted, isFound, call) {
    const { list } = select;
    const limit = Math.min(Date.now() + SCROLLING_MS, call.deadline - LIST_LOADS_MS);
    const hasEnd = await list.scrollUntil(() => call.isOver || isFound(), limit);
    if (!hasEnd && !isFound()) throw noSuchOption([...list.seen.values()], wanted, true);
  },
  // The page may search by another text than the label, or the list may have been still opening.
  async unfilter(select, wanted, isFound, call) {
    const searched = select.search !== undefined;
    await select.endSearch();
    if (searched && !select.list.isOpen()) await pressKey(select, "ArrowDown", 40, [namedKeystroke("Alt", 18)]);
    if (!(await becomesTrue(isFound, LIST_OPENS_MS))) await WAYS_TO_OPTION.scroll(select, wanted, isFound, call);
  },
};

/** @param {FindOptionArgs} args @param {PageCall} call @returns {Promise<FoundOption>} */
export async function findOption({ by, wanted, way }, call) {
  const select = currentSelect();
  const { list } = select;
  const isDrawnAsValue = (/** @type {string[]} */ names) => displaysValue(select) && select.draws(names);
  const isHeld = () => typeof wanted === "string" && isDrawnAsValue([wanted]);
  let find = () => drawnMatch(select, { by, wanted });
  await WAYS_TO_OPTION[way](select, wanted, () => find() || isHeld(), call);
  // A search or a choice changes what the row shows.
  if (way === "look" && !select.pressed && select.search === undefined) select.chosen?.check();
  if (!list.isOpen() && way === "look") return openerOf(select.control);
  // The rows above those in view count too.
  if (typeof wanted === "number" && list.isScrolled() && way !== "scroll") return {};
  if (!find() && way === "search" && select.mayAdd) find = () => optionThatAdds(list.options(), String(wanted));
  const drawn = find();
  if (drawn && !list.isPermanent && list.isClipped(drawn)) {
    // A virtual list answers with new rows.
    scrollToElement(drawn, "nearest");
    await afterPageFrame();
  }
  const option = find();
  // A list may leave out what is chosen.
  if (!option && !isHeld()) return {};
  const names = [...(option ? [optionLabel(option), optionParts(option)[0]] : []), by === "label" && wanted].filter(
    (name) => typeof name === "string",
  );
  select.counted();
  if (option && list.isOneOfMany(option)) select.takesMany = true;
  const isMarked = option && list.isMarked(option) && !mayOnlyBeHighlighted(select, option);
  // A second click on it would empty some selects.
  const isValue = isCustomSelect(select.control) && option?.ariaSelected === "true" && names.includes(select.value);
  if (
    !option ||
    isMarked ||
    isValue ||
    (isDrawnAsValue(names) && !(list.isOneOfMany(option) && option.ariaSelected === "false"))
  ) {
    select.held.set(wanted, names);
    await select.endSearch();
    return { chosen: true };
  }
  checkOptionEnabled(option);
  noteAlikeOptions(list.options(), option, wanted);
  keepLabel(option, names[0]);
  const pressed = {
    option,
    wanted,
    names,
    shown: select.shown(),
    icons: shownIcons(option).length,
    html: option.outerHTML,
  };
  // What the pointer's arrival changes in the option says nothing about the choice.
  option.addEventListener("pointerdown", () => Object.assign(pressed, { html: option.outerHTML }), {
    capture: true,
    once: true,
  });
  select.echoes.clear();
  select.pressed = pressed;
  return { option: refOf(option) };
}

/** After a failure: puts back the text that a search replaced, and closes the list. */
export async function abandonChoice() {
  const select = currentSelect();
  await select.endSearch();
  await select.close();
}

/** @param {WantedOption} args */
export function explainMissingOption({ wanted }) {
  const select = currentSelect();
  const failure = noSuchOption([...select.list.seen.values()], wanted);
  if (typeof wanted === "string" && wanted && select.searchField())
    failure.message += " If the field takes new values, `type` this one with `pressEnter`.";
  throw failure;
}

/** @param {CustomSelect} select */
function pressedOption(select) {
  return /** @type {NonNullable<CustomSelect["pressed"]>} */ (select.pressed);
}

/** The pressed option, which the page may have drawn anew, or given a word such as "selected". @param {CustomSelect} select */
function pressedRow(select) {
  const { option, names } = pressedOption(select);
  const options = select.list.options();
  const row = options.find((one) => optionLabel(one) === names[0]);
  if (row || !options.includes(option) || !select.list.isMarked(option)) return row;
  if (!names.some((name) => name && optionLabel(option).includes(name))) return undefined;
  keepLabel(option, names[0]);
  return option;
}

/** @param {CustomSelect} select */
function wasTaken(select) {
  const { list, control } = select;
  const { names, shown, option } = pressedOption(select);
  const row = pressedRow(select);
  if (!control.isConnected || select.draws(names) || names.some((name) => select.echoes.has(name))) return true;
  if (row && list.isMarked(row)) return true;
  const now = select.shown();
  const changed = now !== shown && now !== select.resting;
  // The text that was typed to search proves nothing while the option is still on offer.
  if (row && list.isOpen()) return now !== shown && names.includes(select.value);
  if (names.includes(select.value) || !displaysValue(select) || option.matches("[role=menuitem]")) return true;
  const others = [...list.seen.keys()].filter((label) => !select.resting.split("\n").includes(label));
  return changed && now !== "" && !select.shows(others);
}

/** What came of the press on the option. @returns {Promise<OptionOutcome>} */
export async function confirmOption() {
  const select = currentSelect();
  const { wanted, names, icons, html, option } = pressedOption(select);
  const lostMark = () => {
    const row = pressedRow(select);
    const wasSelected = /^<[^>]*aria-selected="true"/.test(html);
    return (
      row && select.list.isOpen() && (shownIcons(row).length < icons || (wasSelected && row.ariaSelected === "false"))
    );
  };
  await nextTask();
  await becomesTrue(() => wasTaken(select) || lostMark(), STATE_CHANGE_MS);
  // A page may show the value only once its server has it.
  if (!select.list.isOpen()) await becomesTrue(() => wasTaken(select), LIST_LOADS_MS);
  if (!wasTaken(select)) {
    if (lostMark()) return "dropped";
    if (!select.list.isOpen() || !option.isConnected || option.outerHTML === html) return "ignored";
    if (isInBranch(option) && option.ariaSelected !== "true") return "ignored";
    if (option.ariaSelected !== "true") select.note = { code: "choiceUnconfirmed", option: names[0] };
  }
  select.pressed = undefined;
  select.held.set(wanted, names);
  // A list that is about to close would seem to be open for the next option.
  if (!select.takesMany && !select.list.isPermanent) await becomesTrue(() => !select.list.isOpen(), LIST_CLOSES_MS);
  const selected = select.list.expanded ? select.list.options().filter((one) => one.ariaSelected === "true") : [];
  // A list that took one would have closed, or have let go of the other.
  if (!select.takesMany && selected.length > 1 && selected.some((one) => optionLabel(one) === names[0]))
    select.takesMany = select.list.takesMany = true;
  // Once the list has closed, what is in the field is the value.
  if (select.list.isOpen() && (select.takesMany || select.draws(names))) await select.endSearch();
  select.search = undefined;
  select.drawsChoices ||= select.draws(names);
  select.resting = select.shown();
  return "taken";
}

/** Moves through the list with the arrow key. @returns {Promise<boolean>} whether Enter would choose the option */
export async function highlightOption() {
  const select = currentSelect();
  const active = () => referencedBy(focusedElement(), "aria-activedescendant")[0] ?? focusedElement();
  const passed = new Set();
  for (const [key, keyCode] of /** @type {const} */ ([
    ["ArrowDown", 40],
    ["ArrowUp", 38],
  ])) {
    passed.clear();
    while (pressedRow(select) && active() !== pressedRow(select) && !passed.has(active())) {
      passed.add(active());
      await pressKey(select, key, keyCode);
    }
  }
  return active() === pressedRow(select);
}

export function rejectOption() {
  const select = currentSelect();
  const [label] = pressedOption(select).names;
  const selected = select.list.options().filter((one) => one.ariaSelected === "true");
  const mayBeFull = selected.length > (select.takesMany ? 0 : 1);
  const remedy = mayBeFull ? "If it holds as many as it may, empty it with `[]` first." : "Look at what the page says.";
  throw rejectedValue(select.control, `did not take the option ${quote(label)}. ${remedy}`);
}

/** @param {CustomSelect} select */
function heldTexts(select) {
  const names = [...select.held.values()].flat();
  return select.texts().filter((text) => names.includes(wordsOf(text)));
}

/**
 * A list that is searched may say `aria-selected` of an option that is or was under the keys. Then no chip agrees.
 * @param {CustomSelect} select @param {Element} option
 */
function mayOnlyBeHighlighted(select, option) {
  const selected = select.list.options().filter((one) => one.ariaSelected === "true");
  if (!selected.includes(option) || !select.searchField() || select.draws(selected.map(optionLabel))) return false;
  return selected.length === 1 || select.drawsChoices;
}

/** The marked options and the chips that were not asked for. @param {CustomSelect} select */
function surplusOf(select) {
  const { control, box, held } = select;
  if (!control.isConnected) return [];
  select.counted();
  const texts = heldTexts(select);
  const isHeld = (/** @type {Element} */ option) =>
    !mayOnlyBeHighlighted(select, option) || (held.size && !texts.length);
  return [...otherMarked(select).filter(isHeld), ...otherChips(texts, box, control)];
}

/** @param {CustomSelect} select */
function otherMarked(select) {
  const { list, held, takesMany } = select;
  const names = [...held.values()].map(([label]) => label);
  const mayBeOneOfMany = (/** @type {Element} */ option) =>
    list.isOneOfMany(option) ? takesMany || !held.size : !option.matches("[role^=menuitem], [aria-checked]");
  const options = list.isOpen() ? list.options() : [];
  const isMarked = (/** @type {Element} */ option) =>
    list.isMarked(option) || (!held.size && option.ariaSelected === "true" && select.draws([optionLabel(option)]));
  return options.filter((option) => !names.includes(optionLabel(option)) && mayBeOneOfMany(option) && isMarked(option));
}

/** Backspace in the empty field takes the last chip, or first highlights it. @param {CustomSelect} select */
async function removeAllChips(select) {
  const field = select.searchField();
  if (!field) return;
  await select.searchFor("");
  select.search = undefined;
  for (let presses = 0, idle = 0; idle < 2 && presses < MOST_CHIPS && focusedElement() === field; presses++) {
    const before = select.shown();
    await pressKey(select, "Backspace", 8);
    idle = (await becomesTrue(() => select.shown() !== before, LIST_CLOSES_MS)) ? 0 : idle + 1;
    await select.searchFor("");
  }
  select.search = undefined;
  select.held.clear();
  select.removed.length = 0;
  select.resting = select.shown();
}

/**
 * The next step to take out what a select that holds several had before.
 * @param {FindSurplusArgs} args
 * @returns {Promise<Surplus>}
 */
export async function findSurplus({ mayOpen, mayClear, missed }) {
  const select = currentSelect();
  const { list, control, held, removed } = select;
  if (missed) removed.pop();
  await becomesTrue(() => !surplusOf(select).some((one) => optionLabel(one) === removed.at(-1)), STATE_CHANGE_MS);
  if (!control.isConnected) return {};
  const mayHideSome = !held.size || (select.takesMany && !heldTexts(select).length) || select.counted() > held.size;
  if (mayOpen && mayHideSome && !list.isOpen()) return openerOf(control);
  const next = surplusOf(select).find((one) => !removed.includes(optionLabel(one)));
  if (!next && held.size) return {};
  const isOption = next && list.options().includes(next);
  if (!isOption) await select.close();
  const press = isOption ? next : next && removerOf(next);
  if (next && press) {
    removed.push(optionLabel(next));
    return { press: refOf(press) };
  }
  const clearer = !held.size && !removed.includes("") && select.shown() && clearerOf(control);
  if (clearer) {
    removed.push("");
    return { press: refOf(clearer) };
  }
  if (!mayClear) return {};
  await removeAllChips(select);
  return { cleared: true };
}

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
