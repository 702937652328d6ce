// The keys that do more than edit a field or scroll the page.

import { roleOf } from "../aria/roles.js";
import { offersOptions } from "../controls/custom-select.js";
import { editingHostOf, takesText } from "../dom/editable.js";
import { MODIFIER_KEYS } from "../dom/events.js";
import { fingerprintOf } from "../locator/fingerprint.js";
import { noteGesture, recordAutofilled, recordTyping, takesOnlyKeys, textOf } from "./edits.js";
import { forgetTrail } from "./hovers.js";
import { addStep, amendStep, lastStep, withdrawStep } from "./steps.js";
import { eventTarget, heldModifiers } from "./targets.js";

/** @import { Captured } from "./steps.js" */

const MOVING_KEYS = /^(Arrow\w+|Home|End|Page(Up|Down))$/;
const ACTING_KEYS = /^(Enter|Escape|Delete|Backspace|F2| )$/;
// With Control or Command: those that are the browser's own, and those that edit a text.
const BROWSER_CHORDS = /^([ltwnrfpdhjq\d+=-]|Tab|Page(Up|Down)|Arrow(Left|Right))$/i;
const EDITING_CHORDS = /^([acvxzy]|Backspace|Delete|Insert|Home|End|Arrow\w+)$/i;
const WORKED_BY_BROWSER = "select, input:not([type=button], [type=submit], [type=reset], [type=image])";
const TERMINALS = ".xterm *, [aria-label*=terminal i]";
const LONGEST_SHORTCUT = 2;
const EDITOR_MS = 30;

/** @type {WeakMap<Captured, string>} */
const looseKeys = new WeakMap();

/** @param {Element} element */
function targetsFor(element) {
  return element.matches("html, body:not(:read-write)") ? undefined : [fingerprintOf(element)];
}

/**
 * Characters outside any field may be a password for a terminal or a keypad, so they stay in the page, and are the
 * person's step. Only a letter or two, as a shortcut is, are sent once nothing more follows.
 * @param {string} key
 */
function recordLooseKey(key) {
  let captured = lastStep();
  if (!captured?.finish || !looseKeys.has(captured)) {
    const args = { message: "Type what this page needs. It was not recorded, as it may be a secret." };
    const begun = addStep({ tool: "request_human", args });
    begun.finish = () => {
      const text = looseKeys.get(begun) ?? "";
      if (text.length <= LONGEST_SHORTCUT && !/\d/.test(text)) amendStep(begun, { tool: "type", args: { text } });
    };
    captured = begun;
  }
  looseKeys.set(captured, (looseKeys.get(captured) ?? "") + key);
}

/** @param {string} key @param {Element} editor */
function recordEditorKey(key, editor) {
  const last = lastStep();
  if (last?.element !== editor || last.step.tool !== "type") addStep({ tool: "type", args: { text: key } }, editor);
  else amendStep(last, { args: { text: last.step.args.text + key } });
}

/** @param {KeyboardEvent} event @param {Element} element @param {boolean} isChord */
function matters({ key, altKey }, element, isChord) {
  const inText = takesText(element) && !takesOnlyKeys(element);
  if (isChord) {
    const isBrowsers = BROWSER_CHORDS.test(key) || (altKey && /^F\d/.test(key));
    return !isBrowsers && !(inText && (EDITING_CHORDS.test(key) || altKey)) && !/^c$/i.test(key);
  }
  if (key === "Tab") return offersOptions(element) && element.ariaExpanded === "true";
  if (inText) return /^(Enter|Escape)$/.test(key) || (/^Arrow(Up|Down)$/.test(key) && offersOptions(element));
  if (element.matches(WORKED_BY_BROWSER))
    return key === "Enter" && element.matches("input:not([type=file], [type=color])");
  if (element.matches("html, body")) return ACTING_KEYS.test(key) && key !== " ";
  return ACTING_KEYS.test(key) || (MOVING_KEYS.test(key) && !element.matches("a, button:not([role], [aria-haspopup])"));
}

/** @param {KeyboardEvent} event */
export function onKeyDown(event) {
  const { key } = event;
  if (!key || event.isComposing || MODIFIER_KEYS.includes(key) || /^(Dead|Process|Unidentified|AltGraph)$/.test(key))
    return;
  const target = eventTarget(event);
  const element = editingHostOf(target) ?? target;
  noteGesture(element);
  forgetTrail();
  const held = event.getModifierState("AltGraph") ? [] : heldModifiers(event);
  const isChord = held.some((name) => name !== "Shift");
  const isCharacter = !isChord && [...key].length === 1;
  const last = lastStep();
  const isLoose = last?.finish && looseKeys.has(last) && (isCharacter || key === "Backspace");
  if (isLoose || (isCharacter && element.matches(TERMINALS))) return recordLooseKey(key);
  if (isCharacter && takesOnlyKeys(element)) return recordEditorKey(key, element);
  if (isCharacter && key !== " ")
    return takesText(element) || element.matches(WORKED_BY_BROWSER) || recordLooseKey(key);
  if (editingHostOf(element)) watchEditor(element, key);
  if (!matters(event, element, isChord)) return;
  if (key === "Enter") recordAutofilled(element);
  const clicks = !held.length && ((key === "Enter" && roleOf(element) === "link") || isPressedButton(key, element));
  const args = clicks ? {} : { key: [...held, key === " " ? "Space" : key].join("+") };
  addStep({ tool: clicks ? "click" : "press", args, targets: targetsFor(element) }, element);
}

/** @param {string} key @param {Element} element */
function isPressedButton(key, element) {
  return /^(Enter| )$/.test(key) && element.matches("button:not([role], [aria-haspopup]), input[type=submit]");
}

/** A rich-text editor takes Enter, Backspace or a paste for itself, with no `beforeinput`. @param {Element} editor @param {string} key */
function watchEditor(editor, key) {
  const [before, length] = [textOf(editor), editor.innerHTML.length];
  setTimeout(() => {
    const last = lastStep();
    // A message box that Enter has sent is empty by now.
    const hasNewLine = key === "Enter" && editor.innerHTML.length > length && textOf(editor).trim();
    if (hasNewLine && last?.step.tool === "press" && last.element === editor) withdrawStep(last);
    if (hasNewLine || (key !== "Enter" && lastStep()?.step.tool !== "press" && textOf(editor) !== before))
      recordTyping(editor);
  }, EDITOR_MS);
}
