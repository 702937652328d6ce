// Catches the file choosers that a page opens; background/actions/choosers.js says when.
// An input outside the document, or in a closed shadow root, sends no event that the window could tell it by.
// So code in the main world first announces it as an event's `relatedTarget`, which both worlds can read.

import { FILE_INPUT_EVENT, PICKER_EVENT } from "../../shared/hook-events.js";
import { expectFromAction } from "../core/action.js";
import { emit } from "../core/port.js";
import { onRelease } from "../core/release.js";
import { afterPageListeners } from "../dom/events.js";
import { isFileInput } from "../dom/forms.js";
import { queryDeep } from "../dom/query.js";
import { isReused, refOf } from "../dom/refs.js";

/** @import { CatchChoosersArgs, Chooser } from "../../shared/protocol.js" */

/** @type {AbortController | undefined} */
let catchingChoosers;
/** @type {{input: HTMLInputElement, ref?: number} | undefined} */
let latestChooser;

/** @param {Event} event Its default action is the native dialog. @param {HTMLInputElement} input */
function catchChooser(event, input) {
  if (event.defaultPrevented) return;
  event.preventDefault();
  latestChooser = { input };
  emit("chooser");
}

/** @param {Event} event */
function catchInputClick(event) {
  const [input] = event.composedPath();
  if (isFileInput(input)) afterPageListeners(event, () => catchChooser(event, input));
}

/** @param {Event} event */
function catchAtInput(event) {
  const input = /** @type {HTMLInputElement} */ (event.currentTarget);
  // The window's listener sees the others, and lets the page have their click first.
  const isUnseen = !input.isConnected || input.getRootNode() instanceof ShadowRoot;
  if (catchingChoosers && (isUnseen || event.type === PICKER_EVENT)) catchChooser(event, input);
}

/** @param {Event} event */
function watchAnnouncedInput(event) {
  const announced = /** @type {FocusEvent} */ (event).relatedTarget;
  if (!(announced instanceof Element)) return;
  // An input in a shadow root arrives as its host.
  for (const input of isFileInput(announced) ? [announced] : queryDeep(announced, "input[type=file]")) {
    for (const type of ["click", PICKER_EVENT]) input.addEventListener(type, catchAtInput);
  }
}

/** This also tells of a link that is clicked outside the document. @param {{downloadRequest: string | null}} event */
function expectLinkDownload({ downloadRequest }) {
  if (downloadRequest !== null) expectFromAction("download");
}

function stopCatchingChoosers() {
  catchingChoosers?.abort();
  catchingChoosers = undefined;
}

onRelease(stopCatchingChoosers);

/** @param {CatchChoosersArgs} args */
export function catchChoosers({ wanted }) {
  stopCatchingChoosers();
  if (!wanted) return;
  catchingChoosers = new AbortController();
  const options = { capture: true, signal: catchingChoosers.signal };
  addEventListener("click", catchInputClick, options);
  addEventListener(FILE_INPUT_EVENT, watchAnnouncedInput, options);
  window.navigation?.addEventListener("navigate", expectLinkDownload, options);
}

/** @returns {Chooser | null} */
export function describeChooser() {
  if (!latestChooser) return null;
  latestChooser.ref = refOf(latestChooser.input);
  return { ref: latestChooser.ref, multiple: latestChooser.input.multiple };
}

/**
 * The input of the latest chooser, if `ref` is its ref. It need not be in the document.
 * @param {number | undefined} ref
 */
export function chooserInput(ref) {
  return ref !== undefined && ref === latestChooser?.ref && !isReused(ref) ? latestChooser.input : undefined;
}
