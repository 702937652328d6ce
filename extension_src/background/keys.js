// The keyboard half of the action loop: focus, press each key once, and have the page confirm it.

import { platform } from "../platform/index.js";
import { Failure } from "./failure.js";
import { callFrame, leftPage, parentsOf } from "./frames.js";
import { untilInputGetsThrough } from "./probe.js";
import { callTarget } from "./targets.js";

/** @type {Record<string, number>} */
const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const NUMPAD = 3;
const MOST_FRAMES_CROSSED = 50;

/**
 * @typedef {import("./call.js").TabCall} TabCall
 * @typedef {{key: string, code: string, keyCode: number, text: string, location: number}} Key
 * @typedef {Key & {held: Key[], command: string, needsCommand?: boolean}} Keystroke bridge/keys.py makes these.
 */

/**
 * @param {string} key
 * @param {number} keyCode
 * @returns {Keystroke}
 */
export function plainKey(key, keyCode, text = "") {
  return { key, code: key, keyCode, text, location: 0, held: [], command: "" };
}

/**
 * @param {TabCall} call
 * @param {import("./targets.js").Target | null} target Without one, the keys follow the focus.
 * @param {Keystroke[]} strokes
 * @param {{mode: "trusted" | "dom", text?: boolean, clear?: boolean, delayMs?: number}} options
 * @returns {Promise<{copied?: object}>} What the last key yielded.
 */
export async function sendKeys(call, target, strokes, { mode, text = false, clear = false, delayMs = 0 }) {
  const trusted = mode === "trusted" && strokes.length > 0;
  const firstText = text ? strokes.findIndex((stroke) => stroke.text.trim()) : -1;
  let frameId = await prepareKeys(call, target ?? { focused: true }, { text, clear, trusted });
  let link = call.tab.links.get(frameId);
  let after = {};
  for (const [index, stroke] of strokes.entries()) {
    const last = index === strokes.length - 1;
    // Enter must not send what a field held before it refused the text.
    const expectsText = firstText >= 0 && index >= firstText && (last || strokes[index + 1].key === "Enter");
    const progress = { stroke, expectsText, last };
    try {
      if (index && delayMs) await call.sleep(delayMs);
      // The rest of the text, perhaps a password, must not go to another document.
      if (call.tab.links.get(frameId) !== link) throw leftPage();
      if (trusted) await sendTrusted(call, "Input.dispatchKeyEvent", keyEvents(stroke));
      if (call.tab.links.get(frameId) !== link) throw leftPage();
      const result = await callFrame(call, frameId, trusted ? "confirmKey" : "pressDomKey", progress);
      if (result.tabTo !== undefined) await tabAcrossFrames(call, frameId, result.tabTo, stroke.held.length > 0);
      if (result.refocus && !progress.last) {
        frameId = await prepareKeys(call, { focused: true }, { text, trusted });
        link = call.tab.links.get(frameId);
      }
      after = result;
    } catch (error) {
      if (error instanceof Failure && !progress.last)
        call.tab.note(`typing stopped after ${index + 1} of ${strokes.length} keys`);
      throw error;
    }
  }
  return after;
}

/**
 * @param {TabCall} call @param {import("./targets.js").Target} target @param {object} args
 * @returns {Promise<number>} The frame that has the focus.
 */
async function prepareKeys(call, target, args) {
  const { frameId, probe } = await callTarget(call, target, "prepareKeys", args);
  if (probe) await untilInputGetsThrough(call, frameId);
  return frameId;
}

/**
 * Sent without waiting for each, events keep their order.
 * @param {TabCall} call
 * @param {string} method
 * @param {object[]} events
 */
export async function sendTrusted(call, method, events) {
  call.check();
  call.checkNoDialog();
  call.sent = true;
  try {
    await call.race(Promise.all(events.map((params) => platform.cdp(call.tab, method, params))));
  } catch (error) {
    if (call.failure) for (const link of call.tab.links.values()) link.post({ cancel: call.id });
    // The page's confirmation and a dialog that the input raised come by different routes.
    else await call.until(() => call.action?.arrived, 100);
    throw error;
  }
}

/** As the debugger wants them. @param {string[]} held */
export function modifierBits(held) {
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
  const { text, command, needsCommand } = stroke;
  Object.assign(presses[presses.length - 1], { text, unmodifiedText: text, commands: needsCommand ? [command] : [] });
  return [...presses, ...keys.map((key, index) => event("keyUp", key, keys.slice(0, index))).reverse()];
}

/**
 * A synthetic Tab stops at a frame's edge, and is carried over it from here.
 * @param {TabCall} call
 * @param {number} start
 * @param {number | "parent" | undefined} first
 * @param {boolean} backwards
 */
async function tabAcrossFrames(call, start, first, backwards) {
  const parents = await parentsOf(call.tab);
  let [frameId, next] = [start, first];
  for (let crossed = 0; next !== undefined && crossed < MOST_FRAMES_CROSSED; crossed++) {
    const from = next === "parent" ? frameId : undefined;
    frameId = next === "parent" ? (parents.get(frameId) ?? 0) : next;
    next = await callFrame(call, frameId, "continueTab", { from, backwards });
  }
}
