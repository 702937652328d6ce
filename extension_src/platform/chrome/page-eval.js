// Runs code through the page's own eval, where there is no debugger.

import { Failure } from "../../shared/failure.js";
import { host } from "../host.js";

/** @import { Evaluation } from "../../shared/protocol.js" */
/** @import { Call } from "../interface.js" */

/**
 * @param {Call} call @param {number} frameId @param {string} source A function's.
 * @param {string} reason Why the debugger is not used. @param {string} [handle] @returns {Promise<Evaluation>}
 */
export async function runByEval(call, frameId, source, reason, handle) {
  // Also applies the site rules to the frame.
  await host.callFrame(call, frameId, "offerHeld", { handle: handle ?? "" });
  const [{ result }] = await call.race(
    chrome.scripting.executeScript({
      target: { tabId: call.tab.id, frameIds: [frameId] },
      world: "MAIN",
      injectImmediately: true,
      args: [source, handle ?? ""],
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
  throw new Failure("unsupported", `the page's CSP forbids eval, and ${reason}. Use \`snapshot\` or \`dom\`.`);
}
