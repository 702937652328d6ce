// Finds the frame that holds a target, and runs an operation there.

import { Failure, failedWith, ignore, quote } from "../../shared/failure.js";
import { reportFor } from "./found-targets.js";
import { callFrame } from "./frames.js";
import { FRAME_ANSWER_MS, framesOf } from "./tree.js";

/** @import { Target } from "../../shared/protocol.js" */
/** @import { OperationArgs, OperationName, OperationResult } from "../../shared/types.js" */
/** @import { TabCall } from "../core/call.js" */

const POLL_MS = 50;

/**
 * The top frame is simply asked to do the work, which is one hop when the target is there. Otherwise it
 * names the child frame to go to (`Descend`), or asks for all frames to be searched (`elsewhere`).
 * @template {OperationName} Name
 * @param {TabCall} call @param {Target} target @param {Name} operation @param {Omit<OperationArgs<Name>, "target">} args
 * @param {{refs?: boolean}} [options]
 * @returns {Promise<OperationResult<Name> & {frameId: number}>}
 */
export async function callTarget(call, target, operation, args, options = {}) {
  call.action?.nextStep();
  // All input begins here. An `until` only looks, and may do so on a page that the action led to.
  const changes = call.needsAllowed && operation !== "awaitPresence";
  // A routine keeps the selector or the locator of a read, but a ref holds only for one page.
  const fingerprint = call.acts || target.ref !== undefined;
  let here = target;
  for (;;) {
    const frameId = here.frameId ?? 0;
    try {
      const withTarget = /** @type {OperationArgs<Name>} */ ({
        ...args,
        target: { ...here, report: reportFor(call, target), fingerprint },
      });
      return Object.assign({}, await callFrame(call, frameId, operation, withTarget, { ...options, changes }), {
        frameId,
      });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const mayWait = call.acts && Date.now() < call.targetDeadline;
      if (error.descend?.frameId !== undefined) here = { ...error.descend.target, frameId: error.descend.frameId };
      else if (error.code === "elsewhere") here = { ...target, frameId: await search(call, target) };
      else if (error.navigated && !call.action?.mayHaveActed && (mayWait || !call.acts)) here = target;
      else if (error.descend && mayWait) {
        call.waitingFor = error;
        await call.sleep(POLL_MS);
      } else throw error;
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
    if (!call.acts || Date.now() + 2 * POLL_MS > call.targetDeadline) {
      const what = [target.role && `role ${quote(target.role)}`, target.name && `name ${quote(target.name)}`];
      const wanted = what.filter(Boolean).join(" and ") + (target.within ? ` within ${quote(target.within)}` : "");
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
      if (typeof rank !== "number") return;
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
