// Chrome freezes background tabs to save power, as in a collapsed group; Edge calls them sleeping. No script runs in one.

import { Failure, ignore } from "../../shared/failure.js";
import { cdp } from "./cdp.js";
import { mayAttach, whyNoDebugger } from "./debugger.js";

/** @import { Tab } from "../interface.js" */

/** The page goes on running after the debugger has left, so a tab that is only read keeps no banner. @param {Tab} tab */
export async function unfreeze(tab) {
  const resume = () => cdp(tab, "Page.setWebLifecycleState", { state: "active" });
  const reason = whyNoDebugger(tab);
  if (!reason) return resume();
  const target = { tabId: tab.id };
  const isAttached = mayAttach(tab) && (await chrome.debugger.attach(target, "1.3").then(() => true, ignore));
  if (!isAttached) {
    const remedy = "`focus` wakes it, and so does reloading it with `navigate`.";
    throw new Failure("unsupported", `the browser has frozen this tab, and ${reason}. Nothing was done. ${remedy}`);
  }
  await resume().finally(() => chrome.debugger.detach(target));
}
