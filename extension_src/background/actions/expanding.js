// Brings a tree item or a section to a state, by whichever way its page understands.

import { Failure } from "../../shared/failure.js";
import { callFrame } from "../frames/frames.js";
import { callTarget } from "../frames/targets.js";
import { plainKey, sendKeys } from "./keys.js";
import { requestsInFlight } from "./pending.js";
import { clickAt } from "./pointer.js";

/** @import { Target } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */
/** @import { Mode } from "./action.js" */

/** How long to wait for the state before the next way is tried, and after the last one or while children are fetched. */
const CHANGE_MS = { next: 500, last: 2000 };

/**
 * @param {TabCall} call @param {Target} target @param {boolean} expanded @param {Mode} mode
 * @returns {Promise<string | undefined>} A line for the result, if there was nothing to do.
 */
export async function setExpanded(call, target, expanded, mode) {
  const found = await callTarget(call, target, "findExpandable", {});
  const { frameId } = found;
  const state = expanded ? "expanded" : "collapsed";
  if (found.expanded === expanded) return `it was already ${state}`;
  const arrow = expanded ? plainKey("ArrowRight", 39) : plainKey("ArrowLeft", 37);
  // The middle of an open tree item is one of its children. A click on its label may open it as a link, or select it.
  const ways = [
    found.takesArrows && (() => sendKeys(call, { ref: found.ref, frameId }, [arrow], { mode })),
    () => clickAt(call, { ref: found.label, frameId }, { mode }),
    found.caret !== undefined && (() => clickAt(call, { ref: found.caret, frameId }, { mode })),
  ].filter((way) => way !== false);
  const comes = (/** @type {number} */ ms) =>
    callFrame(call, frameId, "awaitExpanded", { expanded, ms: Math.min(ms, (call.deadline - Date.now()) / 2) });
  const targetWaitMs = call.targetDeadline - Date.now();
  for (const way of ways) {
    call.targetDeadline = Math.min(call.deadline, Date.now() + targetWaitMs);
    await way();
    if (await comes(way === ways.at(-1) ? CHANGE_MS.last : CHANGE_MS.next)) return undefined;
    // Another press would undo the one that the page is still working on.
    if (requestsInFlight(call) && (await comes(CHANGE_MS.last))) return undefined;
  }
  throw new Failure("value_rejected", `${found.line} was pressed, but is not ${state}. Look at what the page says.`);
}
