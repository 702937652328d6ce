// The steps of finding and choosing an option in a custom select, between which the background clicks.

import { quote } from "../../shared/failure.js";
import { afterPageFrame, becomesTrue, nextTask } from "../core/waiting.js";
import { focusedElement } from "../dom/editable.js";
import { scrollToElement } from "../dom/geometry.js";
import { referencedBy } from "../dom/labels.js";
import { refOf } from "../dom/refs.js";
import { namedKeystroke } from "../input/keyboard.js";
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
import { rejectedValue, STATE_CHANGE_MS } from "./read-back.js";
import { displaysValue, mayOnlyBeHighlighted, openerOf, pressKey } from "./select-steps.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { FindOptionArgs, FoundOption, OptionOutcome, WantedOption } from "../../shared/protocol.js" */
/** @import { CustomSelect } from "./custom-select.js" */

const LIST_OPENS_MS = 250;
const LIST_LOADS_MS = 2000;
const SCROLLING_MS = 10_000;

/** @param {CustomSelect} select @param {WantedOption} option */
function drawnMatch({ list }, { by, wanted }) {
  const options = list.options();
  // An index counts from the top of the list, of which only a part may be drawn.
  return typeof wanted === "number"
    ? matchOption(options, "label", [...list.seen.keys()][wanted] ?? "\0")
    : matchOption(options, by, wanted);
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
