// What surrounds every action: knowing whether it happened, and waiting for what it set off.

import { platform } from "../../platform/index.js";
import { Failure, failedWith } from "../../shared/failure.js";
import { events } from "../core/events.js";
import { callFrame } from "../frames/frames.js";
import { finishNavigation, reportNavigation } from "../frames/navigation.js";
import { isSelected } from "../tabs/selection.js";
import { dropHeldNavigation } from "./dialogs.js";
import { trackRequestAfterEdit } from "./edit-timers.js";
import { noteLoadedFrames } from "./loading-frames.js";
import { notePendingContent, notePendingWork } from "./pending.js";
import { Settling } from "./settling.js";
import { awaitOutcome, holdsAlready } from "./until.js";

/** @import { ActionOptions, ActionResult, FrameChanges, InputMode, Settled, Until } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */
/** @import { FrameEventHandler } from "../frames/port.js" */
/** @import { Tab } from "../tabs/tabs.js" */
/** @import { Waiter } from "./settling.js" */

export { EXPECTED_MS } from "./settling.js";

/** @typedef {Exclude<InputMode, "auto">} Mode */
/** @typedef {Pick<ActionResult<unknown>, "changes" | "navigated" | "unmet">} Effects */

export class Action extends Settling {
  /** The page has confirmed that input reached the target: `noteArrival` there, `onInputArrived` here. */
  arrived = false;
  /** A press is on its way to the page, so the page's hit-target check must stay on even if the call is over. */
  pressing = false;
  /** How many releases of the latest click the page has yet to confirm. */
  releasesDue = 0;
  /** @type {Map<number, unknown>} By frame: the port to each document that the latest click went through. */
  pressedPorts = new Map();
  /** @type {Map<number, Settled>} By frame: what came with the answer to the last step, which saves asking. */
  settled = new Map();
  /** @type {(() => void) | undefined} */
  onArrival;
  /** A frame has reported a change. */
  changed = false;
  /** A busy indicator that came with the action was showing when the frames were last asked. */
  busy = false;
  /** A timer that an edit of a search field has set was then still to run. */
  searching = false;
  /** The delay of a timer that a button such as Delete has set. */
  undoMs = 0;
  /** @type {string | undefined} The first alert or error of the page that it led to. */
  message;

  /** @param {TabCall} call @param {boolean} quiet */
  constructor(call, quiet) {
    super(call.tab);
    this.call = call;
    this.id = call.id;
    this.quiet = quiet;
  }

  /** What arrived so far was only a step, so a dialog or a navigation from here on leaves the action unfinished. */
  nextStep() {
    this.arrived = false;
  }

  /** @returns {Promise<void>} */
  nextArrival() {
    return new Promise((resolve) => {
      this.onArrival = resolve;
    });
  }

  get hadEffect() {
    return this.changed || this.startedRequests || this.newNotices().some((notice) => notice.kind !== "note");
  }

  get mayHaveActed() {
    return this.arrived || this.call.sent;
  }

  /** A document went away with the button still down, whoever began its navigation and whenever. */
  get lostRelease() {
    const { ports } = this.call.tab;
    return this.releasesDue > 0 && [...this.pressedPorts].some(([frameId, port]) => ports.get(frameId) !== port);
  }

  /** What a content operation is told about the action that it is part of. */
  describe() {
    return { id: this.id, quiet: this.quiet, onScreen: isSelected(this.call.tab.id) };
  }
}

/**
 * Runs `body`, which acts, and reports what followed. bridge/tools/support/actions.py words the result.
 * @template Outcome
 * @param {TabCall} call @param {{quiet?: boolean, resume?: boolean, until?: Until | null}} args
 *   `resume` carries on with the action that a dialog stopped.
 * @param {() => Promise<Outcome>} body Its value is the `outcome`; there is none if a dialog or a navigation cut it short.
 * @returns {Promise<ActionResult<Outcome>>}
 */
export async function perform(call, { quiet = false, resume = false, until }, body) {
  const { tab } = call;
  // Refused before it can take the place of the action that the dialog stopped.
  if (!resume) call.checkNoDialog();
  if (!resume) dropHeldNavigation(tab);
  const heldBefore = until ? await holdsAlready(call, until) : false;
  const action = resume && tab.action ? Object.assign(tab.action, { call }) : new Action(call, quiet);
  action.ignoreNoticesSoFar();
  call.action = tab.action = action;
  const urlBefore = tab.url;
  try {
    const outcome = await body().catch((error) => {
      if (!(isInterruption(error) && action.arrived)) throw withOutcome(error, call);
      return undefined;
    });
    const effects = await (until ? waitForOutcome(call, action, until, heldBefore) : waitForEffects(call, action));
    if (!resume && action.lostRelease && !tab.closed) {
      throw new Failure("disconnected", `the page went away between the press and the release. ${call.outcome}`);
    }
    if (!effects.navigated && tab.url !== urlBefore)
      reportNavigation(tab, { frameId: 0, url: tab.url, state: "sameDocument" });
    const eventful = action.newNotices().some((notice) => notice.kind !== "note");
    return { outcome, ...effects, eventful, message: action.message };
  } finally {
    if (!tab.dialog || call.failure) end(action, tab);
  }
}

