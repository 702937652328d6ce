import { Failure, ignore } from "../../shared/failure.js";
import { evaluateIn } from "../actions/evaluation.js";
import { callFrame } from "../frames/frames.js";
import { callTarget } from "../frames/targets.js";

/** @import { Command } from "../core/call.js" */

/** @type {Command<"evaluate">} */
export async function evaluate({ body, frameId, target, allMatches, ...options }, call) {
  const offered = target && allMatches ? await callTarget(call, target, "offerMatches", {}) : undefined;
  const held = target && !allMatches ? await callTarget(call, target, "holdTarget", {}) : undefined;
  const frame = (offered ?? held)?.frameId ?? frameId;
  // As in Playwright, the code may open a window. Only code that could do so pays for the message.
  if (/\bopen\s*\(/.test(body)) await callFrame(call, frame, "allowOnePopup", {}, { refs: false }).catch(ignore);
  call.checkNoDialog();
  call.sent = true;
  try {
    return await evaluateIn(call, frame, body, { ...options, handle: held?.handle, offered });
  } catch (error) {
    if (!(error instanceof Failure && error.navigated)) throw error;
    throw new Failure(error.code, `the page navigated before the code finished. ${call.outcome}`);
  }
}
