// The person's selected tab and focused window. Where the browser takes them for an agent's tab, they are given back.

import { api } from "../platform/api.js";
import { ignore } from "./failure.js";
import { settings } from "./settings.js";

// A change of selection this close to the popup or dialog that explains it is not the person's doing.
const THEFT_MS = 1000;

/** @type {Map<number, {current?: number, previous?: number, at: number}>} By window. */
const selections = new Map();
/** @type {{current?: number, previous?: number, at: number}} */
let focus = { at: 0 };
/** @type {Map<number, number>} Tabs that the browser may be about to select, and until when. */
const suspects = new Map();

export function followSelection() {
  api.tabs.onActivated.addListener(({ tabId, windowId }) => {
    selections.set(windowId, { current: tabId, previous: selections.get(windowId)?.current, at: Date.now() });
    if ((suspects.get(tabId) ?? 0) > Date.now()) giveBack(tabId);
  });
  api.windows.onFocusChanged.addListener(async (windowId) => {
    if (windowId === api.windows.WINDOW_ID_NONE || windowId === focus.current) return;
    focus = { current: windowId, previous: focus.current, at: Date.now() };
    for (const [tabId, until] of suspects) {
      if (until > Date.now()) giveBack(tabId);
      else suspects.delete(tabId);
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

/** @param {{id: number}} tab */
export function expectSelectionTheft({ id }) {
  if (settings.switchToNewTabs) return;
  suspects.set(id, Date.now() + THEFT_MS);
  return giveBack(id);
}

/** @param {number} tabId */
async function giveBack(tabId) {
  const thief = await api.tabs.get(tabId).catch(ignore);
  if (!thief) return;
  const recent = (/** @type {{at: number}} */ { at }) => Date.now() - at < THEFT_MS;
  const selection = selections.get(thief.windowId);
  if (selection?.current === tabId && selection.previous !== undefined && recent(selection)) {
    await api.tabs.update(selection.previous, { active: true }).catch(ignore);
  }
  if (focus.current === thief.windowId && focus.previous !== undefined && recent(focus)) {
    const { previous } = focus;
    focus.previous = undefined;
    await api.windows.update(previous, { focused: true }).catch(ignore);
  }
}

/** Brings a tab in front of the person, on purpose. @param {number} tabId */
export async function bringForward(tabId) {
  suspects.clear();
  const info = await api.tabs.update(tabId, { active: true });
  if (info) await api.windows.update(info.windowId, { focused: true });
}

/** @param {number} tabId */
export function isSelected(tabId) {
  return [...selections.values()].some(({ current }) => current === tabId);
}

/** Whether the person was looking at this tab until a moment ago. @param {number} tabId */
export function wasJustSelected(tabId) {
  return [...selections.values()].some(({ previous, at }) => previous === tabId && Date.now() - at < THEFT_MS);
}
