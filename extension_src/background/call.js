import { Failure, quote } from "./failure.js";
import { sleep } from "./time.js";

/**
 * @typedef {import("./tabs.js").Tab} Tab
 * @typedef {Call & {tab: Tab}} TabCall
 * @typedef {Record<string, (args: any, call: TabCall) => unknown>} Commands
 */

let lastId = Date.now();

/** One command from the bridge. Everything that it waits for is raced against its deadline and its cancellation. */
export class Call {
  // Unique across connections and restarts, as content scripts outlive both.
  id = ++lastId;
  /** @type {import("./traits.js").Traits} Its command's. */ traits = {};
  /** @type {Tab | undefined} */ tab;
  /** @type {import("./action.js").Action | undefined} */ action;
  /** @type {Failure | undefined} */ failure;
  /** Something that changes the page has been sent, so a failure cannot promise that nothing happened. */
  sent = false;
  /** A step of the action is with the page, which may have acted without our having heard of it yet. */
  unanswered = false;
  /** @type {Failure | undefined} What the page last said that it was waiting for: the true cause of a timeout. */
  obstacle;
  /** The page itself has just told its title and URL. */
  sawPage = false;
  /** @type {((failure: Failure) => void) | undefined} */ onAbort;
  /** @type {Set<(failure: Failure) => void>} */ #waits = new Set();

  /**
   * @param {{session: string, label?: string, tool?: string, acts?: boolean, began?: number, deadline: number, patience?: number}} message
   */
  constructor({ session, label = "", tool = "", acts = false, began = Date.now(), deadline, patience = deadline }) {
    this.session = session;
    this.label = label;
    this.tool = tool;
    this.acts = acts;
    /** When the bridge got the call, which may since have waited for its turn. */
    this.began = began;
    this.deadline = deadline;
    /** Until when to wait for a target. */
    this.patience = patience;
  }

  /** Whether what the page does next may be its doing: marking a tab or reading its logs only leases it. */
  get actsOnPage() {
    return this.acts && !this.traits.unheld && (!this.traits.needsNoPage || this.action !== undefined);
  }

  /** What an error should say about the action. */
  get outcome() {
    return this.#outcome(this.sent || this.unanswered);
  }

  /** @param {boolean} unsure */
  #outcome(unsure) {
    if (unsure) return "The action may have happened; look before repeating it.";
    return this.acts ? "Nothing was done." : "Nothing was changed.";
  }

  timedOut() {
    if (this.obstacle && !this.sent) return this.obstacle;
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

/** @param {{type: string, message: string}} dialog */
export function dialogOpen({ type, message }) {
  const what = `${type} ${quote(message.slice(0, 500))}`;
  return new Failure("dialog_open", `the page is stopped by the dialog ${what}. Answer it with \`dialog\`.`);
}
