/** @import { LinkSource } from "../../shared/protocol.js" */

/** What decides the referrer of a link in this document. @param {string} policy The link's own. @returns {LinkSource} */
export function linkSource(policy) {
  const metas = [...document.querySelectorAll("meta[name=referrer i]")];
  return {
    url: location.href,
    responseUrl: performance.getEntriesByType("navigation")[0]?.name ?? "",
    // A sandboxed document has an opaque origin, for which browsers send no referrer.
    linkPolicy: origin === "null" ? "no-referrer" : policy,
    metaPolicies: metas.map((meta) => meta.getAttribute("content") ?? ""),
  };
}
