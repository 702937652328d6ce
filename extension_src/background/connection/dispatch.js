// Runs the bridge's commands. Every one gets exactly one answer.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { Failure, ignore, isProgrammingError, messageOf, quote } from "../../shared/failure.js";
import { within } from "../../shared/time.js";
import { UPDATE_REMEDY } from "../../shared/update.js";
import { enterTab } from "../access/access.js";
import { forgetChallenge } from "../access/authentication.js";
import { stopPicking } from "../access/pointing.js";
import { updateChooserCatching } from "../actions/choosers.js";
import { checkCanRunCode } from "../actions/evaluation.js";
import { overtake } from "../actions/overtaking.js";
import { startWebRequestCapture } from "../capture/web-requests.js";
import { noteActionForDownloads } from "../commands/downloads.js";
import { withApproval } from "../commands/held.js";
import { commands, traits } from "../commands/index.js";
import { eventsSent } from "../commands/listening.js";
import { requestsSince } from "../commands/logs.js";
import { filmStep } from "../commands/video.js";
import { Call, MAY_HAVE_HAPPENED, runningCalls } from "../core/call.js";
import { siteOf, targetsIn } from "../frames/found-targets.js";
import { updatePromptsAroundCall } from "../frames/injection.js";
import { onlyReads } from "../policy/read-only.js";
import { checkCodeAllowed, checkRules, isConcealed } from "../policy/rules.js";
import { narrowSession } from "../policy/sessions.js";
import { SiteRefusal } from "../policy/verdict.js";
import { currentIdOf, knownTab } from "../tabs/tabs.js";

/** @import { Answer, CommandError, Request } from "../../shared/protocol.js" */
/** @import { CommandName } from "../../shared/types.js" */
/** @import { TabCall } from "../core/call.js" */

// How long the page gets to confirm that it has dropped a cancelled operation.
const CANCEL_MS = 250;

export function cancelAll() {
  for (const id of runningCalls.keys()) cancel(id);
  runningCalls.clear();
}

/** @param {number} id */
export function cancel(id) {
  runningCalls.get(id)?.abort(new Failure("disconnected", "the call was cancelled. Call again if it is still wanted."));
}

/** @param {Request} request @returns {Promise<Answer>} */
export async function dispatch(request) {
  const { id = 0, bare } = request;
  const call = new Call(request);
  const timer = setTimeout(() => call.abort(call.timedOut()), call.deadline - Date.now());
  runningCalls.set(id, call);
  /** @type {Answer} */
  const answer = { id };
  try {
    answer.result = await new Promise((resolve, reject) => {
      withApproval(request, call, () => run(request, call)).then(resolve, reject);
      // In case the command waits for something without `call.race`.
      call.onAbort = (failure) => setTimeout(reject, 20, failure);
    });
  } catch (error) {
    answer.error = await describeError(error, call);
    if (error instanceof SiteRefusal) answer.site = siteOf(error.url);
  }
  clearTimeout(timer);
  if (runningCalls.get(id) === call) runningCalls.delete(id);
  const { tab } = call;
  if (!tab) return answer;
  tab.leave(call);
  const filming = filmStep(call);
  if (filming) await filming;
  if (call.acts) updatePromptsAroundCall(tab);
  answer.admitted = !tab.closed;
  answer.site ||= call.site || siteOf(tab.url);
  if (call.foundTargets.size) answer.targets = [...call.foundTargets.values()];
  if (Object.keys(call.fingerprints).length) answer.fingerprints = call.fingerprints;
  if (call.actsOnPage) {
    answer.before = { title: "", url: call.urlBefore ?? "" };
    answer.sent = call.sent || call.pendingInput !== undefined;
    answer.requests = requestsSince(tab, call.session, call.began);
    // Many pages show nothing when saving fails.
    const refused = answer.requests.find(({ status = 0 }) => status >= 400);
    if (refused) tab.note({ code: "requestFailed", reason: `${refused.method}, HTTP ${refused.status}` });
  }
  const loading = [...tab.navigations.values()].filter(({ frameId, state }) => frameId && state === "pending");
  if (loading.length) answer.loadingFrames = loading.map(({ frameId }) => frameId);
  if (!bare || call.sawPage) {
    if (!call.sawPage && !tab.closed) await api.tabs.get(tab.id).then((info) => tab.setPageInfo(info), ignore);
    const shown = (/** @type {string} */ text) => (isConcealed(tab.url, call.session) ? "" : text);
    answer.tab = { title: shown(tab.title), url: shown(tab.url) };
  }
  // An action that is still running tells by the notices what it has set off.
  answer.notices = tab.action && tab.calls.has(tab.action.call) ? [] : tab.notices.splice(0);
  // A script's handlers see what a call has caused before the call returns.
  const sending = eventsSent(tab);
  if (sending) await within((call.deadline - Date.now()) / 2, sending);
  return answer;
}

