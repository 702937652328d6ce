// Loading an extension that may watch requests, as --load-extension does while Chrome starts, can strand a
// navigation that is just setting off: its request is never sent, and the tab stays blank for good.

import { ignore } from "../../background/failure.js";
import { sleep } from "../../background/time.js";

const PAUSES_MS = [300, 1000, 3000];

export function rescueStrandedTabs() {
  chrome.runtime.onInstalled.addListener(async () => {
    for (const pause of PAUSES_MS) {
      await sleep(pause);
      // Only a stranded tab has stopped loading with a page pending and none shown.
      for (const { id = -1, url, pendingUrl } of await chrome.tabs.query({ status: "complete" })) {
        if (!url && pendingUrl?.startsWith("http")) chrome.tabs.update(id, { url: pendingUrl }).catch(ignore);
      }
    }
  });
}
