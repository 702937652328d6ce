// What the background can ask of this frame. bridge/protocol/operations.py and reads.py declare each one.

import { settle } from "./act/action.js";
import { collectRows } from "./act/collect-rows.js";
import { hideCursor } from "./act/cursor.js";
import { checkDrop, domDragStep, dragOutcome, dropPoint, watchDrag } from "./act/drag.js";
import { elementAction } from "./act/element-actions.js";
import { dragPressOutcome, moveOutcome, pressOutcome } from "./act/hit-target-interceptor.js";
import { callPageTool, listPageTools } from "./act/page-tools.js";
import { describePicked, pickMenuTarget, pickTarget } from "./act/picker.js";
import { pointInParent, preparePointer } from "./act/pointer.js";
import { probeOutcome } from "./act/probe.js";
import { confirmScroll, scroll } from "./act/scroll.js";
import { scrollOnward } from "./act/scroll-onward.js";
import { selectText } from "./act/select-text.js";
import { filledFields } from "./aria/filled-fields.js";
import { maskSecretFields } from "./capture/masked-fields.js";
import { fulfilInPage } from "./capture/requests.js";
import { controlBoxes, elementClip, measurePage, placeFrame } from "./capture/screenshot.js";
import { findSecrets, secretValues } from "./capture/secrets.js";
import { vitals } from "./capture/vitals.js";
import {
  abandonChoice,
  awaitList,
  confirmOption,
  explainMissingOption,
  findOption,
  highlightOption,
  rejectOption,
} from "./controls/choosing.js";
import { awaitExpanded, findExpandable } from "./controls/expandable.js";
import { catchChoosers, describeChooser } from "./controls/file-chooser.js";
import { giveFiles, keepFilePiece } from "./controls/file-input.js";
import { continueFill, fill } from "./controls/fill.js";
import { finishChoice } from "./controls/finish-choice.js";
import { prepareSubmit, reviewFields } from "./controls/form.js";
import { paste } from "./controls/paste.js";
import { followRedrawnFields } from "./controls/redrawn-fields.js";
import { enterSecret, findSecretField } from "./controls/secret.js";
import { concealSecrets } from "./controls/secret-guards.js";
import { select } from "./controls/select.js";
import { confirmStateChange, readState } from "./controls/state.js";
import { awaitSuggestion, textOutcome } from "./controls/suggestions.js";
import { findSurplus } from "./controls/surplus.js";
import { confirmKey, continueTab, hasFocusedControl, prepareKeys, pressDomKey } from "./controls/typing.js";
import { shareEmulation } from "./core/hooks.js";
import { documentToken, reachLoadState, responseStatus, stopLoading, traverseHistory } from "./dom/document.js";
import { framePosition } from "./dom/frames.js";
import { allowOnePopup, fromWindow } from "./input/popups.js";
import { describeMatches, rankTarget } from "./locator/targets.js";
import { awaitContent, watchActivity } from "./read/activity.js";
import { readAspect } from "./read/aspects.js";
import { candidates } from "./read/candidates.js";
import { holdDocument, holdTarget, offerHeld, offerMatches, runInPage } from "./read/handles.js";
import { inspect } from "./read/inspect.js";
import { linkAddress } from "./read/link-address.js";
import { readLocation, readLocator } from "./read/locator.js";
import { fetchOwnPdf } from "./read/pdf.js";
import { renderedHtml } from "./read/rendered.js";
import { awaitPresence, showsFrame } from "./read/wait.js";
import { continueSnapshot, snapshot, snapshotChanges } from "./tree/snapshot.js";

/** @import { PageCall } from "./core/call.js" */
/** @import { Operations } from "../shared/protocol.js" */

/**
 * @template {keyof Operations} Name
 * @typedef {(args: Operations[Name]["args"], call: PageCall) => Operations[Name]["result"] | Promise<Operations[Name]["result"]>} Operation
 */

/** @type {{[Name in keyof Operations]: Operation<Name>}} */
export const operations = {
  preparePointer,
  framePosition,
  awaitContent,
  awaitExpanded,
  awaitPresence,
  callPageTool,
  candidates,
  catchChoosers,
  checkDrop,
  collectRows,
  concealSecrets,
  confirmKey,
  confirmOption,
  confirmScroll,
  confirmStateChange,
  continueFill,
  continueSnapshot,
  continueTab,
  controlBoxes,
  describeChooser,
  describeMatches,
  describePicked,
  documentToken,
  domDragStep,
  dropPoint,
  enterSecret,
  findSecretField,
  findSecrets,
  explainMissingOption,
  fetchOwnPdf,
  fill,
  findExpandable,
  abandonChoice,
  awaitList,
  findOption,
  findSurplus,
  finishChoice,
  highlightOption,
  rejectOption,
  awaitSuggestion,
  textOutcome,
  elementAction,
  elementClip,
  allowOnePopup,
  fromWindow,
  fulfilInPage,
  giveFiles,
  hideCursor,
  holdDocument,
  holdTarget,
  inspect,
  dragOutcome,
  dragPressOutcome,
  moveOutcome,
  pressOutcome,
  probeOutcome,
  hasFocusedControl,
  keepFilePiece,
  linkAddress,
  listPageTools,
  pointInParent,
  maskSecretFields,
  measurePage,
  offerHeld,
  offerMatches,
  paste,
  pickMenuTarget,
  pickTarget,
  placeFrame,
  prepareKeys,
  prepareSubmit,
  pressDomKey,
  rankTarget,
  reachLoadState,
  readAspect,
  readLocation,
  readLocator,
  readState,
  renderedHtml,
  responseStatus,
  followRedrawnFields,
  reviewFields,
  runInPage,
  scroll,
  scrollOnward,
  secretValues,
  select,
  selectText,
  settle,
  shareEmulation,
  showsFrame,
  filledFields,
  snapshot,
  snapshotChanges,
  stopLoading,
  traverseHistory,
  vitals,
  watchActivity,
  watchDrag,
};
