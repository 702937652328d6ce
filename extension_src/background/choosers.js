// A file chooser that an agent's action opens must not appear on the person's screen, and the person's own must.
// So choosers are caught from an action's start until the user activation that it gave the page has run out.

import { fire, on } from "./events.js";

const ACTIVATION_MS = 5000;
const HANDING_OVER = ["focus", "request_human"];

/** @typedef {import("./tabs.js").Tab} Tab */

/** @type {Map<Tab, ReturnType<typeof setTimeout>>} */
const catching = new Map();

/** @param {Tab} tab */
export function catchesChoosers(tab) {
  return catching.has(tab);
}

/** @param {Tab} tab @param {number} frameId */
function tellFrame(tab, frameId) {
  tab.links.get(frameId)?.tell("catchChoosers", { wanted: catching.has(tab) });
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
  for (const frameId of tab.links.keys()) tellFrame(tab, frameId);
  fire("catchingChoosers", tab);
}

/** @type {WeakMap<Tab, number>} The frame whose chooser waits for files. */
export const chooserFrames = new WeakMap();

/** @param {Tab} tab */
export function forgetChooser(tab) {
  chooserFrames.delete(tab);
  tab.notices = tab.notices.filter((notice) => notice.kind !== "chooser");
}

on("admitted", (/** @type {import("./call.js").TabCall} */ { tab, acts, tool }) => {
  if (acts) setCatching(tab, !HANDING_OVER.includes(tool));
});
on("connected", (tab, frameId) => catching.has(tab) && tellFrame(tab, frameId));
on("committed", (tab, frameId) => (frameId === 0 || frameId === chooserFrames.get(tab)) && forgetChooser(tab));
for (const event of ["released", "removed"]) {
  on(event, (tab) => {
    setCatching(tab, false);
    forgetChooser(tab);
  });
}

on("page:chooser", (_data, /** @type {Tab} */ tab, /** @type {number} */ frameId) => {
  forgetChooser(tab);
  chooserFrames.set(tab, frameId);
  tab.notify({ kind: "chooser", text: "the page opened a file chooser; answer it with `upload`, without a target" });
});
