// Access by site, as data: the person's rules, a session's limits, and which of them decides for a site.

import { covers, mostSpecific, overlaps, parseSite, parseSites, siteText } from "./sites.js";

/** @import { SiteLimit } from "../../shared/protocol.js" */
/** @import { Site } from "./sites.js" */

/** @typedef {keyof typeof LEVEL_NAMES} Level */
/** @typedef {{version: number, default: Level, rules: {site: string, level: Level}[]}} SiteAccess As it is stored. */
/** @typedef {Site & {level: Level}} Rule */
/** @typedef {{rules: Rule[], otherwise: Level}} RuleSet */

export const LEVEL_NAMES = { blocked: "Blocked", read: "Read only", ask: "Ask", allowed: "Allowed" };
const VERSION = 1;

/**
 * The same access as the two lists of the first release gave. There blocking won over any allowed site, however
 * specific, and one allowed site blocked all others.
 * @param {string[]} allowedSites @param {string[]} blockedSites @returns {SiteAccess}
 */
export function migrateLists(allowedSites, blockedSites) {
  const blocked = parseSites(blockedSites);
  const allowed = parseSites(allowedSites).filter((site) => !blocked.some((other) => covers(other, site)));
  /** @type {Map<string, Level>} */
  const levels = new Map(allowed.map((site) => [siteText(site), "allowed"]));
  for (const site of [...blocked, ...overlaps(allowed, blocked)]) levels.set(siteText(site), "blocked");
  const rules = [...levels].map(([site, level]) => ({ site, level }));
  return { version: VERSION, default: allowedSites.length ? "blocked" : "allowed", rules };
}

/** @param {SiteAccess} access @param {string} site @param {Level} [level] Without one, the site's rule is removed. @returns {SiteAccess} */
export function withRule(access, site, level) {
  const others = access.rules.filter((rule) => rule.site !== site);
  const rules = level ? [...others, { site, level }] : others;
  return { ...access, rules: rules.sort((a, b) => a.site.localeCompare(b.site)) };
}

/** A level that a newer release has written allows nothing here. @param {Level} level @returns {Level} */
function known(level) {
  return Object.hasOwn(LEVEL_NAMES, level) ? level : "blocked";
}

/** @param {string} pattern @param {Level} level @returns {Rule[]} */
function parseRule(pattern, level) {
  const site = parseSite(pattern);
  return site ? [{ ...site, level: known(level) }] : [];
}

/** @param {SiteAccess} access @returns {RuleSet} */
export function personsRules(access) {
  return { rules: access.rules.flatMap(({ site, level }) => parseRule(site, level)), otherwise: known(access.default) };
}

/** A site that is in both lists is read-only. @param {SiteLimit} limit @returns {RuleSet} */
export function limitRules({ sites, readSites }) {
  const read = readSites.flatMap((site) => parseRule(site, "read"));
  return { rules: [...read, ...sites.flatMap((site) => parseRule(site, "allowed"))], otherwise: "blocked" };
}

/** @param {RuleSet} set @param {Site} site @returns {{level: Level, rule?: Rule}} Without a rule, it is the default. */
export function lookUp({ rules, otherwise }, site) {
  const rule = mostSpecific(rules, site);
  return { level: rule?.level ?? otherwise, rule };
}
