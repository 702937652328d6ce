// Gets the recorder into the frames of the recorded tabs and out again, and takes the steps that they report.

import { api } from "../../platform/api.js";
import { ignore } from "../../shared/failure.js";
import { within } from "../../shared/time.js";
import { FRAME_ANSWER_MS } from "../frames/tree.js";
import { isOpenToAgents } from "../policy/rules.js";
import { knownTab } from "../tabs/tabs.js";
import { draftOf, saveRecorder } from "./store.js";

/** @import { RecordedStep } from "../../shared/protocol.js" */
/** @import { StepUpdate, ToRecorder } from "../../shared/recorder-messages.js" */

export const MOST_STEPS = 500;

/** Agents can read a routine, so it holds nothing of a site that is closed to them. @param {string} url */
export function mayRecord(url) {
  return /^(https?|file):/.test(url) && isOpenToAgents(url, undefined);
}

/** @param {number} tabId @returns {Promise<number[]>} The frames that are in no closed site. */
async function recordableFrames(tabId) {
  const frames = (await api.webNavigation.getAllFrames({ tabId }).catch(ignore)) ?? [];
  /** @param {number} id @returns {boolean} */
  const isOpen = (id) => {
    const frame = frames.find(({ frameId }) => frameId === id);
    if (!frame || id === 0) return mayRecord(frame?.url ?? "");
    return isOpenToAgents(frame.url, undefined) && isOpen(frame.parentFrameId);
  };
  return frames.map(({ frameId }) => frameId).filter(isOpen);
}

/** @param {number} tabId @param {number} [only] A frame. @returns {Promise<boolean>} Whether the top frame has it. */
export async function injectRecorder(tabId, only) {
  const frameIds = (await recordableFrames(tabId)).filter((frameId) => frameId === (only ?? frameId));
  const injections = frameIds.map(async (frameId) => {
    if (!draftOf(tabId)) return false;
    const where = { target: { tabId, frameIds: [frameId] }, injectImmediately: true };
    // The hooks come first: the script that follows takes them out again if the recording has ended by then.
    api.scripting.executeScript({ ...where, files: ["/recorder-hooks.js"], world: "MAIN" }).catch(ignore);
    await api.scripting.executeScript({ ...where, files: ["/recorder.js"] });
    return true;
  });
  await within(FRAME_ANSWER_MS, Promise.allSettled(injections));
  return (await injections[frameIds.indexOf(0)]?.catch(ignore)) ?? false;
}

/** Each frame first sends what it has held back. @param {number} tabId */
export async function removeRecorder(tabId) {
  /** @type {ToRecorder} */
  const message = { stopRecording: true };
  const frames = (await api.webNavigation.getAllFrames({ tabId }).catch(ignore)) ?? [];
  const answers = frames.map(({ frameId }) => api.tabs.sendMessage(tabId, message, { frameId }));
  await within(FRAME_ANSWER_MS, Promise.allSettled(answers));
}

/** @param {number} tabId @param {StepUpdate} update */
export function takeStep(tabId, { id, at, step }) {
  const draft = draftOf(tabId);
  if (!draft) return;
  const index = draft.steps.findIndex((one) => one.id === id);
  if (index >= 0) draft.steps.splice(index, 1, ...(step ? [{ id, at, step: { ...step, tab: tabId } }] : []));
  // An agent's input is trusted too.
  else if (step && draft.steps.length < MOST_STEPS && !isAgentActing(tabId))
    draft.steps.push({ id, at, step: { ...step, tab: tabId } });
  saveRecorder();
}

/** @param {number} tabId */
function isAgentActing(tabId) {
  return [...(knownTab(tabId)?.calls ?? [])].some((call) => call.actsOnPage);
}

/** For what the person did in the browser, and not in a page. @param {number} tabId @param {number} at @param {RecordedStep} step */
export function addBrowserStep(tabId, at, step) {
  takeStep(tabId, { id: crypto.randomUUID(), at, step });
}