/** @param {Request} request @param {Call} call */
async function run({ command, args, tabId, mayOvertake, limits = [] }, call) {
  if (!Object.hasOwn(commands, command)) {
    throw new Failure("unsupported", `this extension does not know the command ${quote(command)}. ${UPDATE_REMEDY}`);
  }
  const name = /** @type {CommandName} */ (command);
  const tabCall = /** @type {TabCall} */ (call);
  call.traits = traits[name] ?? {};
  call.needsAllowed = !onlyReads(name, args, knownTab(currentIdOf(tabId ?? -1)));
  narrowSession(call.session, limits);
  call.check();
  checkRules(call);
  // An action must not be done only for its condition to be refused afterwards.
  const awaitsCode = /** @type {{until?: {body?: string} | null}} */ (args).until?.body;
  if (awaitsCode) checkCodeAllowed(call);
  if (tabId !== undefined) {
    await enterTab(call, tabId);
    if (awaitsCode) checkCanRunCode(tabCall);
    if (mayOvertake) await overtake(tabCall);
    call.site = siteOf(tabCall.tab.url);
    if (!isConcealed(tabCall.tab.url, call.session)) call.urlBefore = tabCall.tab.url;
    call.namedTargets = targetsIn(args);
    // The overlay would take the agent's input.
    if (call.actsOnPage) stopPicking(tabCall.tab);
    updateChooserCatching(tabCall);
    if (call.acts) updatePromptsAroundCall(tabCall.tab);
    forgetChallenge(tabCall);
    noteActionForDownloads(call);
    if (platform.whyNoDebugger(tabCall.tab)) startWebRequestCapture(tabCall.tab);
  }
  call.check();
  // The bridge's types pair each command with its arguments.
  return commands[name](/** @type {never} */ (args), tabCall);
}

/** @param {unknown} error @param {Call} call @returns {Promise<CommandError>} */
async function describeError(error, call) {
  const { code, message, detail } = await toFailure(error, call);
  // An operation that was still waiting for its target answers its cancellation, and by then any input has been reported.
  if (call.failure && call.pendingInput && !call.sent && message.includes(MAY_HAVE_HAPPENED)) {
    if (await within(CANCEL_MS, call.pendingInput.catch(ignore))) call.pendingInput = undefined;
  }
  const text = call.failure ? message.replace(MAY_HAVE_HAPPENED, call.outcome) : message;
  return {
    // The other codes are for the retry loops in the extension, and getting past those is a fault.
    code: code === "elsewhere" || code === "moving" ? "internal" : code,
    message: text,
    detail,
  };
}

/** @param {unknown} error @param {Call} call */
async function toFailure(error, call) {
  if (error instanceof Failure && !error.navigated) return error;
  if (call.failure) return call.failure;
  // A closing tab breaks whatever was talking to it before its removal is announced.
  const gone = call.tab && !(await api.tabs.get(call.tab.id).catch(ignore));
  if (gone) return new Failure("no_tab", `the tab was closed during the call. ${call.outcome}`);
  if (error instanceof Failure) return error;
  console.error(error);
  if (!isProgrammingError(error)) {
    return new Failure("unsupported", `the browser refused: ${quote(messageOf(error))}. ${call.outcome}`);
  }
  // Firefox's stack does not begin with the message.
  const detail = `${error}\n${/** @type {Error} */ (error).stack}`;
  return new Failure("internal", `the extension hit a fault of its own (${quote(error)}). ${call.outcome}`, detail);
}
