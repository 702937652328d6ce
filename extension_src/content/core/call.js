// A command's deadline and cancellation, as this frame knows them.

import { Failure } from "../../shared/failure.js";
import { onRelease } from "./release.js";

/** @import { ActionInfo, CallInfo } from "../../shared/protocol.js" */

/** @type {Map<number, {cancelled: boolean, deadline: number}>} By call id. A call's operations share one entry. */
const liveCalls = new Map();

/** This frame's part in one command. */
export class PageCall {
  #shared;

  /** @param {CallInfo} info @param {ActionInfo} [action] */
  constructor({ id, session = "", deadline, targetDeadline = deadline }, action) {
    this.id = id;
    this.session = session;
    this.deadline = deadline;
    /** Until when to wait for a target. */
    this.targetDeadline = targetDeadline;
    this.action = action;
    // A call that is past its deadline is over, cancelled or not.
    for (const [other, call] of liveCalls) if (call.deadline < Date.now()) liveCalls.delete(other);
    this.#shared = liveCalls.get(id) ?? { cancelled: false, deadline };
    this.#shared.deadline = Math.max(this.#shared.deadline, deadline);
    liveCalls.set(id, this.#shared);
  }

  get isOver() {
    return Date.now() > this.deadline || this.#shared.cancelled;
  }

  /** When a wait of at most `ms` must end. @param {number} ms */
  limit(ms) {
    return Math.min(Date.now() + ms, this.targetDeadline);
  }

  /** Throws once the call is cancelled or late: such work must not start. */
  check() {
    if (this.isOver) throw new Failure("timeout", "the page ran out of time. Try again with a longer `timeoutMs`.");
  }
}

/** @param {number} id */
export function cancelCall(id) {
  const call = liveCalls.get(id);
  if (call) call.cancelled = true;
}

onRelease(() => {
  for (const id of liveCalls.keys()) cancelCall(id);
  liveCalls.clear();
});
