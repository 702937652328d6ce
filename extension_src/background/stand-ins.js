// Tabs that stand in for a page's popups (page/hooks/popups.js), and what passes between them and their openers.

import { api } from "../platform/api.js";
import { on } from "./events.js";
import { Failure } from "./failure.js";
import { openForPage } from "./opening.js";
import { checkDestination } from "./rules.js";
import { knownTab, knownTabs } from "./tabs.js";

const OPENER = "opener";
const DELIVERY_MS = 5000;

/** @typedef {import("./tabs.js").Tab} Tab */

/** @type {WeakMap<Tab, Promise<unknown>>} A tab's requests keep their order, so none overtakes the opening of its popup. */
const turns = new WeakMap();

/**
 * Either tab may have been released since the popup opened, and be somebody else's by now.
 * @param {Tab} sender
 * @param {Tab | undefined} tab
 * @param {number} frameId
 * @param {{from: string, message: object, origin?: string}} args
 */
function deliver(sender, tab, frameId, args) {
  if (tab?.owner === sender.owner) tab?.links.get(frameId)?.tell("fromWindow", args, DELIVERY_MS);
}

/**
 * @param {Tab} tab
 * @param {number} frameId
 * @param {{message: any, origin: string, mayOpen: boolean}} request The message is the page's word, the rest is not.
 */
async function relay(tab, frameId, { message, origin, mayOpen }) {
  if (message.to === OPENER) {
    const { opener } = tab.memo;
    if (!opener || frameId !== 0) return;
    if (message.kind === "close") await api.tabs.remove(tab.id);
    else deliver(tab, knownTab(opener.tabId), opener.frameId, { from: opener.id, message, origin });
    return;
  }
  const popup = knownTabs().find(
    ({ memo: { opener } }) => opener?.tabId === tab.id && opener.frameId === frameId && opener.id === message.to,
  );
  if (mayOpen) {
    const opener = { tabId: tab.id, frameId, id: String(message.to), name: String(message.name), origin };
    await openForPage(tab, String(message.url), message.linked ? { opener } : {});
  } else if (!popup || popup.owner !== tab.owner) return;
  else if (message.kind === "load") await api.tabs.update(popup.id, { url: checkDestination(String(message.url)) });
  else if (message.kind === "close") await api.tabs.remove(popup.id);
  else deliver(tab, popup, 0, { from: OPENER, message, origin });
}

on("page:toWindow", (request, /** @type {Tab} */ tab, frameId) => {
  if (!tab.owner) return;
  const turn = Promise.resolve(turns.get(tab)).then(() => relay(tab, frameId, request));
  turns.set(
    tab,
    turn.catch((error) => error instanceof Failure && tab.note(`its popup was stopped: ${error.message}`)),
  );
});

on("removed", (/** @type {Tab} */ { memo: { opener } }) => {
  const link = opener && knownTab(opener.tabId)?.links.get(opener.frameId);
  link?.tell("fromWindow", { from: opener.id, message: { kind: "closed" } }, DELIVERY_MS);
});
