// The download of a blob or of data needs no response, so it would begin before the background has seen to it that
// the downloads panel stays closed. Its click is held, and made on a copy of the link once the background is ready.

import { on, tell } from "../channel.js";
import { applyFunction, listen, onUnhook, replace } from "../patching.js";

const nativeClick = HTMLElement.prototype.click;

/** @type {HTMLAnchorElement[]} */
const heldLinks = [];
/** @type {string[]} Those that the page has revoked while their link was held. */
const revokedUrls = [];

/** Whether the link's click is held, and must have no effect now. @param {unknown} link */
export function holdDownload(link) {
  const isLocal = link instanceof HTMLAnchorElement && link.hasAttribute("download") && /^(blob|data):/.test(link.href);
  if (!isLocal || !tell("holdDownload", undefined)) return false;
  heldLinks.push(Object.assign(document.createElement("a"), { href: link.href, download: link.download }));
  return true;
}

function startHeldDownloads() {
  for (const link of heldLinks.splice(0)) applyFunction(nativeClick, link, []);
  for (const url of revokedUrls.splice(0)) URL.revokeObjectURL(url);
}

replace(URL, "revokeObjectURL", (native) => (/** @type {string} */ url) => {
  if (heldLinks.some((link) => link.href === url)) revokedUrls.push(url);
  else native(url);
});

listen("click", (event) => {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (!link?.hasAttribute("download") || !event.cancelable) return;
  const afterPage = (/** @type {Event} */ seen) => {
    if (seen === event && !event.defaultPrevented && holdDownload(link)) event.preventDefault();
  };
  addEventListener("click", afterPage, { once: true });
});

on("startDownloads", startHeldDownloads);
listen("beforeunload", startHeldDownloads);
onUnhook(startHeldDownloads);
