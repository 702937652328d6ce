// Firefox reloads the answer to a form only through its prompt. So the fields that an agent's tab last posted are
// kept, and `resubmit` posts them again from the page.

import { Failure } from "../../shared/failure.js";
import { firefox } from "./api.js";

/** @import { WebRequest } from "webextension-polyfill" */
/** @import { Call, Tab } from "../interface.js" */

/** @type {Map<Tab, () => void>} */
const stoppers = new Map();
/** @type {WeakMap<Tab, {url: string, origin: string, fields?: Record<string, string[]>, type?: string}>} */
const lastPosts = new WeakMap();

/** @param {Tab} tab */
export function startKeepingPosts(tab) {
  if (stoppers.has(tab)) return;
  /** @param {WebRequest.OnBeforeRequestDetailsType} details */
  const keepFields = ({ method, url, originUrl = "", requestBody }) => {
    const origin = URL.parse(originUrl)?.origin ?? "";
    const fields = /** @type {Record<string, string[]> | undefined} */ (requestBody?.formData);
    // A form without fields has no body.
    if (method === "POST")
      lastPosts.set(tab, { url, origin, fields: requestBody?.raw?.length ? undefined : (fields ?? {}) });
  };
  /** @param {WebRequest.OnSendHeadersDetailsType} details */
  const keepType = ({ method, requestHeaders = [] }) => {
    const post = lastPosts.get(tab);
    if (post && method === "POST")
      post.type = requestHeaders.find(({ name }) => name.toLowerCase() === "content-type")?.value;
  };
  /** @type {WebRequest.RequestFilter} */
  const filter = { urls: ["<all_urls>"], types: ["main_frame"], tabId: tab.id };
  const { onBeforeRequest, onSendHeaders } = firefox.webRequest;
  onBeforeRequest.addListener(keepFields, filter, ["requestBody"]);
  onSendHeaders.addListener(keepType, filter, ["requestHeaders"]);
  stoppers.set(tab, () => {
    onBeforeRequest.removeListener(keepFields);
    onSendHeaders.removeListener(keepType);
  });
}

/** @param {Tab} tab */
export function stopKeepingPosts(tab) {
  stoppers.get(tab)?.();
  stoppers.delete(tab);
  lastPosts.delete(tab);
}

/** Runs in the content script's world. @param {string} action @param {Record<string, string[]>} fields */
function postFields(action, fields) {
  const form = Object.assign(document.createElement("form"), { action, method: "post", target: "_self" });
  for (const [name, values] of Object.entries(fields)) {
    for (const value of values)
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.documentElement.append(form);
  HTMLFormElement.prototype.submit.call(form);
}

/** @param {Call} call */
export async function resubmit({ tab }) {
  const { url = "", origin, fields, type } = lastPosts.get(tab) ?? {};
  const isKnown = fields && url.split("#")[0] === tab.url.split("#")[0];
  // Firefox gives no file's content. And another origin's form would come back as the site's own, which it trusts more.
  if (!isKnown || type !== "application/x-www-form-urlencoded" || origin !== new URL(url).origin) {
    throw new Failure(
      "unsupported",
      "Firefox can resubmit only a URL-encoded form that an agent's tab sent to the form's own origin. " +
        "Nothing was sent. Fill in the form again, or use `request_human`.",
    );
  }
  await firefox.scripting.executeScript({ target: { tabId: tab.id }, func: postFields, args: [url, fields] });
}
