// The referrer policy of a link. A document's `Referrer-Policy` header cannot be read from the DOM, so it is kept here.

import { api } from "../../platform/api.js";
import { DEFAULT_POLICY, lastPolicy, metaPolicy } from "../../shared/referrer.js";

/** @import { LinkSource } from "../../shared/protocol.js" */
/** @import { Policy, Referrer } from "../../shared/referrer.js" */

const DOCUMENTS = 500;

/** @type {Map<string, Policy>} Of the latest documents, by URL. */
const headerPolicies = new Map();

/** @param {string} url */
const withoutHash = (url) => url.split("#")[0];

export function watchReferrerPolicies() {
  api.webRequest.onHeadersReceived.addListener(
    ({ url, statusCode, responseHeaders = [] }) => {
      const headers = responseHeaders.filter(({ name }) => name.toLowerCase() === "referrer-policy");
      const policy = lastPolicy(headers.flatMap(({ value = "" }) => value.split(",")));
      // A 304 need not repeat the headers of the cached response.
      if (statusCode === 304 && !policy) return undefined;
      headerPolicies.delete(withoutHash(url));
      headerPolicies.set(withoutHash(url), policy ?? DEFAULT_POLICY);
      if (headerPolicies.size > DOCUMENTS) headerPolicies.delete(headerPolicies.keys().next().value ?? "");
      return undefined;
    },
    { urls: ["<all_urls>"], types: ["main_frame", "sub_frame"] },
    ["responseHeaders"],
  );
}

/** @param {LinkSource} source @returns {Referrer} */
export function referrerOf({ url, responseUrl, linkPolicy, metaPolicies }) {
  // A header that was not seen may have forbidden any referrer, so other sites get none.
  const fromHeader = headerPolicies.get(withoutHash(responseUrl)) ?? "same-origin";
  return { url, policy: lastPolicy([linkPolicy]) ?? metaPolicy(metaPolicies) ?? fromHeader };
}
