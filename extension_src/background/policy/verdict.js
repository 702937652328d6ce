// The level that a session has on a site, the rule that it comes from, and the words for a refusal.

import { Failure, quote } from "../../shared/failure.js";
import { LEVEL_NAMES, limitRules, lookUp, personsRules } from "./levels.js";
import { answersOf, limitsOf } from "./sessions.js";
import { settings, siteAccessOf } from "./settings.js";
import { mostSpecific, siteOfUrl, siteText, specificity } from "./sites.js";

/** @import { SiteLimit } from "../../shared/protocol.js" */
/** @import { Level, Rule, RuleSet } from "./levels.js" */
/** @import { Site } from "./sites.js" */

/**
 * @typedef {object} Verdict
 * @property {Level} level Ask means that the session has no approval.
 * @property {SiteLimit} [limit] The session's limit that decided. Without one, the person's settings did.
 * @property {Rule} [rule] The person's rule for the site. Without one, their default applies.
 * @property {boolean} [declined] The person has answered no.
 */

const WHERE = 'under "Sites" in the browser-bridge popup';
const LISTED_SITES = 10;

/** @type {{source: unknown[], set: RuleSet} | undefined} */
let parsed;
/** @type {WeakMap<SiteLimit, RuleSet>} */
const parsedLimits = new WeakMap();

/** The person's rules, parsed again whenever the settings bring new ones. */
export function currentRules() {
  const source = [settings.siteAccess, settings.allowedSites, settings.blockedSites];
  if (!parsed?.source.every((part, index) => part === source[index])) {
    parsed = { source, set: personsRules(siteAccessOf(settings)) };
  }
  return parsed.set;
}

/** @param {SiteLimit} limit */
function rulesOfLimit(limit) {
  const set = parsedLimits.get(limit) ?? limitRules(limit);
  parsedLimits.set(limit, set);
  return set;
}

/** Whether any site is less than Allowed for the session. @param {string | undefined} session */
export function isRestricted(session) {
  const { rules, otherwise } = currentRules();
  return otherwise !== "allowed" || limitsOf(session).length > 0 || rules.some(({ level }) => level !== "allowed");
}

/** Every site for which the session's level may differ from that of the sites around it. @param {string | undefined} session @returns {Site[]} */
export function namedSites(session) {
  const ofLimits = limitsOf(session).flatMap((limit) => rulesOfLimit(limit).rules);
  return [...currentRules().rules, ...ofLimits, ...answersOf(session)];
}

/**
 * The strictest of the person's level and the session's limits.
 * @param {Site} site @param {string | undefined} session Without one, only Blocked counts: it alone is the same for all.
 * @returns {Verdict}
 */
export function verdictOn(site, session) {
  const persons = lookUp(currentRules(), site);
  if (persons.level === "blocked") return persons;
  if (!session) return { level: "allowed" };
  const limited = limitsOf(session).map((limit) => ({ level: lookUp(rulesOfLimit(limit), site).level, limit }));
  const outside = limited.find(({ level }) => level === "blocked");
  if (outside) return outside;
  if (persons.level === "read") return persons;
  if (persons.level === "ask") {
    const answer = mostSpecific(answersOf(session), site);
    // An answer for example.com says nothing of pay.example.com, if that has a rule of its own.
    if (!answer || (persons.rule && specificity(answer) < specificity(persons.rule))) return persons;
    if (!answer.approved) return { ...persons, declined: true };
  }
  return limited.find(({ level }) => level === "read") ?? { level: "allowed" };
}

/** @param {string} url @param {string | undefined} session @returns {Verdict} */
export function verdictFor(url, session) {
  if (!isRestricted(session)) return { level: "allowed" };
  const site = siteOfUrl(url);
  if (site) return verdictOn(site, session);
  const [limit] = limitsOf(session);
  return limit && url.startsWith("file:") ? { level: "blocked", limit } : { level: "allowed" };
}

/** The site that the person is asked about: the host, with its port where that tells it from another. @param {string} url @returns {Site} */
export function siteToAskFor(url) {
  const site = /** @type {Site} */ (siteOfUrl(url));
  const isUsualPort = [80, 443].includes(site.port ?? 0) && lookUp(currentRules(), site).rule?.port === undefined;
  return isUsualPort ? { host: site.host } : site;
}

export class SiteRefusal extends Failure {
  /** @param {string} url @param {Verdict} verdict @param {string} [outcome] A sentence on what the call has done. */
  constructor(url, verdict, outcome = "") {
    const [cause, remedy] = explain(url, verdict);
    super(
      verdict.level === "ask" ? "not_approved" : "site_blocked",
      [cause, outcome, remedy].filter(Boolean).join(" "),
    );
    this.url = url;
    this.verdict = verdict;
  }
}

/** @param {string[]} sites */
function listOf(sites) {
  const shown = sites.slice(0, LISTED_SITES).map(quote);
  return `[${[...shown, ...(sites.length > LISTED_SITES ? ["…"] : [])].join(",")}]`;
}

/** @param {string} url @param {Verdict} verdict @returns {[cause: string, remedy: string]} */
function explain(url, { level, limit, rule, declined }) {
  const reading = "It can be opened, read and scrolled, and `click` follows a link.";
  if (limit) {
    const lists = `SITES is ${listOf(limit.sites)} and READ_SITES is ${listOf(limit.readSites)}`;
    const remedy = "Only the user can change BROWSER_BRIDGE_SITES, in this host's configuration, for a new session.";
    if (level === "blocked") return [`this site is outside this session's sites: ${lists}.`, remedy];
    return [`this site is read-only for this session: ${lists}.`, `${reading} ${remedy}`];
  }
  // A blocked site is not named, as the agent may not know where a tab or a redirect leads.
  const own = rule && level !== "blocked" ? `their rule for ${quote(siteText(rule))}` : "their rule for it";
  const applied = `${rule ? own : "their default for other sites"} is ${LEVEL_NAMES[level]}`;
  const remedy = `They can change that ${WHERE}.`;
  if (level === "blocked") return [`the user has closed this site to agents: ${applied}.`, remedy];
  if (level === "read") return [`the user lets agents only read this site: ${applied}.`, `${reading} ${remedy}`];
  const site = quote(siteText(siteToAskFor(url)));
  if (declined) return [`the user has refused this session ${site}: ${applied}, and they answered no.`, remedy];
  return [`the user has not approved ${site} for this session: ${applied}.`, remedy];
}
