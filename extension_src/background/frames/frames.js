// The content script in each frame: connecting and talking to it. Only tabs in use ever get one.

import { api } from "../../platform/api.js";
import { Failure, ignore, messageOf, pdfViewer, quote } from "../../shared/failure.js";
import { within } from "../../shared/time.js";
import { events } from "../core/events.js";
import { checkAncestors, checkPort, checkUrlOf, unreadablePage } from "../policy/rules.js";
import { isRestricted } from "../policy/verdict.js";
import { answeredWithPdf } from "../tabs/pdf-pages.js";
import { saveTabs, tabInUse } from "../tabs/tabs.js";
import { inject, pageConfig } from "./injection.js";
import { FramePort, pageNavigated } from "./port.js";
import { FRAME_ANSWER_MS, framesOf } from "./tree.js";

/** @import { ChildFrame } from "../../shared/protocol.js" */
/** @import { OperationArgs, OperationName, OperationResult } from "../../shared/types.js" */
/** @import { TabCall } from "../core/call.js" */
/** @import { Tab } from "../tabs/tabs.js" */
/** @import { FrameEventHandler, FrameEventHandlers } from "./port.js" */

// The page gives up this much sooner than the background, so that its more exact error is the one seen.
const MARGIN_MS = 30;
const CONNECT_MS = 1000;
/** @type {OperationName[]} The steps of an action that send the page no input. All others are assumed to send some. */
const WITHOUT_INPUT = [
  "pointInParent",
  "rankTarget",
  "describeMatches",
  "readState",
  "describeChooser",
  "watchDrag",
  "moveOutcome",
  "probeOutcome",
  "awaitPresence",
  "showsFrame",
  "watchActivity",
  "awaitContent",
  "findExpandable",
  "findSecretField",
  "hasFocusedControl",
];

/** @param {chrome.runtime.Port} runtimePort @param {FrameEventHandlers} handlers */
export function acceptPort(runtimePort, handlers) {
  const tab = tabInUse(runtimePort.sender?.tab?.id);
  if (!tab) return runtimePort.disconnect();
  const port = new FramePort(tab, runtimePort, handlers);
  tab.ports.get(port.frameId)?.close();
  tab.ports.set(port.frameId, port);
  port.post({ config: pageConfig(tab) });
  if (port.frameId === 0) {
    tab.timeOrigin = Number(runtimePort.name);
    tab.lastPage = port.documentUrl;
    saveTabs();
  }
  tab.changed();
  events.emit("frameConnected", tab, port.frameId);
}

export function tabCrashed() {
  return new Failure("disconnected", "the tab has crashed. Use `navigate` to reload it, or close it.");
}

