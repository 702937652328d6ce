// A named secret and an agent's own code exclude each other on an origin, until its documents are loaded again.
// Documents are marked in every tab, whichever session has it and after it is released.

import { api } from "../../platform/api.js";
import { Failure, ignore, quote } from "../../shared/failure.js";

/**
 * @typedef {object} Mark
 * @property {"secret" | "code" | "reach"} kind Code can put itself into the documents of its origin in the tabs that
 *   opened its own or were opened by it, and come back from there after a reload. "reach" marks that whole group.
 * @property {string} origin Empty for a blank tab, which may have its opener's.
 * @property {number} tabId For "reach", the group's.
 * @property {string[]} [coming] The addresses of documents that an agent has altered, and that have yet to be shown.
 * @property {string[]} [loadedSince] Set once the marked documents are gone: the top documents that came after them.
 *   Any other that the history brings back without loading it may be a marked one, from the back-forward cache.
 */

const KEPT_DOCUMENTS = 50;

/** @type {{marks: Mark[], groups: Record<number, number>}} `groups` gives, for a tab that a page opened, the first opener. */
let state = { marks: [], groups: {} };
/** @type {Map<string, string>} By `frameKey`: the address of a page that has been fetched and not yet shown. */
const fetched = new Map();
/** @type {Set<number>} Popups with their first blank document, whose window and listeners the first page takes over. */
const unloadedPopups = new Set();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** Checks and changes run in the order of their events, and none between another's look and its mark. @param {() => unknown} step */
function inTurn(step) {
  const done = queue.then(async () => {
    const before = JSON.stringify(state);
    await step();
    if (JSON.stringify(state) !== before) await api.storage.session.set({ exclusion: state });
  });
  queue = done.catch(ignore);
  return done;
}

/** @param {{tabId: number, frameId: number}} frame */
function frameKey({ tabId, frameId }) {
  return `${tabId}:${frameId}`;
}

/** @param {number} tabId */
function groupOf(tabId) {
  return state.groups[tabId] ?? tabId;
}

/** @param {Mark} mark @param {number} tabId */
function covers(mark, tabId) {
  return mark.tabId === (mark.kind === "reach" ? groupOf(tabId) : tabId);
}

/** @param {Mark["kind"]} kind */
function marksOf(kind) {
  return state.marks.filter((mark) => mark.kind === kind && !mark.loadedSince);
}

/** @param {Mark["kind"]} kind @param {number} tabId @param {string} origin */
function addMark(kind, tabId, origin) {
  const same = state.marks.find((mark) => mark.kind === kind && mark.tabId === tabId && mark.origin === origin);
  if (same) return Object.assign(same, { loadedSince: undefined });
  /** @type {Mark} */
  const mark = { kind, tabId, origin };
  state.marks.push(mark);
  return mark;
}

/**
 * Call before anything that an agent wrote runs in a document, or is served to one. Fails where a secret was entered,
 * and otherwise keeps secrets from that origin.
 * @param {number} tabId @param {string} origin Empty if it is not known.
 */
export function admitAgentCode(tabId, origin) {
  return inTurn(() => {
    const isNear = (/** @type {Mark} */ mark) => !origin && groupOf(mark.tabId) === groupOf(tabId);
    const secret = marksOf("secret").find((mark) => mark.origin === origin || isNear(mark));
    if (secret) {
      throw new Failure(
        "restricted_page",
        `a named secret was entered on ${quote(secret.origin)} in tab ${secret.tabId}, so your code does not run on ` +
          "that origin. Use the other tools until that tab has loaded a page again or is closed.",
      );
    }
    addMark("code", tabId, origin);
    addMark("reach", groupOf(tabId), origin);
  });
}

/** Call after `admitAgentCode` for a document that is itself the agent's, so that its own loading ends no mark. @param {number} tabId @param {string} url */
export function admitAgentDocument(tabId, url) {
  return inTurn(() => {
    const { origin } = new URL(url);
    for (const mark of [addMark("code", tabId, origin), addMark("reach", groupOf(tabId), origin)])
      mark.coming = [...(mark.coming ?? []), url];
  });
}

/** Call before a named secret is entered; the counterpart of `admitAgentCode`. @param {number} tabId @param {string} origin */
export function admitSecret(tabId, origin) {
  return inTurn(() => {
    const code = marksOf("code").find((mark) => mark.origin === origin);
    const isInReach = marksOf("reach").some((mark) => covers(mark, tabId) && (mark.origin || origin) === origin);
    if (code || isInReach) {
      const where = code ? `in tab ${code.tabId}` : "in a tab that opened this one or was opened by it";
      const remedy = code ? "Reload or close that tab" : "Open the page in a new tab";
      const cause = `an agent's code has run on ${quote(origin)} ${where}, and could read the secret`;
      throw new Failure("restricted_page", `${cause}. It was not entered. ${remedy}, then enter it before any code.`);
    }
    addMark("secret", tabId, origin);
  });
}

