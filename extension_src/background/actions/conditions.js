// The conditions that `wait` and `until` wait for.

import { Failure, failedWith, quote } from "../../shared/failure.js";
import { callFrame } from "../frames/frames.js";
import { untilLoadState } from "../frames/navigation.js";
import { callTarget } from "../frames/targets.js";
import { FRAME_ANSWER_MS, framesOf } from "../frames/tree.js";
import { maskNamedSecrets } from "../policy/named-secrets.js";
import { checkFrame } from "../policy/rules.js";
import { evaluateIn } from "./evaluation.js";
import { untilSettled } from "./pending.js";

/** @import { Condition, Presence } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */

// A variable changes without any event, so an expression is tried again and again.
export const POLL_MS = 20;
// After each round the frames are listed again, as new ones may have come.
const ROUND_MS = 300;

/**
 * @typedef {(args: Condition, call: TabCall, until: number) => Promise<Presence>} Round Waits, at most `until`.
 */

/** @param {TabCall} call @param {{frameId: number, parentFrameId: number}[]} frames @param {number} frameId @returns {Promise<boolean>} */
async function isFrameShown(call, frames, frameId) {
  const parent = frames.find((frame) => frame.frameId === frameId)?.parentFrameId ?? -1;
  if (parent < 0) return true;
  return (
    (await callFrame(call, parent, "showsFrame", { frameId }, { refs: false })) && isFrameShown(call, frames, parent)
  );
}

/** @type {Round} */
async function textInAnyFrame({ text, state, reveal }, call, until) {
  const frames = await framesOf(call.tab);
  const anywhere = state === "visible" || state === "attached";
  /** @type {Map<number, Presence>} */
  const results = new Map(frames.map(({ frameId }) => [frameId, { met: false, seen: "A frame does not answer." }]));
  const { promise: settled, resolve: settle } = Promise.withResolvers();
  const asked = frames.map(async ({ frameId }) => {
    try {
      let result = await callFrame(call, frameId, "awaitPresence", { text, state, until, reveal }, { refs: false });
      const showsText = state === (result.met ? "visible" : "hidden");
      if (showsText && !(await isFrameShown(call, frames, frameId))) result = { met: !result.met };
      results.set(frameId, result);
      if (result.met && anywhere) settle(undefined);
      else if (frameId === 0) setTimeout(settle, anywhere ? POLL_MS : FRAME_ANSWER_MS);
    } catch (error) {
      if (frameId === 0) throw error;
      // A frame that is gone or closed to agents has no text; one between two pages is asked again.
      if (!failedWith(error, "disconnected", "timeout")) results.delete(frameId);
    }
  });
  await call.race(Promise.race([Promise.all(asked), settled]));
  const all = [...results].sort(([a], [b]) => a - b).map(([, result]) => result);
  return all.find(({ met }) => met === anywhere) ?? all[0] ?? { met: false };
}

/** @type {Round} */
function presence(args, call, until) {
  const { text, selector, state, frameId, reveal } = args;
  if (selector)
    return callTarget(call, { selector, frameId }, "awaitPresence", { text, state, until, reveal }, { refs: false });
  if (frameId === undefined) return textInAnyFrame(args, call, until);
  return callFrame(call, frameId, "awaitPresence", { text, state, until, reveal }, { refs: false });
}

/** Part of the URL, or with `*` a pattern for all of it. @param {string} url @param {string} pattern */
function urlMatches(url, pattern) {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return url.includes(pattern);
  let position = url.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const index = position < 0 ? -1 : url.indexOf(part, position);
    position = index < 0 ? -1 : index + part.length;
  }
  return position >= 0 && url.slice(position).endsWith(last);
}

/** @type {Round} */
async function address({ url = "" }, call, until) {
  const met = await call.until(() => urlMatches(maskNamedSecrets(call.tab.url), url), until - Date.now());
  checkFrame(call.tab.url, call.session);
  return { met, seen: `The URL is ${quote(maskNamedSecrets(call.tab.url).slice(0, 300))}.` };
}

/** @type {Round} */
async function expression({ body, isFunction, frameId = 0 }, call) {
  const code = `let value = await (async () => {${body}\n})();
    if (${isFunction}) value = await value();
    return value ? [true] : [false, value];`;
  try {
    const [met, value] = /** @type {[boolean, unknown]} */ (await evaluateIn(call, frameId, code));
    return { met, seen: `Its value is ${quote(value)}.` };
  } catch (error) {
    // What the code reads may not exist yet, but code that does not parse never will.
    if (!failedWith(error, "script_error") || /SyntaxError(?!.*JSON)/.test(error.message)) throw error;
    return { met: false, seen: `Instead ${error.message.slice(0, error.message.lastIndexOf('"') + 1)}.` };
  }
}

/**
 * One round of a wait for a text, an element, a URL or an expression.
 * @param {Condition} condition @param {TabCall} call @param {number} [until] Without it, it only looks.
 * @returns {Promise<Presence | undefined>} Nothing while the page or the frame is being replaced.
 */
export async function checkCondition(condition, call, until = 0) {
  const round = condition.url ? address : condition.body ? expression : presence;
  try {
    return await round(condition, call, until);
  } catch (error) {
    const betweenPages = error instanceof Failure && error.navigated;
    // A frame that a selector leads into may come and go; one that the caller named is gone for good.
    if (betweenPages || (failedWith(error, "not_found") && condition.selector && !condition.frameId)) return undefined;
    throw error;
  }
}

/**
 * Waits for a condition, at most until `end`. A load state is waited for until the call's deadline, and fails there.
 * @param {Condition} condition @param {TabCall} call @param {number} end @returns {Promise<Presence>}
 */
export async function awaitCondition(condition, call, end) {
  if (condition.settled) return untilSettled(call, condition.frameId ?? 0, end);
  if (condition.loadState) {
    await untilLoadState(call, condition.loadState, condition.frameId);
    return { met: true };
  }
  let seen = "The page did not answer.";
  do {
    try {
      const result = await checkCondition(condition, call, Math.min(end, Date.now() + ROUND_MS));
      if (result?.met) return result;
      seen = result?.seen ?? seen;
      if (result && !condition.body) continue;
    } catch (error) {
      if (failedWith(error, "timeout")) break;
      throw error;
    }
    await call.sleep(POLL_MS);
  } while (Date.now() < end);
  return { met: false, seen };
}