/**
 * `perform`, with the best kind of input that there is.
 * @template Outcome @param {TabCall} call @param {ActionOptions} options @param {(mode: Mode) => Promise<Outcome>} act
 */
export function performInput(call, options, act) {
  return perform(call, options, async () => act(inputModeFor(call, options)));
}

/**
 * Input that only prepares the action. A dialog or a navigation that it sets off must not pass for the finished work.
 * @template T @param {TabCall} call @param {Promise<T>} input
 */
export function asStep(call, input) {
  return input.finally(() => call.action?.nextStep());
}

/** @param {Action} action @param {Tab} tab */
function end(action, tab) {
  if (tab.action === action) tab.action = undefined;
  const ending = { endInterception: action.pressing ? undefined : action.id, endAction: action.id };
  for (const frameId of action.frames) tab.ports.get(frameId)?.post(ending);
}

/** @param {unknown} error */
export function isInterruption(error) {
  return error instanceof Failure && (error.navigated || error.code === "dialog_open");
}

/** @param {unknown} error @param {TabCall} call */
function withOutcome(error, call) {
  if (!isInterruption(error)) return error;
  const { code, message } = /** @type {Failure} */ (error);
  // The operation would otherwise carry on once the dialog is answered.
  for (const port of call.tab.ports.values()) port.post({ cancel: call.id });
  return new Failure(code, `${message} ${call.outcome}`);
}

/** @param {TabCall} call @param {Action} action @returns {Promise<Effects>} */
async function waitForEffects(call, action) {
  const effects = await followAction(call, action);
  await notePending(call, effects, true);
  return effects;
}

/**
 * The action goes on while its outcome is awaited, so the changes are those since before it.
 * @param {TabCall} call @param {Action} action @param {Until} until @param {boolean} heldBefore @returns {Promise<Effects>}
 */
async function waitForOutcome(call, action, until, heldBefore) {
  const first = await followAction(call, action, 0);
  const isLeftOver = () => heldBefore && !first.navigated && !action.navigation();
  const unmet = await awaitOutcome(call, until, isLeftOver).catch((error) => {
    throw afterAction(error, call);
  });
  // A navigation that has not answered would take the rest of the time.
  const last = unmet && action.navigation()?.state === "pending" ? first : await followAction(call, action, 0);
  const effects = { changes: last.changes, navigated: first.navigated || last.navigated, unmet };
  await notePending(call, effects, false);
  return effects;
}

/** @param {TabCall} call @param {Effects} effects @param {boolean} patient Whether to wait for a new page that is empty. */
async function notePending(call, { navigated }, patient) {
  if (call.tab.dialog || call.tab.closed) return;
  if (!navigated) {
    noteLoadedFrames(call);
    return notePendingWork(call);
  }
  if (call.action?.quiet || call.action?.navigation()?.frameId) return;
  await notePendingContent(call, patient).catch((error) => {
    if (!failedWith(error, "dialog_open", "no_tab")) throw afterAction(error, call);
  });
}

/** @param {unknown} error @param {TabCall} call */
function afterAction(error, call) {
  if (!(error instanceof Failure) || error.code === "value_rejected") return error;
  const message = error.message.replace(` ${call.outcome}`, "");
  return new Failure(error.code, `the action was done, but then: ${message}`, error.detail);
}

/**
 * Waits for what the action has set off so far.
 * @param {TabCall} call @param {Action} action @param {number} [requestsMs] @returns {Promise<Effects>}
 */
async function followAction(call, action, requestsMs) {
  const { tab } = call;
  /** @type {FrameChanges[]} */
  let changes = [];
  const waiter = waiterFor(call);
  const askFrames = async (/** @type {boolean} */ afterRequests) => {
    changes = await collectChanges(call, action, afterRequests);
  };
  try {
    await action.waitUntilSettled(waiter, askFrames, requestsMs);
    const begun = action.navigation();
    if (!begun) return { changes, navigated: false };
    const navigation = await finishNavigation(call, begun.frameId);
    if (navigation.state === "download") {
      action.expected.add("download");
      await action.waitForExpected(waiter);
    }
    if (navigation.state !== "committed") return { changes, navigated: false };
    reportNavigation(tab, navigation);
    return { changes: [], navigated: navigation.url !== "about:blank" };
  } catch (error) {
    if (failedWith(error, "dialog_open") && tab.dialog) return { changes, navigated: false };
    if (failedWith(error, "no_tab") && tab.closed) {
      tab.note({ code: "pageClosedTab" });
      return { changes: [], navigated: false };
    }
    if (failedWith(error, "restricted_page")) {
      tab.note({ code: "changesUnread", reason: error.message });
      return { changes: [], navigated: false };
    }
    throw afterAction(error, call);
  }
}

