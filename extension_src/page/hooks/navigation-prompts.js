// Navigations by scripts that would raise a prompt or a window. content/act/links.js has those that it can hear.

import { isAppLink } from "../../shared/app-links.js";
import { SUBMIT_EVENT } from "../../shared/hook-events.js";
import { tell } from "../channel.js";
import { applyFunction, NativeCustomEvent, onUnhook, replace } from "../patching.js";
import { preventPrompt } from "../prompt-channel.js";

/** @param {string} address */
function preventAppLink(address) {
  const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI).href : "";
  return isAppLink(url) && preventPrompt("appLink", url);
}

/** @param {NavigateEvent} event */
function onNavigate(event) {
  if (!event.isTrusted) return;
  const resubmits = event.navigationType === "reload" && tell("isPosted", undefined);
  if (resubmits ? preventPrompt("resubmission") : preventAppLink(event.destination.url)) event.preventDefault();
}

window.navigation?.addEventListener("navigate", onNavigate);
onUnhook(() => window.navigation?.removeEventListener("navigate", onNavigate));

// A hidden frame is a common way to start a program, and a frame's first navigation has no `navigate` event.
const frameSource = /** @type {PropertyDescriptor} */ (
  Object.getOwnPropertyDescriptor(HTMLIFrameElement.prototype, "src")
);
Object.defineProperty(HTMLIFrameElement.prototype, "src", {
  ...frameSource,
  set(address) {
    if (!preventAppLink(`${address}`)) frameSource.set?.call(this, address);
  },
});
onUnhook(() => Object.defineProperty(HTMLIFrameElement.prototype, "src", frameSource));

// No listener hears the click of a link outside the document.
replace(
  HTMLAnchorElement.prototype,
  "click",
  () =>
    /** @this {HTMLAnchorElement} */
    function click() {
      if (!this.isConnected && preventAppLink(this.href)) return;
      const opensTab = !this.isConnected && this.target === "_blank" && !this.hasAttribute("download");
      if (opensTab && tell("preventsPopups", undefined)) window.open(this.href, "", `noopener ${this.rel}`);
      else applyFunction(HTMLElement.prototype.click, this, []);
    },
);
onUnhook(() => Reflect.deleteProperty(HTMLAnchorElement.prototype, "click"));

// This fires no `submit` event.
replace(
  HTMLFormElement.prototype,
  "submit",
  (native) =>
    /** @this {HTMLFormElement} */
    function submit() {
      const event = new NativeCustomEvent(SUBMIT_EVENT, { cancelable: true, composed: true });
      if (applyFunction(EventTarget.prototype.dispatchEvent, this, [event])) applyFunction(native, this, []);
    },
);
