// New tabs: those that a session opens, and those that its pages open.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { Failure, ignore } from "../../shared/failure.js";
import { events } from "../core/events.js";
import { checkDestination, checkFrame, isConcealed } from "../policy/rules.js";
import { settings } from "../policy/settings.js";
import { SiteRefusal, verdictFor } from "../policy/verdict.js";
import { addToGroup, windowForNewTab } from "./groups.js";
import { referrerOf } from "./referrer.js";
import { bringForward, undoActivation, wasJustSelected } from "./selection.js";
import { claim, ensureTab, knownTab } from "./tabs.js";

/** @import { Referrer } from "../../shared/referrer.js" */
/** @import { FrameEventHandler } from "../frames/port.js" */
/** @import { PopupOpener, Tab } from "./tabs.js" */

// A page's popup this soon after a command is the command's doing.
const AFTER_COMMAND_MS = 5000;

/** @typedef {{session: string, label: string}} Owner */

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
  const tab = ensureTab(tabId);
  tab.opened = true;
  await Promise.all([claim(tab, owner), addToGroup(tab, sessionName ?? undefined).catch(ignore)]);
  return tab;
}

/** @param {Tab} tab @returns {Owner} */
function ownerOf({ owner = "", label }) {
  return { session: owner, label };
}

/** @param {Tab} source @param {number} tabId @param {string} url */
function reportNewTab(source, tabId, url) {
  const verdict = verdictFor(url, source.owner);
  source.notify({ kind: "tab", tabId, url: verdict.level === "blocked" ? "" : url });
  if (!isConcealed(url, source.owner)) return;
  source.note({ code: "popupStopped", reason: new SiteRefusal(url, verdict, "`close` the new tab.").message });
}

/**
 * Opens a link for a page, in the background.
 * @param {Tab} source @param {string} url
 * @param {{opener?: PopupOpener, referrer?: Referrer, postsTo?: string, isReady?: (tab: Tab) => boolean}} [options] The tab is reported once it `isReady`, or else has begun to load.
 */
export async function openForPage(source, url, { opener, referrer, postsTo, isReady } = {}) {
  try {
    // A blob is as open to agents as the origin that made it.
    const isBlob = url.startsWith("blob:") && platform.tabsOpenBlobs;
    if (isBlob) checkFrame(url, source.owner);
    if (postsTo) checkDestination(postsTo, source.owner);
    const href = isBlob ? url : checkDestination(url, source.owner);
    const tab = await openTab(ownerOf(source), { beside: source });
    tab.opener = opener;
    await events.emit("openedByPage", tab);
    if (href !== "about:blank") await platform.loadInNewTab(tab, href, isBlob ? undefined : referrer);
    const limit = Date.now() + (isReady ? 2500 : 1000);
    const hasBegun = () => tab.navigations.get(0)?.url === href || tab.ports.size > 0;
    while (!(isReady ?? hasBegun)(tab) && Date.now() < limit) await tab.nextChange(100);
    reportNewTab(source, tab.id, postsTo ?? (isReady ? "about:blank" : href));
    return tab;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    source.action?.expected.delete("tab");
    // The agent needs the address of a site that is set to Ask, in order to `open` it and so ask for it.
    const isBlocked = verdictFor(url, source.owner).level === "blocked";
    source.note({ code: "tabRefused", url: isBlocked ? undefined : url.slice(0, 200), reason: error.message });
  }
}

export function watchPopups() {
  // Unlike `openerTabId`, this names the tab that really opened it.
  api.webNavigation.onCreatedNavigationTarget.addListener(async ({ sourceTabId, tabId, url }) => {
    const source = knownTab(sourceTabId);
    if (!source?.owner || knownTab(tabId)?.owner) return;
    const byAgent = source.actedWithin(AFTER_COMMAND_MS);
    if (!byAgent) {
      // The person can only have clicked in a tab that they are looking at.
      const info = await api.tabs.get(sourceTabId).catch(ignore);
      if (!source.opened || info?.active || wasJustSelected(sourceTabId)) return;
    }
    const adopted = adoptTab(tabId, ownerOf(source));
    const tab = ensureTab(tabId);
    Object.assign(tab, { url, incognito: source.incognito });
    if (byAgent) tab.countAsActedIn();
    if (url !== "about:blank" && !tab.navigations.has(0)) tab.navigations.set(0, { frameId: 0, url, state: "pending" });
    await Promise.all([adopted, undoActivation(tab), events.emit("openedByPage", tab)]);
    reportNewTab(source, tabId, url);
  });
}

/** @type {FrameEventHandler<"openTab">} */
export async function onOpenTab({ url, postsTo, source }, tab) {
  if (tab.owner) await openForPage(tab, url, { referrer: referrerOf(source), postsTo });
}
