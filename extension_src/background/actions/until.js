// `until`: waiting, after an action or a navigation, for the outcome that the caller has named.

import { failedWith } from "../../shared/failure.js";
import { awaitCondition, checkCondition } from "./conditions.js";
import { FIRST_EFFECT_MS, requestsInFlight } from "./pending.js";

/** @import { Presence, Until } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */

/** Kept back from the deadline, to say what the page shows when the outcome has not come. */
const REPORT_MS = 1000;
const LAPSE_POLL_MS = 40;
/** A request may be a long poll, which says nothing of the outcome. */
const LAPSE_REQUESTS_MS = 10_000;

/** When a wait for an outcome has to end. @param {TabCall} call */
export function outcomeDeadline({ began, deadline }) {
  return deadline - Math.min(REPORT_MS, (deadline - began) / 4);
}

/** @param {Until} until @param {Presence} presence */
export function describeUnmet({ subject, goal }, { seen = "" }) {
  return `${subject} is not ${goal}. ${seen}`.trim();
}

/**
 * Whether the condition holds before anything is done. A selector or an expression that does not parse fails here.
 * @param {TabCall} call @param {Until} until
 */
export async function holdsAlready(call, until) {
  if (until.settled || until.loadState) return Boolean(until.loadState) && until.loadState !== "networkidle";
  return Boolean((await checkCondition(until, call))?.met);
}

/**
 * @param {TabCall} call @param {Until} until
 * @param {() => boolean} isLeftOver Whether the condition held before the action, in the document that is still there.
 * @returns {Promise<string | undefined>} What to say if the outcome has not come.
 */
export async function awaitOutcome(call, until, isLeftOver) {
  const end = outcomeDeadline(call);
  if (isLeftOver() && !(await lapses(call, until, isLeftOver, end))) {
    call.tab.note({ code: "heldBefore", subject: until.subject, goal: until.goal });
    return undefined;
  }
  try {
    const presence = await awaitCondition(until, call, end);
    return presence.met ? undefined : describeUnmet(until, presence);
  } catch (error) {
    if (!failedWith(error, "timeout") || call.failure) throw error;
    return error.message;
  }
}

/**
 * Gives what is left from before the action the time to go, so that its return is the outcome.
 * @param {TabCall} call @param {Until} until @param {() => boolean} isLeftOver @param {number} end
 */
async function lapses(call, until, isLeftOver, end) {
  const began = Date.now();
  for (;;) {
    if (!isLeftOver() || !(until.loadState || (await checkCondition(until, call))?.met)) return true;
    const isWorking = requestsInFlight(call) || call.action?.sockets.size;
    if (Date.now() >= Math.min(end, began + (isWorking ? LAPSE_REQUESTS_MS : FIRST_EFFECT_MS))) return false;
    await call.sleep(LAPSE_POLL_MS);
  }
}
