// What Read only permits. A command that is not listed here needs Allowed, so a new one starts out refused.

/** @import { CommandArgs, CommandName } from "../../shared/types.js" */
/** @import { Tab } from "../tabs/tabs.js" */

/** @type {CommandName[]} */
const PERMITTED = [
  "accessibility",
  "askInTab",
  "attachDebugger",
  "boundingBox",
  "chooserStatus",
  "consoleOfTab",
  // It checks the site whose cookies it is given, which need not be the tab's.
  "cookiesOfTab",
  "debuggerOfTab",
  "detachDebuggerOfTab",
  "dialogStatus",
  "duplicateTab",
  "fetchPdf",
  "focusTab",
  "listFrames",
  "markTab",
  "muteTab",
  "page",
  "pdfUrl",
  "pickedElement",
  "pinTab",
  "printToPdf",
  "readStreamOfTab",
  "redactTraced",
  "removeListeners",
  "requestOfTab",
  "requestsInFull",
  "requestsOfTab",
  "screenshot",
  "scroll",
  "sentRequests",
  "setListener",
  "startCapture",
  "startTrace",
  "startVideo",
  "stopTraceOfTab",
  "unmuteTab",
  "unpinTab",
  "vitals",
  "wait",
];

/** @type {{[Name in CommandName]?: (args: CommandArgs<Name>, tab?: Tab) => boolean}} */
const PERMITTED_IF = {
  // A page that is stopped by a dialog cannot be read or left.
  answerDialog: ({ accept }, tab) => !accept || ["alert", "beforeunload"].includes(tab?.dialog?.type ?? ""),
  // The person's own tab may hold their unsaved work.
  closeTab: (_args, tab) => tab?.opened === true,
  elementAction: ({ request }) => request.action === "scrollIntoViewIfNeeded",
  emulateTab: ({ change }) => !(change.userAgent || change.offline || change.latencyMs || change.downloadKbps),
  handleDialog: ({ accept }) => !accept,
  mouse: ({ type }) => type === "mouseWheel",
  navigate: ({ resubmit, discard }) => !resubmit && !discard,
  setDialogPolicy: ({ policy }) => policy !== "accept",
  setMocks: ({ mocks }) => !mocks.length,
};

/** @param {CommandName} name @param {unknown} args @param {Tab} [tab] */
export function onlyReads(name, args, tab) {
  return PERMITTED.includes(name) || (PERMITTED_IF[name]?.(/** @type {never} */ (args), tab) ?? false);
}
