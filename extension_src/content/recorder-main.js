// The entry of the script that records a person. It shares no state with main.js and opens no port, so nothing that an
// agent's tab reports, such as an entered secret, is reported from here.

import { platform } from "../platform/content.js";
import {
  RECORDED_CHOOSER_EVENT,
  RECORDED_DIALOG_EVENT,
  RECORDED_TRAVERSAL_EVENT,
  RECORDING_ENDED_EVENT,
} from "../shared/hook-events.js";
import { noteSecretFields, stopNotingSecretFields } from "./dom/secrets.js";
import { onBeforeInput, onCheckableClick, onDetachedChooser, onFileDrop, onInput } from "./recorder/edits.js";
import { onPointerOver, stopWatchingHovers, watchHovers } from "./recorder/hovers.js";
import { onKeyDown } from "./recorder/keys.js";
import { onDialog, onPointerElsewhere, stopWatchingTexts, watchTexts } from "./recorder/outcomes.js";
import {
  onContextMenu,
  onDoubleClick,
  onDragEnd,
  onDragMove,
  onDragStart,
  onPointerCancel,
  onPointerDown,
  onPointerUp,
} from "./recorder/pointer.js";
import { hideSign, showSign } from "./recorder/sign.js";
import { finishStep, forgetSteps, tellBackground, whenRefused } from "./recorder/steps.js";

/** @import { ToRecorder } from "../shared/recorder-messages.js" */

/** @type {Record<string, ((event: never) => unknown)[]>} Only the browser's own events reach these. */
const HANDLERS = {
  pointerover: [onPointerOver, onPointerElsewhere],
  pointerdown: [onPointerDown, showSign],
  pointermove: [onDragMove],
  pointerup: [onPointerUp],
  pointercancel: [onPointerCancel],
  click: [onCheckableClick],
  dblclick: [onDoubleClick],
  contextmenu: [onContextMenu],
  dragstart: [onDragStart],
  dragover: [onDragMove],
  drop: [onDragEnd, onFileDrop],
  dragend: [onDragEnd],
  keydown: [onKeyDown],
  beforeinput: [onBeforeInput],
  input: [onInput],
  DOMContentLoaded: [showSign, noteSecretFields],
  pagehide: [finishStep],
  // The recording may have ended while the page was in the back-forward cache.
  pageshow: [() => tellBackground({})],
};

/** @param {Event} event */
function onEvent(event) {
  if (event.isTrusted) for (const handle of HANDLERS[event.type]) handle(/** @type {never} */ (event));
}

/** The browser reports these just as it does its own buttons. @param {Event} event */
function onNavigate(event) {
  const { isTrusted, userInitiated, navigationType } = /** @type {Event & Record<string, unknown>} */ (event);
  const isTold = navigationType === "reload" || (navigationType === "traverse" && platform.tellsWhoTraverses);
  if (isTrusted && isTold && !userInitiated) onPageNavigates();
}

function onPageNavigates() {
  tellBackground({ pageNavigates: true });
}

/** @param {"addEventListener" | "removeEventListener"} method */
function setListeners(method) {
  for (const type of Object.keys(HANDLERS)) window[method](type, onEvent, true);
  window[method](RECORDED_DIALOG_EVENT, onDialog, true);
  window[method](RECORDED_CHOOSER_EVENT, onDetachedChooser, true);
  if (!platform.tellsWhoTraverses) window[method](RECORDED_TRAVERSAL_EVENT, onPageNavigates, true);
  /** @type {{navigation?: EventTarget}} */ (window).navigation?.[method]("navigate", onNavigate);
}

/** @param {Partial<ToRecorder>} message @param {unknown} _sender @param {() => void} respond */
function onMessage({ stopRecording }, _sender, respond) {
  if (!stopRecording) return false;
  finishStep();
  // Its answer follows those to the steps.
  tellBackground({}).then(() => respond());
  stop();
  return true;
}

function stop() {
  setListeners("removeEventListener");
  stopWatchingHovers();
  stopWatchingTexts();
  stopNotingSecretFields();
  forgetSteps();
  hideSign();
  dispatchEvent(new Event(RECORDING_ENDED_EVENT));
  // A script that has outlived its extension has no runtime.
  if (platform.runtime?.id) platform.runtime.onMessage.removeListener(onMessage);
}

/** Each injection calls it, as `document.open()` drops a document's listeners. */
function connect() {
  setListeners("addEventListener");
  platform.runtime.onMessage.addListener(onMessage);
  noteSecretFields();
  watchHovers();
  watchTexts();
  showSign();
  tellBackground({});
}

whenRefused(stop);
Object.assign(globalThis, { browserBridgeRecorder: { connect } });
