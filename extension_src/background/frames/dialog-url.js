// Where a content script asks for a dialog's answer, in a browser that can hold one so (platform/firefox/held-dialogs.js).

// No page knows it, so none can ask.
const path = `/dialog-${crypto.randomUUID()}`;
let port = 0;

/** The request is never sent. It names the bridge so that, if it ever were, it would reach nobody else. @param {number} bridgePort */
export function setBridgePort(bridgePort) {
  port = bridgePort;
}

export function dialogUrl() {
  return `http://127.0.0.1:${port}${path}`;
}

/** @param {string} url */
export function isDialogUrl(url) {
  return url.startsWith(dialogUrl());
}
