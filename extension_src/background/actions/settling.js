// Decides what to wait for after an action, and when the wait is over.
// It uses no browser API and no clock of its own, so tests can replay any order of events.

/** How long to wait, in all, for the requests that an action started. */
export const REQUESTS_MS = 500;
/** How long to wait for each kind of event, once the page or the browser has said that it is coming. */
export const EXPECTED_MS = { navigation: 1000, chooser: 1000, tab: 3000, download: 3000 };

/**
 * @typedef {import("../frames/navigation-tracker.js").Navigation} Navigation
 * @typedef {keyof typeof EXPECTED_MS} Expected
 * @typedef {import("../../shared/protocol.js").Notice} Notice
 * @typedef {{navigations: Map<number, Navigation>, notices: Notice[]}} TabState
 * @typedef {object} Waiter
 * @property {() => number} now
 * @property {number} deadline The call's. Every wait ends a little earlier, to leave time for the reply.
 * @property {(condition: () => unknown, ms: number) => Promise<unknown>} until Waits for `condition`, for at most `ms`.
 * @property {() => void} checkNoDialog Throws if a dialog has stopped the page.
 */

/** What has happened in a tab since an action began, and what is still to come. */
export class Settling {
  /** @type {Set<number>} The frames that took part in the action, and watch for changes. */
  frames = new Set();
  /** @type {Set<string>} The action's requests that are in flight. */
  requests = new Set();
  /** @type {Set<string>} The WebSockets that have had no message since the action sent one. */
  sockets = new Set();
  /** @type {Set<Expected>} The events to wait for. Deleting one ends the wait for it. */
  expected = new Set();
  /** The action has given files to the chooser that it opened, so there is no notice of that. */
  answeredChooser = false;
  #requestsStarted = 0;
  #requestsEnded = 0;
  #tab;

  /** @param {TabState} tab */
  constructor(tab) {
    this.#tab = tab;
    this.navigationsBefore = new Map(tab.navigations);
    this.noticesBefore = new Set(tab.notices);
  }

  ignoreNavigationsSoFar() {
    this.navigationsBefore = new Map(this.#tab.navigations);
  }

  ignoreNoticesSoFar() {
    this.noticesBefore = new Set(this.#tab.notices);
  }

  /** @param {string} key */
  onRequestStarted(key) {
    this.requests.add(key);
    this.#requestsStarted++;
  }

  /** @param {string} key */
  onRequestEnded(key) {
    if (this.requests.delete(key)) this.#requestsEnded++;
  }

  /** @param {string} key */
  onSocketSent(key) {
    this.sockets.add(key);
    this.#requestsStarted++;
  }

  get startedRequests() {
    return this.#requestsStarted > 0;
  }

  /** A navigation to another document, begun since the action was, of the page or of a frame that took part. */
  navigation() {
    for (const frameId of [0, ...this.frames]) {
      const latest = this.#tab.navigations.get(frameId);
      if (latest && latest !== this.navigationsBefore.get(frameId) && latest.state !== "sameDocument") return latest;
    }
    return undefined;
  }

  /** The page's beforeunload prompt has kept it in place. */
  wasRefused() {
    return this.newNotices().some(
      (notice) => notice.kind === "dialog" && notice.type === "beforeunload" && notice.state !== "accepted",
    );
  }

  /** @param {Expected} kind */
  hasSeen(kind) {
    if (kind === "navigation") return Boolean(this.navigation()) || this.wasRefused();
    if (kind === "chooser" && this.answeredChooser) return true;
    return this.newNotices().some((notice) => notice.kind === kind);
  }

  newNotices() {
    return this.#tab.notices.filter((notice) => !this.noticesBefore.has(notice));
  }

  /** Waits for each expected event. Their time limits run together. @param {Waiter} waiter */
  async waitForExpected(waiter) {
    waiter.checkNoDialog();
    const began = waiter.now();
    for (const kind of this.expected) {
      const isOver = () => this.hasSeen(kind) || !this.expected.has(kind);
      await waiter.until(isOver, Math.min(began + EXPECTED_MS[kind], waiter.deadline - 50) - waiter.now());
    }
    this.expected.clear();
  }

  /**
   * Waits until a navigation has begun, or the page has handled the action's requests and started no more, or time is up.
   * @param {Waiter} waiter
   * @param {(afterRequests: boolean) => Promise<void>} askFrames Lets the page finish its work, and adds to `expected`.
   * @param {number} [requestsMs] A WebSocket message counts as a request.
   */
  async waitUntilSettled(waiter, askFrames, requestsMs = REQUESTS_MS) {
    const requestsUntil = Math.min(waiter.now() + requestsMs, waiter.deadline - 100);
    for (let awaited = 0; ; awaited = this.#requestsStarted) {
      const endedBefore = this.#requestsEnded;
      await askFrames(awaited > 0);
      await this.waitForExpected(waiter);
      if (this.navigation()) return;
      if (awaited === this.#requestsStarted || waiter.now() >= requestsUntil) {
        // A request that has ended since is not told of as pending, so the result must show what it brought.
        if (endedBefore !== this.#requestsEnded && waiter.now() < waiter.deadline - 100) await askFrames(true);
        return;
      }
      const isAnswered = () => !this.requests.size && !this.sockets.size;
      await waiter.until(() => isAnswered() || this.navigation(), requestsUntil - waiter.now());
    }
  }
}
