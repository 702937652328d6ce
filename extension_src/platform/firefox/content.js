// What the content script needs that differs between browsers, for Firefox.

import { compile } from "./content-compile.js";

/** @import { ContentPlatform, PageFunction } from "../content-platform.js" */

/**
 * @typedef {object} Sandbox What only a content script's global object has.
 * @property {{runtime: ContentPlatform["runtime"] & {getFrameId: (frame: Element) => number}, menus: {getTargetElement: (id: number) => Element | null}}} browser
 * @property {<T>(value: T, into: Window) => T} cloneInto
 * @property {<T>(value: T) => T} XPCNativeWrapper
 */

const sandbox = /** @type {Sandbox} */ (/** @type {unknown} */ (globalThis));

/** @param {PageFunction} compiled @param {Node | undefined} node */
async function run(compiled, node) {
  // Seen through Xrays, neither the promise nor the value is touched by what the page did to its prototypes.
  const xrays = sandbox.XPCNativeWrapper;
  const running = xrays(compiled(node));
  return JSON.parse(JSON.stringify(xrays(await running)));
}

/** @type {ContentPlatform} */
export const platform = {
  runtime: sandbox.browser.runtime,
  shadowRootOf(element) {
    const root = /** @type {{openOrClosedShadowRoot?: unknown}} */ (element).openOrClosedShadowRoot;
    return root instanceof ShadowRoot ? root : null;
  },
  cloneIntoPage: (value) => sandbox.cloneInto(value, window),
  frameIdOf: (frame) => sandbox.browser.runtime.getFrameId(frame),
  menuTarget: (targetElementId) => sandbox.browser.menus.getTargetElement(targetElementId),
  editingCommandsFireBeforeInput: true,
  scrollsToCaretLate: true,
  tellsWhoTraverses: false,
  hasDownloadsPanel: true,
  tabsOpenBlobs: false,
  selectWithoutRangeApi(input, start, end) {
    const { type } = input;
    input.type = "text";
    input.setSelectionRange(start, end);
    input.type = type;
  },
  mainWorld: { compile, run },
};
