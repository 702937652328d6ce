// The frames of a tab, as the browser lists them.

import { api } from "../../platform/api.js";

/** @import { Tab } from "../tabs/tabs.js" */

/** A frame that takes longer is passed over. */
export const FRAME_ANSWER_MS = 1000;

/** @param {Tab} tab */
export async function framesOf(tab) {
  const frames = (await api.webNavigation.getAllFrames({ tabId: tab.id })) ?? [];
  return frames.filter((frame) => (frame.documentLifecycle ?? "active") === "active");
}

/** By frame id. @param {Tab} tab */
export async function parentsOf(tab) {
  return new Map((await framesOf(tab)).map((frame) => [frame.frameId, frame.parentFrameId]));
}
