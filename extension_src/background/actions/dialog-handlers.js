// Lets a script's handler answer a dialog. Calls go on waiting for the page meanwhile, as if it were only busy.

import { events } from "../core/events.js";
import { isConcealed } from "../policy/rules.js";
import { settings } from "../policy/settings.js";
import { sessionsListening } from "../tabs/listeners.js";

/** @import { DialogAnswer, DialogState } from "../../shared/protocol.js" */
/** @import { Tab } from "../tabs/tabs.js" */

/** @typedef {(answer: DialogAnswer | undefined, isWithdrawn: boolean) => void} Settle */
/** @typedef {{type: string, message: string, defaultText?: string}} ShownDialog */

// After this long the dialog is treated as if nothing listened, so a dead script stops no page.
const HANDLER_MS = 3000;

/** @type {WeakMap<ShownDialog, number>} */
const ids = new WeakMap();
// Unique across restarts of the worker, which scripts outlive.
let lastId = Date.now();
/** @type {Map<number, {tab: Tab, settle: Settle}>} By the dialog's id. */
const offers = new Map();

/** @param {ShownDialog} dialog */
export function idOf(dialog) {
  const id = ids.get(dialog) ?? ++lastId;
  ids.set(dialog, id);
  return id;
}

/** Tells the owner's scripts. @param {Tab} tab @param {ShownDialog} dialog @param {DialogState} state */
export function announceDialog(tab, dialog, state) {
  const { owner } = tab;
  if (!owner || settings.paused) return;
  if (!sessionsListening(tab, "dialog").length && !sessionsListening(tab, "dialogClosed").length) return;
  const shown = (text = "") => (isConcealed(tab.url, owner) ? "" : text);
  const texts = { message: shown(dialog.message), defaultValue: shown(dialog.defaultText) };
  const about = { id: idOf(dialog), type: dialog.type, ...texts, state };
  events.emit("pageEvent", { kind: "dialog", session: owner, tabId: tab.id, dialog: about });
}

/** Calls `settle` once: with a handler's answer, or with none. @param {Tab} tab @param {ShownDialog} dialog @param {Settle} settle */
export function offerDialog(tab, dialog, settle) {
  const id = idOf(dialog);
  offers.set(id, { tab, settle });
  setTimeout(() => settleOffer(tab, id), HANDLER_MS);
  announceDialog(tab, dialog, "open");
}

/** @param {Tab} tab @param {number} id @param {DialogAnswer} [answer] @returns {boolean} Whether it was still on offer. */
export function settleOffer(tab, id, answer, isWithdrawn = false) {
  const offer = offers.get(id);
  if (offer?.tab !== tab) return false;
  offers.delete(id);
  offer.settle(answer, isWithdrawn);
  return true;
}

/** The dialog can no longer be answered from here. @param {Tab} tab */
export function withdrawOffers(tab) {
  for (const id of offers.keys()) settleOffer(tab, id, undefined, true);
}
