// Chrome's debugger: attaching, keeping a background tab awake, and letting go.

import { noteRequest } from "../../background/action.js";
import { fire, on } from "../../background/events.js";
import { Failure, ignore, messageOf } from "../../background/failure.js";
import { settings } from "../../background/settings.js";
import { knownTab, knownTabs, saveTabs } from "../../background/tabs.js";
import { within } from "../../background/time.js";

// The screencast costs CPU on an animating page, so it runs only around commands.
const AWAKE_MS = 2000;
const SCREENCAST = { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16, everyNthFrame: 100_000 };
// A stuck page never confirms the set-up, yet commands such as reload must still get their turn.
const SET_UP_MS = 1000;

/**
 * @typedef {import("../../background/tabs.js").Tab} Tab
 * @typedef {object} Attachment
 * @property {Promise<void>} ready
 * @property {boolean} live
 * @property {boolean} focused
 * @property {ReturnType<typeof setTimeout>} [awake] The timer that ends the screencast.
 */

/** @type {Map<number, Attachment>} */
const attachments = new Map();
/** @type {WeakMap<Tab, string>} Why the last try failed. */
const refusals = new WeakMap();

/** @param {Tab} tab @returns {string | undefined} */
export function whyNoDebugger(tab) {
  if (attachments.get(tab.id)?.live) return undefined;
  if (!settings.trustedInput) return "the user has switched the debugger off in the popup";
  return tab.memo.debuggerOff ?? refusals.get(tab) ?? "the debugger is not attached";
}

/** @param {Tab} tab @param {string} method @param {object} [params] @param {string} [sessionId] @returns {Promise<any>} */
export function cdp(tab, method, params = {}, sessionId = undefined) {
  const target = sessionId ? { tabId: tab.id, sessionId } : { tabId: tab.id };
  return chrome.debugger.sendCommand(target, method, /** @type {Record<string, unknown>} */ (params));
}

/** Attaches if that is allowed and possible, and makes the tab draw and take input. @param {Tab} tab */
export async function attach(tab) {
  if (!settings.trustedInput || tab.memo.debuggerOff) return;
  let attachment = attachments.get(tab.id);
  if (!attachment) {
    attachment = { ready: Promise.resolve(), live: false, focused: false };
    attachments.set(tab.id, attachment);
    attachment.ready = connect(tab, attachment);
  }
  await attachment.ready;
  if (attachment.live && !tab.dialog) await wake(tab, attachment);
}

/** For a command that cannot do without the debugger. @param {import("../../background/call.js").TabCall} call @param {string} remedy */
export async function requireDebugger(call, remedy) {
  await call.race(attach(call.tab));
  const obstacle = whyNoDebugger(call.tab);
  if (obstacle) throw new Failure("unsupported", `this needs Chrome's debugger, but ${obstacle}. ${remedy}`);
}

/** @param {Tab} tab @param {Attachment} attachment */
async function connect(tab, attachment) {
  try {
    await chrome.debugger.attach({ tabId: tab.id }, "1.3").catch((error) => {
      // An attachment outlives the worker that made it.
      if (!messageOf(error).includes("already attached")) throw error;
      const again = [
        cdp(tab, "Runtime.disable"),
        cdp(tab, "Target.setAutoAttach", { autoAttach: false, waitForDebuggerOnStart: false }),
      ];
      return briefly(tab, Promise.all(again));
    });
  } catch (error) {
    attachments.delete(tab.id);
    const blocked = messageOf(error).includes("chrome-extension://");
    refusals.set(
      tab,
      blocked ? "another extension's frame in the page keeps the debugger out" : "Chrome refuses to debug this page",
    );
    return;
  }
  attachment.live = true;
  await briefly(tab, setUp(tab).catch(ignore));
}

/** @param {Tab} tab @param {Promise<unknown>} work */
function briefly(tab, work) {
  // A new blank tab is slow, never stuck. Navigating it with commands still pending can crash its next renderer.
  if (tab.url === "about:blank" && !tab.lastPage) return work;
  return within(SET_UP_MS, work);
}

