// The person's selected tab and focused window. Where the browser moves them to an agent's tab, they are restored.

import { api } from "../../platform/api.js";
import { ignore } from "../../shared/failure.js";
import { events } from "../core/events.js";
import { settings } from "../policy/settings.js";

// A change of selection this close to the popup or dialog that explains it is not the person's doing.
const ACTIVATION_MS = 1000;

/** @type {Map<number, {current?: number, previous?: number, at: number}>} By window. */
const selections = new Map();
/** @type {{current?: number, previous?: number, at: number}} */
let focus = { at: 0 };
/** @type {Map<number, number>} Tabs that the browser may be about to select, and until when. */
const expectedActivations = new Map();

export function watchSelection() {
  api.tabs.onActivated.addListener(({ tabId, windowId }) => {
    selections.set(windowId, { current: tabId, previous: selections.get(windowId)?.current, at: Date.now() });
    events.emit("selection");
    if ((expectedActivations.get(tabId) ?? 0) > Date.now()) restoreSelection(tabId);
  });
  api.windows.onFocusChanged.addListener(async (windowId) => {
    if (windowId === api.windows.WINDOW_ID_NONE || windowId === focus.current) return;
    focus = { current: windowId, previous: focus.current, at: Date.now() };
    events.emit("selection");
    for (const [tabId, until] of expectedActivations) {
      if (until > Date.now()) restoreSelection(tabId);
      else expectedActivations.delete(tabId);
    }
  });
  api.tabs.query({ active: true }).then((tabs) => {
    for (const { windowId, id } of tabs)
      if (!selections.has(windowId)) selections.set(windowId, { current: id, at: 0 });
  });
  api.windows.getLastFocused().then(({ id }) => {
    focus.current ??= id;
  }, ignore);
}

/** Restores the selection if the browser has just activated the tab, or is about to. @param {{id: number}} tab */
export function undoActivation({ id }) {
  if (settings.switchToNewTabs) return;
  expectedActivations.set(id, Date.now() + ACTIVATION_MS);
  return restoreSelection(id);
}

/** @param {number} tabId */
async function restoreSelection(tabId) {
  const activated = await api.tabs.get(tabId).catch(ignore);
  if (!activated) return;
  const recent = (/** @type {{at: number}} */ { at }) => Date.now() - at < ACTIVATION_MS;
  const selection = selections.get(activated.windowId);
  if (selection?.current === tabId && selection.previous !== undefined && recent(selection)) {
    await api.tabs.update(selection.previous, { active: true }).catch(ignore);
  }
  if (focus.current === activated.windowId && focus.previous !== undefined && recent(focus)) {
    const { previous } = focus;
    focus.previous = undefined;
    await api.windows.update(previous, { focused: true }).catch(ignore);
  }
}

/** Brings a tab in front of the person, on purpose. @param {number} tabId */
export async function bringForward(tabId) {
  expectedActivations.clear();
  const info = await api.tabs.update(tabId, { active: true });
  if (info) await api.windows.update(info.windowId, { focused: true });
}

/** @param {number} tabId */
export function isSelected(tabId) {
  return [...selections.values()].some(({ current }) => current === tabId);
}

/** Whether it is the selected tab of the window that had the focus last. @param {number} tabId */
export function isInFront(tabId) {
  return selections.get(focus.current ?? -1)?.current === tabId;
}

/** Whether the person was looking at this tab until a moment ago. @param {number} tabId */
export function wasJustSelected(tabId) {
  return [...selections.values()].some(({ previous, at }) => previous === tabId && Date.now() - at < ACTIVATION_MS);
}
