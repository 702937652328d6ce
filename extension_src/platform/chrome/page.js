// A tab's page, through the debugger: navigating, dialogs, and the events that an action waits for.

import { ignore } from "../../shared/failure.js";
import { refererHeader } from "../../shared/referrer.js";
import { host } from "../host.js";
import { cdp, cdpEvents } from "./cdp.js";
import { requireDebugger, whyNoDebugger } from "./debugger.js";

/** @import { Referrer } from "../../shared/referrer.js" */
/** @import { Call, Tab } from "../interface.js" */

/** @param {Tab} tab @param {string} url @param {Referrer | undefined} from */
export async function loadInNewTab(tab, url, from) {
  const referrer = from && refererHeader(from, url);
  // Only the debugger can give a navigation a referrer that redirects then trim by its policy.
  if (!referrer || whyNoDebugger(tab)) return chrome.tabs.update(tab.id, { url });
  const referrerPolicy = from.policy.replace(/-(.)/g, (_match, letter) => letter.toUpperCase());
  // Not awaited, as it answers only once the server has. Navigation events tell of a failure.
  cdp(tab, "Page.navigate", { url, referrer, referrerPolicy, transitionType: "link" }).catch(ignore);
}

/** tabs.goBack skips every page on which no person has clicked. @param {Call} call @param {1 | -1} delta */
export async function traverseHistory(call, delta) {
  if (whyNoDebugger(call.tab)) {
    await host.callFrame(call, 0, "traverseHistory", { delta }).catch(ignore);
    return true;
  }
  const { currentIndex, entries } = await cdp(call.tab, "Page.getNavigationHistory");
  const entry = entries[currentIndex + delta];
  if (!entry || (entry === entries[0] && entry.url === "about:blank")) return false;
  await cdp(call.tab, "Page.navigateToHistoryEntry", { entryId: entry.id });
  return true;
}

/** Unlike `tabs.reload`, this posts the form again without asking. @param {Call} call */
export async function resubmit(call) {
  await requireDebugger(call, "Nothing was sent. Fill in the form again, or use `request_human`.");
  await cdp(call.tab, "Page.reload");
}

/** @param {Call} call */
export function stopLoading(call) {
  if (whyNoDebugger(call.tab)) return host.callFrame(call, 0, "stopLoading", {});
  return call.race(cdp(call.tab, "Page.stopLoading"));
}

/** @param {Tab} tab @param {boolean} accept @param {string} promptText */
export function answerDialog(tab, accept, promptText) {
  return cdp(tab, "Page.handleJavaScriptDialog", { accept, promptText });
}

export function watchPage() {
  cdpEvents.on("Page.javascriptDialogOpening", ({ url, type, message, defaultPrompt = "" }, tab) =>
    host.onDialogOpened(tab, { url, type, message, defaultText: defaultPrompt }),
  );
  cdpEvents.on("Page.javascriptDialogClosed", ({ result }, tab) => host.onDialogClosed(tab, result));
  cdpEvents.on("Inspector.targetCrashed", (_params, tab, sessionId) => sessionId || host.onCrash(tab));
  cdpEvents.on("Page.windowOpen", (_params, tab) => host.onOpening(tab, "tab"));
  cdpEvents.on("Page.downloadWillBegin", ({ url }, tab) => host.onDownload(tab, url));
  cdpEvents.on("Network.requestWillBeSent", ({ requestId, type, loaderId }, tab) => {
    // A worker's own script has no loader, and its end is reported only to the worker.
    if (["XHR", "Fetch"].includes(type) || (type === "Script" && loaderId)) host.onScriptRequest(tab, requestId, true);
  });
  for (const ending of ["loadingFinished", "loadingFailed"]) {
    cdpEvents.on(`Network.${ending}`, ({ requestId }, tab) => host.onScriptRequest(tab, requestId, false));
  }
  for (const [event, sent] of Object.entries({ FrameSent: true, FrameReceived: false, Closed: false })) {
    cdpEvents.on(`Network.webSocket${event}`, ({ requestId }, tab) => host.onSocketMessage(tab, requestId, sent));
  }
}
