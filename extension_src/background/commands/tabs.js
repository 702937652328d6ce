import { api } from "../../platform/api.js";
import { Failure, ignore } from "../../shared/failure.js";
import { checkTabAccess } from "../access/access.js";
import { withdrawSiteRequests } from "../access/approvals.js";
import { waitForHuman } from "../access/human.js";
import { takeShown } from "../access/pointing.js";
import { checkNoUnsavedWork } from "../actions/unsaved-work.js";
import { runningCalls } from "../core/call.js";
import { framesOf } from "../frames/tree.js";
import { maskNamedSecrets } from "../policy/named-secrets.js";
import { checkDestination, isConcealed, isOwnPage } from "../policy/rules.js";
import { forgetSessionAccess } from "../policy/sessions.js";
import { settings } from "../policy/settings.js";
import { verdictFor } from "../policy/verdict.js";
import { mayHoldPersonsWork } from "../tabs/before-unload.js";
import { closeUnlessUnsaved, closeWithoutPrompt } from "../tabs/closing.js";
import { addToGroup, forgetSession } from "../tabs/groups.js";
import { openForPage, openTab } from "../tabs/opening.js";
import { bringForward } from "../tabs/selection.js";
import { currentIdOf, knownTab, knownTabs, release, saveTabs } from "../tabs/tabs.js";
import { forgetVideos } from "./video.js";

/** @import { TabRow } from "../../shared/protocol.js" */
/** @import { Command, TabCall } from "../core/call.js" */

/** @type {Set<Promise<unknown>>} */
const openings = new Set();

/** The tabs that a session may know of. @param {string} session */
async function visibleTabs(session) {
  const tabs = await api.tabs.query({});
  // A tab that another session is opening at this moment has no owner yet.
  await Promise.allSettled(openings);
  return tabs.filter(
    ({ id = -1, url = "", pendingUrl = url, incognito }) =>
      (knownTab(id)?.owner ?? session) === session && (!incognito || settings.allowPrivate) && !isOwnPage(pendingUrl),
  );
}

/** A tab that needs approval shows its origin, by which the agent can ask for it. @param {string} title @param {string} url @param {string} session */
function shownPage(title, url, session) {
  const { level } = verdictFor(url, session);
  if (level === "blocked") return { title: "", url: "", blocked: true };
  if (level === "ask") return { title: "", url: `${new URL(url).origin}/`, needsApproval: true };
  return { title, url, readOnly: level === "read" || undefined };
}

/** @param {chrome.tabs.Tab} info @param {string} session @returns {TabRow} */
function rowOf({ id = -1, title = "", url = "", active, pinned, mutedInfo }, session) {
  const tab = knownTab(id);
  return {
    tabId: id,
    ...shownPage(title, url, session),
    active,
    owner: tab?.owner ? "you" : "user",
    pinned: pinned || undefined,
    muted: mutedInfo?.muted || undefined,
    mark: tab?.mark === "none" ? undefined : tab?.mark,
  };
}

/** @param {TabCall} call @param {chrome.tabs.UpdateProperties} change */
async function update({ tab, session }, change) {
  await api.tabs.update(tab.id, change);
  return rowOf(await api.tabs.get(tab.id), session);
}

/** @type {Command<"open">} */
export async function open({ url, ...options }, call) {
  checkDestination(url, call.session);
  await waitForHuman(call);
  call.check();
  const opening = openTab(call, options);
  openings.add(opening);
  const tab = await opening.finally(() => openings.delete(opening));
  // Nobody would ever learn of this tab.
  if (call.failure) await closeWithoutPrompt(tab);
  call.check();
  return tab.id;
}

/** @type {Command<"checkAccess">} */
export async function checkAccess({ tabId }, call) {
  await checkTabAccess(call, currentIdOf(tabId));
}

/** @type {Command<"listTabs">} */
export async function listTabs(_args, call) {
  for (const tab of knownTabs()) if (tab.takenFrom === call.session) tab.takenFrom = undefined;
  return (await visibleTabs(call.session))
    .map((info) => rowOf(info, call.session))
    .map((row) => (takeShown(row.tabId, call.session) ? { ...row, shown: true } : row));
}

