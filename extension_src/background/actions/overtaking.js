// A script may begin an action and then do what its target is waiting for, as with Playwright. So a read or an
// evaluation of that script can come while the action runs.

import { FRAME_MS } from "../../shared/time.js";

/** @import { TabCall } from "../core/call.js" */

/** Waits until every other action in the tab has ended, or has sent nothing and waits for its target. @param {TabCall} call */
export async function overtake(call) {
  const actions = () => [...call.tab.calls].filter((other) => other.acts && other.tool !== "evaluate");
  while (actions().some((other) => other.sent || !other.waitingFor)) await call.sleep(FRAME_MS);
  call.overtakes = actions().length > 0;
}
