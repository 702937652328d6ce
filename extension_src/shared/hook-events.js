// The names of the DOM events by which the content script and code in the page's main world talk to each other.

/** Their `detail` is a message that hook-messages.d.ts declares. */
export const FROM_HOOKS_EVENT = "browser-bridge-from-page";
export const TO_HOOKS_EVENT = "browser-bridge-to-page";
/** Its `relatedTarget` is a file input that is about to be clicked. */
export const FILE_INPUT_EVENT = "browser-bridge-file-input";
/** Dispatched at the element that the synthetic pointer has moved onto. */
export const HOVER_EVENT = "browser-bridge-hover";
/** Dispatched at a file input in place of `showPicker()`. Cancelling it keeps the picker closed. */
export const PICKER_EVENT = "browser-bridge-picker";
/** Its `dataTransfer` is the answer to `makeTransfer`. */
export const TRANSFER_EVENT = "browser-bridge-transfer";
/** Asks the main world for the elements that listen for a press, at each of which it dispatches `LISTENS_EVENT`. */
export const LISTENER_QUERY_EVENT = "browser-bridge-listener-query";
export const LISTENS_EVENT = "browser-bridge-listens";
/** Dispatched at a form in place of `submit()`. Cancelling it keeps the form from being sent. */
export const SUBMIT_EVENT = "browser-bridge-submit";
/** From page/recorder-main.js. Its `detail` is an answered dialog in JSON. */
export const RECORDED_DIALOG_EVENT = "browser-bridge-recorded-dialog";
/** From the same. Its `relatedTarget` is a file input outside the document, whose events reach no window. */
export const RECORDED_CHOOSER_EVENT = "browser-bridge-recorded-chooser";
/** From the same: the page's script goes back or forward. */
export const RECORDED_TRAVERSAL_EVENT = "browser-bridge-recorded-traversal";
export const RECORDING_ENDED_EVENT = "browser-bridge-recording-ended";
