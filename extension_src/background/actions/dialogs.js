// Dialogs never hang a call. The debugger holds one open until it is answered; page hooks must answer at once.

import { platform } from "../../platform/index.js";
import { ignore } from "../../shared/failure.js";
import { dialogOpen } from "../core/call.js";
import { events } from "../core/events.js";
import { inject, pageConfig, sendConfig } from "../frames/injection.js";
import { maskNamedSecrets } from "../policy/named-secrets.js";
import { isConcealed } from "../policy/rules.js";
import { leavesDialogsToHandler } from "../tabs/listeners.js";
import { undoActivation } from "../tabs/selection.js";
import { saveTabs } from "../tabs/tabs.js";
import { announceDialog, offerDialog, withdrawOffers } from "./dialog-handlers.js";

/** @import { AskedDialog, DialogDecision } from "../../shared/hook-messages.js" */
/** @import { DialogAnswer, DialogNotice, DialogState, DialogStatus } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */
/** @import { FrameEventHandler } from "../frames/port.js" */
/** @import { Dialog, Tab } from "../tabs/tabs.js" */

/** @typedef {(call: TabCall) => Promise<void>} Navigate */

const MESSAGE_CHARS = 2000;
const BEFORE_UNLOAD = { type: "beforeunload", message: "" };

/** @type {WeakMap<Tab, Navigate>} */
const heldNavigations = new WeakMap();
/** @type {WeakMap<Tab, DialogNotice>} */
const lastDialogs = new WeakMap();

/** @param {Tab} tab @param {{type: string, message: string}} dialog @param {DialogState} state */
function report(tab, dialog, state, handled = false) {
  const { type, message } = dialog;
  // A navigation that is held here is no dialog of the page's, and its call has already failed.
  if (dialog !== BEFORE_UNLOAD) announceDialog(tab, dialog, state);
  /** @type {DialogNotice} */
  const notice = { kind: "dialog", type, message: maskNamedSecrets(message).slice(0, MESSAGE_CHARS), state };
  if (handled) notice.handled = true;
  lastDialogs.set(tab, notice);
  dropOpenNotice(tab);
  tab.notify(notice);
}

/** @param {Tab} tab */
function dropOpenNotice(tab) {
  tab.notices = tab.notices.filter((notice) => notice.kind !== "dialog" || notice.state !== "open");
}

/** @param {Tab} tab @returns {DialogStatus} */
export function statusOf(tab) {
  /** @type {DialogNotice | undefined} */
  const open = tab.dialog && { kind: "dialog", type: tab.dialog.type, message: tab.dialog.message, state: "open" };
  return { last: open ?? lastDialogs.get(tab) ?? null, policy: pageConfig(tab).dialogPolicy.policy };
}

/** @param {Tab} tab @param {"dialogPolicy" | "nextDialog"} key @param {DialogAnswer} [answer] */
export function presetAnswer(tab, key, answer) {
  tab[key] = answer;
  lastDialogs.delete(tab);
  sendConfig(tab);
  return saveTabs();
}

/** @param {Tab} tab @param {Dialog} dialog @param {boolean} accept @param {string | null} [text] */
export async function closeDialog(tab, dialog, accept, text, handled = false) {
  tab.dialog = undefined;
  saveTabs();
  report(tab, dialog, accept ? "accepted" : "dismissed", handled);
  if (dialog.type === "beforeunload" && accept) tab.action?.expected.add("navigation");
  await platform.answerDialog(tab, accept, text ?? dialog.defaultText);
}

/** The debugger holds a dialog open. @param {Tab} tab @param {Dialog & {url: string}} opened */
export function onDialogOpened(tab, { url, type, message, defaultText }) {
  const shown = (/** @type {string} */ text) => (isConcealed(url, tab.owner) ? "" : maskNamedSecrets(text));
  const dialog = { type, message: shown(message).slice(0, MESSAGE_CHARS), defaultText: shown(defaultText) };
  if (type === "beforeunload" && tab.calls.size) undoActivation(tab);
  const { leavesDialogs, personActive } = pageConfig(tab);
  if (!leavesDialogsToHandler(tab) || leavesDialogs || personActive || tab.closing) return applyPolicy(tab, dialog);
  offerDialog(tab, dialog, (answer, isWithdrawn) => {
    if (answer) closeDialog(tab, dialog, answer.policy === "accept", answer.text, true).catch(ignore);
    else if (isWithdrawn) tab.dialog = dialog;
    else if (tab.owner) applyPolicy(tab, dialog);
  });
}

