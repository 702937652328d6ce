// With the debugger there are no page hooks, and Chrome itself holds back the choosers that content scripts miss.

import { catchesChoosers } from "../../background/choosers.js";
import { on } from "../../background/events.js";
import { ignore } from "../../background/failure.js";
import { cdp } from "./debugger.js";
import { sessionsOf } from "./sessions.js";

/** @typedef {import("../../background/tabs.js").Tab} Tab */

/** Runs in the page; content/files/choosers.js listens. @this {HTMLInputElement} */
function announceInput() {
  dispatchEvent(new FocusEvent("browser-bridge-file-input", { relatedTarget: this }));
  this.dispatchEvent(new Event("browser-bridge-picker", { cancelable: true }));
}

/** @param {Tab} tab @param {string} [sessionId] */
function intercept(tab, sessionId) {
  return cdp(tab, "Page.setInterceptFileChooserDialog", { enabled: catchesChoosers(tab) }, sessionId).catch(ignore);
}

/** @param {{backendNodeId?: number}} params @param {Tab} tab @param {string} [sessionId] */
async function handOver({ backendNodeId }, tab, sessionId) {
  if (!backendNodeId) return tab.note("the page asked for a File System Access picker, which only a person can answer");
  tab.action?.expected.add("chooser");
  const { objectId } = (await cdp(tab, "DOM.resolveNode", { backendNodeId }, sessionId)).object;
  await cdp(tab, "Runtime.callFunctionOn", { objectId, functionDeclaration: `${announceInput}` }, sessionId);
  await cdp(tab, "Runtime.releaseObject", { objectId }, sessionId);
}

export function followChoosers() {
  on("attached", intercept);
  on("catchingChoosers", (tab) => Promise.all(sessionsOf(tab).map((sessionId) => intercept(tab, sessionId))));
  on("cdp:Page.fileChooserOpened", (params, tab, sessionId) => handOver(params, tab, sessionId).catch(ignore));
}