/** @type {Command<"listWindows">} */
export async function listWindows(_args, call) {
  const tabs = await visibleTabs(call.session);
  const windows = (await api.windows.getAll()).filter((window) => !window.incognito || settings.allowPrivate);
  return windows.map(({ id = -1, type = "normal", state = "normal", focused }) => {
    const tabIds = tabs.filter((info) => info.windowId === id).flatMap((info) => info.id ?? []);
    return { windowId: id, type, state, focused, tabIds };
  });
}

/** @type {Command<"listFrames">} */
export async function listFrames(_args, { tab, session }) {
  return (await framesOf(tab))
    .sort((a, b) => a.frameId - b.frameId)
    .map(({ frameId, parentFrameId, url }) => ({
      frameId,
      parentFrameId: parentFrameId < 0 ? undefined : parentFrameId,
      url: isConcealed(url, session) ? "" : maskNamedSecrets(url).slice(0, 2000),
    }));
}

/** @type {Command<"duplicateTab">} */
export async function duplicateTab(_args, call) {
  // tabs.duplicate would select the copy in Chrome, and load it before the hooks are in place.
  const url = checkDestination(call.tab.url, call.session);
  const copy = await openForPage(call.tab, url);
  call.tab.notices = call.tab.notices.filter((notice) => notice.kind !== "tab" || notice.tabId !== copy?.id);
  if (!copy) throw new Failure("unsupported", "the tab could not be duplicated. Use `open` with its URL.");
  return { ...rowOf(await api.tabs.get(copy.id), call.session), url };
}

/** @type {Command<"pinTab">} */
export async function pinTab(_args, call) {
  return update(call, { pinned: true });
}

/** @type {Command<"muteTab">} */
export async function muteTab(_args, call) {
  return update(call, { muted: true });
}

/** @type {Command<"unmuteTab">} */
export async function unmuteTab(_args, call) {
  return update(call, { muted: false });
}

/** @type {Command<"unpinTab">} */
export async function unpinTab(_args, call) {
  const row = await update(call, { pinned: false });
  // Pinning took it out of its group.
  if (call.tab.opened) await addToGroup(call.tab).catch(ignore);
  return row;
}

/** @type {Command<"releaseTab">} */
export async function releaseTab(_args, call) {
  await release(call.tab, call);
  return rowOf(await api.tabs.get(call.tab.id), call.session);
}

/** @type {Command<"closeTab">} */
export async function closeTab({ discard }, call) {
  if (!discard && mayHoldPersonsWork(call.tab)) await checkNoUnsavedWork(call);
  call.check();
  call.sent = true;
  // Its own end must not abort this call.
  call.tab.calls.delete(call);
  await call.race(closeWithoutPrompt(call.tab));
  await call.until(() => call.tab.closed);
}

/** @type {Command<"focusTab">} */
export async function focusTab(_args, { tab }) {
  await bringForward(tab.id);
}

/** @type {Command<"markTab">} */
export async function markTab({ mark }, { tab }) {
  tab.mark = mark;
  await saveTabs();
}

/** @type {Command<"releaseSession">} */
export async function releaseSession({ close, continues }, call) {
  const { session } = call;
  for (const other of [...runningCalls.values()].filter((one) => one.session === session && one !== call)) {
    other.abort(new Failure("no_tab", `the session was released during the call. ${other.outcome}`));
  }
  forgetSession(session);
  forgetVideos(session);
  const observed = knownTabs().filter((tab) => tab.observers.delete(session));
  await Promise.all(observed.filter((tab) => !tab.isCaptured && !tab.isBusy).map((tab) => release(tab)));
  const owned = knownTabs().filter((tab) => tab.owner === session);
  await Promise.all(
    owned.map(async (tab) => {
      const isClosed = close && tab.opened && tab.mark === "none" && (await closeUnlessUnsaved(tab).catch(ignore));
      if (!isClosed) await release(tab);
    }),
  );
  if (continues) return;
  withdrawSiteRequests(session);
  forgetSessionAccess(session);
}
