import { api } from "../../platform/api.js";
import { checkAccess } from "../access.js";
import { closeQuietly } from "../closing.js";
import { runningCalls } from "../dispatch.js";
import { Failure, ignore } from "../failure.js";
import { callFrame, framesOf } from "../frames.js";
import { addToGroup, forgetSession } from "../groups.js";
import { holdAction } from "../human.js";
import { openForPage, openTab } from "../opening.js";
import { checkDestination, isConcealed, isOwnPage } from "../rules.js";
import { bringForward } from "../selection.js";
import { settings } from "../settings.js";
import { currentIdOf, knownTab, knownTabs, release, saveTabs } from "../tabs.js";
import { ABOUT_THE_TAB, ALWAYS } from "../traits.js";

/** @typedef {import("../call.js").TabCall} TabCall */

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

/** @param {chrome.tabs.Tab} info */
function rowOf({ id, title = "", url = "", active, pinned, mutedInfo }) {
  const tab = knownTab(id ?? -1);
  return {
    tabId: id,
    ...(isConcealed(url) ? { title: "", url: "", blocked: true } : { title, url }),
    active,
    owner: tab?.owner ? "you" : "user",
    pinned: pinned || undefined,
    muted: mutedInfo?.muted || undefined,
    mark: tab?.mark === "none" ? undefined : tab?.mark,
  };
}

/** @param {chrome.tabs.UpdateProperties} change */
function updating(change) {
  return async (/** @type {unknown} */ _args, /** @type {TabCall} */ { tab }) => {
    await api.tabs.update(tab.id, change);
    return rowOf(await api.tabs.get(tab.id));
  };
}

/** @type {import("../call.js").Commands} */
export const commands = {
  async open({ url, ...options }, call) {
    checkDestination(url);
    await holdAction(call);
    call.check();
    const opening = openTab(call, options);
    openings.add(opening);
    const tab = await opening.finally(() => openings.delete(opening));
    // Nobody would ever learn of this tab.
    if (call.failure) await closeQuietly(tab);
    call.check();
    return tab.id;
  },

  async checkAccess({ tabId }, call) {
    await checkAccess(call, currentIdOf(tabId));
  },

  async listTabs(_args, call) {
    for (const tab of knownTabs()) if (tab.takenFrom === call.session) tab.takenFrom = undefined;
    return (await visibleTabs(call.session)).map(rowOf);
  },

  async listWindows(_args, call) {
    const tabs = await visibleTabs(call.session);
    const windows = (await api.windows.getAll()).filter((window) => !window.incognito || settings.allowPrivate);
    return windows.map(({ id, type, state, focused }) => {
      const tabIds = tabs.filter((info) => info.windowId === id).map((info) => info.id);
      return { windowId: id, type, state, focused, tabIds };
    });
  },

  async listFrames(_args, { tab }) {
    return (await framesOf(tab))
      .sort((a, b) => a.frameId - b.frameId)
      .map(({ frameId, parentFrameId, url }) => ({
        frameId,
        parentFrameId: parentFrameId < 0 ? undefined : parentFrameId,
        url: isConcealed(url) ? "" : url.slice(0, 2000),
      }));
  },

  async duplicateTab(_args, call) {
    // tabs.duplicate would select the copy in Chrome, and load it before the hooks are in place.
    const url = checkDestination(call.tab.url);
    const copy = await openForPage(call.tab, url);
    call.tab.notices = call.tab.notices.filter((notice) => notice.tabId !== copy?.id);
    if (!copy) throw new Failure("unsupported", "the tab could not be duplicated. Use `open` with its URL.");
    return { ...rowOf(await api.tabs.get(copy.id)), url };
  },

  pinTab: updating({ pinned: true }),
  muteTab: updating({ muted: true }),
  unmuteTab: updating({ muted: false }),

  async unpinTab(args, call) {
    const row = await updating({ pinned: false })(args, call);
    // Pinning took it out of its group.
    if (call.tab.opened) await addToGroup(call.tab).catch(ignore);
    return row;
  },

  async releaseTab(_args, call) {
    await release(call.tab, call);
    return rowOf(await api.tabs.get(call.tab.id));
  },

  async closeTab(_args, call) {
    // In a user's tab there is no content script yet to keep beforeunload quiet.
    if (!call.tab.links.has(0) && !call.tab.discarded) {
      await Promise.race([callFrame(call, 0, "silenceUnload", {}, { refs: false }).catch(ignore), call.sleep(1000)]);
    }
    call.check();
    call.sent = true;
    // Its own end must not abort this call.
    call.tab.calls.delete(call);
    await call.race(closeQuietly(call.tab));
    await call.until(() => call.tab.closed);
  },

  focusTab: (_args, { tab }) => bringForward(tab.id),

  async markTab({ mark }, { tab }) {
    tab.mark = mark;
    await saveTabs();
  },

  async releaseSession({ close }, call) {
    const { session } = call;
    for (const other of runningCalls().filter((one) => one.session === session && one !== call)) {
      other.abort(new Failure("no_tab", `the session was released during the call. ${other.outcome}`));
    }
    forgetSession(session);
    const owned = knownTabs().filter((tab) => tab.owner === session);
    await Promise.all(
      owned.map(async (tab) => {
        if (close && tab.opened && tab.mark === "none") await closeQuietly(tab).catch(() => release(tab));
        else await release(tab);
      }),
    );
  },
};

/** @type {Record<string, import("../traits.js").Traits>} */
export const traits = {
  duplicateTab: ABOUT_THE_TAB,
  pinTab: ABOUT_THE_TAB,
  unpinTab: ABOUT_THE_TAB,
  muteTab: ABOUT_THE_TAB,
  unmuteTab: ABOUT_THE_TAB,
  closeTab: ABOUT_THE_TAB,
  focusTab: ABOUT_THE_TAB,
  markTab: ABOUT_THE_TAB,
  checkAccess: ALWAYS,
  releaseTab: ALWAYS,
  releaseSession: ALWAYS,
};
