// Comboboxes, listboxes and menus that a page builds itself: recognising one, and what it shows while it is worked.

import { Failure } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { currentAction } from "../core/action.js";
import { hasLetterOrDigit } from "../core/text.js";
import { becomesTrue, nextTask } from "../core/waiting.js";
import { focusedElement, isTextField, takesText } from "../dom/editable.js";
import { BUBBLING } from "../dom/events.js";
import { flatClosest, flatContains, flatParent } from "../dom/flat-tree.js";
import { CUSTOM_SELECTS, searchesHiddenSelect } from "../dom/forms.js";
import { safeDom } from "../dom/safe-dom.js";
import { isVisible } from "../dom/visibility.js";
import { focusForKeys, selectAllIn } from "../input/caret.js";
import { editAtCaret } from "../input/editing.js";
import { moveFocus } from "../input/focus.js";
import { domKeystroke, namedKeystroke } from "../input/keyboard.js";
import { CUSTOM_OPTIONS, OptionList } from "./option-list.js";
import { ANNOUNCEMENTS, boxOf, CHIP_COUNT, faceOf, textsIn, wordsOf } from "./select-box.js";
import { firePress } from "./slider-pointer.js";

/** @import { ChosenTarget } from "../act/chosen-target.js" */
/** @import { TextField } from "../dom/editable.js" */
/** @import { ControlNote } from "../../shared/protocol.js" */

const OPENS_LIST = `${CUSTOM_SELECTS}, [aria-haspopup], [aria-expanded], [aria-autocomplete]`;
export const LIST_CLOSES_MS = 200;

/** An input that is only there for the focus may say so with ARIA or its input mode. @param {Element} element */
function takesTyping(element) {
  return (
    takesText(element) &&
    element.ariaReadOnly !== "true" &&
    !element.matches("[inputmode=none]:not([aria-autocomplete=list], [aria-haspopup=dialog])")
  );
}

/** One that has no text field of its own. @param {Element} element */
export function isCustomSelect(element) {
  return !takesTyping(element) && element.matches(CUSTOM_SELECTS);
}

/** A text field with a list. Whether it keeps a text that is no option shows only in use. @param {Element} element */
export function offersOptions(element) {
  if (!isTextField(element) || !takesTyping(element)) return false;
  // A message box also has a list, for mentions.
  const lists =
    element instanceof HTMLInputElement
      ? ", [aria-autocomplete=list], [aria-autocomplete=both], [aria-haspopup=listbox]"
      : "";
  return element.matches(`[role=combobox], [role=combobox] *${lists}`) || searchesHiddenSelect(element);
}

/** The select that the current action works on. The background clicks; this knows what came of it. */
export class CustomSelect {
  /** @type {{field: TextField, before: string, text: string} | undefined} The search that is in its text field. */
  search;
  /** @type {Map<string | number, string[]>} For each wanted option that it holds, the texts that may stand for it. */
  held = new Map();
  /** @type {{option: Element, wanted: string | number, names: string[], shown: string, icons: number, html: string} | undefined} */
  pressed;
  /** @type {Set<string>} Texts that the page has added outside the list since the last press. */
  echoes = new Set();
  /** An option has said that the list takes several. */
  takesMany = false;
  /** It has been seen to draw what is chosen. */
  drawsChoices = false;
  /** The text may be added as a new option, where the list offers that. */
  mayAdd = false;
  /** @type {ChosenTarget | undefined} */
  chosen;
  /** @type {string[]} The options that were not asked for and have been pressed to take them out, in that order. */
  removed = [];
  /** @type {ControlNote | undefined} For the result. */
  note;

