// Dialogs never hang a call. The debugger holds one open until it is answered; page hooks must answer at once.

import { platform } from "../platform/index.js";
import { dialogOpen } from "./call.js";
import { on } from "./events.js";
import { ignore } from "./failure.js";
import { pageConfig, shareConfig } from "./injection.js";
import { isConcealed } from "./rules.js";
import { expectSelectionTheft } from "./selection.js";
import { saveTabs } from "./tabs.js";

const MESSAGE_CHARS = 2000;

/** @typedef {import("./tabs.js").Tab} Tab */

/** @type {WeakMap<Tab, import("./tabs.js").Notice>} */
const lastDialogs = new WeakMap();

/** @param {Tab} tab @param {{type: string, message: string}} dialog @param {string} state */
function report(tab, { type, message }, state) {
  const notice = { kind: "dialog", type, message: message.slice(0, MESSAGE_CHARS), state };
  lastDialogs.set(tab, notice);
  tab.notices = tab.notices.filter((earlier) => earlier.state !== "open");
  tab.notify(notice);
}

/** @param {Tab} tab */
export function dialogStatus(tab) {
  const open = tab.dialog && { kind: "dialog", type: tab.dialog.type, message: tab.dialog.message, state: "open" };
  return { last: open ?? lastDialogs.get(tab) ?? null, policy: pageConfig(tab).dialogPolicy.policy };
}

/** @param {Tab} tab @param {"dialogPolicy" | "nextDialog"} key @param {object} [answer] */
export function presetAnswer(tab, key, answer) {
  tab.memo[key] = answer;
  lastDialogs.delete(tab);
  shareConfig(tab);
  return saveTabs();
}

/** @param {Tab} tab @param {NonNullable<Tab["dialog"]>} dialog @param {boolean} accept @param {string | null} [text] */
export async function answerDialog(tab, dialog, accept, text) {
  tab.dialog = undefined;
  saveTabs();
  report(tab, dialog, accept ? "accepted" : "dismissed");
  if (dialog.type === "beforeunload" && accept) tab.action?.expected.add("navigation");
  await platform.cdp(tab, "Page.handleJavaScriptDialog", { accept, promptText: text ?? dialog.defaultText });
}

on("cdp:Page.javascriptDialogOpening", ({ url, type, message, defaultPrompt = "" }, /** @type {Tab} */ tab) => {
  const dialog = { type, message: isConcealed(url) ? "" : message.slice(0, MESSAGE_CHARS), defaultText: defaultPrompt };
  const { nextDialog, dialogPolicy, attended, personIsIn } = pageConfig(tab);
  const { policy, text } = nextDialog ?? dialogPolicy;
  if (type === "beforeunload" && tab.calls.size) expectSelectionTheft(tab);
  // In a tab that is only being read, or that they are using, the dialog is the user's to answer.
  if (tab.owner && !attended && !personIsIn && policy !== "ask") {
    if (nextDialog) presetAnswer(tab, "nextDialog");
    return answerDialog(tab, dialog, policy === "accept", text).catch(ignore);
  }
  tab.dialog = dialog;
  saveTabs();
  report(tab, dialog, "open");
  for (const call of tab.calls) call.interrupt(dialogOpen(dialog));
});

on("cdp:Page.javascriptDialogClosed", ({ result }, /** @type {Tab} */ tab) => {
  if (!tab.dialog) return;
  report(tab, tab.dialog, result ? "accepted" : "dismissed");
  tab.dialog = undefined;
  saveTabs();
});

on("page:dialog", ({ type, message, state }, /** @type {Tab} */ tab) => {
  if (tab.memo.nextDialog) presetAnswer(tab, "nextDialog");
  report(tab, { type, message }, state);
});

// Neither leaves a dialog that we could still see being answered.
for (const event of ["detached", "committed"]) {
  on(event, (/** @type {Tab} */ tab, frameId = 0) => {
    if (frameId !== 0 || !tab.dialog || (event === "committed" && tab.dialog.type !== "beforeunload")) return;
    tab.dialog = undefined;
    lastDialogs.delete(tab);
    tab.notices = tab.notices.filter((notice) => notice.state !== "open");
  });
}

on("released", (/** @type {Tab} */ tab) => lastDialogs.delete(tab));
