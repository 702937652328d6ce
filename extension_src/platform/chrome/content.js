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

/** Selects in an input that has no `setSelectionRange`. @param {HTMLInputElement} input @param {number} start @param {number} end */
function selectWithoutInterface(input, start, end) {
  input.select();
  getSelection()?.modify("move", "backward", "documentboundary");
  for (let offset = 0; offset < end; offset++)
    getSelection()?.modify(offset < start ? "move" : "extend", "forward", "character");
}
