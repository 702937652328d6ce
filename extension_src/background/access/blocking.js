// Has the browser refuse an owned tab's requests to closed sites, so that not even a redirect reaches one.
// The same holds for the tabs that its pages open, from their first request.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { ignore } from "../../shared/failure.js";
import { sleep } from "../../shared/time.js";
import { events } from "../core/events.js";
import { lookUp } from "../policy/levels.js";
import { answersOf, limitsOf } from "../policy/sessions.js";
import { siteOfUrl } from "../policy/sites.js";
import { currentRules, namedSites, verdictOn } from "../policy/verdict.js";
import { knownTab, knownTabs } from "../tabs/tabs.js";
import { guardedTabs, openerSession, popupConditions, popupIds, watchNewTabs, whenOpenerKnown } from "./new-tabs.js";
import { rulesFor, TOP_PRIORITY } from "./site-conditions.js";

/** @import { HeldRequest } from "../../platform/interface.js" */
/** @import { Session } from "../policy/rules.js" */
/** @import { Site } from "../policy/sites.js" */

const DOCUMENTS = ["main_frame", "sub_frame", "object"];
const ERROR_PAGE_MS = 3000;

/** The rules as last installed. A restarted background does not know them. @type {string | undefined} */
let installed;
/** Each tab is loaded again once only, as the refusal may have been another extension's. @type {Set<number>} */
const reloaded = new Set();

/** A page still gets its scripts and images from wherever it keeps them, unless a rule blocks that site. @param {Site} site */
function refusesResource(site) {
  return lookUp(currentRules(), site).rule?.level === "blocked";
}

/** A page or a frame. A form that is posted to a site acts there. @param {Site} site @param {Session} session @param {boolean} isGet */
function refusesDocument(site, session, isGet) {
  const { level } = verdictOn(site, session);
  return level !== "allowed" && !(level === "read" && isGet);
}

/** Refuses what any of the sessions would. @param {Session[]} sessions @param {object} scope */
function rulesOf(sessions, scope) {
  const named = sessions.flatMap(namedSites);
  /** @param {boolean} isGet */
  const refuses = (isGet) => (/** @type {Site} */ site) => sessions.some((one) => refusesDocument(site, one, isGet));
  return [
    ...rulesFor(named, refuses(true), { ...scope, resourceTypes: DOCUMENTS, requestMethods: ["get"] }),
    ...rulesFor(named, refuses(false), { ...scope, resourceTypes: DOCUMENTS, excludedRequestMethods: ["get"] }),
    ...rulesFor(currentRules().rules, refusesResource, { ...scope, excludedResourceTypes: DOCUMENTS }),
  ];
}

/** A person who was asked to log in may have to pass through a site that is closed to agents. */
function rulesWhileAsking() {
  const tabIds = knownTabs().flatMap((tab) => (tab.owner && tab.awaitsHuman ? tab.id : []));
  const hosts = currentRules().rules.flatMap(({ host, level }) => (level === "blocked" ? host : []));
  if (!tabIds.length || !hosts.length || hosts.includes("*")) return [];
  const scope = { tabIds, excludedResourceTypes: DOCUMENTS };
  const condition = { ...scope, initiatorDomains: [...new Set(hosts)] };
  return [
    { priority: TOP_PRIORITY, action: { type: "allow" }, condition },
    ...rulesFor(currentRules().rules, refusesResource, scope),
  ];
}

/** Sessions with the same access share their rules. */
function rulesOfGuardedTabs() {
  /** @type {Map<string, {session: Session, tabIds: number[]}>} */
  const groups = new Map();
  for (const tab of guardedTabs()) {
    // While the person works in the tab, their own forms and links must not be refused for a session's sake.
    const session = tab.personActive ? undefined : tab.owner;
    const key = JSON.stringify(session ? [limitsOf(session), answersOf(session)] : null);
    groups.set(key, { session, tabIds: [...(groups.get(key)?.tabIds ?? []), tab.id, ...popupIds(tab)] });
  }
  return [...groups.values()].flatMap(({ session, tabIds }) => rulesOf([session], { tabIds }));
}

