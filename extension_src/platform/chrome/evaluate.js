// The main world in Chrome: through the debugger, which no CSP stops, or else through the page's own eval.

import { on } from "../../background/events.js";
import { Failure, ignore, messageOf, quote } from "../../background/failure.js";
import { callFrame } from "../../background/frames.js";
import { cdp, whyNoDebugger } from "./debugger.js";

/** @typedef {import("../../background/call.js").TabCall} TabCall @typedef {import("../../background/tabs.js").Tab} Tab */

/** @type {WeakMap<Tab, {sessionId: string | undefined, id: number}[]>} Where our content scripts run. */
const worlds = new WeakMap();

/** @param {Tab} tab @param {(world: {sessionId: string | undefined, id: number}) => boolean} isGone */
function dropWorlds(tab, isGone) {
  worlds.set(tab, worlds.get(tab)?.filter((world) => !isGone(world)) ?? []);
}

export function followWorlds() {
  on("cdp:Runtime.executionContextCreated", ({ context }, tab, sessionId) => {
    if (context.origin === location.origin)
      worlds.set(tab, [...(worlds.get(tab) ?? []), { sessionId, id: context.id }]);
  });
  on("cdp:Runtime.executionContextDestroyed", ({ executionContextId }, tab, sessionId) =>
    dropWorlds(tab, (world) => world.sessionId === sessionId && world.id === executionContextId),
  );
  on("cdp:Runtime.executionContextsCleared", (_params, tab, sessionId) =>
    dropWorlds(tab, (world) => world.sessionId === sessionId),
  );
  on("cdp:Target.detachedFromTarget", ({ sessionId }, tab) =>
    dropWorlds(tab, (world) => world.sessionId === sessionId),
  );
  on("detached", (tab) => worlds.delete(tab));
}

/**
 * The node that a content script holds as `handle`, as the debugger knows it. Extension frame ids and the
 * debugger's have nothing in common, so each of our worlds is asked.
 * @param {TabCall} call @param {string} handle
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

/** @type {import("../index.js").Platform["runInPage"]} */
export async function runInPage(call, frameId, source, handle) {
  const { tab } = call;
  if (whyNoDebugger(tab)) return runByEval(call, frameId, source, handle);
  const options = { awaitPromise: true, returnByValue: true };
  if (frameId === 0 && !handle)
    return outcomeOf(call, cdp(tab, "Runtime.evaluate", { expression: guarded(call, `(${source})()`), ...options }));
  const node = await debuggerNode(
    call,
    handle ?? (await callFrame(call, frameId, "holdDocument", {}, { refs: false })),
  );
  if (!node) return runByEval(call, frameId, source, handle);
  const { backendNodeId, sessionId } = node;
  const { objectId } = (await call.race(cdp(tab, "DOM.resolveNode", { backendNodeId }, sessionId))).object;
  const functionDeclaration = `function(){return ${guarded(call, `(${source})(this)`)}}`;
  const running = cdp(tab, "Runtime.callFunctionOn", { objectId, functionDeclaration, ...options }, sessionId);
  return outcomeOf(call, running).finally(() =>
    cdp(tab, "Runtime.releaseObject", { objectId }, sessionId).catch(ignore),
  );
}

/** A busy page gets to the code late, and must not run it after the call has timed out. @param {TabCall} call @param {string} code */
function guarded(call, code) {
  call.check();
  // A new file's date is a clock that pages with fake timers leave alone.
  return `new File([],"").lastModified>${call.deadline}?{thrown:"it was reached too late"}:${code}`;
}

/** @param {TabCall} call @param {Promise<any>} running */
async function outcomeOf(call, running) {
  const { result, exceptionDetails } = await call.race(running).catch((error) => {
    if (error instanceof Failure) throw error;
    const navigated = /navigated|destroyed|context/i.test(messageOf(error));
    const cause = `the debugger lost the page (${quote(messageOf(error))})`;
    throw Object.assign(new Failure("disconnected", `${cause}. ${call.outcome}`), { navigated });
  });
  return exceptionDetails ? { thrown: exceptionDetails.exception?.description ?? exceptionDetails.text } : result.value;
}

/** @type {import("../index.js").Platform["runInPage"]} */
async function runByEval(call, frameId, source, handle) {
  // Also applies the site rules to the frame.
  await callFrame(call, frameId, "offerHeld", { handle }, { refs: false });
  const [{ result }] = await call.race(
    chrome.scripting.executeScript({
      target: { tabId: call.tab.id, frameIds: [frameId] },
      world: "MAIN",
      injectImmediately: true,
      args: [`(function(){return ${guarded(call, `(${source})(arguments[0])`)}})`, handle ?? ""],
      func: async (/** @type {string} */ code, /** @type {string} */ name) => {
        let element;
        if (name) {
          const take = (/** @type {Event} */ event) => {
            element = event.composedPath()[0];
          };
          addEventListener(`${name}-given`, take, { capture: true, once: true });
          dispatchEvent(new Event(name));
        }
        try {
          // biome-ignore lint/security/noGlobalEval: running the agent's code is the purpose
          return await globalThis.eval(code)(element);
        } catch (error) {
          return error instanceof SyntaxError ? { thrown: `${error}` } : { forbidden: true };
        }
      },
    }),
  );
  if (!result)
    throw Object.assign(new Failure("disconnected", `the page went away. ${call.outcome}`), { navigated: true });
  if (!result.forbidden) return result;
  const obstacle = whyNoDebugger(call.tab) ?? "the debugger cannot reach this frame";
  throw new Failure("unsupported", `the page's CSP forbids eval, and ${obstacle}. Use \`snapshot\` or \`dom\`.`);
}
