// What surrounds every action: knowing whether it happened, and waiting for what it set off.

import { platform } from "../platform/index.js";
import { on } from "./events.js";
import { Failure, failedWith } from "./failure.js";
import { callFrame } from "./frames.js";
import { announce, finishNavigation } from "./navigation.js";
import { isSelected } from "./selection.js";

const REQUESTS_MS = 500;
/** How long something that the page has announced may take to show. */
export const EXPECTED_MS = { navigation: 1000, chooser: 1000, tab: 3000, download: 3000 };

/** @typedef {import("./call.js").TabCall} TabCall @typedef {import("./tabs.js").Tab} Tab */
/** @typedef {keyof typeof EXPECTED_MS} Expected */
/** @typedef {{changes: unknown, expected: Expected[], notes: string[]}} Settled */

export class Action {
  /** The page has confirmed that input reached the target. */
  arrived = false;
  /** A press is on its way to the page, so the guards must stay up even if the call is over. */
  pressing = false;
  /** How many releases of the latest click the page has yet to confirm. */
  releasesDue = 0;
  /** @type {Map<number, unknown>} By frame: the link to each document that the latest click went through. */
  pressedLinks = new Map();
  /** @type {Set<number>} The frames that watch for changes. */
  frames = new Set();
  /** @type {Set<string>} */
  requests = new Set();
  requestsStarted = 0;
  /** @type {Set<Expected>} The kinds of notice that the page has given us reason to wait for. */
  expected = new Set();
  /** @type {Map<number, Settled>} By frame: what came with the answer to the last step, which saves asking. */
  settled = new Map();
  /** @type {(() => void) | undefined} */
  onArrival;