  /** @param {Element} control */
  constructor(control) {
    this.control = control;
    this.action = currentAction()?.id;
    this.box = boxOf(control);
    this.list = new OptionList(control, this.box);
    this.focusBefore = focusedElement();
    /** @type {string} What it showed with no search in it. */
    this.resting = this.shown();
    this.initial = this.resting;
    this.hadChips = this.texts().some((text) =>
      flatClosest(flatParent(text), (box) => !flatContains(box, control) && !!safeDom.all(box, "button").length),
    );
    this.observer = new MutationObserver((records) => this.#notice(records));
    this.observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  }

  /** @param {MutationRecord[]} records */
  #notice(records) {
    if (currentAction()?.id !== this.action) return this.observer.disconnect();
    for (const { type, target, addedNodes } of records) {
      for (const node of type === "childList" ? addedNodes : [target]) {
        const element = node instanceof Element ? node : flatParent(node);
        if (!element) continue;
        if (node === element) this.list.changed.add(element);
        if (!this.pressed || type === "attributes" || !node.isConnected) continue;
        if (this.list.holds(element) || safeDom.closest(element, ANNOUNCEMENTS) || !isVisible(element)) continue;
        if (this.list.options().some((option) => flatContains(node, option) || flatContains(option, node))) continue;
        for (const part of [node, ...(node === element ? safeDom.all(element, "*") : [])])
          this.echoes.add(wordsOf(part));
      }
    }
  }

  texts() {
    return this.list.isPermanent && this.box === this.control && !this.control.matches("[role=combobox]")
      ? []
      : textsIn(this.box, (element) => this.list.holds(element));
  }

  /** The text in its input. */
  get value() {
    const inner = this.control.matches("[role=combobox]") ? "input[readonly], input[role=textbox]" : "input[readonly]";
    const fields = [this.control, ...this.control.querySelectorAll(inner)].filter(isTextField);
    // An arrow may be drawn as a read-only input too.
    return (fields.find(takesTyping) ?? fields[0])?.value.trim() ?? "";
  }

  /** All that it shows, for comparing. */
  shown() {
    return [...this.texts().map(wordsOf), this.value].filter(Boolean).join("\n");
  }

  /** How many options it holds at least, going by a count such as "+2" after its chips; 0 without one. */
  counted() {
    const texts = this.texts().map(wordsOf);
    const count = texts.map((text) => CHIP_COUNT.exec(text)?.[1]).find(Boolean);
    const labels = [...this.list.seen.keys()].filter((label) => !/^\+\s*\d+$/.test(label));
    // A list of dialling codes shows the like.
    if (!count || !labels.length || labels.some((label) => /\+\s*\d/.test(label))) return 0;
    // A search may have hidden the options of the chips.
    const hasChip = texts.some((text) => /\p{L}/u.test(text) && !CHIP_COUNT.test(text));
    const chips = labels.filter((label) => texts.includes(label)).length || Number(hasChip);
    if (chips) this.takesMany = this.list.takesMany = true;
    return chips && chips + Number(count);
  }

  /** Whether it takes several, and began with an option that is neither wanted nor known to be taken out. */
  hadOthers() {
    const dealtWith = [...this.held.values(), this.removed].flat().join("\n");
    const isOther = (/** @type {string} */ text) => hasLetterOrDigit(text) && !dealtWith.includes(text);
    return (this.takesMany || this.hadChips) && this.initial.split("\n").some(isOther);
  }

  isBackAtStart() {
    return [this.initial, ""].includes(this.shown());
  }

  /** Whether it draws one of these texts as its value, as a chip, or in a list with commas. @param {string[]} names */
  draws(names) {
    const { search } = this;
    // A page may draw a copy of the text that is being typed.
    const isCopy = (/** @type {string} */ text) =>
      text === search?.field.value && !this.resting.split("\n").includes(text);
    const texts = this.texts()
      .map(wordsOf)
      .filter((text) => !isCopy(text));
    const pieces = this.takesMany ? texts.flatMap((text) => [text, ...text.split(/\s*,\s*/)]) : texts;
    return pieces.some((text) => names.includes(text));
  }

