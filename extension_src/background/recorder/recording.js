// Record, Stop and Save in the popup. content/recorder/ is the other half.

import { api } from "../../platform/api.js";
import { MASK } from "../../shared/secret-text.js";
import { events } from "../core/events.js";
import { isOwnPage } from "../policy/rules.js";
import { settings } from "../policy/settings.js";
import { notePageNavigates, recordOpening, watchRecordedTabs, watchRequests } from "./happenings.js";
import { injectRecorder, MOST_STEPS, mayRecord, removeRecorder, takeStep } from "./pages.js";
import { draftOf, isRecording, recorder, saveRecorder } from "./store.js";
import { assembleSteps } from "./timeline.js";

/** @import { KeptRecording } from "../../shared/protocol.js" */
/** @import { FromRecorder } from "../../shared/recorder-messages.js" */

/** By the index of a step: the parameter for what it enters, or the stored secret. @typedef {{name: string, names: Record<number, string>}} Naming */

/** @type {{tabId: number, url: string} | undefined} The page that the browser last kept the recorder out of. */
let refused;

/** The tab that the popup is over. If the popup is open as a tab, the one that was used before it. */
async function tabInFront() {
  const tabs = (await api.tabs.query({ lastFocusedWindow: true })).filter(({ url = "" }) => !isOwnPage(url));
  return tabs.find((tab) => tab.active) ?? tabs.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0)).at(0);
}

/** @param {chrome.tabs.Tab | undefined} tab */
function whyNotRecordable(tab) {
  const { id, url = "", incognito } = tab ?? {};
  if (!/^(https?|file):/.test(url)) return "Go to the page where the task starts.";
  if (!mayRecord(url) || (incognito && !settings.allowPrivate))
    return "This page is closed to agents, and so to routines.";
  return refused?.tabId === id && refused?.url === url ? "The browser keeps extensions out of this page." : "";
}

/** Starts a recording, or adds a tab to the one that runs. @param {number} tabId */
export async function recordTab(tabId) {
  const tab = await api.tabs.get(tabId);
  if (whyNotRecordable(tab) || draftOf(tabId) || (recorder.draft && !isRecording())) return;
  const draft = recorder.draft ?? { id: crypto.randomUUID(), tabs: [], steps: [], happenings: [] };
  Object.assign(recorder, { draft, kept: null });
  draft.tabs.push(tabId);
  watchRequests(true);
  recordOpening(tabId, tab.url ?? "", Date.now());
  if (await injectRecorder(tabId)) return;
  refused = { tabId, url: tab.url ?? "" };
  draft.steps = draft.steps.filter(({ step }) => step.tab !== tabId);
  dropTab(tabId);
}

/** @param {number} tabId */
function dropTab(tabId) {
  const draft = draftOf(tabId);
  if (!draft) return;
  draft.tabs = draft.tabs.filter((id) => id !== tabId);
  if (!draft.steps.length) recorder.draft = null;
  if (!isRecording()) watchRequests(false);
  return saveRecorder();
}

export async function stopRecording() {
  const tabs = recorder.draft?.tabs ?? [];
  await Promise.all(tabs.map(removeRecorder));
  await Promise.all(tabs.map(dropTab));
}

export async function discardRecording() {
  await stopRecording();
  Object.assign(recorder, { draft: null, kept: null });
  await saveRecorder();
}

/** @param {Naming} naming */
export async function saveRecording({ name, names }) {
  const { draft } = recorder;
  if (!draft || isRecording()) return;
  const steps = assembleSteps(draft.steps, draft.happenings);
  /** @type {Record<string, string>} */
  const params = {};
  for (const [index, { tool, args, targets }] of steps.entries()) {
    const given = names[index];
    // A masked text becomes a step for the person, as it does when an agent has typed it.
    if (tool === "fill" && targets?.[0].secret) Object.assign(args, given ? { secret: given } : { text: MASK });
    else if (given) params[given] = String(args.text ?? /** @type {string[]} */ (args.labels ?? args.files)[0]);
  }
  recorder.unsent.push({ id: draft.id, name, steps, params });
  recorder.draft = null;
  await saveRecorder();
  events.emit("recorded");
}

/** One that the bridge could not write is sent again when it next connects. @param {KeptRecording} kept */
export function onRecordingKept(kept) {
  if (!kept.error) recorder.unsent = recorder.unsent.filter(({ id }) => id !== kept.id);
  recorder.kept = kept;
  saveRecorder();
}

/** What the popup shows. */
export async function recorderOverview() {
  const { draft, unsent, kept } = recorder;
  const tab = await tabInFront();
  return {
    id: draft?.id,
    isRecording: isRecording(),
    steps: draft ? assembleSteps(draft.steps, draft.happenings) : [],
    isFull: (draft?.steps.length ?? 0) >= MOST_STEPS,
    tab: { id: tab?.id ?? -1, isRecorded: Boolean(draftOf(tab?.id)), whyNot: whyNotRecordable(tab) },
    unsent: unsent.map(({ name }) => name),
    kept,
  };
}

/** @param {FromRecorder["recorder"]} message @param {chrome.runtime.MessageSender} sender */
function onRecorderMessage({ update, pageNavigates }, { tab, frameId, url = "" }) {
  // The person may have closed the site to agents since.
  if (tab?.id === undefined || !draftOf(tab.id) || (/^https?:/.test(url) && !mayRecord(url))) return false;
  if (update) takeStep(tab.id, update);
  if (pageNavigates && frameId === 0) notePageNavigates(tab.id);
  return true;
}

/** @param {Promise<unknown>} loaded */
export function offerRecording(loaded) {
  watchRecordedTabs(loaded);
  api.runtime.onMessage.addListener((/** @type {Partial<FromRecorder>} */ { recorder: message }, sender, respond) => {
    if (!message) return false;
    loaded.then(() => respond(onRecorderMessage(message, sender)));
    return true;
  });
  api.tabs.onRemoved.addListener((tabId) => void loaded.then(() => dropTab(tabId)));
  loaded.then(() => {
    if (!isRecording()) return;
    watchRequests(true);
    // A page may have loaded while the worker was away.
    for (const tabId of recorder.draft?.tabs ?? []) injectRecorder(tabId);
  });
}