  /** @param {TabCall} call @param {boolean} quiet */
  constructor(call, quiet) {
    this.call = call;
    this.id = call.id;
    this.quiet = quiet;
    this.navigationsBefore = new Map(call.tab.navigations);
    this.noticesBefore = new Set(call.tab.notices);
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

  get mayHaveActed() {
    return this.arrived || this.call.sent;
  }

  /** A document went away with the button still down, whoever began its navigation and whenever. */
  get lostRelease() {
    const { links } = this.call.tab;
    return this.releasesDue > 0 && [...this.pressedLinks].some(([frameId, link]) => links.get(frameId) !== link);
  }

  /** What a content operation is told about the action that it is part of. */
  describe() {
    return { id: this.id, quiet: this.quiet, onScreen: isSelected(this.call.tab.id) };
  }

  /** A navigation, begun since the action was, of the page or of a frame that took part. */
  navigation() {
    const { navigations } = this.call.tab;
    const frameId = [0, ...this.frames].find((id) => {
      const now = navigations.get(id);
      return now && now !== this.navigationsBefore.get(id) && now.state !== "sameDocument";
    });
    return frameId === undefined ? undefined : navigations.get(frameId);
  }

  /** The page's beforeunload prompt has kept it in place. */
  wasRefused() {
    return this.newNotices().some(({ type, state }) => type === "beforeunload" && state !== "accepted");
  }

  /** @param {Expected} kind */
  hasSeen(kind) {
    if (kind === "navigation") return Boolean(this.navigation()) || this.wasRefused();
    return this.newNotices().some((notice) => notice.kind === kind);
  }

  newNotices() {
    return this.call.tab.notices.filter((notice) => !this.noticesBefore.has(notice));
  }
}

/**
 * Runs `body`, which acts, and reports what followed. bridge/actions.py words the result.
 * @param {TabCall} call @param {{quiet?: boolean, resume?: boolean}} args `resume` carries on with the action that a dialog stopped.
 * @param {() => Promise<unknown>} body Its value is the `outcome`; there is none if a dialog or a navigation cut it short.
 */
export async function perform(call, { quiet = false, resume = false }, body) {
  const { tab } = call;
  // Refused before it can take the place of the action that the dialog stopped.
  if (!resume) call.checkNoDialog();
  const action = resume && tab.action ? Object.assign(tab.action, { call }) : new Action(call, quiet);
  action.noticesBefore = new Set(tab.notices);
  call.action = tab.action = action;
  const urlBefore = tab.url;
  try {
    const outcome = await body().catch((error) => {
      if (!(isInterruption(error) && action.arrived)) throw withOutcome(error, call);
    });
    const { changes, navigated } = await followUp(call, action);
    if (!resume && action.lostRelease && !tab.closed) {
      throw new Failure("disconnected", `the page went away between the press and the release. ${call.outcome}`);
    }
    if (!navigated && tab.url !== urlBefore) announce(tab, { frameId: 0, url: tab.url, state: "sameDocument" });
    return { outcome, changes, navigated, eventful: action.newNotices().some((notice) => notice.kind !== "note") };
  } finally {
    if (!tab.dialog || call.failure) end(action, tab);
  }
}

/**
 * A command that acts with the best input that there is.
 * @param {(call: TabCall, args: any, mode: "trusted" | "dom") => Promise<unknown>} act
 * @returns {(args: any, call: TabCall) => unknown}
 */
export function inputCommand(act) {
  return (args, call) => perform(call, args, async () => act(call, args, await inputModeFor(call, args)));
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
  const ending = { endGuard: action.pressing ? undefined : action.id, endAction: action.id };
  for (const frameId of action.frames) tab.links.get(frameId)?.post(ending);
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
  for (const link of call.tab.links.values()) link.post({ cancel: call.id });
  return new Failure(code, `${message} ${call.outcome}`);
}

/** @param {TabCall} call @param {Action} action @returns {Promise<{changes: unknown[], navigated: boolean}>} */
async function followUp(call, action) {
  const { tab } = call;
  /** @type {unknown[]} */
  let changes = [];
  try {
    const requestsUntil = Math.min(Date.now() + REQUESTS_MS, call.deadline - 100);
    for (let seen = 0; ; ) {
      changes = await settle(call, action, seen > 0);
      await untilExpected(call, action);
      if (action.navigation() || seen === action.requestsStarted || Date.now() >= requestsUntil) break;
      await call.until(() => !action.requests.size || action.navigation(), requestsUntil - Date.now());
      seen = action.requestsStarted;
    }
    const begun = action.navigation();
    if (!begun && action.requests.size) tab.note("requests that it started are still in flight");
    if (!begun) return { changes, navigated: false };
    const navigation = await finishNavigation(call, begun.frameId);
    if (navigation.state === "download") {
      action.expected.add("download");
      await untilExpected(call, action);
    }
    if (navigation.state !== "committed") return { changes, navigated: false };
    announce(tab, navigation);
    return { changes: [], navigated: navigation.url !== "about:blank" };
  } catch (error) {
    if (failedWith(error, "dialog_open")) return { changes, navigated: false };
    if (failedWith(error, "no_tab") && tab.closed) {
      tab.note("the page closed its tab");
      return { changes: [], navigated: false };
    }
    if (failedWith(error, "restricted_page")) {
      tab.note(error.message);
      return { changes: [], navigated: false };
    }
    if (!(error instanceof Failure)) throw error;
    const message = error.message.replace(` ${call.outcome}`, "");
    throw new Failure(error.code, `the action was done, but then: ${message}`);
  }
}

/** Asks the frames that took part what changed. @param {TabCall} call @param {Action} action @param {boolean} linger */
async function settle(call, action, linger) {
  const changes = [];
  // The innermost first, which gives its messages time to reach the frames around it.
  for (const frameId of [...action.frames].sort((a, b) => Number(a === 0) - Number(b === 0))) {
    if (!call.tab.links.has(frameId)) {
      if (frameId === 0) action.expected.add("navigation");
      continue;
    }
    try {
      /** @type {Settled} */
      const settled = action.settled.get(frameId) ?? (await callFrame(call, frameId, "settle", { linger }));
      action.settled.delete(frameId);
      if (settled.changes) changes.push(settled.changes);
      for (const kind of settled.expected) action.expected.add(kind);
      for (const note of settled.notes) call.tab.note(note);
    } catch (error) {
      if (!failedWith(error, "disconnected") || !error.navigated) throw error;
      if (frameId === 0) action.expected.add("navigation");
    }
  }
  return changes;
}

/** @param {TabCall} call @param {Action} action */
async function untilExpected(call, action) {
  call.checkNoDialog();
  const began = Date.now();
  for (const kind of action.expected) {
    const isOver = () => action.hasSeen(kind) || !action.expected.has(kind);
    await call.until(isOver, Math.min(began + EXPECTED_MS[kind], call.deadline - 50) - Date.now());
  }
  action.expected.clear();
}

/**
 * How this action's input will be made.
 * @param {TabCall} call @param {{inputMode?: string}} args @returns {Promise<"trusted" | "dom">}
 */
export async function inputModeFor({ tab }, { inputMode = "auto" }) {
  if (inputMode === "dom") return "dom";
  const obstacle = tab.undrawn
    ? "the browser had unloaded this tab, and has not drawn it since"
    : platform.whyNoDebugger(tab);
  if (obstacle === undefined) return "trusted";
  if (inputMode === "trusted") {
    throw new Failure("unsupported", `there is no trusted input: ${obstacle}. Use inputMode auto or dom.`);
  }
  if (platform.capabilities.includes("trustedInput")) tab.note(`DOM input was used: ${obstacle}`);
  return "dom";
}

/** A script's request has started or ended. @param {Tab} tab @param {string} key @param {boolean} pending */
export function noteRequest(tab, key, pending) {
  const { action } = tab;
  if (pending) {
    tab.requests.add(key);
    if (action?.mayHaveActed) {
      action.requests.add(key);
      action.requestsStarted++;
    }
  } else if (tab.requests.delete(key)) action?.requests.delete(key);
  tab.changed();
}

on("page:request", (/** @type {{id: number, pending: boolean}} */ { id, pending }, tab, frameId) =>
  noteRequest(tab, `${frameId}:${id}`, pending),
);

// A document that goes away never reports the end of its requests.
on("unlinked", (/** @type {Tab} */ tab, /** @type {number} */ frameId) => {
  for (const key of tab.requests) if (key.startsWith(`${frameId}:`)) noteRequest(tab, key, false);
});

on("page:began", (/** @type {number} */ id, /** @type {Tab} */ tab, /** @type {number} */ frameId) => {
  const { action } = tab;
  if (action?.id !== id) return;
  // What happened while the action waited for its target is not its doing.
  if (!action.mayHaveActed) action.navigationsBefore = new Map(tab.navigations);
  action.frames.add(frameId);
});

on("page:arrived", (/** @type {number} */ id, /** @type {Tab} */ tab) => {
  if (tab.action?.id !== id) return;
  tab.action.arrived = tab.action.call.sent = true;
  tab.action.onArrival?.();
  tab.changed();
});

on("page:buttonUp", (/** @type {number} */ id, /** @type {Tab} */ tab) => {
  if (tab.action?.id === id) tab.action.releasesDue--;
});
