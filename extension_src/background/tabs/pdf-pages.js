// Which addresses have answered with a PDF, as Firefox lets no extension ask its viewer.
// Every tab is followed, since the person may have opened the PDF before an agent came to their tab.

import { api } from "../../platform/api.js";

const KEPT_PAGES = 200;

/** @type {Set<string>} */
const pdfPages = new Set();

/** @param {number} tabId @param {string} url */
const keyOf = (tabId, url) => `${tabId} ${url.split("#")[0]}`;

/** @param {number} tabId @param {string} url */
export function answeredWithPdf(tabId, url) {
  return pdfPages.has(keyOf(tabId, url));
}

/** @param {chrome.webRequest.OnHeadersReceivedDetails} response @returns {undefined} */
function onHeadersReceived({ tabId, url, statusCode, responseHeaders = [] }) {
  if (statusCode === 304) return;
  const type = responseHeaders.find(({ name }) => name.toLowerCase() === "content-type")?.value ?? "";
  pdfPages.delete(keyOf(tabId, url));
  if (/^application\/pdf/i.test(type)) pdfPages.add(keyOf(tabId, url));
  if (pdfPages.size > KEPT_PAGES) pdfPages.delete([...pdfPages][0]);
}

export function watchPdfPages() {
  /** @type {chrome.webRequest.RequestFilter} */
  const documents = { urls: ["<all_urls>"], types: ["main_frame", "sub_frame", "object"] };
  api.webRequest.onHeadersReceived.addListener(onHeadersReceived, documents, ["responseHeaders"]);
}
