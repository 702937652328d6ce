// The recording under way, and those that the bridge has yet to take. They are in storage.local, so that neither a
// missing bridge nor the end of the browser loses one.

import { api } from "../../platform/api.js";
import { events } from "../core/events.js";

/** @import { KeptRecording, Recording } from "../../shared/protocol.js" */
/** @import { Happening, TimedStep } from "./timeline.js" */

/**
 * @typedef {object} Draft
 * @property {string} id
 * @property {number[]} tabs Those that are being recorded. With none, it waits for its name.
 * @property {TimedStep[]} steps
 * @property {Happening[]} happenings
 */

export const recorder = {
  version: 1,
  /** @type {Draft | null} */ draft: null,
  /** @type {Recording[]} */ unsent: [],
  /** @type {KeptRecording | null} The bridge's answer for the latest. */ kept: null,
};

export async function loadRecorder() {
  const [local, session] = await Promise.all([
    api.storage.local.get("recorder"),
    api.storage.session.get("recordingId"),
  ]);
  Object.assign(recorder, local.recorder);
  // After a restart of the browser its tab ids mean other tabs.
  if (recorder.draft && recorder.draft.id !== session.recordingId) recorder.draft.tabs = [];
}

/** @type {Promise<unknown> | undefined} */
let queued;

/** Changes made in one turn share one write. */
export function saveRecorder() {
  events.emit("changed");
  queued ??= Promise.resolve().then(() => {
    queued = undefined;
    const recordingId = recorder.draft?.id ?? "";
    return Promise.all([api.storage.session.set({ recordingId }), api.storage.local.set({ recorder })]);
  });
  return queued;
}

export function isRecording() {
  return Boolean(recorder.draft?.tabs.length);
}

/** The draft, if the tab is being recorded. @param {number | undefined} tabId */
export function draftOf(tabId) {
  return recorder.draft?.tabs.includes(tabId ?? -1) ? recorder.draft : undefined;
}
