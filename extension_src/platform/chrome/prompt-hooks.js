// The debugger cannot keep most of the browser's prompts from showing, so it puts the hooks that do
// (page/prompts-main.js) into every document, ahead of the page's scripts.

import { ignore } from "../../shared/failure.js";
import { TO_HOOKS_EVENT } from "../../shared/hook-events.js";
import { host } from "../host.js";
import { cdp, cdpEvents, sessionEvents, sessionsOf } from "./cdp.js";

/** @import { PromptState, Tab } from "../interface.js" */

/** @type {Promise<string> | undefined} */
let hooksSource;
/** @type {WeakMap<Tab, string>} The script that last told each tab's hooks its state. */
const stateScripts = new WeakMap();

function readHooks() {
  hooksSource ??= fetch(chrome.runtime.getURL("prompt-hooks.js")).then((response) => response.text());
  return hooksSource;
}

/** Runs in the page. Only a page of the opener's origin may know its address. @param {string} event @param {PromptState} state */
function tellState(event, { prevents, opener }) {
  const isSameOrigin = opener?.origin === origin && origin !== "null";
  const data = { prevents, opener: opener && { name: opener.name, url: isSameOrigin ? opener.url : undefined } };
  dispatchEvent(new CustomEvent(event, { detail: { type: "promptState", data } }));
}

/** @param {Tab} tab */
function stateScript(tab) {
  return `(${tellState})("${TO_HOOKS_EVENT}",${JSON.stringify(host.promptState(tab))})`;
}

/** Scripts run in the order in which they were added, so the latest state wins. @param {Tab} tab @param {string} source @param {string} [sessionId] */
function addScript(tab, source, sessionId) {
  return cdp(tab, "Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true }, sessionId).catch(ignore);
}

/** @param {Tab} tab @param {string} [sessionId] */
async function install(tab, sessionId) {
  const hooks = await readHooks();
  const state = stateScript(tab);
  if (!sessionId) stateScripts.set(tab, state);
  await addScript(tab, `${hooks};${state}`, sessionId);
}

/** @param {Tab} tab */
export async function updatePromptState(tab) {
  const state = stateScript(tab);
  if ((stateScripts.get(tab) ?? state) === state) return;
  stateScripts.set(tab, state);
  await Promise.all(sessionsOf(tab).map((sessionId) => addScript(tab, state, sessionId)));
}

/** Reaches the frames that have no content script to do it. @param {Tab} tab */
export function releasePromptHooks(tab) {
  if (!stateScripts.delete(tab)) return;
  const func = (/** @type {string} */ event) =>
    dispatchEvent(new CustomEvent(event, { detail: { type: "releasePrompts" } }));
  const target = { tabId: tab.id, allFrames: true };
  chrome.scripting.executeScript({ target, func, args: [TO_HOOKS_EVENT], injectImmediately: true }).catch(ignore);
}

export function installPromptHooks() {
  sessionEvents.on("attached", install);
  // The hooks undo themselves when their page goes into the back-forward cache.
  cdpEvents.on("Page.frameNavigated", async ({ type }, tab, sessionId) => {
    if (type !== "BackForwardCacheRestore") return;
    const expression = `${await readHooks()};${stateScript(tab)}`;
    await cdp(tab, "Runtime.evaluate", { expression, silent: true }, sessionId).catch(ignore);
  });
}
