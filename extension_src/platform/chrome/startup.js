// Loading an extension that may watch requests, as --load-extension does while Chrome starts, can stall a
// navigation that is just starting: its request is never sent, and the tab stays blank for good.

import { ignore } from "../../shared/failure.js";
import { sleep } from "../../shared/time.js";

const PAUSES_MS = [300, 1000, 3000];

export function restartStalledNavigations() {
  chrome.runtime.onInstalled.addListener(async () => {
    for (const pause of PAUSES_MS) {
      await sleep(pause);
      // Only a stalled tab has stopped loading with a page pending and none shown.
      for (const { id = -1, url, pendingUrl } of await chrome.tabs.query({ status: "complete" })) {
        if (!url && pendingUrl?.startsWith("http")) chrome.tabs.update(id, { url: pendingUrl }).catch(ignore);
      }
    }
  });
}
