// Tells the navigation that `navigate` has asked for from those that the old page starts at the same time.

/** A browser may upgrade the scheme and drop the credentials before it reports a URL. @param {string} url */
const addressOf = (url) => url.split("#")[0].replace(/^https?:\/\/([^/@]*@)?/, "");

/** A navigation of the main frame to another document. */
export class ExpectedNavigation {
  /** @type {"waiting" | "begun" | "committed"} */
  state = "waiting";
  /** @type {string | undefined} */
  #requestId;
  /** @type {Set<string>} The address that was asked for, and those that it was redirected to. */
  #own = new Set();
  /** @type {Set<string>} Those of the old page's own navigations. */
  #others = new Set();

  /** @param {string | undefined} url Without one, as for a reload, the first to begin. @param {string} [pendingUrl] */
  constructor(url, pendingUrl) {
    if (url !== undefined) this.#own.add(addressOf(url));
    if (pendingUrl !== undefined) this.#others.add(addressOf(pendingUrl));
  }

  /** Whether a navigation that ends at this URL is the old page's own. @param {string} url */
  isOther(url) {
    const address = addressOf(url);
    return !this.#own.has(address) && (this.state === "waiting" || this.#others.has(address));
  }

  /** For onBeforeNavigate, and for onBeforeRequest, which Firefox may send alone. @param {{url: string, requestId?: string}} details */
  onStart({ url, requestId }) {
    const address = addressOf(url);
    if (!this.#own.size || (requestId && requestId === this.#requestId)) this.#own.add(address);
    if (this.#own.has(address)) {
      this.state = "begun";
      this.#requestId = requestId ?? this.#requestId;
    } else if (!requestId || this.#requestId || this.state === "waiting" || this.#others.size) {
      // Otherwise it is the first request of the expected navigation, which a service worker has redirected.
      this.#others.add(address);
    }
  }

  /** @param {string} url */
  onCommitted(url) {
    if (!this.#own.size || !this.isOther(url)) this.state = "committed";
  }
}
