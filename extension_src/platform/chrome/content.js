// What the content script needs that differs between browsers, for Chrome.

/** @import { ContentPlatform } from "../content-platform.js" */

/** @type {ContentPlatform} */
export const platform = {
  runtime: chrome.runtime,
  shadowRootOf: (element) => (element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null),
  cloneIntoPage: (value) => value,
  editingCommandsFireBeforeInput: false,
  scrollsToCaretLate: false,
  tellsWhoTraverses: true,
  hasDownloadsPanel: false,
  tabsOpenBlobs: true,
  selectWithoutRangeApi(input, start, end) {
    input.select();
    getSelection()?.modify("move", "backward", "documentboundary");
    for (let offset = 0; offset < end; offset++)
      getSelection()?.modify(offset < start ? "move" : "extend", "forward", "character");
  },
};

// Polyfills for what came after Chrome 120. They exist in the isolated world only, so the page does not see them.

// Chrome 126.
URL.parse ??= (url, base) => (URL.canParse(url, base) ? new URL(url, base) : null);

// Chrome 128. The older call does not see into shadow roots.
Document.prototype.caretPositionFromPoint ??= (x, y, options) => {
  const range = options?.shadowRoots?.length ? null : document.caretRangeFromPoint(x, y);
  return /** @type {CaretPosition | null} */ (range && { offsetNode: range.startContainer, offset: range.startOffset });
};

// Chrome 134.
HTMLDialogElement.prototype.requestClose ??= /** @this {HTMLDialogElement} */ function () {
  if (this.dispatchEvent(new Event("cancel", { cancelable: true }))) this.close();
};
