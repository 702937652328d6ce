// Tabs that stand in for a page's popups (page/hooks/popups.js), and what passes between them and their openers.

import { api } from "../../platform/api.js";
import { on } from "../events.js";
import { Failure, ignore } from "../failure.js";
import { openForPage } from "../opening.js";
import { checkDestination } from "../rules.js";
import { knownTab, knownTabs } from "../tabs.js";

const OPENER = "opener";
const DELIVERY_MS = 5000;

/** @typedef {import("../tabs.js").Tab} Tab */

/** @type {WeakMap<Tab, Promise<unknown>>} A tab's requests keep their order, so none overtakes the opening of its popup. */
const turns = new WeakMap();

/**
 * @param {Tab | undefined} tab
 * @param {number} frameId
 * @param {{from: string, message: object, origin?: string}} args
 */
function deliver(tab, frameId, args) {
  const call = { id: 0, deadline: Date.now() + DELIVERY_MS };
  tab?.links.get(frameId)?.request({ operation: "fromWindow", args, call }).catch(ignore);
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
    else deliver(knownTab(opener.tabId), opener.frameId, { from: opener.id, message, origin });
    return;
  }
  const popup = knownTabs().find(
    ({ memo: { opener } }) => opener?.tabId === tab.id && opener.frameId === frameId && opener.id === message.to,
  );
  if (mayOpen) {
    const opener = { tabId: tab.id, frameId, id: String(message.to), name: String(message.name), origin };
    await openForPage(tab, String(message.url), message.linked ? { opener } : {});
  } else if (!popup) return;
  else if (message.kind === "load") await api.tabs.update(popup.id, { url: checkDestination(String(message.url)) });
  else if (message.kind === "close") await api.tabs.remove(popup.id);
  else deliver(popup, 0, { from: OPENER, message, origin });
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
  if (opener) deliver(knownTab(opener.tabId), opener.frameId, { from: opener.id, message: { kind: "closed" } });
});

/** @type {import("../call.js").Commands} */
export const commands = {};
