// A navigation that an extension starts has no referrer, so the header is added to its request.

import { refererHeader } from "../../shared/referrer.js";
import { firefox } from "./api.js";

/** @import { WebRequest } from "webextension-polyfill" */
/** @import { Referrer } from "../../shared/referrer.js" */
/** @import { Tab } from "../interface.js" */

// Enough for a chain of slow redirects.
const LISTEN_MS = 60_000;

/** @param {Tab} tab @param {string} url @param {Referrer | undefined} referrer */
export function loadInNewTab(tab, url, referrer) {
  if (referrer && refererHeader(referrer, url)) addRefererToNextNavigation(tab, referrer);
  return firefox.tabs.update(tab.id, { url });
}

/** @param {Tab} tab @param {Referrer} referrer */
function addRefererToNextNavigation(tab, { url, policy }) {
  /** @type {string | undefined} Redirects keep it. */
  let navigationId;
  /** @param {WebRequest.OnBeforeSendHeadersDetailsType} details */
  const listener = ({ requestId, url: destination, requestHeaders = [] }) => {
    navigationId ??= requestId;
    if (requestId !== navigationId) return {};
    url = refererHeader({ url, policy }, destination) ?? "";
    const others = requestHeaders.filter(({ name }) => name.toLowerCase() !== "referer");
    return { requestHeaders: url ? [...others, { name: "Referer", value: url }] : others };
  };
  const event = firefox.webRequest.onBeforeSendHeaders;
  event.addListener(listener, { urls: ["<all_urls>"], types: ["main_frame"], tabId: tab.id }, [
    "blocking",
    "requestHeaders",
  ]);
  setTimeout(() => event.removeListener(listener), LISTEN_MS);
}
