// Each session's latest steps, as the bridge tells them, for the popup.

/** @import { StepSummary } from "../../shared/protocol.js" */

const STEPS = 5;
const SESSIONS = 100;

/** @type {Map<string, StepSummary[]>} By the start of the session's key; the latest step comes first. */
const latest = new Map();

/** A step comes again when it has ended. @param {StepSummary[]} steps */
export function keepSteps(steps) {
  for (const step of steps) {
    const others = (latest.get(step.session) ?? []).filter(({ id }) => id !== step.id);
    latest.delete(step.session);
    latest.set(step.session, [step, ...others].sort((a, b) => Date.parse(b.time) - Date.parse(a.time)).slice(0, STEPS));
  }
  for (const session of [...latest.keys()].slice(0, -SESSIONS)) latest.delete(session);
}

/** The bridge has gone, and will never say how these ended. */
export function interruptSteps() {
  for (const step of [...latest.values()].flat()) if (step.outcome === "unfinished") step.outcome = "disconnected";
}

/** @param {string} sessionKey */
export function latestSteps(sessionKey) {
  return [...latest].find(([start]) => sessionKey.startsWith(start))?.[1] ?? [];
}
