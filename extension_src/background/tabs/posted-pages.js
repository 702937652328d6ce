// Which pages of each tab are the answer to a POST, so that reloading one would send its form again.
// Every tab is followed, as the person may have sent the form before an agent came to their tab.

import { api } from "../../platform/api.js";

const MOST_PAGES = 20;

/** @type {Record<number, string[]>} URLs without their fragment, by tab. */
const posted = {};
/** @type {Map<number, {requestId: string, before: string[]}>} Each tab's latest request, which may bring no page. */
const latest = new Map();
/** @type {Map<number, number>} */
const postTimes = new Map();

/** @param {string} url */
const withoutHash = (url) => url.split("#")[0];

/** @param {number} tabId */
export function postedUrls(tabId) {
  return posted[tabId] ?? [];
}

/** When the tab last sent a form as a navigation of its top frame, or 0. @param {number} tabId */
export function lastPostTime(tabId) {
  return postTimes.get(tabId) ?? 0;
}

/** @param {{id: number, url: string}} tab */
export function isPosted({ id, url }) {
  return postedUrls(id).includes(withoutHash(url));
}

/** @param {number} tabId @param {string[]} urls */
function setPostedUrls(tabId, urls) {
  if (!urls.length && !posted[tabId]) return;
  if (urls.length) posted[tabId] = urls.slice(-MOST_PAGES);
  else delete posted[tabId];
  api.storage.session.set({ posted });
}

/** A redirect repeats this with the same `requestId`. @param {{tabId: number, requestId: string, url: string, method: string}} details */
function onRequest({ tabId, requestId, url, method }) {
  const request = latest.get(tabId);
  const before = request?.requestId === requestId ? request.before : postedUrls(tabId);
  latest.set(tabId, { requestId, before });
  if (method === "POST") postTimes.set(tabId, Date.now());
  const others = before.filter((other) => other !== withoutHash(url));
  setPostedUrls(tabId, method === "POST" ? [...others, withoutHash(url)] : others);
}

/** @param {{tabId: number, requestId: string, statusCode: number, responseHeaders?: {name: string, value?: string}[]}} details */
function onResponse({ tabId, requestId, statusCode, responseHeaders = [] }) {
  const request = latest.get(tabId);
  const disposition = responseHeaders.find(({ name }) => name.toLowerCase() === "content-disposition")?.value ?? "";
  const keepsPage = [204, 205].includes(statusCode) || /^\s*attachment/i.test(disposition);
  if (keepsPage && request?.requestId === requestId) setPostedUrls(tabId, request.before);
}

export function watchPostedPages() {
  // The event that has woken the worker must wait for what was stored.
  const loaded = api.storage.session.get("posted").then((kept) => Object.assign(posted, kept.posted));
  /** @type {chrome.webRequest.RequestFilter} */
  const pages = { urls: ["<all_urls>"], types: ["main_frame"] };
  api.webRequest.onBeforeRequest.addListener((details) => void loaded.then(() => onRequest(details)), pages);
  api.webRequest.onHeadersReceived.addListener((details) => void loaded.then(() => onResponse(details)), pages, [
    "responseHeaders",
  ]);
  api.tabs.onRemoved.addListener(async (tabId) => {
    await loaded;
    latest.delete(tabId);
    postTimes.delete(tabId);
    setPostedUrls(tabId, []);
  });
}
