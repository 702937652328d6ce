// File inputs and download links are often clicked outside the document, where no listener of ours hears them.

import { FILE_INPUT_EVENT, PICKER_EVENT, TRANSFER_EVENT } from "../../shared/hook-events.js";
import { on, tell } from "../channel.js";
import { applyFunction, dispatchOnWindow, listen, NativeCustomEvent, replace } from "../patching.js";
import { holdDownload } from "./held-downloads.js";

/** @param {unknown} element @param {Event} [event] The click that it is about to get. */
function announceActivation(element, event) {
  if (event && event.type !== "click") return;
  if (element instanceof HTMLInputElement && element.type === "file") {
    dispatchOnWindow(new FocusEvent(FILE_INPUT_EVENT, { relatedTarget: element }));
  } else if (element instanceof HTMLAnchorElement && !element.isConnected) announceDownload(element);
}

/** @param {unknown} element */
function holdsDetachedLink(element) {
  return element instanceof Node && !element.isConnected && holdDownload(element);
}

/** @param {HTMLAnchorElement} link */
function announceDownload(link) {
  if (link.hasAttribute("download") || /^(blob|data):/.test(link.href)) tell("download", link.href.slice(0, 2000));
}

listen("click", (event) => {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (link) announceDownload(link);
});

replace(
  HTMLElement.prototype,
  "click",
  (native) =>
    /** @this {unknown} */
    function click() {
      announceActivation(this);
      if (!holdsDetachedLink(this)) applyFunction(native, this, []);
    },
);

for (const { prototype } of [HTMLInputElement, HTMLAnchorElement]) {
  replace(
    prototype,
    "dispatchEvent",
    (native) =>
      /** @this {unknown} @param {Event} event */
      function dispatchEvent(event) {
        announceActivation(this, event);
        return (event?.type === "click" && holdsDetachedLink(this)) || applyFunction(native, this, [event]);
      },
  );
}

replace(
  HTMLInputElement.prototype,
  "showPicker",
  (native) =>
    /** @this {HTMLInputElement} */
    function showPicker() {
      announceActivation(this);
      const uncaught = this.dispatchEvent(new NativeCustomEvent(PICKER_EVENT, { cancelable: true }));
      if (uncaught) applyFunction(native, this, []);
    },
);

on("makeTransfer", (files) => {
  const dataTransfer = new DataTransfer();
  for (const file of files) dataTransfer.items.add(file);
  dispatchOnWindow(new DragEvent(TRANSFER_EVENT, { dataTransfer }));
});