/** @param {Tab} tab @param {number} frameId @returns {Promise<FramePort>} */
async function connect(tab, frameId) {
  const describeFrame = () => api.webNavigation.getFrame({ tabId: tab.id, frameId }).catch(ignore);
  const frame = await describeFrame();
  if (!frame && frameId !== 0) {
    throw new Failure("not_found", `the tab has no frame ${frameId}. List them with \`tabs\`, action frames.`);
  }
  checkUrlOf(frame?.url || tab.url, frameId, tab.owner);
  await checkAncestors(tab, frameId);
  const navigation = tab.navigations.get(frameId);
  const state = navigation?.state;
  const refusal = await inject(tab, frameId).then(ignore, messageOf);
  // The port can be announced just after the script has run.
  const limit = Date.now() + (refusal ? 0 : CONNECT_MS);
  while (!tab.ports.has(frameId) && Date.now() < limit) await tab.nextChange(limit - Date.now());
  const port = tab.ports.get(frameId);
  if (port) return port;
  const isReplaced = (await describeFrame())?.documentId !== frame?.documentId;
  const latest = tab.navigations.get(frameId);
  // Firefox's PDF viewer updates its history entry as it draws.
  const isViewer = latest?.state === "sameDocument" && answeredWithPdf(tab.id, latest.url);
  if (isReplaced || (latest !== navigation && !isViewer) || navigation?.state !== state || state === "pending") {
    await tab.nextChange(50);
    throw pageNavigated();
  }
  const hasFailed = state === "failed" || frame?.errorOccurred;
  if (!hasFailed && answeredWithPdf(tab.id, frame?.url ?? "")) throw pdfViewer();
  // Firefox commits its error page for a forbidden port without a request or an error.
  if (hasFailed || (state !== "sameDocument" && /^http/.test(navigation?.url ?? "") && !navigation?.requestId)) {
    throw new Failure("navigation_failed", "the browser shows its error page here. Navigate again or elsewhere.");
  }
  // Firefox lets no extension into its viewer. The type of a page that loaded before the extension did is unknown.
  const type = navigation?.contentType;
  if (type ? /^application\/pdf/i.test(type) : /^[^?#]*\.pdf($|[?#])/i.test(frame?.url ?? "")) throw pdfViewer();
  if (frame?.url === "about:blank" && frameId === 0) {
    // All that Firefox shows of a background tab's crash is that it has gone blank.
    throw tab.lastPage ? tabCrashed() : unreadablePage("the tab is blank");
  }
  const cause = "the browser keeps extensions out of this page, as it does with its PDF viewer and its add-on store";
  throw unreadablePage(`${cause} (${quote(refusal ?? "no answer")})`);
}

/**
 * Runs an operation in one frame: content/dispatch.js calls the function of that name in content/operations.js.
 * @template {OperationName} Name
 * @param {TabCall} call @param {number} frameId @param {Name} operation @param {OperationArgs<Name>} args
 * @param {{refs?: boolean, changes?: boolean}} [options] Operations that hand out refs must run one at a time in a tab.
 *   With `changes`, it is refused in a frame that is read-only.
 * @returns {Promise<OperationResult<Name>>}
 */
export async function callFrame(call, frameId, operation, args, { refs = true, changes = false } = {}) {
  const { tab } = call;
  refs &&= !call.overtakes;
  call.checkNoDialog();
  const port = tab.ports.get(frameId) ?? (await call.race(connect(tab, frameId)));
  checkUrlOf(port.url, frameId, call.session);
  if (isRestricted(call.session)) await checkPort(call, port, changes);
  call.check();
  const deadline = call.deadline - MARGIN_MS;
  const request = port.request({
    operation,
    args,
    call: { id: call.id, session: call.session, deadline, targetDeadline: Math.min(call.targetDeadline, deadline) },
    refs: refs ? { next: tab.nextRef, confirmed: port.confirmedRefs } : undefined,
    action: call.action?.describe(),
    sentAt: Date.now(),
  });
  if (call.action && maySendInput(operation, args)) call.pendingInput = request;
  const answer = await call.race(request).catch((error) => {
    // A dialog only delays the operation; anything else withdraws it.
    if (call.failure) port.post({ cancel: call.id });
    throw error;
  });
  call.pendingInput = undefined;
  if (refs) {
    port.confirmedRefs = answer.nextRef;
    await tab.advanceRefs(answer.nextRef);
  }
  if (answer.page) {
    tab.setPageInfo(answer.page);
    call.sawPage = true;
  }
  if (answer.error && call.overtakes) answer.error.message = answer.error.message.replace(/\[\d+\] /g, "");
  if (answer.error) throw Object.assign(new Failure(answer.error.code, answer.error.message), answer.error);
  return /** @type {OperationResult<Name>} */ (answer.result);
}

/** @param {OperationName} operation @param {object} args */
function maySendInput(operation, args) {
  return operation === "preparePointer" ? "domInput" in args : !WITHOUT_INPUT.includes(operation);
}

/**
 * Asks the children of a frame, or the one with `only` as its id, where they are in it; see `pairFrames` in the content script.
 * A child that is stuck or closed to us is left out.
 * @type {FrameEventHandler<"pairFrames">}
 */
export async function pairFrames({ only, signal }, tab, parentId) {
  const children = (await framesOf(tab)).filter(
    ({ frameId, parentFrameId }) => parentFrameId === parentId && frameId === (only ?? frameId),
  );
  /** @type {ChildFrame[]} */
  const announced = [];
  const announcements = children.map(async ({ frameId }) => {
    const port = tab.ports.get(frameId) ?? (await connect(tab, frameId));
    const { result } = await port.call("framePosition", { signal }, FRAME_ANSWER_MS);
    if (result) announced.push({ frameId, .../** @type {Omit<ChildFrame, "frameId">} */ (result) });
  });
  await within(FRAME_ANSWER_MS, Promise.allSettled(announcements));
  return announced;
}

/** @type {FrameEventHandler<"waiting">} */
export function onWaiting({ id, code, message }, tab) {
  for (const call of tab.calls) if (call.id === id) call.waitingFor = new Failure(code, message);
}

events.on("released", (tab) => {
  for (const port of tab.ports.values()) port.close();
});
