// After real input `window.open` selects its tab and raises the window, and after synthetic input the popup blocker
// stops it. So the background opens a tab, and each side gets a proxy for the other's window.

import { isAppLink } from "../../shared/app-links.js";
import { on, tell } from "../channel.js";
import { dispatchOnWindow, replace, replaceGetter } from "../patching.js";
import { describeOpener, preventPrompt } from "../prompt-channel.js";
import { applyRemoteOperation, OPENER, RemoteWindow, sendToWindow } from "./remote-window.js";
import { isPrinting, showWrittenDocument } from "./written-popup.js";

/** @import { WrittenDocument, WrittenEvent } from "../../shared/hook-messages.js" */

/** @type {Map<string, RemoteWindow>} by the id that this side gave it */
const remoteWindows = new Map();

/** @param {string} name */
function namesExistingWindow(name) {
  if (["_self", "_parent", "_top"].includes(name.toLowerCase())) return true;
  const frames = /** @type {NodeListOf<HTMLIFrameElement>} */ (document.querySelectorAll("iframe, frame"));
  return name !== "" && (name === window.name || [...frames].some((frame) => frame.name === name));
}

replace(window, "open", (native) => (/** @type {any[]} */ ...args) => {
  const [address, target, features] = [0, 1, 2].map((index) => String(args[index] ?? ""));
  const name = target.toLowerCase() === "_blank" ? "" : target;
  const isValid = URL.canParse(address || "about:blank", document.baseURI);
  if (!isValid) return native(...args);
  const url = new URL(address || "about:blank", document.baseURI).href;
  if (isAppLink(url) && preventPrompt("appLink", url)) return null;
  const { isActive } = navigator.userActivation;
  if (namesExistingWindow(name) || (isActive && !tell("preventsPopups", undefined))) return native(...args);
  let popup = [...remoteWindows.values()].find((other) => name && other.name === name && !other.closed);
  if (!popup) {
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    if (!tell("mayOpenWindow", id)) return isActive ? null : native(...args);
    if (/\bno(opener|referrer)\b/i.test(features)) {
      const noReferrer = /\bnoreferrer\b/i.test(features);
      if (url !== "about:blank") sendToWindow(id, { kind: "load", url, name, linked: false, noReferrer });
      return null;
    }
    popup = new RemoteWindow(id, name, "about:blank");
    remoteWindows.set(id, popup);
  }
  // A blank window is opened in order to be sent somewhere or written into; the tab is made then.
  if (url !== "about:blank") popup.navigate(url);
  return popup.proxy;
});

on("openWindow", ({ url, name }) => window.open(url, name));

function remoteOpener() {
  const opener = !remoteWindows.has(OPENER) && describeOpener();
  if (opener) remoteWindows.set(OPENER, new RemoteWindow(OPENER, "", opener.url));
  return remoteWindows.get(OPENER);
}

if (window === window.top) {
  replaceGetter(window, "opener", (real) => real ?? remoteOpener()?.proxy ?? null);
  replaceGetter(window, "name", (real) => real || (describeOpener()?.name ?? ""));
}

replace(window, "close", (native) => () => {
  if (!describeOpener()) native();
  else if (!isPrinting()) sendToWindow(OPENER, { kind: "close" });
});

on("fromWindow", (message) => {
  const { from, kind, origin, data } = message;
  const other = from === OPENER ? remoteOpener() : remoteWindows.get(from);
  if (!other) return;
  if (kind === "closed") other.closed = true;
  else if (kind === "state") other.update(message);
  else if (kind === "write") showWrittenDocument(/** @type {WrittenDocument} */ (data));
  else if (kind === "event") other.written?.dispatch(/** @type {WrittenEvent} */ (data));
  else if (kind === "message") {
    const event = new MessageEvent("message", { data, origin });
    dispatchOnWindow(Object.defineProperty(event, "source", { value: other.proxy }));
  } else applyRemoteOperation(message, other);
});
