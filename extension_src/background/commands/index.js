// What the bridge can ask. bridge/protocol/commands.py declares each command's arguments and result.

import { ALWAYS, TAB_ONLY } from "../policy/traits.js";
import { accessibility } from "./accessibility.js";
import { cookiesOfTab } from "./cookies.js";
import { answerDialog, dialogStatus, setDialogPolicy } from "./dialog.js";
import { downloads } from "./downloads.js";
import { attachDebugger, debuggerOfTab, detachDebuggerOfTab, emulateTab } from "./emulate.js";
import { evaluate } from "./evaluate.js";
import { fill, fillForm, secondaryAction, select, setChecked } from "./forms.js";
import { drag, scroll } from "./gestures.js";
import { answerRequests, askInTab, awaitAnswer, pickedElement } from "./human.js";
import { paste, press, selectText, type } from "./keyboard.js";
import { handleDialog, removeListeners, setListener } from "./listening.js";
import { boundingBox, elementAction } from "./locator.js";
import { consoleOfTab, requestOfTab, requestsInFull, requestsOfTab, sentRequests, startCapture } from "./logs.js";
import { setMocks } from "./mocks.js";
import { mouse } from "./mouse.js";
import { navigate } from "./navigate.js";
import { page } from "./page.js";
import { callPageTool } from "./page-tools.js";
import { fetchPdf, pdfUrl } from "./pdf.js";
import { click, expand, hover } from "./pointer.js";
import { printToPdf, readStreamOfTab, redactTraced, startTrace, stopTraceOfTab, vitals } from "./recordings.js";
import { decideRequest, setRoutes, takeRequests } from "./routes.js";
import { screenshot } from "./screenshot.js";
import {
  checkAccess,
  closeTab,
  duplicateTab,
  focusTab,
  listFrames,
  listTabs,
  listWindows,
  markTab,
  muteTab,
  open,
  pinTab,
  releaseSession,
  releaseTab,
  unmuteTab,
  unpinTab,
} from "./tabs.js";
import { awaitChooser, chooserStatus, upload, uploadPiece } from "./upload.js";
import { readVideo, startVideo, stopVideo } from "./video.js";
import { wait } from "./wait.js";

/** @import { CommandName } from "../../shared/types.js" */
/** @import { Command } from "../core/call.js" */
/** @import { Traits } from "../policy/traits.js" */

/** @satisfies {{[Name in CommandName]: Command<Name>}} */
export const commands = {
  accessibility,
  answerDialog,
  answerRequests,
  askInTab,
  attachDebugger,
  awaitAnswer,
  awaitChooser,
  boundingBox,
  callPageTool,
  checkAccess,
  chooserStatus,
  click,
  closeTab,
  consoleOfTab,
  cookiesOfTab,
  debuggerOfTab,
  decideRequest,
  detachDebuggerOfTab,
  dialogStatus,
  downloads,
  drag,
  duplicateTab,
  elementAction,
  emulateTab,
  evaluate,
  expand,
  fetchPdf,
  fill,
  fillForm,
  focusTab,
  handleDialog,
  hover,
  listFrames,
  listTabs,
  listWindows,
  markTab,
  mouse,
  muteTab,
  navigate,
  open,
  page,
  paste,
  pdfUrl,
  pickedElement,
  pinTab,
  press,
  printToPdf,
  readStreamOfTab,
  readVideo,
  redactTraced,
  releaseSession,
  releaseTab,
  removeListeners,
  requestOfTab,
  requestsInFull,
  requestsOfTab,
  screenshot,
  scroll,
  secondaryAction,
  select,
  selectText,
  sentRequests,
  setChecked,
  setDialogPolicy,
  setListener,
  setMocks,
  setRoutes,
  startCapture,
  startTrace,
  startVideo,
  stopTraceOfTab,
  stopVideo,
  takeRequests,
  type,
  unmuteTab,
  unpinTab,
  upload,
  uploadPiece,
  vitals,
  wait,
};

/** A command that is not listed passes every check. @type {{[Name in CommandName]?: Traits}} */
export const traits = {
  answerRequests: ALWAYS,
  checkAccess: ALWAYS,
  releaseSession: ALWAYS,
  releaseTab: ALWAYS,
  removeListeners: ALWAYS,

  closeTab: TAB_ONLY,
  cookiesOfTab: TAB_ONLY,
  debuggerOfTab: TAB_ONLY,
  detachDebuggerOfTab: TAB_ONLY,
  duplicateTab: TAB_ONLY,
  emulateTab: TAB_ONLY,
  focusTab: TAB_ONLY,
  markTab: TAB_ONLY,
  muteTab: TAB_ONLY,
  pinTab: TAB_ONLY,
  readStreamOfTab: TAB_ONLY,
  redactTraced: TAB_ONLY,
  setMocks: TAB_ONLY,
  setRoutes: TAB_ONLY,
  stopTraceOfTab: TAB_ONLY,
  unmuteTab: TAB_ONLY,
  unpinTab: TAB_ONLY,
  // Logs are wanted most after a crash, or on an error page.
  consoleOfTab: TAB_ONLY,
  requestOfTab: TAB_ONLY,
  requestsInFull: TAB_ONLY,
  requestsOfTab: TAB_ONLY,
  sentRequests: TAB_ONLY,

  answerDialog: { needsNoPage: true },
  askInTab: { ...TAB_ONLY, passive: true },
  click: { followsLinks: true },
  dialogStatus: { needsNoPage: true },
  handleDialog: { needsNoPage: true },
  navigate: { anyPage: true, recoversCrash: true },
  setListener: { ...TAB_ONLY, passive: true },
  startCapture: { passive: true },
  startVideo: { passive: true },
};
