// A file chooser that an agent's action opens must not appear on the person's screen, and the person's own must.
// So choosers are caught from an action's start until the user activation that it gave the page has run out.

import { platform } from "../../platform/index.js";
import { events } from "../core/events.js";

/** @import { TabCall } from "../core/call.js" */
/** @import { FrameEventHandler } from "../frames/port.js" */
/** @import { Tab } from "../tabs/tabs.js" */

const ACTIVATION_MS = 5000;
const TOOLS_FOR_THE_PERSON = ["focus", "request_human"];

/** @type {Map<Tab, ReturnType<typeof setTimeout>>} */
const catching = new Map();

/** @param {Tab} tab @param {number} frameId */
function updateFrame(tab, frameId) {
  tab.ports.get(frameId)?.send("catchChoosers", { wanted: catching.has(tab) });
}

/** @param {Tab} tab @param {boolean} wanted */
function setCatching(tab, wanted) {
  const before = catching.has(tab);
  clearTimeout(catching.get(tab));
  catching.delete(tab);
  if (wanted) {
    const isBusy = () => Boolean(tab.action) || Date.now() - tab.lastCallAt < ACTIVATION_MS;
    catching.set(
      tab,
      setTimeout(() => setCatching(tab, isBusy()), ACTIVATION_MS),
    );
  }
  if (wanted === before) return;
  for (const frameId of tab.ports.keys()) updateFrame(tab, frameId);
  platform.interceptFileChoosers(tab, wanted);
}

/** @type {WeakMap<Tab, number>} The frame whose chooser waits for files. */
export const chooserFrames = new WeakMap();

/** @param {Tab} tab */
export function forgetChooser(tab) {
  chooserFrames.delete(tab);
  tab.notices = tab.notices.filter((notice) => notice.kind !== "chooser");
}

/** Before each command on a tab. @param {TabCall} call */
export function updateChooserCatching({ tab, acts, tool }) {
  if (acts) setCatching(tab, !TOOLS_FOR_THE_PERSON.includes(tool));
}

events.on("frameConnected", (tab, frameId) => catching.has(tab) && updateFrame(tab, frameId));
events.on("committed", (tab, frameId) => (frameId === 0 || frameId === chooserFrames.get(tab)) && forgetChooser(tab));
for (const event of /** @type {const} */ (["released", "removed"])) {
  events.on(event, (tab) => {
    setCatching(tab, false);
    forgetChooser(tab);
  });
}

/** @type {FrameEventHandler<"chooser">} */
export function onChooserOpened(_data, tab, frameId) {
  forgetChooser(tab);
  chooserFrames.set(tab, frameId);
  tab.notify({ kind: "chooser", text: "the page opened a file chooser; answer it with `upload`, without a target" });
}
