// Chrome's debugger: attaching, keeping a background tab rendering, and detaching.

import { Failure, ignore, messageOf, quote } from "../../shared/failure.js";
import { within } from "../../shared/time.js";
import { host } from "../host.js";
import { cdp, cdpEvents, sessionEvents } from "./cdp.js";
import { isIntercepted } from "./held-requests.js";

/** @import { Call, Tab } from "../interface.js" */

// The screencast costs CPU on an animating page, so it runs only around commands.
const SCREENCAST_MS = 2000;
const SCREENCAST = { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16, everyNthFrame: 100_000 };
// A stuck page never confirms the set-up, yet commands such as reload must still get their turn.
const SET_UP_MS = 1000;

/**
 * @typedef {object} Attachment
 * @property {Promise<void>} ready
 * @property {boolean} live
 * @property {boolean} focused
 * @property {ReturnType<typeof setTimeout>} [screencast] The timer that ends it.
 */

/** @type {Map<number, Attachment>} */
const attachments = new Map();
/** @type {WeakMap<Tab, string>} Why the last try failed. */
const attachErrors = new WeakMap();

/** @param {Tab} tab @returns {string | undefined} */
export function whyNoDebugger(tab) {
  if (attachments.get(tab.id)?.live) return undefined;
  if (!host.settings.trustedInput) return "the user has switched the debugger off in the popup";
  return tab.platformState.debuggerOff ?? attachErrors.get(tab) ?? "the debugger is not attached";
}

/** @param {Tab} tab */
export function mayAttach(tab) {
  return host.settings.trustedInput && !tab.platformState.debuggerOff;
}

/** Attaches if that is allowed and possible, and makes the tab draw and take input. @param {Tab} tab */
export async function attach(tab) {
  if (!mayAttach(tab)) return;
  let attachment = attachments.get(tab.id);
  if (!attachment) {
    attachment = { ready: Promise.resolve(), live: false, focused: false };
    attachments.set(tab.id, attachment);
    attachment.ready = connect(tab, attachment);
  }
  await attachment.ready;
  if (attachment.live && !tab.dialog) await keepRendering(tab, attachment);
}

/** For a command that cannot do without the debugger. @param {Call} call @param {string} remedy */
export async function requireDebugger(call, remedy) {
  await call.race(attach(call.tab));
  const reason = whyNoDebugger(call.tab);
  if (reason) throw new Failure("unsupported", `this needs Chrome's debugger, but ${reason}. ${remedy}`);
}

/** @param {Tab} tab @param {Attachment} attachment */
async function connect(tab, attachment) {
  try {
    await chrome.debugger.attach({ tabId: tab.id }, "1.3").catch((error) => {
      // An attachment outlives the worker that made it.
      if (!messageOf(error).includes("already attached")) throw error;
      const again = [
        cdp(tab, "Runtime.disable"),
        // This lets go of the requests that were held for that worker.
        cdp(tab, "Fetch.disable"),
        cdp(tab, "Network.setCacheDisabled", { cacheDisabled: false }),
        cdp(tab, "Target.setAutoAttach", { autoAttach: false, waitForDebuggerOnStart: false }),
      ];
      return waitForSetUp(tab, Promise.all(again));
    });
  } catch (error) {
    attachments.delete(tab.id);
    attachErrors.set(tab, describeRefusal(messageOf(error)));
    return;
  }
  attachment.live = true;
  host.onDebuggerAttached(tab);
  await waitForSetUp(tab, setUp(tab).catch(ignore));
}

/** @param {string} message Chrome's, for an attachment that failed. */
function describeRefusal(message) {
  if (message.includes("chrome-extension://")) return "another extension's frame in the page keeps the debugger out";
  // The address may be that of a frame which the session may not read.
  if (message.includes("://")) return "Chrome refuses to debug this page";
  // The policy that switches developer tools off is not named in its message.
  const hint = "chrome://policy shows whether an enterprise policy forbids it";
  return `Chrome refuses to debug this page, saying ${quote(message)}; ${hint}`;
}

/** @param {Tab} tab @param {Promise<unknown>} work */
function waitForSetUp(tab, work) {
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
    sessionEvents.emit("attached", tab, sessionId),
  ]);
}

/** Without both of these a background tab drops input, or takes seconds over it. @param {Tab} tab @param {Attachment} attachment */
async function keepRendering(tab, attachment) {
  const work = [];
  if (!attachment.focused) work.push(cdp(tab, "Emulation.setFocusEmulationEnabled", { enabled: true }));
  if (!attachment.screencast) work.push(cdp(tab, "Page.startScreencast", SCREENCAST));
  attachment.focused = true;
  clearTimeout(attachment.screencast);
  const stopWhenIdle = () => {
    const busy = tab.isBusy || Date.now() - tab.lastCallAt < SCREENCAST_MS / 2;
    attachment.screencast = busy && !tab.closed ? setTimeout(stopWhenIdle, SCREENCAST_MS) : undefined;
    if (!attachment.screencast) cdp(tab, "Page.stopScreencast").catch(ignore);
  };
  attachment.screencast = setTimeout(stopWhenIdle, SCREENCAST_MS);
  if (work.length) await waitForSetUp(tab, Promise.allSettled(work));
}

/** Has a still page draw a frame, as a screencast asks for one when it starts. @param {Tab} tab */
export function requestFrame(tab) {
  return Promise.allSettled([cdp(tab, "Page.stopScreencast"), cdp(tab, "Page.startScreencast", SCREENCAST)]);
}

/** @param {Tab} tab */
export async function detach(tab) {
  forgetAttachment(tab);
  await chrome.debugger.detach({ tabId: tab.id }).catch(ignore);
}

/** @param {Tab} tab @param {string | undefined} reason */
export async function forbidDebugger(tab, reason) {
  tab.platformState.debuggerOff = reason;
  await Promise.all([reason && detach(tab), host.saveTabs()]);
}

/** @param {Tab} tab */
export function forgetAttachment(tab) {
  const attachment = attachments.get(tab.id);
  if (!attachment) return;
  clearTimeout(attachment.screencast);
  attachment.live = false;
  attachments.delete(tab.id);
  // Not at once: a tab that is being released must not get hooks in the debugger's place.
  queueMicrotask(() => {
    sessionEvents.emit("detached", tab);
    host.onDebuggerDetached(tab);
  });
}

export function watchDebugger() {
  chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, params) => {
    const tab = host.knownTab(tabId);
    if (tab) cdpEvents.emit(/** @type {`${string}.${string}`} */ (method), params, tab, sessionId);
  });
  chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
    const tab = host.knownTab(tabId);
    if (!tab) return;
    if (reason === "canceled_by_user") {
      tab.platformState.debuggerOff = "the user cancelled the debugger banner";
      host.saveTabs();
    }
    forgetAttachment(tab);
  });
  cdpEvents.on("Target.attachedToTarget", ({ sessionId }, tab) => setUp(tab, sessionId).catch(ignore));
}

/** @param {Tab} tab */
export function detachIfIdle(tab) {
  const attachment = attachments.get(tab.id);
  if (!attachment || tab.dialog) return;
  if (!staysAttached(tab)) return detach(tab);
  // A page that believes itself hidden stops animating.
  attachment.focused = false;
  return cdp(tab, "Emulation.setFocusEmulationEnabled", { enabled: false }).catch(ignore);
}

/** @param {Tab} tab */
export function staysAttached(tab) {
  const needed = tab.platformState.emulation || tab.trace || tab.dialog || isIntercepted(tab);
  return tab.owner !== undefined && Boolean(tab.opened || host.settings.keepDebugger || needed);
}
