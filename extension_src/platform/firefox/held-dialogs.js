// A page hook cannot wait for a message, but a content script can wait for a synchronous request. Firefox lets a
// webRequest listener answer that later, so the request is answered here and is never sent.

import { firefox } from "./api.js";

/** @type {NonNullable<import("../interface.js").Platform["holdDialogs"]>} */
export function holdDialogs(url, decide) {
  /** @param {{url: string}} request A content script's has no tab id of its own. */
  async function answer(request) {
    try {
      const query = new URL(request.url).searchParams;
      const decision = await decide(Number(query.get("tabId")), JSON.parse(query.get("dialog") ?? ""));
      if (decision) return { redirectUrl: `data:application/json,${encodeURIComponent(JSON.stringify(decision))}` };
    } catch (error) {
      console.error(error);
    }
    return { cancel: true };
  }
  // A match pattern names no port.
  const pattern = Object.assign(new URL(url), { port: "" }).href;
  firefox.webRequest.onBeforeRequest.addListener(answer, { urls: [`${pattern}*`], types: ["xmlhttprequest"] }, [
    "blocking",
  ]);
}