/** @param {{sessions: string[], condition: object}[]} popups For the tabs that agents' pages may have just opened. */
function wantedRules(popups) {
  const ofPopups = popups.flatMap(({ sessions, condition }) => rulesOf(sessions, condition));
  return [...rulesWhileAsking(), ...rulesOfGuardedTabs(), ...ofPopups].map(
    (rule, index) => /** @type {chrome.declarativeNetRequest.Rule} */ ({ id: index + 1, ...rule }),
  );
}

/** The same decision as the rules. @param {HeldRequest} request @param {Session} session */
function isRefused({ type, url, method }, session) {
  const site = siteOfUrl(url);
  if (!site) return false;
  return DOCUMENTS.includes(type) ? refusesDocument(site, session, method === "GET") : refusesResource(site);
}

/** For a browser that can hold a request until its tab's opener is known. @param {HeldRequest} request */
async function refusesInPopup(request) {
  if (!guardedTabs().some((tab) => isRefused(request, tab.owner))) return false;
  await whenOpenerKnown(request.tabId);
  const session = openerSession(request.tabId);
  return session !== undefined && isRefused(request, knownTab(request.tabId)?.personActive ? undefined : session);
}

/** @type {Promise<unknown>} */
let latestUpdate = Promise.resolve();

export function updateBlocking() {
  latestUpdate = navigator.locks.request("blocking", async () => {
    const guardsPopups = guardedTabs().length > 0;
    platform.holdRequests?.(guardsPopups ? refusesInPopup : undefined);
    const addRules = wantedRules(guardsPopups && !platform.holdRequests ? await popupConditions() : []);
    const wanted = JSON.stringify(addRules);
    if (wanted === installed) return;
    const removeRuleIds = (await api.declarativeNetRequest.getSessionRules()).map((rule) => rule.id);
    await api.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
    installed = wanted;
  });
  return latestUpdate;
}

/** Before an action, as the rules follow the sites that agents' tabs show. */
export function blockingInForce() {
  return guardedTabs().length ? latestUpdate : undefined;
}

/** @param {HeldRequest & {error: string}} request */
async function onPageRefused(request) {
  const { tabId, error } = request;
  if (!error.includes("BLOCKED_BY_CLIENT") || !guardedTabs().some((tab) => isRefused(request, tab.owner))) return;
  await whenOpenerKnown(tabId);
  const session = knownTab(tabId)?.owner ?? openerSession(tabId);
  if (session !== undefined && isRefused(request, session)) return;
  // The rules cannot tell an agent's popup from the person's or another session's, if the same site opened it.
  if (reloaded.has(tabId)) return;
  reloaded.add(tabId);
  await updateBlocking();
  await whenErrorPageShows(tabId, request.url).catch(ignore);
  await api.tabs.reload(tabId).catch(ignore);
}

/** Until then a reload does nothing in a popup. @param {number} tabId @param {string} url */
async function whenErrorPageShows(tabId, url) {
  for (const limit = Date.now() + ERROR_PAGE_MS; Date.now() < limit; await sleep(20)) {
    const tab = await api.tabs.get(tabId);
    if (tab.status === "complete" && tab.url?.split("#")[0] === url.split("#")[0]) return;
  }
}

export function watchBlocking() {
  for (const event of /** @type {const} */ ([
    "claimed",
    "released",
    "removed",
    "replaced",
    "humanRequest",
    "settings",
    "access",
  ]))
    events.on(event, updateBlocking);
  if (platform.holdRequests) return watchNewTabs(ignore);
  /** @returns {undefined} */
  const follow = () => void (guardedTabs().length && updateBlocking());
  watchNewTabs(follow);
  events.on("committed", follow);
  events.on("frameConnected", follow);
  const everywhere = { urls: ["<all_urls>"] };
  api.webRequest.onBeforeRequest.addListener(({ tabId }) => (knownTab(tabId)?.owner ? follow() : undefined), {
    ...everywhere,
    types: ["main_frame", "sub_frame"],
  });
  api.webRequest.onErrorOccurred.addListener(onPageRefused, { ...everywhere, types: ["main_frame"] });
}
