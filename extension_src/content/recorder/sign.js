// Shows the person that a tab is being recorded. It takes no input, and is styled through the CSSOM alone.

import { markOurs } from "../dom/own-nodes.js";

/** @type {{host: HTMLElement, pill: HTMLElement} | undefined} */
let sign;

function buildSign() {
  const pill = document.createElement("div");
  pill.style.cssText =
    "position:fixed;inset:auto auto 16px 50%;translate:-50%;margin:0;border:0;padding:6px 14px;border-radius:16px;" +
    "background:#c62828;color:#fff;font:13px/20px system-ui,sans-serif;box-shadow:0 2px 8px #0005;" +
    "pointer-events:none;direction:ltr;white-space:nowrap";
  pill.textContent = "● Recording. Stop it in the browser-bridge popup.";
  pill.popover = "manual";
  const host = document.createElement("browser-bridge-recording");
  host.style.cssText = "all:initial!important;display:contents!important";
  host.attachShadow({ mode: "closed" }).append(pill);
  markOurs(host);
  return { host, pill };
}

/** Also after the page has removed it. An editable document would save it. */
export function showSign() {
  if (window !== top || !(document.documentElement instanceof HTMLElement) || document.designMode === "on") return;
  sign ??= buildSign();
  if (sign.host.isConnected) return;
  document.documentElement.append(sign.host);
  sign.pill.showPopover();
}

export function hideSign() {
  sign?.host.remove();
}
