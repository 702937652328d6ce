// Connects the platform to the background: what it may ask and report, and what it is told of each tab.

import { platform } from "../platform/index.js";
import { Failure, ignore, messageOf } from "../shared/failure.js";
import { within } from "../shared/time.js";
import { onScriptRequest, onSocketMessage } from "./actions/action.js";
import { leaveDialogToPerson, onDialogClosed, onDialogOpened } from "./actions/dialogs.js";
import { recordMessage, revokeException } from "./capture/console.js";
import { endInterception } from "./capture/interception.js";
import { captureOf } from "./capture/logs.js";
import { keepBody, recordFulfilment, recordRequest } from "./capture/network.js";
import { recordStreamMessage } from "./capture/stream-messages.js";
import { startWebRequestCapture, stopWebRequestCapture } from "./capture/web-requests.js";
import { forgetRecordings } from "./commands/recordings.js";
import { events } from "./core/events.js";
import { callFrame } from "./frames/frames.js";
import { needsHooks, pageConfig, sendConfig, syncHooks } from "./frames/injection.js";
import { finishNavigation } from "./frames/navigation.js";
import { isConcealed } from "./policy/rules.js";
import { settings } from "./policy/settings.js";
import { onDownload } from "./tabs/downloads.js";
import { isAttended, preventAppRedirect, preventsPrompts, reportPrompt } from "./tabs/prompts.js";
import { knownTab, knownTabs, saveTabs } from "./tabs/tabs.js";

/** @import { Host } from "../platform/interface.js" */
/** @import { PageFulfilment } from "../shared/protocol.js" */
/** @import { TabCall } from "./core/call.js" */
/** @import { Tab } from "./tabs/tabs.js" */

// For a frame that has only just begun to connect, and then for a busy page to answer.
const CONNECT_MS = 500;
const ANSWER_MS = 5000;

/** @type {Host} */
const host = {
  settings,
  knownTab,
  knownTabs,
  saveTabs,
  note: (/** @type {Tab} */ tab, note) => tab.note(note),
  callFrame: (call, frameId, operation, args) =>
    callFrame(/** @type {TabCall} */ (call), frameId, operation, args, { refs: false }),
  waitForPage,
  hooksConfig,
  preventsPrompts,
  preventAppRedirect,
  onAppLinkFollowed: (/** @type {Tab} */ tab, detail) => reportPrompt({ kind: "followedAppLink", detail }, tab),
  promptState: (/** @type {Tab} */ tab) => ({ prevents: !isAttended(tab), opener: tab.opener }),
  onDebuggerAttached: stopWebRequestCapture,
  onDebuggerDetached,
  onDecisionRefused: (/** @type {Tab} */ tab, error) => tab.note({ code: "routeRefused", reason: messageOf(error) }),
  onCrash,
  onDialogOpened,
  onDialogClosed,
  onOpening: (/** @type {Tab} */ tab, what) => tab.action?.expected.add(what),
  onDownload: (/** @type {Tab} */ tab, url) => onDownload(tab, url, "debugger"),
  onScriptRequest,
  onSocketMessage,
  wantsEarlierMessages: (/** @type {Tab} */ tab) => captureOf(tab).isComplete,
  recordMessage,
  revokeException,
  recordRequest,
  recordFulfilment,
  recordStreamMessage,
  keepBody,
  fulfilInPage,
};

export function startPlatform() {
  const { lifecycle } = platform;
  platform.start(host);
  events.on("captureStarted", lifecycle.captureStarted);
  events.on("restored", lifecycle.restored);
  events.on("openedByPage", lifecycle.openedByPage);
  events.on("frameConnected", (tab, frameId) =>
    lifecycle.frameConnected(tab, frameId, tab.ports.get(frameId)?.documentUrl),
  );
  events.on("idle", lifecycle.idle);
  events.on("unresponsive", lifecycle.unresponsive);
  events.on("released", lifecycle.released);
  events.on("removed", lifecycle.removed);
  events.on("settings", lifecycle.settingsChanged);
}

/** @param {TabCall} call */
async function waitForPage(call) {
  await call.until(() => (call.tab.navigations.get(0)?.url ?? "about:blank") !== "about:blank");
  await finishNavigation(call, 0);
}

/** @param {Tab} tab @param {number} frameId @param {PageFulfilment} fulfilment */
async function fulfilInPage(tab, frameId, fulfilment) {
  const limit = Date.now() + CONNECT_MS;
  do {
    const asked = tab.ports.get(frameId)?.call("fulfilInPage", fulfilment, ANSWER_MS);
    const answer = asked && (await within(ANSWER_MS, asked.catch(ignore)));
    if (answer) return answer.result === true;
    await tab.nextChange(limit - Date.now());
  } while (Date.now() < limit);
  return false;
}

/** @param {Tab} tab @param {string} url */
function hooksConfig(tab, url) {
  if (!needsHooks(tab) || isConcealed(url, tab.owner)) return undefined;
  const own = [tab.dialogPolicy, tab.nextDialog, tab.platformState.emulation, tab.opener, tab.observers.size];
  const config = pageConfig(tab);
  return { config, isTabSpecific: [...own, config.dialogUrl].some(Boolean) };
}

/** webRequest and the page hooks take over. @param {Tab} tab */
function onDebuggerDetached(tab) {
  tab.requests.clear();
  leaveDialogToPerson(tab);
  forgetRecordings(tab);
  endInterception(tab, "the debugger came off");
  captureOf(tab).noteGap("the debugger came off for a time, so some entries may be missing");
  startWebRequestCapture(tab);
  // Emulation has ended, and hooks that are still there must not carry on with part of it.
  sendConfig(tab);
  if (tab.isCaptured) syncHooks(tab).catch(ignore);
}

/** @param {Tab} tab */
function onCrash(tab) {
  tab.crashed = true;
  tab.abortCalls(
    (call) => new Failure("disconnected", `the tab crashed. ${call.outcome} Reload it with \`navigate\`.`),
  );
}
