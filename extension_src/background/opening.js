// New tabs: those that a session opens, and those that its pages open.

import { api } from "../platform/api.js";
import { fire, on } from "./events.js";
import { Failure, ignore, quote } from "./failure.js";
import { addToGroup, windowForNewTab } from "./groups.js";
import { checkDestination, isConcealed } from "./rules.js";
import { bringForward, expectSelectionTheft, wasJustSelected } from "./selection.js";
import { settings } from "./settings.js";
import { claim, knownTab, recordOf } from "./tabs.js";

// A page's popup this soon after a command is the command's doing.
const AFTERMATH_MS = 5000;

/** @typedef {import("./tabs.js").Tab} Tab @typedef {{session: string, label: string}} Owner */

/**
 * A blank tab, so that the debugger and the hooks are in place before its first page.
 * @param {Owner} owner @param {{sessionName?: string | null, active?: boolean, beside?: Tab}} options
 */
export async function openTab(owner, { sessionName, active, beside }) {
  const opener = beside && (await api.tabs.get(beside.id));
  const windowId = await windowForNewTab(owner.session, opener);
  // A Firefox container holds its own logins.
  const { cookieStoreId } = /** @type {{cookieStoreId?: string}} */ (opener ?? {});
  const container = cookieStoreId ? { cookieStoreId } : {};
  const info = await api.tabs.create({ url: "about:blank", active: false, windowId, ...container });
  const tab = await adoptTab(/** @type {number} */ (info.id), owner, sessionName);
  Object.assign(tab, { url: "about:blank", incognito: info.incognito });
  if (active || settings.switchToNewTabs) await bringForward(tab.id);
  return tab;
}

/** @param {number} tabId @param {Owner} owner @param {string | null} [sessionName] */
async function adoptTab(tabId, owner, sessionName) {
  const tab = recordOf(tabId);
  tab.opened = true;
  await Promise.all([claim(tab, owner), addToGroup(tab, sessionName ?? undefined).catch(ignore)]);
  return tab;
}

/** @param {Tab} tab @returns {Owner} */
function ownerOf({ owner = "", label }) {
  return { session: owner, label };
}

/** @param {Tab} source @param {number} tabId @param {string} url */
function announceTab(source, tabId, url) {
  source.notify({ kind: "tab", tabId, url: isConcealed(url) ? "" : url });
}

/** Opens a link for a page, in the background. @param {Tab} source @param {string} url */
export async function openForPage(source, url, memo = {}) {
  try {
    const href = checkDestination(url);
    const tab = await openTab(ownerOf(source), { beside: source });
    Object.assign(tab.memo, memo);
    await fire("opening", tab);
    await api.tabs.update(tab.id, { url: href });
    const limit = Date.now() + 1000;
    while (tab.navigations.get(0)?.url !== href && !tab.links.size && Date.now() < limit) await tab.nextChange(100);
    announceTab(source, tab.id, href);
    return tab;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    source.action?.expected.delete("tab");
    source.note(`the page tried to open ${isConcealed(url) ? "a tab" : quote(url.slice(0, 200))}: ${error.message}`);
  }
}

export function followPopups() {
  // Unlike `openerTabId`, this names the tab that really opened it.
  api.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId, url }) => {
    const source = knownTab(sourceTabId);
    if (!source?.owner || knownTab(tabId)?.owner) return;
    const byAgent = source.actedWithin(AFTERMATH_MS);
    if (!byAgent) {
      // The person can only have clicked in a tab that they are looking at.
      const info = await api.tabs.get(sourceTabId).catch(ignore);
      if (!source.opened || info?.active || wasJustSelected(sourceTabId)) return;
    }
    const adopted = adoptTab(tabId, ownerOf(source));
    const tab = recordOf(tabId);
    Object.assign(tab, { url, incognito: source.incognito });
    if (url !== "about:blank" && !tab.navigations.has(0)) tab.navigations.set(0, { frameId: 0, url, state: "pending" });
    await Promise.all([adopted, expectSelectionTheft(tab), fire("opening", tab)]);
    announceTab(source, tabId, url);
  });
}

on("page:openTab", async (/** @type {string} */ url, /** @type {Tab} */ tab) => {
  if (tab.owner) await openForPage(tab, url);
});