/** @param {number} tabId */
export function holdsSecret(tabId) {
  return marksOf("secret").some((mark) => mark.tabId === tabId);
}

/**
 * Whether a document that the mark covers may have its origin, apart from a frame that has just been loaded.
 * @param {Mark} mark @param {{tabId: number, frameId: number}} loaded
 */
async function hasOtherDocument(mark, loaded) {
  const members = Object.keys(state.groups).map(Number);
  for (const tabId of [mark.tabId, ...members].filter((id) => covers(mark, id))) {
    if (tabId === loaded.tabId && loaded.frameId === 0) continue;
    for (const { frameId, url } of (await api.webNavigation.getAllFrames({ tabId }).catch(ignore)) ?? []) {
      if (tabId === loaded.tabId && frameId === loaded.frameId) continue;
      // A blank, srcdoc or blob document has the origin of whichever made it.
      if (!mark.origin || !/^https?:/.test(url) || new URL(url).origin === mark.origin) return true;
    }
  }
  return false;
}

/** @param {chrome.webRequest.OnHeadersReceivedDetails} response @returns {undefined} */
function onHeadersReceived(response) {
  const header = (/** @type {string} */ wanted) =>
    response.responseHeaders?.find(({ name }) => name.toLowerCase() === wanted)?.value ?? "";
  // A download, or an answer without content, leaves the old document in place.
  const isPage =
    ![204, 205].includes(response.statusCode) &&
    /^(text\/(html|plain)|application\/(xhtml\+xml|json)|$)/i.test(header("content-type")) &&
    !/^attachment/i.test(header("content-disposition"));
  if (isPage) fetched.set(frameKey(response), response.url.split("#")[0]);
  else fetched.delete(frameKey(response));
}

/** @param {chrome.webNavigation.WebNavigationTransitionCallbackDetails} details */
function onCommitted(details) {
  const { tabId, frameId, url, documentId, transitionQualifiers } = details;
  if (details.documentLifecycle === "prerender") return;
  const isTop = frameId === 0;
  const isFetched = fetched.get(frameKey(details)) === url.split("#")[0];
  fetched.delete(frameKey(details));
  const isWebPage = /^https?:/.test(url);
  const keepsWindow = isTop && isWebPage && unloadedPopups.delete(tabId);
  // Firefox also reports what a `javascript:` address writes, under the page's address. webRequest does not see what a
  // service worker answers, so there only a reload counts.
  const isLoaded = isWebPage && !keepsWindow && (isFetched || details.transitionType === "reload");
  const isRestored = transitionQualifiers.includes("forward_back") && !isFetched;
  inTurn(async () => {
    for (const mark of state.marks.filter((one) => covers(one, tabId))) {
      if (mark.coming?.length) {
        mark.coming = mark.coming.filter((address) => address !== url.split("#")[0]);
        continue;
      }
      if (isRestored) {
        if (isTop && !mark.loadedSince?.includes(documentId)) mark.loadedSince = undefined;
        continue;
      }
      if (!mark.loadedSince && isLoaded && !(await hasOtherDocument(mark, details))) mark.loadedSince = [];
      if (mark.loadedSince && isTop && documentId)
        mark.loadedSince = [...mark.loadedSince, documentId].slice(-KEPT_DOCUMENTS);
    }
  });
}

/** @param {number} tabId */
function onRemoved(tabId) {
  for (const key of fetched.keys()) if (key.startsWith(`${tabId}:`)) fetched.delete(key);
  unloadedPopups.delete(tabId);
  inTurn(() => {
    const group = groupOf(tabId);
    delete state.groups[tabId];
    const isLast = group === tabId && !Object.values(state.groups).includes(group);
    state.marks = state.marks.filter((mark) => mark.tabId !== tabId || (mark.kind === "reach" && !isLast));
  });
}

/** Registers its listeners before its first await, as a worker has to. */
export function watchExclusion() {
  // storage.session outlives the worker.
  queue = api.storage.session.get("exclusion").then((stored) => {
    state = /** @type {typeof state | undefined} */ (stored.exclusion) ?? state;
  });
  /** @type {chrome.webRequest.RequestFilter} */
  const documents = { urls: ["<all_urls>"], types: ["main_frame", "sub_frame"] };
  api.webRequest.onHeadersReceived.addListener(onHeadersReceived, documents, ["responseHeaders"]);
  api.webNavigation.onCommitted.addListener(onCommitted);
  api.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
    unloadedPopups.add(tabId);
    inTurn(() => {
      state.groups[tabId] = groupOf(sourceTabId);
    });
  });
  api.tabs.onRemoved.addListener(onRemoved);
  // A tab gets a new id when it is discarded, which ends its documents.
  api.tabs.onReplaced.addListener((_tabId, formerId) => onRemoved(formerId));
}