/** @param {Tab} tab @param {string} [sessionId] Of a frame in another process. */
async function setUp(tab, sessionId) {
  // Flat sessions came with Chrome 125; before it, frames in other processes are reached without the debugger.
  const frames = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: "iframe" }] };
  return Promise.all([
    // Dialogs can be answered only if this came before them.
    cdp(tab, "Page.enable", {}, sessionId),
    cdp(tab, "Runtime.enable", {}, sessionId),
    cdp(tab, "Network.enable", {}, sessionId),
    cdp(tab, "Target.setAutoAttach", frames, sessionId),
    fire("attached", tab, sessionId),
  ]);
}

/** Without both of these a background tab drops input, or takes seconds over it. @param {Tab} tab @param {Attachment} attachment */
async function wake(tab, attachment) {
  const work = [];
  if (!attachment.focused) work.push(cdp(tab, "Emulation.setFocusEmulationEnabled", { enabled: true }));
  if (!attachment.awake) work.push(cdp(tab, "Page.startScreencast", SCREENCAST));
  attachment.focused = true;
  clearTimeout(attachment.awake);
  const doze = () => {
    const busy = tab.calls.size > 0 || Date.now() - tab.lastCallAt < AWAKE_MS / 2;
    attachment.awake = busy && !tab.closed ? setTimeout(doze, AWAKE_MS) : undefined;
    if (!attachment.awake) cdp(tab, "Page.stopScreencast").catch(ignore);
  };
  attachment.awake = setTimeout(doze, AWAKE_MS);
  if (work.length) await briefly(tab, Promise.allSettled(work));
}

/** @param {Tab} tab */
export async function detach(tab) {
  forget(tab);
  await chrome.debugger.detach({ tabId: tab.id }).catch(ignore);
}

/** @param {Tab} tab */
function forget(tab) {
  const attachment = attachments.get(tab.id);
  if (!attachment) return;
  clearTimeout(attachment.awake);
  attachment.live = false;
  attachments.delete(tab.id);
  tab.requests.clear();
  // Not at once: a tab that is being released must not get hooks in the debugger's place.
  queueMicrotask(() => fire("detached", tab));
}

export function followDebugger() {
  chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, params) => {
    const tab = knownTab(tabId);
    if (tab) fire(`cdp:${method}`, params, tab, sessionId);
  });
  chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
    const tab = knownTab(tabId);
    if (!tab) return;
    if (reason === "canceled_by_user") {
      tab.memo.debuggerOff = "the user cancelled the debugger banner";
      saveTabs();
    }
    forget(tab);
  });

  on("cdp:Target.attachedToTarget", ({ sessionId }, tab) => setUp(tab, sessionId).catch(ignore));
  on("cdp:Inspector.targetCrashed", (_params, /** @type {Tab} */ tab, sessionId) => {
    if (sessionId) return;
    tab.crashed = true;
    tab.abortCalls(
      (call) => new Failure("disconnected", `the tab crashed. ${call.outcome} Reload it with \`navigate\`.`),
    );
  });
  on("cdp:Page.windowOpen", (_params, /** @type {Tab} */ tab) => tab.action?.expected.add("tab"));
  on("cdp:Network.requestWillBeSent", ({ requestId, type }, tab) => {
    if (["XHR", "Fetch", "Script"].includes(type)) noteRequest(tab, requestId, true);
  });
  for (const ending of ["loadingFinished", "loadingFailed"]) {
    on(`cdp:Network.${ending}`, ({ requestId }, tab) => noteRequest(tab, requestId, false));
  }

  on("opening", attach);
  on("restored", (/** @type {Tab} */ tab) => (tab.owner && staysAttached(tab) ? attach(tab) : detach(tab)));
  on("released", detach);
  // Chrome waits for ever to close a hung page that is being debugged.
  on("stuck", detach);
  on("removed", forget);
  on("idle", (/** @type {Tab} */ tab) => {
    const attachment = attachments.get(tab.id);
    if (!attachment || tab.dialog) return;
    if (!staysAttached(tab)) return detach(tab);
    // A page that believes itself hidden stops animating.
    attachment.focused = false;
    return cdp(tab, "Emulation.setFocusEmulationEnabled", { enabled: false }).catch(ignore);
  });
  on("settings", () => settings.trustedInput || Promise.all(knownTabs().map(detach)));
}

/** @param {Tab} tab */
function staysAttached(tab) {
  const needed = tab.memo.emulation || tab.memo.trace || tab.dialog;
  return tab.owner !== undefined && Boolean(tab.opened || settings.keepDebugger || needed);
}
