// The tabs that are opened in place of a page's popups (page/hooks/popups.js), and what passes between them and their openers.

import { api } from "../../platform/api.js";
import { Failure, ignore } from "../../shared/failure.js";
import { events } from "../core/events.js";
import { checkDestination } from "../policy/rules.js";
import { openForPage } from "../tabs/opening.js";
import { referrerOf } from "../tabs/referrer.js";
import { knownTab, knownTabs } from "../tabs/tabs.js";
import { inject } from "./injection.js";

/** @import { FromWindowArgs, ToWindow } from "../../shared/protocol.js" */
/** @import { FrameEventHandler } from "./port.js" */
/** @import { PopupOpener, Tab } from "../tabs/tabs.js" */

const OPENER = "opener";
const DELIVERY_MS = 5000;

/** @type {WeakMap<Tab, Promise<unknown>>} A tab's requests keep their order, so none overtakes the opening of its popup. */
const queues = new WeakMap();
/** @type {WeakMap<PopupOpener, FromWindowArgs>} What was last written into each popup that has loaded no page. */
const writtenDocuments = new WeakMap();
/** @type {WeakSet<Tab>} Those that show what was written into them. */
const shownPopups = new WeakSet();

/**
 * Either tab may have been released since the popup opened, and be somebody else's by now.
 * @param {Tab} sender
 * @param {Tab | undefined} tab
 * @param {number} frameId
 * @param {FromWindowArgs} args
 */
function deliver(sender, tab, frameId, args) {
  if (tab?.owner === sender.owner) tab?.ports.get(frameId)?.send("fromWindow", args, DELIVERY_MS);
}

/**
 * @param {Tab} tab
 * @param {number} frameId
 * @param {ToWindow} request
 */
async function relay(tab, frameId, { message, origin, url, source, blankUrl }) {
  if (message.to === OPENER) {
    const { opener } = tab;
    if (!opener || frameId !== 0) return;
    if (message.kind === "close") await api.tabs.remove(tab.id);
    else deliver(tab, knownTab(opener.tabId), opener.frameId, { from: opener.id, message, origin });
    return;
  }
  const popup = knownTabs().find(
    ({ opener }) => opener?.tabId === tab.id && opener.frameId === frameId && opener.id === message.to,
  );
  if (source) {
    const opener = { tabId: tab.id, frameId, id: String(message.to), name: String(message.name), origin, url };
    if (message.kind === "write")
      await openWritten(tab, opener, { from: OPENER, message, origin, toBlankPopup: true }, blankUrl);
    else
      await openForPage(tab, String(message.url), {
        opener: message.linked ? opener : undefined,
        referrer: referrerOf(source),
      });
  } else if (!popup || popup.owner !== tab.owner) return;
  else if (message.kind === "load")
    await api.tabs.update(popup.id, { url: checkDestination(String(message.url), tab.owner) });
  else if (message.kind === "close") await api.tabs.remove(popup.id);
  else {
    const opener = /** @type {PopupOpener} */ (popup.opener);
    const args = { from: OPENER, message, origin, toBlankPopup: writtenDocuments.has(opener) };
    if (args.toBlankPopup && message.kind === "write") writtenDocuments.set(opener, args);
    deliver(tab, popup, 0, args);
  }
}

/**
 * Opens a blank tab for a popup that its opener has written into.
 * @param {Tab} tab @param {PopupOpener} opener @param {FromWindowArgs} write
 * @param {string} [blankUrl] Chrome lets no extension script into a blank tab that has no origin.
 */
async function openWritten(tab, opener, write, blankUrl = "about:blank") {
  writtenDocuments.set(opener, write);
  await openForPage(tab, blankUrl, { opener, isReady: (popup) => shownPopups.has(popup) });
}

/** @param {Tab} popup */
async function showWritten(popup) {
  if (!popup.opener || !writtenDocuments.has(popup.opener) || popup.url !== "about:blank") return;
  // The hooks show it, so they have to be there first.
  await inject(popup, 0).catch(ignore);
  const write = popup.opener && writtenDocuments.get(popup.opener);
  const port = popup.ports.get(0);
  if (!write || !port || port.documentUrl?.startsWith("blob:")) return;
  await port.call("fromWindow", write, DELIVERY_MS).catch(ignore);
  shownPopups.add(popup);
  popup.changed();
}

events.on("openedByPage", showWritten);
events.on("frameConnected", (tab, frameId) => frameId === 0 && showWritten(tab));
events.on("committed", (tab, frameId, url) => {
  if (!tab.opener || frameId !== 0) return;
  // A new tab's blank document may commit after it was first written into.
  if (url === "about:blank") showWritten(tab);
  else if (!url.startsWith("blob:")) writtenDocuments.delete(tab.opener);
});

/** @type {FrameEventHandler<"toWindow">} */
export function onWindowMessage(request, tab, frameId) {
  if (!tab.owner) return;
  const relayed = Promise.resolve(queues.get(tab)).then(() => relay(tab, frameId, request));
  queues.set(
    tab,
    relayed.catch((error) => error instanceof Failure && tab.note({ code: "popupStopped", reason: error.message })),
  );
}

events.on("removed", ({ opener }) => {
  const port = opener && knownTab(opener.tabId)?.ports.get(opener.frameId);
  if (opener) port?.send("fromWindow", { from: opener.id, message: { kind: "closed" } }, DELIVERY_MS);
});
