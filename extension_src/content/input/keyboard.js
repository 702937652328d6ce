// A keyboard made of DOM events.

import { focusedElement } from "../dom/editable.js";
import { CANCELABLE, modifierFlags } from "../dom/events.js";
import { editAtCaret } from "./editing.js";
import { afterFocusHandlers } from "./focus.js";
import { keyDefault, spaceDefault } from "./key-defaults.js";
import { allowOnePopup } from "./popups.js";

/** @import { ClipboardContent, Key, Keystroke } from "../../shared/protocol.js" */

/**
 * What a key left for the caller: text that it copied, or a Tab that goes on in another frame.
 * @typedef {{copied?: ClipboardContent, tabTo?: Element | "parent"}} KeyOutcome
 */

/** @typedef {{outcome?: ReturnType<typeof keyDefault>, allowed?: boolean, pressedOn?: Element}} KeyPress */

/** @type {KeyPress | undefined} Of a key that was left down. A space acts only as it goes up. */
let lastPress;

/**
 * A key that the content script presses by itself, such as Backspace to clear a field.
 * @param {string} key
 * @param {number} keyCode
 * @param {Partial<Keystroke>} [more]
 * @returns {Keystroke}
 */
export function namedKeystroke(key, keyCode, more) {
  return { key, code: key, keyCode, text: "", location: 0, held: [], command: "", ...more };
}

export function selectAllKeystroke() {
  const modifier = navigator.platform.startsWith("Mac") ? namedKeystroke("Meta", 91) : namedKeystroke("Control", 17);
  return namedKeystroke("a", 65, { code: "KeyA", held: [modifier], command: "selectAll" });
}

/**
 * @param {"keydown" | "keypress" | "keyup"} type
 * @param {Key & {repeat?: boolean}} key
 * @param {Key[]} held
 * @returns {boolean} false if the page cancelled it
 */
export function fireKey(type, { key, code, keyCode, text, location, repeat }, held) {
  const charCode = type === "keypress" ? (text.codePointAt(0) ?? 0) : 0;
  const number = charCode || keyCode;
  const modifiers = [...held.map((modifier) => modifier.key), ...(type === "keyup" ? [] : [key])];
  const init = {
    ...CANCELABLE,
    ...modifierFlags(modifiers),
    view: window,
    key,
    code,
    location,
    charCode,
    repeat: repeat && type !== "keyup",
  };
  return focusedElement().dispatchEvent(new KeyboardEvent(type, { ...init, keyCode: number, which: number }));
}

/**
 * Presses and releases a key on whatever has the focus.
 * @param {Keystroke} stroke
 * @param {Element} [only] if the page moves the focus off this element mid-stroke, no text is entered
 * @returns {Promise<KeyOutcome & {handledByPage: boolean}>}
 */
export async function domKeystroke(stroke, only) {
  const { held, alreadyHeld = 0 } = stroke;
  await afterFocusHandlers();
  if (stroke.only === "text") {
    editAtCaret(focusedElement(), "insertText", stroke.text);
    return { handledByPage: false };
  }
  const { outcome, allowed, pressedOn } = stroke.only === "up" ? (lastPress ?? {}) : await keyDown(stroke, only);
  lastPress = stroke.only === "down" ? { allowed, pressedOn } : undefined;
  if (stroke.only !== "down") {
    const released = fireKey("keyup", stroke, held);
    if (allowed && released && stroke.key === " " && focusedElement() === pressedOn) spaceDefault(pressedOn);
    for (let index = held.length - 1; index >= alreadyHeld; index--)
      fireKey("keyup", held[index], held.slice(0, index));
  }
  return { ...outcome, handledByPage: !allowed };
}

/** @param {Keystroke} stroke @param {Element} [only] @returns {Promise<KeyPress>} */
async function keyDown(stroke, only) {
  const { held, alreadyHeld = 0 } = stroke;
  allowOnePopup();
  for (let index = alreadyHeld; index < held.length; index++) fireKey("keydown", held[index], held.slice(0, index));
  const pressedOn = focusedElement();
  const allowed = fireKey("keydown", stroke, held) && (!stroke.text || fireKey("keypress", stroke, held));
  // After a real event the page's microtasks run, and frameworks render in those.
  await undefined;
  const focusMoved = only && stroke.text && focusedElement() !== only;
  const outcome = allowed && !focusMoved ? keyDefault(focusedElement(), stroke) : undefined;
  await undefined;
  return { outcome, allowed, pressedOn };
}
