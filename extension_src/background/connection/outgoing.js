// What leaves for the bridge besides a command's result: notices as events, and a tab's end.

import { events } from "../core/events.js";
import { settings } from "../policy/settings.js";

/** @import { ExtensionEvent } from "../../shared/protocol.js" */

/** @param {(event: ExtensionEvent) => void} send */
export function forwardEvents(send) {
  events.on("notice", (tab, notice) => {
    // While paused, agents read nothing. The notice stays for the tab's next result.
    if (!tab.owner || settings.paused) return;
    // A page that throws in a loop would crowd out every other event.
    if (notice.kind === "errors" && notice.count > 1) return;
    send({ kind: "notice", session: tab.owner, tabId: tab.id, notice });
  });
  events.on("pageEvent", send);
  events.on("removed", ({ owner, id }) => owner && send({ kind: "tabClosed", session: owner, tabId: id }));
  events.on("released", ({ owner, id }) => owner && send({ kind: "tabReleased", session: owner, tabId: id }));
}
