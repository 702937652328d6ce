// What content scripts need that differs between browsers, for Chrome.

const extensionRuntime = chrome.runtime;

/** @param {Element} element @returns {ShadowRoot | null} Open or closed. */
function shadowRootOf(element) {
  return element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null;
}

/** A value that the page's own scripts may read. @template T @param {T} value @returns {T} */
function forPage(value) {
  return value;
}

/** Hands a held element to code in the main world that asks for it by name. */
operations.offerHeld = ({ handle }) => {
  const node = heldNode(handle);
  const give = () => node?.dispatchEvent(new Event(`${handle}-given`, { composed: true }));
  if (node) addEventListener(handle, give, { once: true });
};

const editingCommandsFireBeforeInput = false;

// Chrome scrolls to the caret as it moves it.
function noteCaretMoved() {}
const caretWillScroll = () => false;
/** @param {number} _limit */
async function untilCaretScrolled(_limit) {}

/** Selects in an input that has no `setSelectionRange`. @param {HTMLInputElement} input @param {number} start @param {number} end */
function selectWithoutInterface(input, start, end) {
  input.select();
  getSelection()?.modify("move", "backward", "documentboundary");
  for (let offset = 0; offset < end; offset++)
    getSelection()?.modify(offset < start ? "move" : "extend", "forward", "character");
}

// Stand-ins for what came after Chrome 120. They exist in the isolated world only, so the page does not see them.

// Chrome 126.
URL.parse ??= (url, base) => (URL.canParse(url, base) ? new URL(url, base) : null);

// Chrome 128. The older call does not see into shadow roots.
Document.prototype.caretPositionFromPoint ??= (x, y, options) => {
  const range = options?.shadowRoots?.length ? null : document.caretRangeFromPoint(x, y);
  return /** @type {any} */ (range && { offsetNode: range.startContainer, offset: range.startOffset });
};

// Chrome 134.
HTMLDialogElement.prototype.requestClose ??= /** @this {HTMLDialogElement} */ function () {
  if (this.dispatchEvent(new Event("cancel", { cancelable: true }))) this.close();
};
