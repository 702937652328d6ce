// Turns one tab's webNavigation and webRequest events into the state of each frame's navigation.
// It uses no browser API and no clock of its own, so tests can replay any order of events.

import { ExpectedNavigation } from "./navigation-expected.js";

/** The two APIs report one failure in either order, so an error waits this long for the other's report. */
export const ERROR_DELAY_MS = 100;
const ERROR_PAGE_MS = 500;
/**
 * webNavigation may report an abort for a navigation that still commits: Firefox when it moves the navigation to
 * another process, and Chrome about the load that this one replaces. The abort counts only if no commit follows
 * within this time, which is longer when the response is a page.
 */
export const ABORT_DELAY_MS = { page: 10_000, other: 1500 };
const PAGE_TYPE = /^(text\/(html|plain|xml)|application\/(xhtml\+xml|xml|json)|image\/)/i;
const DOWNLOAD_TYPE = /^(text\/csv|application\/(octet-stream|zip|gzip|vnd\.(ms-|openxml)))/i;

/**
 * @typedef {object} Navigation
 * @property {number} frameId
 * @property {string} url
 * @property {"pending" | "committed" | "sameDocument" | "noContent" | "download" | "aborted" | "failed"} state
 * @property {string} [requestId]
 * @property {number} [status]
 * @property {string} [method] Of its latest request.
 * @property {string} [contentType]
 * @property {string} [error]
 * @property {string} [awaitedBeforeNavigateUrl] Its first URL, if its request came first and onBeforeNavigate is due.
 * @property {import("../tabs/prompts.js").NavigationPrompt} [prompt] The prompt that it needed, and that was prevented.
 * @property {boolean} [byPerson] It began while the person was using the page.
 * @property {boolean} [reported] A result has included it.
 */

/**
 * @typedef {object} TrackerHost What the tracker needs to know, and whom it tells.
 * @property {(error: string) => boolean} isAbort Whether an error says only that the navigation was cancelled.
 * @property {(callback: () => void, ms: number) => void} setTimeout
 * @property {() => string} tabUrl
 * @property {() => boolean} isWithPerson
 * @property {() => boolean} hasRunningCall
 * @property {(frameId: number, leaving: boolean) => void} setLeaving Whether the frame's document is about to be replaced.
 * @property {(navigation: Navigation) => void} onCommit
 */

/** @param {string} url */
const withoutHash = (url) => url.split("#")[0];

/** @param {Navigation} navigation @param {string} url */
function isPendingFor(navigation, url) {
  return navigation.state === "pending" && withoutHash(navigation.url) === withoutHash(url);
}

/** Each `on` method takes the details of the browser event that it is named after. */
export class NavigationTracker {
  #navigations;
  #host;
  /** @type {Map<number, number>} When each frame got its document, by the browser's clock. */
  #commitTimes = new Map();
  /** @type {ExpectedNavigation | undefined} */
  #expected;

  /** @type {Navigation | undefined} The latest to be answered, if that was with an error status. */
  #errorResponse;

  /** @param {Map<number, Navigation>} navigations Kept filled with each frame's latest. @param {TrackerHost} host */
  constructor(navigations, host) {
    this.#navigations = navigations;
    this.#host = host;
  }

  /**
   * Follows a navigation that is about to be asked for, so that nothing the old page does is taken for it.
   * @param {string} [url] @returns {ExpectedNavigation} It is kept up to date until `stopExpecting`.
   */
  expect(url) {
    const current = this.#navigations.get(0);
    this.#expected = new ExpectedNavigation(url, current?.state === "pending" ? current.url : undefined);
    return this.#expected;
  }

  stopExpecting() {
    this.#expected = undefined;
  }

  /** Firefox may send this event after the request, and even after the response. @param {{frameId: number, url: string}} details */
  onBeforeNavigate(details) {
    const current = this.#navigations.get(details.frameId);
    if (details.url !== "about:blank") this.#expectedIn(details.frameId)?.onStart(details);
    if (current?.awaitedBeforeNavigateUrl === withoutHash(details.url)) current.awaitedBeforeNavigateUrl = undefined;
    else if (!(current?.awaitedBeforeNavigateUrl && details.url === "about:blank")) this.#start(details);
  }

