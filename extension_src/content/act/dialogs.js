// Answers the dialogs that the page hooks intercept. A hook cannot wait for an agent, so "ask" dismisses and reports.

import { expectFromAction } from "../core/action.js";
import { config, takeDialogAnswer } from "../core/config.js";
import { emit } from "../core/port.js";
import { onRelease } from "../core/release.js";

/** @import { AskedDialog, DialogDecision } from "../../shared/hook-messages.js" */

const TEXT_CHARS = 2000;

/** Stops the page until a script's handler has answered. @param {string} url @param {AskedDialog} dialog @returns {DialogDecision | undefined} */
function askHandler(url, dialog) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", `${url}&dialog=${encodeURIComponent(JSON.stringify(dialog))}`, false);
    request.send();
    return request.responseURL.startsWith("data:") ? JSON.parse(request.responseText) : undefined;
  } catch {
    return undefined;
  }
}

/** @param {AskedDialog} dialog @returns {DialogDecision} */
function decideDialog(dialog) {
  const { type } = dialog;
  const { policy, text } = takeDialogAnswer();
  const dismissed = policy === "ask" && type !== "alert" ? "unheld" : "dismissed";
  emit("dialog", { ...dialog, state: policy === "accept" ? "accepted" : dismissed });
  return { accept: policy === "accept", text };
}

/** Undefined leaves the dialog to the browser. @param {AskedDialog} dialog */
export function answerDialog({ type, message, defaultText }) {
  const isPersons = config.leavesDialogs || (config.personActive && !document.hidden);
  if (isPersons || !["alert", "confirm", "prompt"].includes(type)) return undefined;
  const dialog = {
    type,
    message: String(message).slice(0, TEXT_CHARS),
    defaultText: String(defaultText).slice(0, TEXT_CHARS),
  };
  return (config.dialogUrl ? askHandler(config.dialogUrl, dialog) : undefined) ?? decideDialog(dialog);
}

/**
 * A native beforeunload prompt takes the selection and cannot be answered without the debugger,
 * so the page's handlers are kept from raising one, unless it is the person's work that would be lost.
 * @param {Event} event
 */
function onBeforeUnload(event) {
  if (!event.isTrusted) return;
  expectFromAction("navigation");
  // Browsers prompt only on a page that has had real input.
  const wouldPrompt = config.hooks && navigator.userActivation.hasBeenActive;
  if (wouldPrompt && !config.personActive) event.stopImmediatePropagation();
  else if (config.hooks && !config.personActive) addEventListener("beforeunload", noteSkippedWarning, { once: true });
}

/** After DOM input the browser leaves the page whatever its handlers say. @param {BeforeUnloadEvent} event */
function noteSkippedWarning({ defaultPrevented, returnValue }) {
  if (defaultPrevented || returnValue) emit("note", { code: "unsavedWarningSkipped" });
}

export function listenToUnload() {
  addEventListener("beforeunload", onBeforeUnload, true);
}

onRelease(() => removeEventListener("beforeunload", onBeforeUnload, true));
