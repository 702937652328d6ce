// Turns a decision about sites into declarativeNetRequest rules.

import { overlaps, siteText, specificity } from "../policy/sites.js";

/** @import { Site } from "../policy/sites.js" */

/** Above that of any rule from `rulesFor`, as a host has at most 127 labels. */
export const TOP_PRIORITY = 1000;

/** @param {number} port */
function portFilter(port) {
  const schemes = { 80: "http|ws", 443: "https|wss" }[port];
  return schemes ? `^(${schemes})://([^/]*@)?([^/:]*|\\[[^/]*\\])/` : `^[a-z]+://[^/]*:${port}/`;
}

/** One condition for sites that have the same port, as browsers allow few regular expressions. @param {Site[]} sites */
function conditionFor(sites) {
  const [{ host, port }] = sites;
  if (host === "*") return { regexFilter: "^(http|ws)s?:" };
  const requestDomains = sites.map((site) => site.host);
  return port === undefined ? { requestDomains } : { requestDomains, regexFilter: portFilter(port) };
}

/**
 * The most specific site has the highest priority, as in the lists themselves.
 * @param {Site[]} named Every site at which the decision may change. @param {(site: Site) => boolean} refuses
 * @param {object} scope The rest of each condition.
 */
export function rulesFor(named, refuses, scope) {
  const all = [{ host: "*" }, ...named, ...overlaps(named, named)].map(({ host, port }) => ({ host, port }));
  const sites = [...new Map(all.map((site) => [siteText(site), site])).values()];
  if (!sites.some(refuses)) return [];
  /** @type {Map<string, Site[]>} */
  const groups = new Map();
  // What no rule matches is allowed anyway.
  for (const site of sites.filter((one) => one.host !== "*" || refuses(one))) {
    const key = `${specificity(site)} ${site.port} ${refuses(site)}`;
    groups.set(key, [...(groups.get(key) ?? []), site]);
  }
  return [...groups.values()].map((group) => ({
    priority: specificity(group[0]) + 1,
    action: { type: refuses(group[0]) ? "block" : "allow" },
    condition: { ...conditionFor(group), ...scope },
  }));
}
