// Trusted input, through the debugger.

import { isMac } from "../../shared/system.js";
import { host } from "../host.js";
import { cdp } from "./cdp.js";

/** @import { Key, Keystroke, MouseButton, Point } from "../../shared/protocol.js" */
/** @import { MouseOptions, Platform, Tab } from "../interface.js" */

/** @type {Record<string, number>} */
const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const NUMPAD = 3;

/** @satisfies {Platform["mouse"]} */
export const mouse = {
  move(tab, point, { button, modifiers } = {}) {
    return dispatchMouse(tab, "mouseMoved", point, modifiers, button && { ...pressed(button), clickCount: 0 });
  },
  down(tab, point, { button = "left", clickCount = 1, modifiers } = {}) {
    return dispatchMouse(tab, "mousePressed", point, modifiers, { ...pressed(button), clickCount });
  },
  up(tab, point, { button = "left", clickCount = 1, modifiers } = {}) {
    return dispatchMouse(tab, "mouseReleased", point, modifiers, { button, clickCount });
  },
  wheel(tab, point, deltas) {
    return dispatchMouse(tab, "mouseWheel", point, [], deltas);
  },
};

/** @satisfies {Platform["keyboard"]} */
export const keyboard = {
  press: (tab, stroke) =>
    stroke.only === "text"
      ? cdp(tab, "Input.insertText", { text: stroke.text })
      : Promise.all(keyEvents(stroke).map((event) => cdp(tab, "Input.dispatchKeyEvent", event))),
  insertText: (tab, text) => cdp(tab, "Input.insertText", { text }),
  probe: (tab) => cdp(tab, "Input.dispatchKeyEvent", { type: "keyUp", key: "Unidentified" }),
};

/** @param {MouseButton} button */
function pressed(button) {
  return { button, buttons: BUTTON_BITS[button], force: 0.5 };
}

/** @param {Tab} tab @param {string} type @param {Point} point @param {MouseOptions["modifiers"]} modifiers @param {{button?: MouseButton, [name: string]: unknown}} [more] */
function dispatchMouse(tab, type, { x, y }, modifiers = [], more = {}) {
  // On macOS Control makes the left button a right one, and Meta does what Control does elsewhere.
  const swapsControl = more.button === "left" && modifiers.includes("Control") && isMac();
  if (swapsControl) host.note(tab, { code: "controlClickAsMeta" });
  const held = modifiers.map((key) => (swapsControl && key === "Control" ? "Meta" : key));
  return cdp(tab, "Input.dispatchMouseEvent", { type, x, y, modifiers: modifierBits(held), ...more });
}

/** As the debugger wants them. @param {string[]} held */
function modifierBits(held) {
  return held.reduce((bits, key) => bits | (MODIFIER_BITS[key] ?? 0), 0);
}

/** @param {Keystroke} stroke */
function keyEvents(stroke) {
  const keys = [...stroke.held, stroke];
  /** @type {(type: string, key: Key, down: Key[]) => object} */
  const event = (type, { key, code, keyCode, location }, down) => {
    const modifiers = modifierBits(down.map((one) => one.key));
    return { type, key, code, windowsVirtualKeyCode: keyCode, location, isKeypad: location === NUMPAD, modifiers };
  };
  const presses = keys.map((key, index) => event(key.text ? "keyDown" : "rawKeyDown", key, keys.slice(0, index + 1)));
  const { text, command, needsCommand, only, repeat, alreadyHeld = 0 } = stroke;
  Object.assign(presses[presses.length - 1], {
    text,
    unmodifiedText: text,
    autoRepeat: repeat,
    commands: needsCommand ? [command] : [],
  });
  const releases = keys.map((key, index) => event("keyUp", key, keys.slice(0, index)));
  return [
    ...(only === "up" ? [] : presses.slice(alreadyHeld)),
    ...(only === "down" ? [] : releases.slice(alreadyHeld).reverse()),
  ];
}
