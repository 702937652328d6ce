// Text as keystrokes, for the controls that `fill` has to type into. Key codes are those of a US keyboard.

import { namedKeystroke } from "./keyboard.js";

/** @import { Keystroke } from "../../shared/protocol.js" */

/** @type {Record<string, [string, number]>} What numbers, dates and codes are written with. */
const PUNCTUATION_KEYS = {
  " ": ["Space", 32],
  ":": ["Semicolon", 186],
  "+": ["Equal", 187],
  ",": ["Comma", 188],
  "-": ["Minus", 189],
  ".": ["Period", 190],
  "/": ["Slash", 191],
};

/** @param {string} text of one line @returns {Keystroke[]} */
export function keystrokesFor(text) {
  return [...text].map((character) => {
    const upper = character.toUpperCase();
    const prefix = /^\d$/.test(character) ? "Digit" : /^[a-z]$/i.test(character) && "Key";
    const [code, keyCode] = prefix ? [prefix + upper, upper.charCodeAt(0)] : (PUNCTUATION_KEYS[character] ?? ["", 0]);
    return namedKeystroke(character, keyCode, { code, text: character });
  });
}
