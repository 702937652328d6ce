// Hands nodes to code outside this script: the debugger, or a function in the main world.

import { platform } from "../../platform/content.js";
import { Failure } from "../../shared/failure.js";
import { retrying } from "../core/retry.js";
import { markOurs } from "../dom/own-nodes.js";
import { safeDom } from "../dom/safe-dom.js";
import { targetElement, targetElements } from "../locator/targets.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { Evaluation, HandleArgs, OfferedMatches, RunInPageArgs, TargetArgs } from "../../shared/protocol.js" */

/** @type {{handle: string, node: Node} | undefined} The node that code outside this script is about to fetch. */
let held;

function newHandle() {
  return `browser-bridge-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
}

/** @param {Node} node */
function holdNode(node) {
  held = { handle: newHandle(), node };
  return held.handle;
}

/** @param {string} handle */
export function heldNode(handle) {
  return held && held.handle === handle ? held.node : undefined;
}

/**
 * Lets code in the main world fetch the held node: it dispatches an event named `handle`, and gets one from the node.
 * @param {HandleArgs} args
 */
export function offerHeld({ handle }) {
  const node = heldNode(handle);
  if (node) offer(handle, [node]);
}

/** @param {string} handle @param {Node[]} nodes */
function offer(handle, nodes) {
  const give = () => {
    for (const node of nodes) node.dispatchEvent(new Event(`${handle}-given`, { composed: true }));
  };
  addEventListener(handle, give, { once: true });
}

/** @param {Node} node @returns {boolean} */
function isInClosedRoot(node) {
  const root = safeDom.root(node);
  return root instanceof ShadowRoot && (root.mode === "closed" || isInClosedRoot(root.host));
}

/** Offers every match in the same way. @param {TargetArgs} args @returns {OfferedMatches} */
export function offerMatches({ target }) {
  const matches = targetElements(target);
  // The event would seem to come from the root's host.
  if (matches.some(isInClosedRoot)) {
    throw new Failure("unsupported", "a match is in a closed shadow root. Use `evaluate` on each of `all()`.");
  }
  const handle = newHandle();
  offer(handle, matches);
  return { handle, count: matches.length };
}

/**
 * Calls the function `source` in the main world. A browser with a debugger does that from the background.
 * @param {RunInPageArgs} args @param {PageCall} call @returns {Promise<Evaluation>}
 */
export async function runInPage({ source, handle }, call) {
  const { mainWorld } = platform;
  if (!mainWorld) throw new Failure("unsupported", "this browser runs scripts only through its debugger.");
  let compiled;
  try {
    compiled = await mainWorld.compile(source, markOurs);
  } catch (error) {
    if (error instanceof Failure) throw error;
    return { thrown: String(error) };
  }
  call.check();
  return mainWorld.run(compiled, handle ? heldNode(handle) : undefined);
}

/** @returns {string} */
export function holdDocument() {
  return holdNode(document);
}

/** @param {TargetArgs} args @param {PageCall} call @returns {Promise<HandleArgs>} */
export async function holdTarget({ target }, call) {
  return {
    handle: holdNode(await retrying(call, () => targetElement(target))),
  };
}