  /** @param {string[]} names */
  shows(names) {
    return this.draws(names) || names.includes(this.value);
  }

  /** The field that filters the list: the control, or one that took the focus as the list opened. */
  searchField() {
    const focused = focusedElement();
    const related = flatContains(this.box, focused) || focused !== this.focusBefore;
    const fields = [
      this.search?.field,
      ...(related ? [focused] : []),
      this.control,
      ...this.box.querySelectorAll("input"),
    ];
    return fields.filter(isTextField).find((field) => takesTyping(field) && isVisible(field));
  }

  /** @param {string} text */
  async searchFor(text) {
    const field = this.searchField();
    if (!field) return;
    this.search = { field, before: this.search?.before ?? field.value, text };
    // A framework takes no notice of an edit that leaves the text as it was.
    if (field.value === text) await enterText(field, "");
    await enterText(field, text);
  }

  /** Puts back what the search replaced. */
  async endSearch() {
    const { search } = this;
    this.search = undefined;
    if (search?.field.value && search.field.value !== search.before && isVisible(search.field))
      await enterText(search.field, search.before);
  }

  /** Closes the list as a person would, if there is a way. */
  async close() {
    const { list, control } = this;
    const closes = () => becomesTrue(() => !list.isOpen(), LIST_CLOSES_MS);
    if (list.isPermanent || !control.isConnected || !list.isOpen()) return;
    // A search field that has gone with its list may still say that it is open, and Escape would go to something else.
    if (!control.checkVisibility() && !list.options().length) return;
    const pressEscape = async () => {
      await domKeystroke(namedKeystroke("Escape", 27));
      return closes();
    };
    const leave = () => {
      moveFocus(null);
      return closes();
    };
    // Escape may close a dialog along with the list in it, and empty a set of options that has the focus.
    const inDialog = flatClosest(control, (box) => safeDom.matches(box, "dialog, [role$=dialog], [popover]"));
    if (inDialog && !list.holds(focusedElement())) await ((await leave()) || (list.options().length && pressEscape()));
    else await ((await pressEscape()) || leave());
    // The browser's own close request, which some lists wait for, follows only a trusted Escape.
    if (list.expanded && list.options().length && isCustomSelect(control)) {
      const face = faceOf(control);
      firePress(face, "down");
      firePress(face, "up");
      if (!(await closes())) face.dispatchEvent(new MouseEvent("click", BUBBLING));
      await closes();
    }
  }
}

/** @param {TextField} field @param {string} text */
async function enterText(field, text) {
  focusForKeys(field);
  if (focusedElement() !== field) return;
  selectAllIn(field);
  // Not Backspace, which takes the last chip with it.
  if (text) editAtCaret(field, "insertText", text);
  else if (field.value) editAtCaret(field, "deleteContentBackward");
  // Older widgets search when a key is released.
  field.dispatchEvent(new KeyboardEvent("keyup", { bubbles: true, composed: true, key: "Unidentified" }));
  await nextTask();
}

/** @type {CustomSelect | undefined} */
let workedSelect;

export function currentSelect() {
  return /** @type {CustomSelect} */ (workedSelect);
}

/** A click in a text field does no harm, and tells whether it has a list. @param {Element} control */
function mayOpenList(control) {
  return control instanceof HTMLInputElement && takesTyping(control);
}

/** @param {Element} control */
export function beginCustomChoice(control) {
  // Opening a list takes a click, which must not land on an ordinary button or link.
  if (
    !control.closest(OPENS_LIST) &&
    !mayOpenList(control) &&
    !control.querySelector(`${OPENS_LIST}, ${CUSTOM_OPTIONS}`)
  ) {
    throw new Failure(
      "invalid_argument",
      `${describe(control)} is no select or combobox. Use \`click\` or \`fill\` on it.`,
    );
  }
  workedSelect?.observer.disconnect();
  workedSelect = new CustomSelect(control);
  return workedSelect;
}
