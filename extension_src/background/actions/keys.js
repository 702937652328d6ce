// The keyboard half of the action loop: focus, press each key once, and have the page confirm it.

import { platform } from "../../platform/index.js";
import { Failure } from "../../shared/failure.js";
import { FRAME_MS } from "../../shared/time.js";
import { callFrame } from "../frames/frames.js";
import { pageNavigated } from "../frames/port.js";
import { callTarget } from "../frames/targets.js";
import { parentsOf } from "../frames/tree.js";
import { asStep } from "./action.js";
import { afterEditTimers } from "./edit-timers.js";
import { probeInput } from "./probe.js";

/** @import { KeyResult, Keystroke, TabDestination, Target } from "../../shared/protocol.js" */
/** @import { OperationArgs } from "../../shared/types.js" */
/** @import { TabCall } from "../core/call.js" */
/** @import { Mode } from "./action.js" */

const FOCUS_ARRIVES_MS = 500;

const MOST_FRAMES_CROSSED = 50;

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
 * @param {Target | null} target Without one, the keys follow the focus.
 * @param {Keystroke[]} strokes
 * @param {{mode: Mode, text?: boolean, clear?: boolean, delayMs?: number, compare?: boolean}} options
 *   `compare` has the page check that the field ends up with the text that was typed.
 * @returns {Promise<Partial<KeyResult>>} What the last key yielded.
 */
export async function sendKeys(call, target, strokes, options) {
  const { mode, text = false, clear = false, delayMs = 0, compare = false } = options;
  // An Enter at the end may send the text away.
  const endOfText = compare ? strokes.findLastIndex((stroke) => stroke.key !== "Enter") : -1;
  const trusted = mode === "trusted" && strokes.length > 0;
  const firstText = text ? strokes.findIndex((stroke) => stroke.text.trim()) : -1;
  const releases = strokes[0]?.only === "up";
  const enters = strokes[0]?.key === "Enter" && !strokes[0].only && !clear;
  const preparing = prepareKeys(call, target ?? { focused: true }, { text, clear, trusted, releases, enters });
  let frameId = await (strokes.length ? asStep(call, preparing) : preparing);
  let port = call.tab.ports.get(frameId);
  let after = {};
  const unblock = trusted && target ? blockKeysOutside(call, frameId) : undefined;
  for (const [index, stroke] of strokes.entries()) {
    const last = index === strokes.length - 1;
    // Enter must not send what a field held before it refused the text.
    const expectsText = firstText >= 0 && index >= firstText && (last || strokes[index + 1].key === "Enter");
    const progress = { stroke, expectsText, last, compare: index === endOfText };
    // From here on, `arrived` tells of this key alone.
    call.action?.nextStep();
    try {
      if (index && delayMs) await call.sleep(delayMs);
      if (last && stroke.key === "Enter" && !stroke.only) await afterEditTimers(call);
      // The rest of the text, perhaps a password, must not go to another document.
      if (call.tab.ports.get(frameId) !== port) throw pageNavigated();
      if (trusted) await sendTrusted(call, () => platform.keyboard.press(call.tab, stroke));
      if (call.tab.ports.get(frameId) !== port) throw pageNavigated();
      const result = await callFrame(call, frameId, trusted ? "confirmKey" : "pressDomKey", progress);
      if (result.tabTo !== undefined) await tabAcrossFrames(call, frameId, result.tabTo, stroke.held.length > 0);
      if (result.refocus && !progress.last) {
        if (trusted) await untilFocusArrives(call);
        frameId = await prepareKeys(call, { focused: true }, { text, trusted });
        port = call.tab.ports.get(frameId);
      }
      after = result;
    } catch (error) {
      unblock?.();
      const pressed = index + Number(call.action?.arrived ?? false);
      if (!(error instanceof Failure) || pressed === 0 || pressed === strokes.length) throw error;
      // `perform` takes a dialog or a navigation for the effect of an action that has arrived, but this one is incomplete.
      call.action?.nextStep();
      const stopped = new Failure(
        error.code,
        `typing stopped after ${pressed} of ${strokes.length} keys: ${error.message}`,
        error.detail,
      );
      throw Object.assign(stopped, { navigated: error.navigated });
    }
  }
  unblock?.();
  return after;
}

/**
 * @param {TabCall} call @param {Target} target @param {Omit<OperationArgs<"prepareKeys">, "target">} args
 * @returns {Promise<number>} The frame that has the focus.
 */
async function prepareKeys(call, target, args) {
  const { frameId, probe } = await callTarget(call, target, "prepareKeys", args);
  if (probe) await probeInput(call, frameId);
  return frameId;
}

/** Between frames in different processes, the focus is nowhere for a moment after Tab. @param {TabCall} call */
async function untilFocusArrives(call) {
  const limit = Date.now() + FOCUS_ARRIVES_MS;
  while (Date.now() < limit && !(await callTarget(call, { focused: true }, "hasFocusedControl", {})).found)
    await call.sleep(FRAME_MS);
}

/**
 * Trusted keys go to whichever frame has the focus. The others stay blocked from the first key to the last, as a key
 * can overtake a message that is sent just before it.
 * @param {TabCall} call @param {number} frameId The only frame that may get them.
 * @returns {() => void} Ends it.
 */
export function blockKeysOutside(call, frameId) {
  const others = [...call.tab.ports].flatMap(([id, port]) => (id === frameId ? [] : [port]));
  for (const port of others) port.post({ blockKeysUntil: call.deadline });
  return () => {
    for (const port of others) port.post({ blockKeysUntil: 0 });
  };
}

/** @param {TabCall} call @param {() => Promise<unknown>} send Sends trusted input. */
export async function sendTrusted(call, send) {
  call.check();
  call.checkNoDialog();
  call.sent = true;
  try {
    await call.race(send());
  } catch (error) {
    if (call.failure) for (const port of call.tab.ports.values()) port.post({ cancel: call.id });
    // The page's confirmation and a dialog that the input raised arrive in either order.
    else await call.until(() => call.action?.arrived, 100);
    throw error;
  }
}

/**
 * A synthetic Tab stops at a frame's edge, and is carried over it from here.
 * @param {TabCall} call
 * @param {number} start
 * @param {TabDestination | undefined} first
 * @param {boolean} backwards
 */
async function tabAcrossFrames(call, start, first, backwards) {
  const parents = await parentsOf(call.tab);
  let [frameId, next] = [start, first];
  for (let crossed = 0; next !== undefined && crossed < MOST_FRAMES_CROSSED; crossed++) {
    const from = next === "parent" ? frameId : undefined;
    frameId = next === "parent" ? (parents.get(frameId) ?? 0) : next;
    next = (await callFrame(call, frameId, "continueTab", { from, backwards })) ?? undefined;
  }
}
