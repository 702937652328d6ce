// With the debugger there are no page hooks, and Chrome itself holds back the choosers that content scripts miss.

import { ignore } from "../../shared/failure.js";
import { host } from "../host.js";
import { cdp, cdpEvents, sessionEvents, sessionsOf } from "./cdp.js";

/** @import { Tab } from "../interface.js" */

/** @type {WeakSet<Tab>} */
const intercepting = new WeakSet();

/** Runs in the page; content/controls/file-chooser.js listens. @this {HTMLInputElement} */
function announceInput() {
  dispatchEvent(new FocusEvent("browser-bridge-file-input", { relatedTarget: this }));
  this.dispatchEvent(new Event("browser-bridge-picker", { cancelable: true }));
}

/** @param {Tab} tab @param {string} [sessionId] */
function intercept(tab, sessionId) {
  return cdp(tab, "Page.setInterceptFileChooserDialog", { enabled: intercepting.has(tab) }, sessionId).catch(ignore);
}

/** @param {{backendNodeId?: number}} params @param {Tab} tab @param {string} [sessionId] */
async function passToContentScript({ backendNodeId }, tab, sessionId) {
  if (!backendNodeId) return host.note(tab, { code: "filePickerAsked" });
  host.onOpening(tab, "chooser");
  const { objectId } = (await cdp(tab, "DOM.resolveNode", { backendNodeId }, sessionId)).object;
  await cdp(tab, "Runtime.callFunctionOn", { objectId, functionDeclaration: `${announceInput}` }, sessionId);
  await cdp(tab, "Runtime.releaseObject", { objectId }, sessionId);
}

/** @param {Tab} tab @param {boolean} enabled */
export function interceptFileChoosers(tab, enabled) {
  if (enabled) intercepting.add(tab);
  else intercepting.delete(tab);
  return Promise.all(sessionsOf(tab).map((sessionId) => intercept(tab, sessionId)));
}

export function watchFileChoosers() {
  sessionEvents.on("attached", intercept);
  cdpEvents.on("Page.fileChooserOpened", (params, tab, sessionId) =>
    passToContentScript(params, tab, sessionId).catch(ignore),
  );
}
