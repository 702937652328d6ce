import { evaluateIn } from "../evaluation.js";
import { Failure, failedWith, quote } from "../failure.js";
import { callFrame, FRAME_ANSWER_MS, framesOf } from "../frames.js";
import { untilLoadState } from "../navigation.js";
import { checkFrame } from "../rules.js";
import { callTarget } from "../targets.js";

// A variable changes without any event, so an expression is tried again and again.
const POLL_MS = 20;
// After each round the frames are listed again, as new ones may have come.
const ROUND_MS = 300;

/**
 * @typedef {import("../call.js").TabCall} TabCall
 * @typedef {{met: boolean, seen?: string}} Look
 * @typedef {(args: any, call: TabCall, until: number) => Promise<Look>} Round Waits, at most `until`.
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
async function textInAnyFrame({ text, state }, call, until) {
  const frames = await framesOf(call.tab);
  const anywhere = state === "visible" || state === "attached";
  /** @type {Map<number, Look>} */
  const looks = new Map(frames.map(({ frameId }) => [frameId, { met: false, seen: "A frame does not answer." }]));
  const { promise: settled, resolve: settle } = Promise.withResolvers();
  const asked = frames.map(async ({ frameId }) => {
    try {
      let look = await callFrame(call, frameId, "awaitPresence", { text, state, until }, { refs: false });
      const showsText = state === (look.met ? "visible" : "hidden");
      if (showsText && !(await isFrameShown(call, frames, frameId))) look = { met: !look.met };
      looks.set(frameId, look);
      if (look.met && anywhere) settle(undefined);
      else if (frameId === 0) setTimeout(settle, anywhere ? POLL_MS : FRAME_ANSWER_MS);
    } catch (error) {
      if (frameId === 0) throw error;
      // A frame that is gone or closed to agents has no text; one between two pages is asked again.
      if (!failedWith(error, "disconnected", "timeout")) looks.delete(frameId);
    }
  });
  await call.race(Promise.race([Promise.all(asked), settled]));
  const all = [...looks].sort(([a], [b]) => a - b).map(([, look]) => look);
  return all.find(({ met }) => met === anywhere) ?? all[0] ?? { met: false };
}

/** @type {Round} */
function presence(args, call, until) {
  const { text, selector, state, frameId } = args;
  if (selector)
    return callTarget(call, { selector, frameId }, "awaitPresence", { text, state, until }, { refs: false });
  if (frameId === undefined) return textInAnyFrame(args, call, until);
  return callFrame(call, frameId, "awaitPresence", { text, state, until }, { refs: false });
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
async function address({ url }, call, until) {
  const met = await call.until(() => urlMatches(call.tab.url, url), until - Date.now());
  checkFrame(call.tab.url);
  return { met, seen: `The URL is ${quote(call.tab.url.slice(0, 300))}.` };
}

/** @type {Round} */
async function expression({ body, isFunction, frameId = 0 }, call) {
  const code = `let value = await (async () => {${body}\n})();
    if (${isFunction}) value = await value();
    return value ? [true] : [false, value];`;
  try {
    const [met, value] = await evaluateIn(call, frameId, code);
    return { met, seen: `Its value is ${quote(value)}.` };
  } catch (error) {
    // What the code reads may not exist yet, but code that does not parse never will.
    if (!failedWith(error, "script_error") || /SyntaxError(?!.*JSON)/.test(error.message)) throw error;
    return { met: false, seen: `Instead ${error.message.slice(0, error.message.lastIndexOf('"') + 1)}.` };
  }
}

/** @type {import("../call.js").Commands} */
export const commands = {
  async wait(args, call) {
    if (args.loadState) return untilLoadState(call, args.loadState, args.frameId);
    const round = args.url ? address : args.body ? expression : presence;
    // The page needs a moment to say what it saw.
    const end = call.deadline - Math.min(150, (call.deadline - Date.now()) / 2);
    let seen = "The page did not answer.";
    do {
      try {
        const look = await round(args, call, Math.min(end, Date.now() + ROUND_MS));
        if (look.met) return;
        seen = look.seen ?? seen;
        if (round !== expression) continue;
      } catch (error) {
        if (failedWith(error, "timeout")) break;
        const betweenPages = error instanceof Failure && error.navigated;
        // A frame that a selector leads into may come and go; one that the caller named is gone for good.
        if (!betweenPages && !(failedWith(error, "not_found") && args.selector && !args.frameId)) throw error;
      }
      await call.sleep(POLL_MS);
    } while (Date.now() < end);
    throw new Failure("timeout", `${args.failure} ${seen} Take a snapshot, or pass a longer \`timeoutMs\`.`);
  },
};
