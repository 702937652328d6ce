// A page's beforeunload prompt selects its tab and takes the keyboard, even when the debugger answers it at once.
// So the page is asked beforehand whether it objects to being left, and is then kept from raising the prompt.

import { api } from "../../platform/api.js";
import { ignore } from "../../shared/failure.js";
import { within } from "../../shared/time.js";
import { events } from "../core/events.js";
import { knownTab, saveTabs } from "./tabs.js";

/** @import { Tab } from "./tabs.js" */

const OWN_PAGE_MS = 500;
const PERSONS_PAGE_MS = 3000;
const INNER_FRAME_MS = 1000;

/**
 * Runs in the page's main world, so it can use nothing from this module. Stopping the event from a content script would
 * not do: listeners that the page added earlier run first, and their objection cannot be taken back.
 * @param {boolean} ask @returns {"inactive" | "objects" | "silenced"}
 */
function prepareDocument(ask) {
  // Browsers prompt only on a page that has had real input.
  if (!navigator.userActivation.hasBeenActive) return "inactive";
  if (ask) {
    const question = document.createEvent("BeforeUnloadEvent");
    question.initEvent("beforeunload", false, true);
    if (!dispatchEvent(question) || question.returnValue) return "objects";
  }
  // The document may stay after all, as when the address is a download, and must then guard its work again.
  const silenceMs = 5000;
  let isOver = false;
  const isSilenced = (/** @type {Event} */ event) => !isOver && event.type === "beforeunload" && event.isTrusted;
  /** @type {(() => void)[]} */
  const undoSteps = [];
  /** @param {object} prototype @param {string} name @param {"value" | "set"} part */
  function silence(prototype, name, part) {
    const descriptor = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(prototype, name));
    const quiet = new Proxy(descriptor[part], {
      apply: (native, event, args) => (isSilenced(event) ? undefined : Reflect.apply(native, event, args)),
    });
    Object.defineProperty(prototype, name, { ...descriptor, [part]: quiet });
    undoSteps.push(() => {
      if (Object.getOwnPropertyDescriptor(prototype, name)?.[part] === quiet)
        Object.defineProperty(prototype, name, descriptor);
    });
  }
  silence(Event.prototype, "preventDefault", "value");
  silence(BeforeUnloadEvent.prototype, "returnValue", "set");
  const handler = window.onbeforeunload;
  if (handler) {
    const quiet = (/** @type {BeforeUnloadEvent} */ event) => {
      const objection = handler.call(window, event);
      return isSilenced(event) ? undefined : objection;
    };
    window.onbeforeunload = quiet;
    undoSteps.push(() => {
      if (window.onbeforeunload === quiet) window.onbeforeunload = handler;
    });
  }
  setTimeout(() => {
    isOver = true;
    for (const undo of undoSteps) undo();
  }, silenceMs);
  return "silenced";
}

/** @param {Tab} tab @param {number} frameId @param {boolean} ask */
async function prepareFrame(tab, frameId, ask) {
  const where = { target: { tabId: tab.id, frameIds: [frameId] }, injectImmediately: true };
  const running = api.scripting.executeScript({ ...where, world: "MAIN", func: prepareDocument, args: [ask] });
  // No script of a site runs in a page that refuses ours, such as an error page.
  return (await running.catch(ignore))?.[0]?.result ?? "inactive";
}

/**
 * Call it just before the tab is navigated or closed. No prompt will show unless a frame objects or does not answer.
 * @param {Tab} tab @param {boolean} ask Without it no frame can object.
 * @returns {Promise<{answered: boolean, objectingFrame?: number}>}
 */
export async function prepareToUnload(tab, ask) {
  if (tab.discarded || tab.crashed || (tab.url === "about:blank" && !tab.ports.has(0))) return { answered: true };
  if (tab.dialog || tab.frozen) return { answered: false };
  const top = await within(mayHoldPersonsWork(tab) ? PERSONS_PAGE_MS : OWN_PAGE_MS, prepareFrame(tab, 0, ask));
  if (top === "objects") return { answered: true, objectingFrame: 0 };
  // Input in a frame counts for the frames around it too.
  if (top !== "silenced") return { answered: top !== undefined };
  const inner = ((await api.webNavigation.getAllFrames({ tabId: tab.id })) ?? []).filter(({ frameId }) => frameId);
  const answers = await Promise.all(
    inner.map(({ frameId }) => within(INNER_FRAME_MS, prepareFrame(tab, frameId, ask))),
  );
  return { answered: true, objectingFrame: inner[answers.indexOf("objects")]?.frameId };
}

/** Whether what is unsaved in the page may be the person's, and not only an agent's. @param {Tab} tab */
export function mayHoldPersonsWork(tab) {
  return Boolean(tab.usedByPerson) || (tab.owner !== undefined && !tab.opened);
}

/** No content script sees the person's input in a tab that has been released, so selecting it counts as using it. */
export function watchPersonsUse() {
  api.tabs.onActivated.addListener(({ tabId }) => {
    const tab = knownTab(tabId);
    if (!tab || tab.usedByPerson || (tab.owner && !tab.awaitsHuman)) return;
    tab.usedByPerson = true;
    saveTabs();
  });
}

events.on("committed", (tab, frameId) => {
  if (frameId === 0 && !tab.isWithPerson) tab.usedByPerson = undefined;
});
