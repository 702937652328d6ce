// Gets the content script, and hooks where they are needed, into the frames of a tab in use, and configures them.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { ignore } from "../../shared/failure.js";
import { isMac } from "../../shared/system.js";
import { within } from "../../shared/time.js";
import { events } from "../core/events.js";
import { checkUrlOf } from "../policy/rules.js";
import { settings } from "../policy/settings.js";
import { mayHoldPersonsWork } from "../tabs/before-unload.js";
import { leavesDialogsToHandler } from "../tabs/listeners.js";
import { postedUrls } from "../tabs/posted-pages.js";
import { preventsPopups, preventsPrompts } from "../tabs/prompts.js";
import { isInFront } from "../tabs/selection.js";
import { knownTabs, saveTabs } from "../tabs/tabs.js";
import { dialogUrl } from "./dialog-url.js";
import { FRAME_ANSWER_MS, framesOf } from "./tree.js";

/** @import { PageConfig } from "../../shared/protocol.js" */
/** @import { Tab } from "../tabs/tabs.js" */
/** @import { FrameEventHandler } from "./port.js" */

/** Where there is no debugger, hooks in the page do its work. @param {Tab} tab */
export function needsHooks(tab) {
  return tab.isCaptured && platform.whyNoDebugger(tab) !== undefined;
}

/** What content scripts know as `config`. @param {Tab} tab @returns {PageConfig} */
export function pageConfig(tab) {
  // The hooks of a tab that is only observed must leave its dialogs to the person.
  const isObserved = tab.observers.size > 0;
  return {
    cursor: settings.cursor || tab.isFilmed,
    filmed: tab.isFilmed,
    isMac: isMac(),
    opener: tab.opener,
    hooks: needsHooks(tab),
    emulatesFocus: needsHooks(tab) && tab.owner !== undefined,
    leavesDialogs: tab.awaitsHuman || isObserved,
    personActive: tab.personActive || isObserved,
    preventsPrompts: preventsPrompts(tab),
    preventsPopups: preventsPopups(tab),
    postedUrls: postedUrls(tab.id),
    mayHoldPersonsWork: mayHoldPersonsWork(tab),
    picking: tab.isPicking,
    emulation: tab.platformState.emulation,
    dialogPolicy: tab.dialogPolicy ?? { policy: settings.dialogPolicy, text: settings.promptText || undefined },
    nextDialog: tab.nextDialog,
    dialogUrl: platform.holdDialogs && leavesDialogsToHandler(tab) ? `${dialogUrl()}?tabId=${tab.id}` : undefined,
  };
}

/** @param {Tab} tab */
export function sendConfig(tab) {
  for (const port of tab.ports.values()) port.post({ config: pageConfig(tab) });
  platform.updatePromptState(tab);
}

/** Whether prompts are prevented in the tab in front depends on its running commands. @param {Tab} tab */
export function updatePromptsAroundCall(tab) {
  if (tab.owner && isInFront(tab.id)) sendConfig(tab);
}

/** @type {WeakMap<Tab, Map<number, Promise<void>>>} Injections under way, so that a frame gets one at a time. */
const injections = new WeakMap();
/** @type {WeakSet<Tab>} */
const hooked = new WeakSet();

/** @param {Tab} tab @param {number} frameId @param {boolean} [isNewDocument] Any injection under way was for the document before. */
export function inject(tab, frameId, isNewDocument = false) {
  const running = injections.get(tab) ?? new Map();
  injections.set(tab, running);
  if (isNewDocument || !running.has(frameId)) {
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
  checkUrlOf(url, frameId, tab.owner);
  await inject(tab, frameId, true);
}

/** @param {Tab} tab */
async function injectMissing(tab) {
  const missing = (await framesOf(tab)).filter(({ frameId }) => !tab.ports.has(frameId));
  await Promise.allSettled(missing.map(({ frameId, url }) => injectEarly(tab, frameId, url)));
}

/** Puts the hooks into the frames that are already there, when the tab first needs them. @param {Tab} tab */
export async function syncHooks(tab) {
  if (hooked.has(tab) === needsHooks(tab)) return;
  if (!hooked.delete(tab)) hooked.add(tab);
  sendConfig(tab);
  if (!hooked.has(tab)) return;
  const injected = (await framesOf(tab)).map(({ frameId, url }) => injectEarly(tab, frameId, url).catch(ignore));
  // A stuck frame must not hold up the command.
  await within(FRAME_ANSWER_MS, Promise.all(injected));
}

events.on("humanRequest", () => knownTabs().forEach(sendConfig));
// The person may be about to enter a password in a frame that no command has reached.
events.on("humanRequest", () => {
  for (const tab of knownTabs().filter((one) => one.awaitsHuman)) injectMissing(tab).catch(ignore);
});
events.on("selection", () => knownTabs().forEach(sendConfig));
events.on("claimed", sendConfig);

/** @type {FrameEventHandler<"personActed">} */
export function onPersonActed(_data, tab) {
  // An action's real input can reach a frame that takes no part in it.
  tab.personActive = !tab.action;
  if (tab.personActive && !tab.usedByPerson) {
    tab.usedByPerson = true;
    saveTabs();
  }
  events.emit("access");
  sendConfig(tab);
}

events.on("committed", (tab, frameId, url) => {
  const port = tab.ports.get(frameId);
  if (port?.leaving) port.close();
  if (tab.isCaptured && (frameId === 0 || needsHooks(tab) || tab.awaitsHuman))
    injectEarly(tab, frameId, url).catch(ignore);
});

events.on("released", (tab) => hooked.delete(tab));

events.on("frameConnected", (tab, frameId) => {
  if (tab.platformState.emulation && needsHooks(tab)) tab.ports.get(frameId)?.send("shareEmulation", {});
});

events.on(
  "restored",
  (tab) => tab.owner && !platform.capabilities.includes("debugger") && syncHooks(tab).catch(ignore),
);
