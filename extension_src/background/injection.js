// Gets the content script, and hooks where they are needed, into the frames of a tab in use, and configures them.

import { api } from "../platform/api.js";
import { platform } from "../platform/index.js";
import { on } from "./events.js";
import { ignore } from "./failure.js";
import { FRAME_ANSWER_MS, framesOf } from "./frames.js";
import { isAsking } from "./human.js";
import { checkUrlOf } from "./rules.js";
import { settings } from "./settings.js";
import { knownTabs } from "./tabs.js";
import { within } from "./time.js";

/** @typedef {import("./tabs.js").Tab} Tab */

/** Where there is no debugger, hooks in the page stand in for it. @param {Tab} tab */
export function needsHooks(tab) {
  return tab.owner !== undefined && platform.whyNoDebugger(tab) !== undefined;
}

/** What content scripts know as `config`. @param {Tab} tab */
export function pageConfig(tab) {
  return {
    cursor: settings.cursor,
    opener: tab.memo.opener,
    hooks: needsHooks(tab),
    attended: isAsking(tab),
    personIsIn: tab.personIsIn,
    emulation: tab.memo.emulation,
    dialogPolicy: tab.memo.dialogPolicy ?? { policy: settings.dialogPolicy, text: settings.promptText || undefined },
    nextDialog: tab.memo.nextDialog,
  };
}

/** @param {Tab} tab */
export function shareConfig(tab) {
  for (const link of tab.links.values()) link.post({ config: pageConfig(tab) });
}

/** @type {WeakMap<Tab, Map<number, Promise<void>>>} Injections under way, so that a frame gets one at a time. */
const injections = new WeakMap();
/** @type {WeakSet<Tab>} */
const hooked = new WeakSet();

/** @param {Tab} tab @param {number} frameId @param {boolean} [anew] Its document is new since any injection under way. */
export function inject(tab, frameId, anew = false) {
  const running = injections.get(tab) ?? new Map();
  injections.set(tab, running);
  if (anew || !running.has(frameId)) {
    const where = { target: { tabId: tab.id, frameIds: [frameId] }, injectImmediately: true };
    const content = api.scripting.executeScript({ ...where, files: ["/content.js"] });
    const hooks = needsHooks(tab)
      ? api.scripting.executeScript({ ...where, files: ["/hooks.js"], world: "MAIN" })
      : undefined;
    const done = Promise.all([content, hooks?.catch(ignore)]).finally(() => {
      if (running.get(frameId) === done) running.delete(frameId);
    });
    running.set(frameId, done);
  }
  return /** @type {Promise<void>} */ (running.get(frameId));
}

/** Injects ahead of need, where the rules allow it. @param {Tab} tab @param {number} frameId @param {string} url */
async function injectEarly(tab, frameId, url) {
  checkUrlOf(url, frameId);
  await inject(tab, frameId, true);
}

/** Puts the hooks into the frames that are already there, when the tab first needs them. @param {Tab} tab */
export async function equip(tab) {
  if (hooked.has(tab) === needsHooks(tab)) return;
  if (!hooked.delete(tab)) hooked.add(tab);
  shareConfig(tab);
  if (!hooked.has(tab)) return;
  const injected = (await framesOf(tab)).map(({ frameId, url }) => injectEarly(tab, frameId, url).catch(ignore));
  // A stuck frame must not hold up the command.
  await within(FRAME_ANSWER_MS, Promise.all(injected));
}

on("asking", () => knownTabs().forEach(shareConfig));

on("page:personActed", (_data, /** @type {Tab} */ tab) => {
  // An action's real input can reach a frame that takes no part in it.
  tab.personIsIn = !tab.action;
  shareConfig(tab);
});

on("committed", (/** @type {Tab} */ tab, /** @type {number} */ frameId, /** @type {string} */ url) => {
  const link = tab.links.get(frameId);
  if (link?.leaving) link.close();
  if (tab.owner && (frameId === 0 || needsHooks(tab))) injectEarly(tab, frameId, url).catch(ignore);
});

on("released", (/** @type {Tab} */ tab) => hooked.delete(tab));

on("detached", (/** @type {Tab} */ tab) => {
  if (tab.owner) equip(tab).catch(ignore);
});
