// Firefox opens its downloads panel for a new download, and the panel takes the person's keys. It does not while more
// than one download is running, nor for one that an extension starts. So placeholders run while an agent's begins.

import { ignore } from "../../shared/failure.js";
import { firefox } from "./api.js";

// The browser announces the real download a moment after its response.
const PLACEHOLDER_MS = 5000;

/** @typedef {{running: Promise<void>, end: () => Promise<void>}} Placeholder */

/** @type {Placeholder[]} */
let placeholders = [];
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** Its request is held and then cancelled, so it never leaves the browser. @returns {Placeholder} */
function startPlaceholder() {
  const { downloads, webRequest } = firefox;
  const name = crypto.randomUUID();
  const url = `https://browser-bridge.invalid/${name}`;
  /** @type {PromiseWithResolvers<void>} */
  const running = Promise.withResolvers();
  /** @type {PromiseWithResolvers<{cancel: boolean}>} */
  const ending = Promise.withResolvers();
  const hold = () => {
    running.resolve();
    return ending.promise;
  };
  webRequest.onBeforeRequest.addListener(hold, { urls: [url] }, ["blocking"]);
  const created = downloads
    .download({ url, filename: `browser-bridge-${name}.tmp`, saveAs: false })
    .catch(() => running.resolve());
  async function end() {
    running.resolve();
    const id = await created;
    if (id !== undefined) await downloads.cancel(id).catch(ignore);
    ending.resolve({ cancel: true });
    webRequest.onBeforeRequest.removeListener(hold);
    if (id !== undefined) await downloads.erase({ id });
  }
  return { running: running.promise, end };
}

function endPlaceholders() {
  for (const placeholder of placeholders.splice(0)) placeholder.end().catch(ignore);
}

/** Keeps the panel closed for a download that begins just after this has resolved. */
export function keepDownloadsPanelClosed() {
  // Two, as a small download may be over by the time that the browser counts them.
  if (!placeholders.length) placeholders = [startPlaceholder(), startPlaceholder()];
  clearTimeout(timer);
  timer = setTimeout(endPlaceholders, PLACEHOLDER_MS);
  return Promise.all(placeholders.map(({ running }) => running));
}

/** Whether a navigation's response may become a download. @param {{statusCode: number, responseHeaders?: {name: string, value?: string}[]}} details */
export function mayBeDownload({ statusCode, responseHeaders = [] }) {
  const header = (/** @type {string} */ wanted) =>
    responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value;
  const shown =
    /^(text\/(html|plain|xml|css|javascript)|image\/|application\/(pdf|javascript|([\w.-]+\+)?(json|xml)))/i;
  const isAttachment = /^\s*attachment/i.test(header("content-disposition") ?? "");
  return statusCode < 300 && (isAttachment || !shown.test(header("content-type") ?? "text/html"));
}
