// Whether a field holds what was typed into it. Editors indent and close brackets, and masks drop keys.

import { Failure, quote } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { emit } from "../core/port.js";
import { clipText, hasLetterOrDigit, isCutShort } from "../core/text.js";
import { becomesTrue } from "../core/waiting.js";
import { editorAroundHiddenInput, focusedElement, isTextField, takesText } from "../dom/editable.js";
import { editorText } from "../dom/editor-text.js";
import { CELLS } from "../dom/rows.js";
import { isSecret } from "../dom/secrets.js";
import { selectionInField } from "../input/caret.js";
import { fieldFilling } from "./read-back.js";
import { watchValue } from "./watch.js";

/** @import { Keystroke } from "../../shared/protocol.js" */

const CATCH_UP_MS = 150;
const SHOWN_CHARS = 300;
// An editor draws all of a text that is shorter than this.
const ALL_DRAWN_CHARS = 500;
// After one of these a chat box or a field for tags rightly empties itself.
const SENDING_KEYS = ["Enter", ",", ";", " "];

/** @param {string} text */
function linesOf(text) {
  const lines = text
    .replace(/[\u200b\ufeff]/g, "")
    .replaceAll("\u00a0", " ")
    .split("\n");
  return lines.map((line) => line.trimEnd()).filter(Boolean);
}

/** Without white space, which editors draw in their own ways. @param {string} text */
function sizeOf(text) {
  return text.replace(/[\s\u200b]/g, "").length;
}

export class TypedText {
  #field;
  /** @type {Element | undefined} What shows the text, if the field has no value that does. */
  #editor;
  #before;
  #typed = "";
  /** The field's text on either side of the caret. */
  #around = ["", ""];
  /** How many of an editor's characters the typing leaves in place. */
  #kept = 0;
  #cellText = "";

  /** @param {Element} field focused, with its caret in place @param {string} before Its value before it was cleared. */
  constructor(field, before) {
    this.#field = field;
    this.#before = before;
    this.#editor = editorAroundHiddenInput(field, true) ?? (isTextField(field) ? undefined : field);
    if (this.#editor === field && takesText(field)) this.#kept = sizeOf(this.#read()) - sizeOf(String(getSelection()));
    if (field.matches(CELLS)) this.#cellText = this.#read();
    if (!isTextField(field)) return;
    const { anchor, focus } = selectionInField(field);
    this.#around = [field.value.slice(0, Math.min(anchor, focus)), field.value.slice(Math.max(anchor, focus))];
  }

  #read() {
    return this.#editor ? editorText(this.#editor) : /** @type {HTMLInputElement} */ (this.#field).value;
  }

  /** Call once the page has had the key. @param {Keystroke} stroke */
  add({ key, text }) {
    if (key !== "Enter") this.#typed += text;
    else if (!(this.#field instanceof HTMLInputElement)) this.#typed += "\n";
    const value = isTextField(this.#field) ? this.#field.value : this.#field.textContent;
    if (SENDING_KEYS.includes(key) && !value && (!this.#editor || this.#editor === this.#field)) {
      this.#typed = "";
      this.#around = ["", ""];
    }
  }

  #holdsTyped() {
    if (isTextField(this.#field) && this.#field.value === this.#around.join(this.#typed)) return true;
    // A mask shows its pattern once it has the focus, and the keys replace that.
    if (!this.#editor) return !hasLetterOrDigit(this.#before) && this.#read() === this.#typed;
    const [shown, typed] = [linesOf(this.#read()), linesOf(this.#typed)];
    if (!typed.length) return true;
    if (this.#editor === this.#field && this.#kept + this.#typed.length < ALL_DRAWN_CHARS) {
      // The first typed line may continue an old one, and the last be continued by one.
      const fits = (/** @type {string | undefined} */ line = "", /** @type {number} */ index) => {
        if (index === 0) return line.includes(typed[0].trim());
        return index === typed.length - 1 ? line.startsWith(typed[index]) : line === typed[index];
      };
      const hasRun = shown.some((_, start) => typed.every((_line, index) => fits(shown[start + index], index)));
      return hasRun && sizeOf(this.#read()) <= this.#kept + sizeOf(this.#typed);
    }
    // Only the lines in view are drawn, in any order, and perhaps wrapped.
    const isIndentedOtherwise = (/** @type {string} */ line) =>
      !shown.some((one) => one.startsWith(line)) && shown.some((one) => one.trim() === line.trim());
    const unspaced = (/** @type {string[]} */ lines) => lines.join("").replace(/\s/g, "");
    // A list of completions may take the Enter.
    const isJoined = (/** @type {string} */ line, /** @type {number} */ index) =>
      index > 0 &&
      !shown.some((one) => one.trim().startsWith(line.trim())) &&
      shown.some((one) => one.includes(line.trim()));
    if (typed.some(isJoined)) return false;
    return unspaced(shown).includes(unspaced(typed.slice(-1))) && !typed.slice(1).some(isIndentedOtherwise);
  }

  /** The end of the text is missing, as in a field with a length limit. */
  #isCutShort() {
    const field = this.#field;
    if (this.#editor)
      return (
        this.#editor === field &&
        !this.#kept &&
        this.#typed.length < ALL_DRAWN_CHARS &&
        isCutShort(this.#read(), this.#typed)
      );
    const { value, maxLength } = /** @type {HTMLInputElement} */ (field);
    const [before, after] = this.#around;
    const start = value.slice(0, value.length - after.length);
    const isFull = maxLength > 0 && value.length >= maxLength;
    return (
      value.endsWith(after) &&
      (isCutShort(start, before + this.#typed) || (isFull && (before + this.#typed).startsWith(start)))
    );
  }

  /** The page may correct or drop the text only as the field is left. */
  #watch() {
    const [field, before] = [this.#field, this.#before];
    if (this.#editor || !isTextField(field) || !field.value) return;
    watchValue(fieldFilling(field, field.value, before), { typed: true });
  }

  /** A grid may open an editor at the first key, or write the keys into the cell itself. */
  async #checkCell() {
    const isTaken = () => focusedElement() !== this.#field || this.#read() !== this.#cellText;
    if (await becomesTrue(isTaken, CATCH_UP_MS)) return;
    throw new Failure("value_rejected", `${describe(this.#field)} took none of the text. Use \`fill\`.`);
  }

  /** Fails if the field has only a part of the text, and notes any other difference. */
  async compare() {
    const field = this.#field;
    if (field.matches(CELLS) && !takesText(field)) return this.#checkCell();
    // The text has gone on to other fields, or to a part of a date, which shows it as a number.
    if (!takesText(field) || focusedElement() !== field || (field.role === "spinbutton" && this.#editor)) return;
    if (await becomesTrue(() => this.#holdsTyped(), CATCH_UP_MS)) return this.#watch();
    // An editor that draws on a canvas cannot be read.
    if (this.#editor?.querySelector("canvas") && !this.#read().trim()) return;
    const value = isSecret(field) ? undefined : clipText(this.#read(), SHOWN_CHARS);
    if (this.#isCutShort()) {
      const holds = value === undefined ? "" : `, and holds ${quote(value)}`;
      throw new Failure(
        "value_rejected",
        `${describe(field)} took only the start of the text${holds}. Check what it accepts.`,
      );
    }
    // Not a note of the action's, which an Enter that leaves the page would lose.
    emit("note", { code: this.#typed.includes("\n") ? "typedLinesDiffer" : "typedTextDiffers", value });
  }
}
