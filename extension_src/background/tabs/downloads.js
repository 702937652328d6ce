// Whose download is which. Browsers do not say from which tab one comes, so an owned tab says which URL it is
// about to download, and only a download of that URL, soon after, is its session's.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { ignore } from "../../shared/failure.js";
import { sleep } from "../../shared/time.js";
import { events } from "../core/events.js";
import { isOpenToAgents } from "../policy/rules.js";
import { preventsPrompts } from "./prompts.js";
import { knownTabs } from "./tabs.js";

/** @import { Tab } from "./tabs.js" */

const EXPECTED_MS = 10_000;
// A download and its tab's report of it arrive separately, in either order.
const SAME_MOMENT_MS = 500;
const NAME_MS = 2000;
const AFTER_COMMAND_MS = 5000;
const KEPT = 1000;
const URL_CHARS = 2000;

/**
 * @typedef {chrome.downloads.DownloadItem} Item
 * @typedef {{id: number, session: string, tabId: number, url: string}} Download
 * @typedef {{tab: Tab, session: string, url: string, at: number, sources: Set<string>, matchedAt: number, byPerson: boolean}} Expectation
 */

/** @type {Expectation[]} */
let expectations = [];
/** @type {Set<Item>} */
const unmatched = new Set();
/** @type {WeakSet<object>} */
const countedNavigations = new WeakSet();
/** @type {Promise<Download[]>} */
const downloads = api.storage.session.get("downloads").then((kept) => /** @type {Download[]} */ (kept.downloads ?? []));

/** @param {string} url */
const keyOf = (url) => url.split("#")[0].slice(0, URL_CHARS);

/** @param {string} session */
export async function downloadsOf(session) {
  return (await downloads).filter((download) => download.session === session);
}

/**
 * @param {Tab} tab @param {string} url
 * @param {string} source Several sources may tell of one download, but each tells of it once.
 * @param {boolean} byPerson The person was using the page when it was asked for.
 */
export function expectDownload(tab, url, source, byPerson = tab.isWithPerson) {
  if (!tab.owner) return;
  const at = Date.now();
  expectations = expectations.filter((one) => at - one.at < EXPECTED_MS);
  const known = expectations.findLast((one) => one.tab === tab && one.url === keyOf(url));
  if (known && !known.sources.has(source) && (!known.matchedAt || at - known.matchedAt < 2 * SAME_MOMENT_MS)) {
    known.sources.add(source);
    known.at = at;
    known.byPerson &&= byPerson;
    return;
  }
  expectations.push({
    tab,
    session: tab.owner,
    url: keyOf(url),
    at,
    sources: new Set([source]),
    matchedAt: 0,
    byPerson,
  });
  for (const item of unmatched) if (match(item)) break;
}

/** @param {Item} item */
function match(item) {
  const urls = [item.url, item.finalUrl ?? item.url].map(keyOf);
  const fitting = expectations.filter(
    (one) => !one.matchedAt && urls.includes(one.url) && Date.now() - one.at < EXPECTED_MS,
  );
  if (!fitting.length) return false;
  // A link and the address that it redirects to may each have been expected.
  for (const url of urls) Object.assign(fitting.find((one) => one.url === url) ?? {}, { matchedAt: Date.now() });
  unmatched.delete(item);
  adopt(item, fitting[0]).catch(console.error);
  return true;
}

/** In a tab that is the person's own and in front of them, a download long after any command is theirs. @param {Tab} tab */
async function isPersonsDoing(tab) {
  if (tab.opened || tab.calls.size || Date.now() - tab.lastCallAt < AFTER_COMMAND_MS) return false;
  return (await api.tabs.get(tab.id).catch(ignore))?.active;
}

/** @param {Item} item @param {Expectation} expectation */
async function adopt(item, { tab, session, byPerson }) {
  if (byPerson || (await isPersonsDoing(tab))) return;
  // A link may have opened a tab only for the download; the result that should name it is the opener's.
  const lastUsed = (/** @type {Tab} */ one) => (one.calls.size ? Date.now() : one.lastCallAt);
  const [latest = tab] = knownTabs()
    .filter((one) => one.owner === session)
    .sort((a, b) => lastUsed(b) - lastUsed(a));
  const notified = lastUsed(tab) ? tab : latest;
  const url = keyOf(item.finalUrl || item.url);
  const all = await downloads;
  if (all.push({ id: item.id, session, tabId: notified.id, url }) > KEPT) all.shift();
  api.storage.session.set({ downloads: all });
  if (!isOpenToAgents(url, session)) return;
  notified.action?.expected.add("download");
  const name = await nameOf(item);
  if (notified.owner === session) notified.notify({ kind: "download", name });
}

/** Chrome picks the file's name a moment later, or only once the person has said where to save. @param {Item} item */
async function nameOf({ id, filename, url }) {
  let path = filename;
  for (const limit = Date.now() + NAME_MS; !path && Date.now() < limit; ) {
    await sleep(10);
    path = (await api.downloads.search({ id }))[0]?.filename;
  }
  return (path || new URL(url).pathname).split(/[\\/]/).at(-1) ?? "";
}

/** A navigation that was answered, but brought no page. @param {Tab} tab @param {string} [url] Only those to it. */
function expectNavigations(tab, url) {
  for (const navigation of tab.navigations.values()) {
    const isAnswered = navigation.status || !navigation.url.startsWith("http");
    if (!isAnswered || (url !== undefined && keyOf(navigation.url) !== keyOf(url))) continue;
    if (["committed", "sameDocument"].includes(navigation.state) || countedNavigations.has(navigation)) continue;
    countedNavigations.add(navigation);
    expectDownload(tab, navigation.url, "navigation", navigation.byPerson);
    if (url !== undefined) events.emit("downloadStarted", tab, navigation.frameId);
  }
}

// A browser may close a tab that was opened only for a download before it announces that download.
events.on("removed", (tab) => expectNavigations(tab));

api.downloads.onCreated.addListener((item) => {
  const owned = knownTabs().filter((tab) => tab.owner);
  if (!owned.length) return;
  for (const tab of owned) expectNavigations(tab, item.finalUrl || item.url);
  if (match(item)) return;
  unmatched.add(item);
  setTimeout(() => unmatched.delete(item), SAME_MOMENT_MS);
});

/** The page is starting a download. @param {Tab} tab @param {string} url @param {"link" | "debugger"} source */
export function onDownload(tab, url, source) {
  tab.action?.expected.add("download");
  if (preventsPrompts(tab)) platform.keepDownloadsPanelClosed();
  expectDownload(tab, url, source);
}
