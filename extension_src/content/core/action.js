// The action that this frame is taking part in, and what it has to report. act/action.js begins and settles it.

import { emit } from "./port.js";
import { onRelease } from "./release.js";

/** @import { PageCall } from "./call.js" */
/** @import { Failure } from "../../shared/failure.js" */
/** @import { ActionInfo, ExpectedEvent, Note } from "../../shared/protocol.js" */

class PageAction {
  /** The page has started to navigate away, which the background learns only later. */
  leaving = false;
  /** @type {Set<ExpectedEvent>} What the background should wait for. */
  expected = new Set();
  /** @type {Note[]} */
  notes = [];
  /** When its input last reached the page. */
  arrivedAt = 0;
  /** @type {Failure | undefined} Why it has not done what it was meant to, though its input arrived. */
  failure;
  ended = new AbortController();

  /** @param {ActionInfo} info */
  constructor({ id, onScreen }) {
    this.id = id;
    /** Its tab is the selected one of its window. */
    this.onScreen = onScreen;
  }

  /** What has gathered since the last call. */
  takeReports() {
    const expected = [...this.expected];
    this.expected.clear();
    return { expected, notes: this.notes.splice(0) };
  }
}

/** @type {PageAction | undefined} */
let pageAction;

/** @returns {Readonly<Pick<PageAction, "id" | "onScreen" | "leaving" | "arrivedAt" | "failure" | "takeReports">> | undefined} */
export function currentAction() {
  return pageAction;
}

/** @param {ActionInfo} info @returns {AbortSignal} Aborted when the action ends. */
export function startAction(info) {
  pageAction = new PageAction(info);
  return pageAction.ended.signal;
}

/** @param {number} [id] Without it, whichever is under way. */
export function endAction(id) {
  if (!pageAction || (id !== undefined && pageAction.id !== id)) return;
  pageAction.ended.abort();
  pageAction = undefined;
}

onRelease(endAction);

/**
 * Tells the background that input is reaching the target. Call it just before dispatching DOM events, or on
 * seeing a trusted one: a dialog or a navigation that cuts the operation short is then its effect, not a failure.
 * @param {PageCall} call
 */
export function noteArrival(call) {
  if (pageAction) pageAction.arrivedAt = Date.now();
  emit("arrived", call.action?.id);
}

/** Makes the action fail as it settles, or no longer. @param {Failure | undefined} failure */
export function failAction(failure) {
  if (pageAction) pageAction.failure = failure;
}

export function noteLeaving() {
  if (pageAction) pageAction.leaving = true;
}

/** A remark for the action's result. @param {Note} note */
export function noteForAction(note) {
  pageAction?.notes.push(note);
}

/** @param {Note} withdrawn The very object that was noted. */
export function withdrawNote(withdrawn) {
  if (pageAction) pageAction.notes = pageAction.notes.filter((note) => note !== withdrawn);
}

/** @param {ExpectedEvent} kind */
export function expectFromAction(kind) {
  pageAction?.expected.add(kind);
}
