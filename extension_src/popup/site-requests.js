// Sessions' requests for sites that are set to Ask.

import { byId, element, fill, tabButton } from "./view.js";

/** @import { Overview } from "../background/ui/overview.js" */

/** @param {Overview["siteRequests"][number]} request */
function card({ id, name, site, tool }) {
  return element(
    "section",
    { className: "card request", role: "alert" },
    // The agent chooses its session's name, so that stays out of the line that names the site.
    element("h2", {}, `Allow ${site}?`),
    element(
      "p",
      { className: "message" },
      element("bdi", {}, name),
      " asks, for its call ",
      element("code", {}, tool),
      ". It could then read and act there as you.",
    ),
    element(
      "div",
      { className: "line" },
      tabButton("refuse", id, "No", { className: "answer" }),
      tabButton("always", id, "Always", { className: "answer", title: "Sets the site to Allowed, for every session" }),
      tabButton("approve", id, "This session", { className: "answer primary" }),
    ),
  );
}

/** @param {Overview} overview @returns {number} How many there are. */
export function drawSiteRequests({ siteRequests }) {
  fill(byId("site-requests"), siteRequests, (all) => all.map(card));
  return siteRequests.length;
}
