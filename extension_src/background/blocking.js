// Has the browser refuse an owned tab's requests to closed sites, so that not even a redirect reaches one.

import { api } from "../platform/api.js";
import { on } from "./events.js";
import { isAsking } from "./human.js";
import { settings } from "./settings.js";
import { parseSites } from "./sites.js";
import { knownTabs } from "./tabs.js";

const DOCUMENTS = ["main_frame", "sub_frame"];

/** The rules as last installed. A restarted background does not know them. @type {string | undefined} */
let installed;

/** @param {number} port */
function portFilter(port) {
  const schemes = { 80: "http|ws", 443: "https|wss" }[port];
  return schemes ? `^(${schemes})://([^/]*@)?([^/:]*|\\[[^/]*\\])/` : `^[a-z]+://[^/]*:${port}/`;
}

/** One condition a port, as browsers allow few regular expressions. @param {string[]} patterns */
function conditionsFor(patterns) {
  const sites = parseSites(patterns);
  return [...new Set(sites.map((site) => site.port))].map((port) => {
    const hosts = sites.filter((site) => site.port === port).map((site) => site.host);
    if (hosts.includes("*")) return { regexFilter: "^(http|ws)s?:" };
    const requestDomains = [...new Set(hosts)];
    return port === undefined ? { requestDomains } : { requestDomains, regexFilter: portFilter(port) };
  });
}

function wantedRules() {
  const { allowedSites, blockedSites } = settings;
  const owned = knownTabs().filter((tab) => tab.owner);
  // A person who was asked to log in may have to pass through a site that is closed to agents.
  const unattended = owned.filter((tab) => !isAsking(tab));
  /** @param {number} priority @param {string} type @param {string[]} patterns @param {{id: number}[]} tabs @param {object} kinds */
  const rules = (priority, type, patterns, tabs, kinds) =>
    conditionsFor(tabs.length ? patterns : []).map((condition) => ({
      priority,
      action: { type },
      condition: { ...condition, ...kinds, tabIds: tabs.map((tab) => tab.id) },
    }));
  const asking = owned.filter(isAsking);
  const hosts = parseSites(blockedSites).map((site) => site.host);
  const byBlockedPage = hosts.includes("*") ? {} : { initiatorDomains: [...new Set(hosts)] };
  return [
    ...rules(4, "allow", blockedSites, asking, { ...byBlockedPage, excludedResourceTypes: DOCUMENTS }),
    ...rules(3, "block", blockedSites, unattended, { resourceTypes: DOCUMENTS }),
    ...rules(3, "block", blockedSites, owned, { excludedResourceTypes: DOCUMENTS }),
    // An allowed page still gets its scripts and images from wherever it keeps them.
    ...rules(2, "allow", allowedSites, unattended, { resourceTypes: DOCUMENTS }),
    ...rules(1, "block", allowedSites.length ? ["*"] : [], unattended, { resourceTypes: DOCUMENTS }),
  ].map((rule, index) => /** @type {chrome.declarativeNetRequest.Rule} */ ({ id: index + 1, ...rule }));
}

export function updateBlocking() {
  return navigator.locks.request("blocking", async () => {
    const addRules = wantedRules();
    const wanted = JSON.stringify(addRules);
    if (wanted === installed) return;
    const removeRuleIds = (await api.declarativeNetRequest.getSessionRules()).map((rule) => rule.id);
    await api.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
    installed = wanted;
  });
}

export function followBlocking() {
  for (const event of ["claimed", "released", "replaced", "asking", "settings"]) on(event, updateBlocking);
}
