// What scripts listen for in each tab. It is stored, as a restart of the worker would otherwise end their events unseen.

import { api } from "../../platform/api.js";
import { events } from "../core/events.js";

/** @import { Topic } from "../../shared/protocol.js" */
/** @import { Tab } from "./tabs.js" */

/** @typedef {{tabId: number, session: string, id: string, topics: Topic[]}} Listener */

/** @type {Listener[]} */
let listeners = [];

export async function loadListeners() {
  listeners = /** @type {Listener[]} */ ((await api.storage.session.get("listeners")).listeners ?? []);
}

/** @param {(listener: Listener) => boolean} isDropped @param {Listener[]} added */
export function replaceListeners(isDropped, ...added) {
  if (!added.length && !listeners.some(isDropped)) return;
  listeners = [...listeners.filter((one) => !isDropped(one)), ...added];
  api.storage.session.set({ listeners });
}

/** Of the sessions that own the tab or read its logs, those that listen. @param {Tab} tab @param {Topic} topic */
export function sessionsListening(tab, topic) {
  const listening = listeners.filter(({ tabId, topics }) => tabId === tab.id && topics.includes(topic));
  return listening.length ? tab.sessions.filter((session) => listening.some((one) => one.session === session)) : [];
}

/** An answer that the agent has set for this tab comes before a handler's. @param {Tab} tab */
export function leavesDialogsToHandler(tab) {
  const isPreset = (tab.nextDialog ?? tab.dialogPolicy ?? { policy: "ask" }).policy !== "ask";
  return tab.owner !== undefined && !isPreset && sessionsListening(tab, "dialog").length > 0;
}

events.on("removed", (tab) => replaceListeners(({ tabId }) => tabId === tab.id));
