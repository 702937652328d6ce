import { Failure, quote } from "../../shared/failure.js";
import { sleep } from "../../shared/time.js";

/** @import { Fingerprint, FoundTarget, Request, Target } from "../../shared/protocol.js" */
/** @import { CommandArgs, CommandName, CommandResult } from "../../shared/types.js" */
/** @import { Action } from "../actions/action.js" */
/** @import { Traits } from "../policy/traits.js" */
/** @import { Dialog, Tab } from "../tabs/tabs.js" */

/** @typedef {Call & {tab: Tab}} TabCall */
/**
 * @template {CommandName} Name
 * @typedef {(args: CommandArgs<Name>, call: TabCall) => Promise<CommandResult<Name>>} Command
 */

export const MAY_HAVE_HAPPENED = "The action may have happened; look before repeating it.";

/** @type {Map<number, Call>} By the bridge's request id. */
export const runningCalls = new Map();
let lastId = Date.now();

/** One command from the bridge. Everything that it waits for is raced against its deadline and its cancellation. */
export class Call {
  // Unique across connections and restarts, as content scripts outlive both.
  id = ++lastId;
  /** @type {Traits} Its command's. */ traits = {};
  /** Read only does not permit its command. */ needsAllowed = true;
  /** @type {Tab | undefined} */ tab;
  /** @type {Action | undefined} */ action;
  /** @type {Failure | undefined} */ failure;
  /** Something that changes the page has been sent, so a failure cannot promise that nothing happened. */
  sent = false;
  /** @type {Promise<unknown> | undefined} An operation that acts is unanswered, and may have acted unknown to us. */
  pendingInput;
  /** @type {Failure | undefined} What the page last said that it was waiting for: the true cause of a timeout. */
  waitingFor;
  /** It runs beside a waiting action. That has the ref counter, so this call gives out no refs. */
  overtakes = false;
  /** The page itself has just told its title and URL. */
  sawPage = false;
  /** Where its tab was as it began. */
  site = "";
  /** @type {Target[]} Those in its arguments. */ namedTargets = [];
  /** @type {Map<string, FoundTarget>} By their `report`. frames/found-targets.js */ foundTargets = new Map();
  /** @type {Record<string, Fingerprint>} By the index in `namedTargets`. */ fingerprints = {};
  /** @type {string | undefined} Its tab's, as it began. */ urlBefore;
  /** @type {((failure: Failure) => void) | undefined} */ onAbort;
  /** @type {Set<(failure: Failure) => void>} */ #waits = new Set();

  /** @param {Request} request */
  constructor({ session, label = "", tool = "", acts = false, began = Date.now(), deadline, patience = deadline }) {
    this.session = session;
    this.label = label;
    this.tool = tool;
    this.acts = acts;
    /** When the bridge got the call, which may since have waited for its turn. */
    this.began = began;
    this.deadline = deadline;
    /** Until when to wait for a target. */
    this.targetDeadline = patience;
  }

  /** Whether the command can set something off in the page. One that only concerns the tab, such as a mark, cannot. */
  get actsOnPage() {
    return this.acts && !this.traits.passive && (!this.traits.needsNoPage || this.action !== undefined);
  }

  /** What an error should say about the action. */
  get outcome() {
    return this.#outcome(this.sent || this.pendingInput !== undefined);
  }

  /** @param {boolean} unsure */
  #outcome(unsure) {
    if (unsure) return MAY_HAVE_HAPPENED;
    return this.acts ? "Nothing was done." : "Nothing was changed.";
  }

  timedOut() {
    if (this.waitingFor && !this.sent) return this.waitingFor;
    const remedy = "If the page stays busy, reload or close the tab; if it is slow, pass a longer `timeoutMs`.";
    // The page stops acting before the deadline, and tells when it begins to.
    return new Failure("timeout", `the page did not answer in time. ${this.#outcome(this.sent)} ${remedy}`);
  }

  /** Throws once the call is cancelled or late: such work must not start. */
  check() {
    if (this.failure) throw this.failure;
    if (Date.now() > this.deadline) throw this.timedOut();
  }

  /** Ends the call for good. @param {Failure} failure */
  abort(failure) {
    this.failure ??= failure;
    this.interrupt(failure);
    this.onAbort?.(failure);
  }

  /** Fails what the call is waiting for now. @param {Failure} failure */
  interrupt(failure) {
    for (const reject of this.#waits) reject(failure);
  }

  /** An open dialog stops the page, so whatever needs the page fails instead of hanging. */
  checkNoDialog() {
    if (this.tab?.dialog) throw dialogOpen(this.tab.dialog);
  }

  /** @template T @param {Promise<T>} work @returns {Promise<T>} */
  race(work) {
    return new Promise((resolve, reject) => {
      this.#waits.add(reject);
      work.then(resolve, reject).finally(() => this.#waits.delete(reject));
      if (this.failure) reject(this.failure);
    });
  }

  /** @param {number} ms */
  sleep(ms) {
    return this.race(sleep(ms));
  }

  /**
   * Waits for something about the tab to become true, for at most `ms`.
   * @param {() => unknown} condition @returns {Promise<boolean>} Whether it did.
   */
  async until(condition, ms = Number.POSITIVE_INFINITY) {
    const tab = /** @type {Tab} */ (this.tab);
    const limit = Date.now() + ms;
    while (!condition()) {
      if (Date.now() >= limit) return false;
      await this.race(tab.nextChange(Math.min(limit, this.deadline + 1) - Date.now()));
    }
    return true;
  }
}

/**
 * For work in a page that the bridge has not asked for.
 * @param {Tab} tab @param {number} ms @param {string} [session] Whose rules apply. Without one it is the person's own work.
 */
export function callOutsideCommand(tab, ms, session = "") {
  const call = new Call({ command: "", args: {}, session, deadline: Date.now() + ms });
  setTimeout(() => call.abort(call.timedOut()), ms);
  return /** @type {TabCall} */ (Object.assign(call, { tab }));
}

/** @param {Pick<Dialog, "type" | "message" | "isPersons">} dialog */
export function dialogOpen({ type, message, isPersons }) {
  const what = `${type} ${quote(message.slice(0, 500))}`;
  const remedy = isPersons
    ? "The debugger has come off, as when the user cancels its banner, so only they can answer it. Ask them, or reload or close the tab."
    : "Answer it with `dialog`.";
  return new Failure("dialog_open", `the page is stopped by the dialog ${what}. ${remedy}`);
}
