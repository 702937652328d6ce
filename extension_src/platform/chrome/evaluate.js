// The main world in Chrome: through the debugger, which no CSP stops, or else through the page's own eval.

import { Failure, ignore, messageOf, quote } from "../../shared/failure.js";
import { host } from "../host.js";
import { cdp, cdpEvents, sessionEvents } from "./cdp.js";
import { whyNoDebugger } from "./debugger.js";
import { runByEval } from "./page-eval.js";

/** @import { Call, Platform, Tab } from "../interface.js" */

/** @type {WeakMap<Tab, {sessionId: string | undefined, id: number}[]>} Where our content scripts run. */
const worlds = new WeakMap();

/** @param {Tab} tab @param {(world: {sessionId: string | undefined, id: number}) => boolean} isGone */
function dropWorlds(tab, isGone) {
  worlds.set(tab, worlds.get(tab)?.filter((world) => !isGone(world)) ?? []);
}

export function trackWorlds() {
  cdpEvents.on("Runtime.executionContextCreated", ({ context }, tab, sessionId) => {
    if (context.origin === location.origin)
      worlds.set(tab, [...(worlds.get(tab) ?? []), { sessionId, id: context.id }]);
  });
  cdpEvents.on("Runtime.executionContextDestroyed", ({ executionContextId }, tab, sessionId) =>
    dropWorlds(tab, (world) => world.sessionId === sessionId && world.id === executionContextId),
  );
  cdpEvents.on("Runtime.executionContextsCleared", (_params, tab, sessionId) =>
    dropWorlds(tab, (world) => world.sessionId === sessionId),
  );
  cdpEvents.on("Target.detachedFromTarget", ({ sessionId }, tab) =>
    dropWorlds(tab, (world) => world.sessionId === sessionId),
  );
  sessionEvents.on("detached", (tab) => worlds.delete(tab));
}

/**
 * The node that a content script holds as `handle`, as the debugger knows it. Extension frame ids and the
 * debugger's have nothing in common, so each of our worlds is asked.
 * @param {Call} call @param {string} handle
 * @returns {Promise<{backendNodeId: number, sessionId: string | undefined} | undefined>}
 */
export function debuggerNode(call, handle) {
  const { tab } = call;
  const expression = `browserBridgeScope.held(${JSON.stringify(handle)})`;
  const asked = (worlds.get(tab) ?? []).map(async ({ sessionId, id }) => {
    const { result } = await cdp(tab, "Runtime.evaluate", { expression, contextId: id, silent: true }, sessionId);
    const { node } = await cdp(tab, "DOM.describeNode", { objectId: result.objectId }, sessionId);
    return { backendNodeId: node.backendNodeId, sessionId };
  });
  return call.race(Promise.any(asked).catch(() => undefined));
}

/** @type {Platform["runInPage"]} */
export async function runInPage(call, frameId, source, handle) {
  const { tab } = call;
  if (whyNoDebugger(tab)) return runWithoutDebugger(call, frameId, source, handle);
  const options = { awaitPromise: true, returnByValue: true };
  if (frameId === 0 && !handle)
    return outcomeOf(
      call,
      cdp(tab, "Runtime.evaluate", { expression: withDeadline(call, `(${source})()`), ...options }),
    );
  const node = await debuggerNode(call, handle ?? (await host.callFrame(call, frameId, "holdDocument", {})));
  if (!node) return runWithoutDebugger(call, frameId, source, handle);
  const { backendNodeId, sessionId } = node;
  const { objectId } = (await call.race(cdp(tab, "DOM.resolveNode", { backendNodeId }, sessionId))).object;
  const functionDeclaration = `function(){return ${withDeadline(call, `(${source})(this)`)}}`;
  const running = cdp(tab, "Runtime.callFunctionOn", { objectId, functionDeclaration, ...options }, sessionId);
  return outcomeOf(call, running).finally(() =>
    cdp(tab, "Runtime.releaseObject", { objectId }, sessionId).catch(ignore),
  );
}

/** A busy page gets to the code late, and must not run it after the call has timed out. @param {Call} call @param {string} code */
function withDeadline(call, code) {
  call.check();
  // A new file's date is a clock that pages with fake timers leave alone.
  return `new File([],"").lastModified>${call.deadline}?{thrown:"it was reached too late"}:${code}`;
}

/** @param {Call} call @param {Promise<any>} running */
async function outcomeOf(call, running) {
  const { result, exceptionDetails } = await call.race(running).catch((error) => {
    if (error instanceof Failure) throw error;
    const navigated = /navigated|destroyed|context/i.test(messageOf(error));
    const cause = `the debugger lost the page (${quote(messageOf(error))})`;
    throw Object.assign(new Failure("disconnected", `${cause}. ${call.outcome}`), { navigated });
  });
  return exceptionDetails ? { thrown: exceptionDetails.exception?.description ?? exceptionDetails.text } : result.value;
}

/** @type {Platform["runInPage"]} */
function runWithoutDebugger(call, frameId, source, handle) {
  const code = `(function(){return ${withDeadline(call, `(${source})(arguments[0])`)}})`;
  return runByEval(call, frameId, code, whyNoDebugger(call.tab) ?? "the debugger cannot reach this frame", handle);
}
