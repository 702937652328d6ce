// Tells the tabs that agents' pages open from the person's own. A popup's first request starts before the browser has
// said who opened it, so the site rules need this sooner than ownership can give it.

import { api } from "../../platform/api.js";
import { sleep } from "../../shared/time.js";
import { events } from "../core/events.js";
import { framesOf } from "../frames/tree.js";
import { covers } from "../policy/sites.js";
import { isRestricted } from "../policy/verdict.js";
import { knownTab, knownTabs } from "../tabs/tabs.js";

/** @import { Tab } from "../tabs/tabs.js" */

// The browser names a tab's opener as it creates the tab. A tab with none by this time has none.
const OPENER_MS = 300;
const NO_TAB = -1;

/** @type {Map<number, Tab>} By popup, the owned tab from which it descends. */
const popups = new Map();
/** @type {Map<number, {known: Promise<unknown>, settle: () => void}>} The tabs whose opener is not known yet. */
const undecided = new Map();

/** The tabs that the site rules bind. */
export function guardedTabs() {
  return knownTabs().filter((tab) => tab.owner && !tab.awaitsHuman && isRestricted(tab.owner));
}

/** The session whose page opened the tab, unless the tab has gone to the person since. @param {number} tabId */
export function openerSession(tabId) {
  const tab = knownTab(tabId)?.owner ? knownTab(tabId) : popups.get(tabId);
  return popups.has(tabId) && tab && !tab.closed && !tab.awaitsHuman ? tab.owner : undefined;
}

/** The popups that descend from a tab, and have no owner of their own yet. @param {Tab} tab */
export function popupIds(tab) {
  return [...popups].flatMap(([tabId, origin]) => (origin === tab && !knownTab(tabId)?.owner ? tabId : []));
}

/** @param {number} tabId */
export function whenOpenerKnown(tabId) {
  return undecided.get(tabId)?.known;
}

/** The hosts of a tab's documents, present and coming. One that has none, such as a sandboxed one, gives "". @param {Tab} tab */
async function hostsIn(tab) {
  const coming = [...tab.navigations.values()].filter(({ state }) => state === "pending");
  // A blank frame has its parent's origin, and a blank tab that is about to load a page has nothing to run.
  const hasOwnOrigin = (/** @type {{frameId: number, url: string}} */ { frameId, url }) =>
    !/^(about:|$)/.test(url) || (frameId === 0 && !coming.some((next) => next.frameId === 0));
  const documents = [...(await framesOf(tab).catch(() => [])), ...coming].filter(hasOwnOrigin);
  const hosts = documents.map(({ url }) => URL.parse(url.replace(/^blob:/, ""))?.hostname ?? "");
  return [...tab.ports.values()].some((port) => port.isOpaque) ? [""] : hosts;
}

/** Whether one request could come from a host of each list. @param {string[]} some @param {string[]} others */
function mayShareInitiator(some, others) {
  const isWithin = (/** @type {string} */ a, /** @type {string} */ b) => !b || covers({ host: b }, { host: a });
  return some.some((a) => others.some((b) => isWithin(a, b) || isWithin(b, a)));
}

/**
 * For each session, a declarativeNetRequest condition that is in place before its page opens a tab: any tab but the known
 * ones, if the request comes from a site that the session has open. `sessions` are all whose popup that could be.
 */
export async function popupConditions() {
  const guarded = guardedTabs();
  const [open, ...hostsByTab] = await Promise.all([api.tabs.query({}), ...guarded.map(hostsIn)]);
  const known = open.map(({ id = NO_TAB }) => id).filter((id) => !undecided.has(id));
  const excludedTabIds = [NO_TAB, ...known];
  const owners = [...new Set(guarded.flatMap((tab) => tab.owner ?? []))].map((session) => {
    const hosts = new Set(hostsByTab.filter((_hosts, index) => guarded[index].owner === session).flat());
    return { session, hosts: hosts.size ? [...hosts].sort() : [""] };
  });
  const all = owners.map(({ hosts }) => {
    const sessions = owners.flatMap((other) => (mayShareInitiator(hosts, other.hosts) ? other.session : []));
    // A rule cannot name an opaque origin, nor tell it from none.
    const initiators = hosts.includes("")
      ? { excludedInitiatorDomains: [location.hostname] }
      : { initiatorDomains: hosts };
    return { sessions, condition: { excludedTabIds, ...initiators } };
  });
  return [...new Map(all.map((one) => [JSON.stringify(one), one])).values()];
}

/** @param {() => unknown} onDecided Called when it is known whose a new tab is. */
export function watchNewTabs(onDecided) {
  /** @param {number} tabId */
  function decide(tabId) {
    undecided.get(tabId)?.settle();
    if (undecided.delete(tabId)) onDecided();
  }
  api.tabs.onCreated.addListener(({ id = NO_TAB }) => {
    if (popups.has(id) || !guardedTabs().length) return;
    const { promise, resolve } = Promise.withResolvers();
    undecided.set(id, { known: promise, settle: () => resolve(undefined) });
    sleep(OPENER_MS).then(() => decide(id));
  });
  api.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
    const source = knownTab(sourceTabId);
    const origin = source?.owner ? source : popups.get(sourceTabId);
    if (origin && !origin.isWithPerson) popups.set(tabId, origin);
    // It may have been taken for the person's already.
    if (popups.has(tabId) && !undecided.has(tabId)) onDecided();
    decide(tabId);
  });
  // A page's own requests follow its response, and must not be refused in a tab of the person's.
  api.webRequest.onSendHeaders.addListener(({ tabId }) => decide(tabId), {
    urls: ["<all_urls>"],
    types: ["main_frame"],
  });
  api.tabs.onRemoved.addListener((tabId) => popups.delete(tabId));
  events.on("released", (tab) => {
    for (const [tabId, origin] of popups)
      if (tabId === tab.id || (origin === tab && !knownTab(tabId)?.owner)) popups.delete(tabId);
  });
}
