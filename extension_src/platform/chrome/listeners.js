// With the debugger there are no page hooks, and Chrome itself says which elements of the top frame listen for a press.

import { ignore } from "../../shared/failure.js";
import { LISTENER_QUERY_EVENT, LISTENS_EVENT } from "../../shared/hook-events.js";
import { listensForPress, MOST_QUERIED_ELEMENTS } from "../../shared/press-listeners.js";
import { within } from "../../shared/time.js";
import { cdp, cdpEvents } from "./cdp.js";
import { whyNoDebugger } from "./debugger.js";

/** @import { Tab } from "../interface.js" */

const SMALL_DOCUMENT = `document.getElementsByTagName("*")[${MOST_QUERIED_ELEMENTS}] ? false : document`;
const OBJECT_GROUP = "listeners";
// Each costs a command, so a page with more gives the rest at later snapshots.
const MOST_NEW_ELEMENTS = 200;
const STUCK_PAGE_MS = 500;

/** @typedef {{tooLarge: boolean, told: Set<number>, objectId?: string}} KnownDocument */

/** @type {WeakMap<Tab, KnownDocument>} Each tab's current one. */
const documents = new WeakMap();

/** Runs in the page. @param {string} query @param {string} answer @param {Element[]} elements */
function answerNextQuery(query, answer, ...elements) {
  const announce = () => {
    for (const element of elements) element.dispatchEvent(new Event(answer));
  };
  addEventListener(query, announce, { capture: true, once: true });
}

/** @param {Tab} tab @param {string} objectId @returns {Promise<number[]>} their backend node ids */
async function listeningNodes(tab, objectId) {
  const { listeners } = await cdp(tab, "DOMDebugger.getEventListeners", { objectId, depth: -1 });
  /** @type {Map<number, Set<string>>} */
  const types = new Map();
  for (const { backendNodeId, type } of listeners)
    types.set(backendNodeId, (types.get(backendNodeId) ?? new Set()).add(type));
  return [...types].filter(([, listened]) => listensForPress(listened)).map(([node]) => node);
}

/** @param {Tab} tab @param {KnownDocument} known */
async function prepareAnswer(tab, known) {
  const earlier = known.objectId;
  // A document that was small the last time is asked both things at once, which saves a round trip.
  const asked = earlier ? listeningNodes(tab, earlier).catch(ignore) : undefined;
  if (earlier) cdp(tab, "Runtime.releaseObject", { objectId: earlier }).catch(ignore);
  // It is in no object group, as each listener's function would then be described too.
  const { result } = await cdp(tab, "Runtime.evaluate", { expression: SMALL_DOCUMENT, silent: true });
  const { objectId } = result;
  Object.assign(known, { tooLarge: result.value === false, objectId });
  if (!objectId) return;
  const listening = (await asked) ?? (await listeningNodes(tab, objectId));
  const nodes = listening.filter((node) => !known.told.has(node)).slice(0, MOST_NEW_ELEMENTS);
  if (!nodes.length) return;
  const resolve = async (/** @type {number} */ backendNodeId) => {
    known.told.add(backendNodeId);
    return (await cdp(tab, "DOM.resolveNode", { backendNodeId, objectGroup: OBJECT_GROUP })).object.objectId;
  };
  const elements = (await Promise.all(nodes.map((node) => resolve(node).catch(ignore)))).filter(Boolean);
  await cdp(tab, "Runtime.callFunctionOn", {
    objectId,
    functionDeclaration: `${answerNextQuery}`,
    arguments: [{ value: LISTENER_QUERY_EVENT }, { value: LISTENS_EVENT }, ...elements.map((id) => ({ objectId: id }))],
    silent: true,
  });
  cdp(tab, "Runtime.releaseObjectGroup", { objectGroup: OBJECT_GROUP }).catch(ignore);
}

/** @param {Tab} tab */
export async function lookUpListeners(tab) {
  const known = documents.get(tab) ?? { tooLarge: false, told: new Set() };
  documents.set(tab, known);
  if (known.tooLarge || tab.dialog || whyNoDebugger(tab)) return;
  await within(STUCK_PAGE_MS, prepareAnswer(tab, known).catch(ignore));
}

export function forgetListenersOfOldDocuments() {
  cdpEvents.on("Runtime.executionContextsCleared", (_params, tab, sessionId) => sessionId || documents.delete(tab));
}