/** Asks the frames that took part what changed. @param {TabCall} call @param {Action} action @param {boolean} waitForChange */
async function collectChanges(call, action, waitForChange) {
  const changes = [];
  action.busy = action.searching = false;
  // The innermost first, which gives its messages time to reach the frames around it.
  for (const frameId of [...action.frames].sort((a, b) => Number(a === 0) - Number(b === 0))) {
    if (!call.tab.ports.has(frameId)) {
      if (frameId === 0) action.expected.add("navigation");
      continue;
    }
    try {
      const settled = action.settled.get(frameId) ?? (await callFrame(call, frameId, "settle", { waitForChange }));
      action.settled.delete(frameId);
      if (settled.changes) changes.push(settled.changes);
      action.changed ||= Boolean(settled.changes);
      action.busy ||= Boolean(settled.busy);
      action.searching ||= Boolean(settled.searching);
      action.undoMs ||= settled.undoMs ?? 0;
      for (const kind of settled.expected) action.expected.add(kind);
      for (const note of settled.notes) call.tab.note(note);
    } catch (error) {
      if (!failedWith(error, "disconnected") || !error.navigated) throw error;
      if (frameId === 0) action.expected.add("navigation");
    }
  }
  return changes;
}

/** @param {TabCall} call @returns {Waiter} */
function waiterFor(call) {
  return {
    now: Date.now,
    deadline: call.deadline,
    until: (condition, ms) => call.until(condition, ms),
    checkNoDialog: () => call.checkNoDialog(),
  };
}

/**
 * How this action's input will be made.
 * @param {TabCall} call @param {ActionOptions} options @returns {Mode}
 */
export function inputModeFor({ tab }, { inputMode = "auto" }) {
  if (inputMode === "dom") return "dom";
  const reason = !platform.isRendered(tab)
    ? "the browser had unloaded this tab, and has not drawn it since"
    : platform.whyNoDebugger(tab);
  if (reason === undefined) return "trusted";
  if (inputMode === "trusted") {
    throw new Failure("unsupported", `there is no trusted input: ${reason}. Use inputMode auto or dom.`);
  }
  if (platform.capabilities.includes("trustedInput")) tab.note({ code: "domInputUsed", reason });
  return "dom";
}

/** A script's request has started or ended. @param {Tab} tab @param {string} key @param {boolean} pending */
export function onScriptRequest(tab, key, pending) {
  const { action } = tab;
  trackRequestAfterEdit(tab, key, pending);
  if (pending) {
    tab.requests.add(key);
    if (action?.mayHaveActed) action.onRequestStarted(key);
  } else if (tab.requests.delete(key)) action?.onRequestEnded(key);
  tab.changed();
}

/** A WebSocket has sent a message, or has got one or closed. @param {Tab} tab @param {string} key @param {boolean} sent */
export function onSocketMessage(tab, key, sent) {
  const { action } = tab;
  if (sent && action?.mayHaveActed) action.onSocketSent(key);
  else if (!sent && action?.sockets.delete(key)) tab.changed();
}

events.on("scriptLoad", onScriptRequest);

// A document that goes away never reports the end of its requests.
events.on("frameDisconnected", (tab, frameId) => {
  for (const key of tab.requests) if (key.startsWith(`${frameId}:`)) onScriptRequest(tab, key, false);
  if (frameId === 0) tab.action?.sockets.clear();
});

/** @type {FrameEventHandler<"began">} */
export function onActionBegan(id, tab, frameId) {
  const { action } = tab;
  if (action?.id !== id) return;
  // What happened while the action waited for its target is not its doing.
  if (!action.mayHaveActed) action.ignoreNavigationsSoFar();
  action.frames.add(frameId);
}

/** @type {FrameEventHandler<"arrived">} */
export function onInputArrived(id, tab) {
  const { action } = tab;
  // An aborted call has ended its action already, and has yet to say whether anything was done.
  for (const call of tab.calls) call.sent ||= call.id === id;
  if (!action || action.id !== id) return;
  action.arrived = action.call.sent = true;
  action.onArrival?.();
  tab.changed();
}

/** @type {FrameEventHandler<"buttonUp">} */
export function onButtonUp(id, { action }) {
  if (action && action.id === id) action.releasesDue--;
}
