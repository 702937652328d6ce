// Between the `window.open` hook and the background, which opens the tab. The page cannot be trusted, so
// origins are added and compared here.

import { platform } from "../../platform/content.js";
import { expectFromAction } from "../core/action.js";
import { config } from "../core/config.js";
import { tellPage } from "../core/hooks.js";
import { emit } from "../core/port.js";
import { onRelease } from "../core/release.js";
import { keepUnthrottled } from "../core/throttling.js";
import { documentTitle } from "../dom/document.js";
import { linkSource } from "../dom/link-source.js";
import { blankPageUrl } from "./starting-pages.js";

/** @import { FromWindowArgs, PlainNoteCode, WindowMessage } from "../../shared/protocol.js" */

// As with a real gesture, one input lets the page open one window, and only for a while.
const POPUP_ALLOWANCE_MS = 5000;
// "state" and "closed" are ours alone to send.
const KINDS_FROM_PAGE = ["load", "write", "close", "message", "call", "assign", "event"];
/** @type {Map<string, PlainNoteCode>} */
const LIMIT_NOTES = new Map([
  ["read", "popupNotReadable"],
  ["print", "popupNotPrinted"],
]);

let popupAllowedUntil = 0;
/** The windows that may be opened and have not been yet. @type {Set<string>} */
const popupsGranted = new Set();
/** A blank tab has no origin. One that stands for a blank popup counts as its opener's, as that popup would. */
let windowOrigin = origin;
/** @type {AbortController | undefined} */
let reporting;

export function allowOnePopup() {
  popupAllowedUntil = Date.now() + POPUP_ALLOWANCE_MS;
}

onRelease(() => {
  popupsGranted.clear();
  reporting?.abort();
  reporting = undefined;
});

/** @param {string} id */
export function mayOpenWindow(id) {
  const allowed = Date.now() < popupAllowedUntil;
  popupAllowedUntil = 0;
  if (allowed) popupsGranted.add(id);
  return allowed;
}

/** @param {string | undefined} other */
function isSameOrigin(other) {
  return other === windowOrigin && other !== "null";
}

export function describeOpener() {
  const { opener } = config;
  if (!opener || window !== window.top) return undefined;
  return { name: opener.name, url: isSameOrigin(opener.origin) ? (opener.url ?? opener.origin) : undefined };
}

/** @param {string} limit */
export function notePopupLimit(limit) {
  const code = LIMIT_NOTES.get(limit);
  if (code) emit("note", { code });
}

/** In a popup, keeps the opener told of what it may read: the address and title, and of another origin nothing. */
export function reportToOpener() {
  if (reporting || !describeOpener() || /^(about:blank$|blob:)/.test(location.href)) return;
  reporting = new AbortController();
  const message = { kind: "state", to: "opener" };
  if (!isSameOrigin(config.opener?.origin)) return sendMessage(message);
  const report = () =>
    sendMessage({ ...message, url: location.href, title: documentTitle(), readyState: document.readyState });
  const options = { capture: true, signal: reporting.signal };
  for (const type of ["readystatechange", "hashchange"]) addEventListener(type, report, options);
  window.navigation?.addEventListener("currententrychange", report, options);
  report();
}

/** @param {string} json @returns {true} */
export function forwardToWindow(json) {
  /** @type {WindowMessage} */
  const message = JSON.parse(String(json));
  if (KINDS_FROM_PAGE.includes(message.kind)) sendMessage(message);
  return true;
}

/** @param {WindowMessage} message */
function sendMessage(message) {
  const mayOpen = ["load", "write"].includes(message.kind) && popupsGranted.delete(message.to ?? "");
  if (mayOpen) expectFromAction("tab");
  const source = mayOpen ? linkSource(message.noReferrer ? "no-referrer" : "") : undefined;
  const blankUrl = mayOpen && message.kind === "write" && platform.tabsOpenBlobs ? blankPageUrl() : undefined;
  emit("toWindow", { message, origin: windowOrigin, url: location.href, source, blankUrl });
}

/** @param {FromWindowArgs} args */
export function fromWindow({ from, message, origin: sender = "null", toBlankPopup }) {
  keepUnthrottled();
  const inherits = Boolean(toBlankPopup) && location.href === "about:blank" && origin === "null";
  if (inherits) windowOrigin = sender;
  if (mayReceive(message, sender) || (inherits && message.kind === "write"))
    tellPage("fromWindow", { ...message, from, origin: sender });
}

/** @param {WindowMessage} message @param {string} sender */
function mayReceive({ kind, targetOrigin = "", url }, sender) {
  if (kind === "closed" || (kind === "state" && url === undefined)) return true;
  if (kind !== "message" || targetOrigin === "/") return isSameOrigin(sender);
  return targetOrigin === "*" || isSameOrigin(URL.parse(targetOrigin)?.origin);
}
