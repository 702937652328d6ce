// A keyboard made of DOM events.

/** @typedef {{key: string, code: string, keyCode: number, text: string, location: number}} Key */
/** @typedef {Key & {held: Key[], command: string, needsCommand?: boolean, clipboard?: ClipboardContent}} Keystroke */
/**
 * What a key left for the caller: text that it copied, or a Tab that goes on in another frame.
 * @typedef {{copied?: ClipboardContent, tabTo?: Element | "parent"}} KeyOutcome
 */

/**
 * A key that the page code presses on its own account.
 * @param {string} key
 * @param {number} keyCode
 * @param {Partial<Keystroke>} [more]
 * @returns {Keystroke}
 */
function namedKeystroke(key, keyCode, more) {
  return { key, code: key, keyCode, text: "", location: 0, held: [], command: "", ...more };
}

function selectAllKeystroke() {
  const modifier = navigator.platform.startsWith("Mac") ? namedKeystroke("Meta", 91) : namedKeystroke("Control", 17);
  return namedKeystroke("a", 65, { code: "KeyA", held: [modifier], command: "selectAll" });
}

/**
 * @param {"keydown" | "keypress" | "keyup"} type
 * @param {Key} key
 * @param {Key[]} held
 * @returns {boolean} false if the page cancelled it
 */
function fireKey(type, { key, code, keyCode, text, location }, held) {
  const charCode = type === "keypress" ? (text.codePointAt(0) ?? 0) : 0;
  const number = charCode || keyCode;
  const modifiers = [...held.map((modifier) => modifier.key), ...(type === "keyup" ? [] : [key])];
  const init = { ...CANCELABLE, ...modifierFlags(modifiers), view: window, key, code, location, charCode };
  return focusedElement().dispatchEvent(new KeyboardEvent(type, { ...init, keyCode: number, which: number }));
}

/**
 * Presses and releases a key on whatever has the focus.
 * @param {Keystroke} stroke
 * @param {Element} [only] if the page moves the focus off this element mid-stroke, no text is entered
 * @returns {Promise<KeyOutcome & {handledByPage: boolean}>}
 */
async function domKeystroke(stroke, only) {
  const { held } = stroke;
  allowOnePopup();
  for (const [index, modifier] of held.entries()) fireKey("keydown", modifier, held.slice(0, index));
  const pressedOn = focusedElement();
  const allowed = fireKey("keydown", stroke, held) && (!stroke.text || fireKey("keypress", stroke, held));
  // After a real event the page's microtasks run, and frameworks render in those.
  await undefined;
  const strayed = only && stroke.text && focusedElement() !== only;
  const outcome = allowed && !strayed ? keyDefault(focusedElement(), stroke) : undefined;
  await undefined;
  const released = fireKey("keyup", stroke, held);
  if (allowed && released && stroke.key === " " && focusedElement() === pressedOn) spaceDefault(pressedOn);
  for (let index = held.length - 1; index >= 0; index--) fireKey("keyup", held[index], held.slice(0, index));
  return { ...outcome, handledByPage: !allowed };
}
