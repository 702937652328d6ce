// Finds the frame that holds a target, and runs an operation there.

import { Failure, failedWith, ignore, quote } from "./failure.js";
import { callFrame, FRAME_ANSWER_MS, framesOf } from "./frames.js";

const POLL_MS = 50;

/**
 * @typedef {import("./call.js").TabCall} TabCall
 * @typedef {{ref?: number, selector?: string, name?: string, role?: string, locator?: object[], x?: number,
 *   y?: number, focused?: boolean, frameId?: number}} Target
 */

/**
 * The top frame is simply asked to do the work, which is one hop when the target is there. Otherwise it
 * names the child frame to go to (`Descend`), or asks for all frames to be searched (`elsewhere`).
 * @param {TabCall} call @param {Target} target @param {string} operation @param {object} [args]
 * @param {{refs?: boolean}} [options]
 * @returns {Promise<any>} The operation's result, with `frameId`.
 */
export async function callTarget(call, target, operation, args = {}, options = {}) {
  call.action?.nextStep();
  let here = target;
  for (;;) {
    const frameId = here.frameId ?? 0;
    try {
      return { ...(await callFrame(call, frameId, operation, { ...args, target: here }, options)), frameId };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const mayWait = call.acts && Date.now() < call.patience;
      if (error.descend?.frameId !== undefined) here = { ...error.descend.target, frameId: error.descend.frameId };
      else if (error.code === "elsewhere") here = { ...target, frameId: await search(call, target) };
      else if (error.navigated && !call.action?.mayHaveActed && (mayWait || !call.acts)) here = target;
      else if (error.descend && mayWait) await call.sleep(POLL_MS);
      else throw error;
    }
  }
}

/** @param {TabCall} call @param {Target} target @returns {Promise<number>} */
async function search(call, target) {
  for (;;) {
    const found = await matchesByFrame(call, target);
    const best = found.filter(({ rank }) => rank === Math.min(...found.map((one) => one.rank)));
    if (best.length === 1) return best[0].frameId;
    if (best.length > 1) throw await ambiguity(call, target, best);
    if (target.ref !== undefined) {
      throw new Failure("stale_ref", `ref ${target.ref} is not in this page any more. Take a new snapshot.`);
    }
    if (!call.acts || Date.now() + 2 * POLL_MS > call.patience) {
      const what = [target.role && `role ${quote(target.role)}`, target.name && `name ${quote(target.name)}`];
      const wanted = what.filter(Boolean).join(" and ");
      throw new Failure("not_found", `nothing has the ${wanted}. Take a snapshot, or use its \`find\`.`);
    }
    await call.sleep(POLL_MS);
  }
}

/** A frame that is stuck, or closed to us, has no matches. @param {TabCall} call @param {Target} target */
async function matchesByFrame(call, target) {
  /** @type {{frameId: number, rank: number}[]} */
  const found = [];
  /** @type {(value?: unknown) => void} */
  let enough = ignore;
  const asked = (await framesOf(call.tab)).map(async ({ frameId }) => {
    try {
      const rank = await callFrame(call, frameId, "rankTarget", { target }, { refs: false });
      if (rank === null) return;
      found.push({ frameId, rank });
      // A ref is in one frame only.
      if (target.ref !== undefined) enough();
    } catch (error) {
      if (frameId === 0 && !failedWith(error, "disconnected")) throw error;
    }
  });
  const cutShort = new Promise((resolve) => {
    enough = resolve;
    asked[0]?.then(() => setTimeout(resolve, FRAME_ANSWER_MS), ignore);
  });
  await call.race(Promise.race([Promise.all(asked), cutShort]));
  return [...found];
}

/** @param {TabCall} call @param {Target} target @param {{frameId: number}[]} frames */
async function ambiguity(call, target, frames) {
  const lines = [];
  for (const { frameId } of frames.slice(0, 10)) {
    lines.push(...(await callFrame(call, frameId, "describeMatches", { target })));
  }
  return new Failure("ambiguous_target", `several frames have a match. Pass one's ref:\n${lines.join("\n")}`);
}