  /** A redirect repeats this event with the same `requestId`. @param {{frameId: number, url: string, requestId: string, timeStamp: number}} details */
  onBeforeRequest(details) {
    const { frameId, url, requestId, timeStamp } = details;
    const current = this.#navigations.get(frameId);
    // Firefox may report a request after its page has committed. Taken for a new navigation, it would never end.
    const isAwaited = current && isPendingFor(current, url);
    if (!isAwaited && timeStamp < (this.#commitTimes.get(frameId) ?? 0)) return;
    this.#expectedIn(frameId)?.onStart(details);
    const navigation = current?.requestId === requestId ? current : this.#start(details);
    if (navigation !== current) navigation.awaitedBeforeNavigateUrl = withoutHash(url);
    Object.assign(navigation, { url, requestId, status: undefined, error: undefined });
  }

  /** @param {{frameId: number, requestId: string, statusCode: number, responseHeaders: {name: string, value?: string}[]}} details */
  onHeadersReceived({ frameId, requestId, statusCode, responseHeaders }) {
    const navigation = this.#navigations.get(frameId);
    if (navigation?.requestId !== requestId) return;
    navigation.status = statusCode === 304 ? 200 : statusCode;
    this.#errorResponse = statusCode >= 400 ? navigation : undefined;
    const header = (/** @type {string} */ wanted) =>
      responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value;
    navigation.contentType = header("content-type") ?? "text/html";
    const isDownload =
      /^\s*attachment/i.test(header("content-disposition") ?? "") || DOWNLOAD_TYPE.test(navigation.contentType);
    if (statusCode === 204 || statusCode === 205) this.#endWithoutCommit(navigation, "noContent");
    else if (isDownload && statusCode < 300) this.#endWithoutCommit(navigation, "download");
  }

  /** @param {{frameId: number, url: string, timeStamp: number}} details */
  onCommitted({ frameId, url, timeStamp }) {
    const current = this.#navigations.get(frameId);
    const expected = url === "about:blank" ? undefined : this.#expectedIn(frameId);
    expected?.onCommitted(url);
    // The old page's own navigation was too far on to be replaced. The expected one, still unanswered, follows it.
    const isUnanswered = current?.state === "pending" && current.requestId && !current.status;
    if (expected?.isOther(url) && isUnanswered && !expected.isOther(current.url)) {
      this.#host.onCommit({ frameId, url, state: "committed" });
      return;
    }
    // Firefox commits its error page under the URL that failed.
    if (current?.error && !this.#host.isAbort(current.error) && withoutHash(current.url) === withoutHash(url)) {
      this.#endWithoutCommit(current, "failed");
      return;
    }
    // Where an error status has no length and no body, Firefox commits the empty page, and at once its error page.
    const empty = this.#errorResponse;
    const isRepeat = empty?.frameId === frameId && empty.url === url && (current === empty || !current?.requestId);
    if (isRepeat && empty.state === "committed" && timeStamp - (this.#commitTimes.get(frameId) ?? 0) < ERROR_PAGE_MS) {
      this.#navigations.set(frameId, Object.assign(empty, { state: "failed", error: "empty response" }));
      return;
    }
    // Firefox commits the blank document with which a new tab or frame starts, even after the real navigation began.
    const hasOtherNavigation =
      current?.awaitedBeforeNavigateUrl || (current?.state === "pending" && current.url !== url);
    if (url === "about:blank" && hasOtherNavigation) return;
    /** @type {Navigation} */
    const navigation = current?.state === "pending" ? current : { frameId, url, state: "pending" };
    Object.assign(navigation, { url, state: "committed", awaitedBeforeNavigateUrl: undefined });
    if (frameId === 0) {
      this.#navigations.clear();
      this.#commitTimes.clear();
    }
    this.#navigations.set(frameId, navigation);
    // A first blank document can commit after the real request was made, which must not then count as late.
    if (url !== "about:blank") this.#commitTimes.set(frameId, timeStamp);
    this.#host.onCommit(navigation);
  }

  /** For onHistoryStateUpdated and onReferenceFragmentUpdated. @param {{frameId: number, url: string}} details */
  onSameDocumentNavigation({ frameId, url }) {
    if (this.#expectedIn(frameId)) return;
    const current = this.#navigations.get(frameId);
    // Pages rewrite their history entry while a real navigation is pending, and just after one. Neither may hide it.
    if (current?.state === "pending") {
      if (!current.requestId && current.url === url) this.#endWithoutCommit(current, "sameDocument");
    } else if (!(current?.state === "committed" && this.#host.hasRunningCall() && !current.reported)) {
      this.#navigations.set(frameId, { frameId, url, state: "sameDocument" });
    }
  }

  /** For both APIs; only webRequest gives a `requestId`. @param {{frameId: number, url: string, error: string, requestId?: string}} details */
  onErrorOccurred({ frameId, url, error, requestId }) {
    const navigation = this.#navigations.get(frameId);
    if (navigation?.state !== "pending") return;
    const isFromWebRequest = requestId !== undefined;
    // The error of the navigation before this one can arrive this late.
    if (isFromWebRequest ? requestId !== navigation.requestId : !isPendingFor(navigation, url)) return;
    const mayStillCommit = !isFromWebRequest && this.#host.isAbort(error);
    // Until the response has come, webRequest would report the abort too if it were about this navigation.
    if (mayStillCommit && navigation.requestId && !navigation.status) return;
    if (isFromWebRequest || !(mayStillCommit || navigation.error)) navigation.error = error;
    const failedRequestId = navigation.requestId;
    const isPage = PAGE_TYPE.test(navigation.contentType ?? "text/html");
    const endIfStillPending = () => {
      if (navigation.state !== "pending" || navigation.requestId !== failedRequestId) return;
      navigation.error ??= error;
      // A response that is no page and leaves the old document in place has become a download.
      const stateIfAborted = isPage ? "aborted" : "download";
      this.#endWithoutCommit(navigation, this.#host.isAbort(navigation.error) ? stateIfAborted : "failed");
    };
    const abortDelay = ABORT_DELAY_MS[isPage && failedRequestId ? "page" : "other"];
    this.#host.setTimeout(endIfStillPending, mayStillCommit ? abortDelay : ERROR_DELAY_MS);
  }

  /** Firefox tells of no error for some types that it downloads. @param {number} frameId */
  onDownload(frameId) {
    const navigation = this.#navigations.get(frameId);
    if (navigation?.state === "pending" && !PAGE_TYPE.test(navigation.contentType ?? "text/html"))
      this.#endWithoutCommit(navigation, "download");
  }

  /** The expected navigation, while its document has not come. @param {number} frameId */
  #expectedIn(frameId) {
    return frameId === 0 && this.#expected?.state !== "committed" ? this.#expected : undefined;
  }

  /** @param {{frameId: number, url: string}} details @returns {Navigation} */
  #start({ frameId, url }) {
    this.#host.setLeaving(frameId, true);
    const current = this.#navigations.get(frameId);
    if (current && isPendingFor(current, url)) return current;
    // A new tab's blank page can be announced after its real navigation began.
    if (current?.state === "pending" && url === "about:blank" && this.#host.tabUrl() === url) return current;
    /** @type {Navigation} */
    const navigation = { frameId, url, state: "pending", byPerson: this.#host.isWithPerson() };
    this.#navigations.set(frameId, navigation);
    return navigation;
  }

  /** @param {Navigation} navigation @param {Exclude<Navigation["state"], "pending" | "committed">} state */
  #endWithoutCommit(navigation, state) {
    navigation.state = state;
    // After a failure the error page replaces the document.
    if (state !== "failed") this.#host.setLeaving(navigation.frameId, false);
  }
}