/** @param {Tab} tab @param {Dialog} dialog One that the debugger holds open. */
function applyPolicy(tab, dialog) {
  const { nextDialog, dialogPolicy, leavesDialogs, personActive } = pageConfig(tab);
  const { policy, text } = tab.closing ? { policy: "accept", text: undefined } : (nextDialog ?? dialogPolicy);
  tab.closing = false;
  // In a tab that is only being read, or that they are using, the dialog is the user's to answer.
  if (tab.owner && !leavesDialogs && !personActive && policy !== "ask") {
    if (nextDialog) presetAnswer(tab, "nextDialog");
    closeDialog(tab, dialog, policy === "accept", text).catch(ignore);
    return;
  }
  tab.dialog = dialog;
  saveTabs();
  report(tab, dialog, "open");
  for (const call of tab.calls) call.interrupt(dialogOpen(dialog));
}

/** @param {Tab} tab @param {boolean} accepted */
export function onDialogClosed(tab, accepted) {
  withdrawOffers(tab);
  if (!tab.dialog) return;
  report(tab, tab.dialog, accepted ? "accepted" : "dismissed");
  tab.dialog = undefined;
  saveTabs();
}

/** @type {FrameEventHandler<"dialog">} */
export function onDialogAnsweredByHooks({ state, ...dialog }, tab) {
  if (tab.nextDialog) presetAnswer(tab, "nextDialog");
  report(tab, dialog, state);
}

/**
 * A content script holds a dialog for a script's handler. Undefined leaves it to that content script.
 * @param {Tab | undefined} tab @param {AskedDialog} dialog @returns {Promise<DialogDecision | undefined>}
 */
export async function decideHeldDialog(tab, dialog) {
  if (!tab || !leavesDialogsToHandler(tab)) return undefined;
  /** @type {DialogAnswer | undefined} */
  const answer = await new Promise((resolve) => offerDialog(tab, dialog, resolve));
  const { policy, text } = answer ?? pageConfig(tab).dialogPolicy;
  const dismissed = policy === "ask" && dialog.type !== "alert" ? "unheld" : "dismissed";
  report(tab, dialog, policy === "accept" ? "accepted" : dismissed, answer !== undefined);
  return { accept: policy === "accept", text };
}

/**
 * Applies the tab's policy to a page that objects to being left. No prompt is open, so the page goes on running.
 * @param {Tab} tab @param {Navigate} navigate Kept for `dialog` if the policy is to ask.
 */
export function decideLeaving(tab, navigate) {
  const { nextDialog, dialogPolicy } = pageConfig(tab);
  const { policy } = nextDialog ?? dialogPolicy;
  if (nextDialog) presetAnswer(tab, "nextDialog");
  if (policy === "ask") heldNavigations.set(tab, navigate);
  report(tab, BEFORE_UNLOAD, /** @type {const} */ ({ ask: "open", accept: "accepted", dismiss: "dismissed" })[policy]);
  return policy;
}

/** @param {Tab} tab */
export function holdsNavigation(tab) {
  return heldNavigations.has(tab);
}

/** @param {TabCall} call @param {boolean} accept */
export async function answerHeldNavigation(call, accept) {
  const { tab } = call;
  const navigate = heldNavigations.get(tab);
  heldNavigations.delete(tab);
  report(tab, BEFORE_UNLOAD, accept ? "accepted" : "dismissed");
  if (!accept) return;
  tab.action?.expected.add("navigation");
  await navigate?.(call);
}

/** Once the agent goes on with something else, an answer can no longer be meant for it. @param {Tab} tab */
export function dropHeldNavigation(tab) {
  if (!heldNavigations.delete(tab)) return;
  lastDialogs.delete(tab);
  dropOpenNotice(tab);
}

/**
 * Without the debugger a dialog stays open, and nothing reports its end but that the page runs again.
 * @param {Tab} tab
 */
export async function leaveDialogToPerson(tab) {
  withdrawOffers(tab);
  const { dialog } = tab;
  if (!dialog) return;
  dialog.isPersons = true;
  saveTabs();
  dropOpenNotice(tab);
  const frameIds = [...new Set([0, ...tab.ports.keys()])];
  await Promise.allSettled(frameIds.map((frameId) => inject(tab, frameId)));
  if (tab.dialog === dialog) forgetDialog(tab);
}

/** For an open dialog whose closing will not be reported. @param {Tab} tab */
function forgetDialog(tab) {
  if (!tab.dialog) return;
  tab.dialog = undefined;
  saveTabs();
  lastDialogs.delete(tab);
  dropOpenNotice(tab);
}

events.on("committed", (tab, frameId) => {
  if (frameId !== 0) return;
  dropHeldNavigation(tab);
  if (tab.dialog?.type === "beforeunload" || tab.dialog?.isPersons) forgetDialog(tab);
});
events.on("restored", (tab) => tab.dialog?.isPersons && leaveDialogToPerson(tab));
events.on("released", dropHeldNavigation);
events.on("released", (tab) => lastDialogs.delete(tab));
