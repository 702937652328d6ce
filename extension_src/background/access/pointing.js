// The person points agents to a tab and an element: with "Show to agent", or when `request_human` asks them to pick.
// content/act/picker.js is the other half.

import { api } from "../../platform/api.js";
import { ignore } from "../../shared/failure.js";
import { callOutsideCommand } from "../core/call.js";
import { events } from "../core/events.js";
import { callFrame } from "../frames/frames.js";
import { sendConfig } from "../frames/injection.js";
import { callTarget } from "../frames/targets.js";
import { settings } from "../policy/settings.js";
import { ensureTab, knownTab } from "../tabs/tabs.js";
import { answerRequest } from "./human.js";

/** @import { FrameEventHandler } from "../frames/port.js" */
/** @import { Tab } from "../tabs/tabs.js" */

const MENU_ITEM = "show";
const SHOWN_MS = 10 * 60_000;
const PICKING_MS = 60_000;
const PAGE_ANSWER_MS = 5000;

/** @param {Promise<unknown>} loaded */
export function offerPointing(loaded) {
  api.contextMenus.create(
    {
      id: MENU_ITEM,
      title: "Show to agent",
      contexts: ["page", "frame", "selection", "link", "editable", "image", "video", "audio"],
      documentUrlPatterns: ["http://*/*", "https://*/*", "file:///*"],
    },
    // Chrome keeps the item while the worker restarts, and then refuses a second.
    () => void api.runtime.lastError,
  );
  api.contextMenus.onClicked.addListener((click, info) => info && loaded.then(() => showToAgents(click, info)));
}

/**
 * @param {{frameId?: number, targetElementId?: number}} click Only Firefox identifies the element.
 * @param {chrome.tabs.Tab} info
 */
export async function showToAgents({ frameId = 0, targetElementId }, info) {
  if (info.id === undefined || !settings.enabled || (info.incognito && !settings.allowPrivate)) return;
  const tab = ensureTab(info.id);
  const shown = { at: Date.now(), toldTo: new Set(), picking: false };
  tab.setPageInfo(info);
  Object.assign(tab, { shown, pickedFrameId: undefined, incognito: info.incognito, inUse: true, usedAt: Date.now() });
  tab.watchIdleness();
  const call = callOutsideCommand(tab, PAGE_ANSWER_MS);
  const options = { refs: false };
  if (targetElementId !== undefined) {
    const isKept = await callFrame(call, frameId, "pickMenuTarget", { targetElementId }, options).catch(ignore);
    if (isKept) return endPicking(tab, frameId);
  }
  // A page that is closed to agents gets no page code, and only its tab is shown.
  if (!(await callFrame(call, 0, "documentToken", {}, options).catch(ignore))) return;
  shown.picking = true;
  sendConfig(tab);
  setTimeout(() => tab.shown === shown && shown.picking && endPicking(tab), PICKING_MS);
}

/** @param {Tab} tab @param {number} [frameId] That of the element, if one was picked. */
function endPicking(tab, frameId) {
  tab.pickedFrameId = frameId;
  if (tab.shown) tab.shown.picking = false;
  // A session that listed the tabs meanwhile has not heard of the element.
  if (frameId !== undefined) tab.shown?.toldTo.clear();
  sendConfig(tab);
}

/** @type {FrameEventHandler<"pickAt">} */
export async function onPickAt(point, tab) {
  const picked = await callTarget(
    callOutsideCommand(tab, PAGE_ANSWER_MS),
    point,
    "pickTarget",
    {},
    { refs: false },
  ).catch(ignore);
  return picked?.frameId ?? 0;
}

/** @type {FrameEventHandler<"pickingEnded">} */
export async function onPickingEnded(frameId, tab) {
  if (!tab.isPicking) return;
  endPicking(tab, frameId ?? undefined);
  if (tab.humanRequest?.pick) await answerRequest(tab.id, frameId !== null);
}

/** Whether the tab has been shown and the session has yet to hear of it, which it now does. @param {number} tabId @param {string} session */
export function takeShown(tabId, session) {
  const shown = knownTab(tabId)?.shown;
  if (!shown || shown.toldTo.has(session) || Date.now() - shown.at > SHOWN_MS) return false;
  shown.toldTo.add(session);
  return true;
}

/** Ends the wait for a click after "Show to agent". @param {Tab} tab */
export function stopPicking(tab) {
  if (tab.shown?.picking) endPicking(tab);
}

events.on("committed", (tab, frameId) => frameId || stopPicking(tab));
events.on("released", stopPicking);
