// An action may load another page into one of the page's own frames, such as a preview. An application often takes no
// commands until that has loaded. Frames of other origins are left out, as advertisements load all the time.

import { ignore } from "../../shared/failure.js";
import { callFrame } from "../frames/frames.js";

/** @import { TabCall } from "../core/call.js" */
/** @import { Navigation } from "../frames/navigation-tracker.js" */
/** @import { Tab } from "../tabs/tabs.js" */

const LOAD_MS = 2000;
// A frame that is loading later than this after an action is not its doing.
const AFTER_ACTION_MS = 3000;

/** @type {WeakMap<Tab, {before: Map<number, Navigation>, endedAt: number}>} */
const lastActions = new WeakMap();

/** @param {Tab} tab @param {Map<number, Navigation>} before @returns {number[]} */
function framesLoadedSince({ navigations, url }, before) {
  const origin = URL.parse(url)?.origin;
  const isNew = (/** @type {Navigation} */ one) =>
    one.frameId !== 0 && one !== before.get(one.frameId) && ["pending", "committed"].includes(one.state);
  const isOwn = (/** @type {Navigation} */ one) => /^http/.test(one.url) && URL.parse(one.url)?.origin === origin;
  return [...navigations.values()].filter((one) => isNew(one) && isOwn(one)).map(({ frameId }) => frameId);
}

/** At the end of an action that has stayed on its page. @param {TabCall} call */
export function noteLoadedFrames({ tab, action }) {
  if (!action || action.navigation()) return;
  lastActions.set(tab, { before: action.navigationsBefore, endedAt: Date.now() });
  if (framesLoadedSince(tab, action.navigationsBefore).length) tab.note({ code: "frameHasNewPage" });
}

/** Waits for the frames that the action before this one has set loading. @param {TabCall} call */
export async function afterLoadingFrames(call) {
  const { tab } = call;
  const last = lastActions.get(tab);
  lastActions.delete(tab);
  if (!last || Date.now() > last.endedAt + AFTER_ACTION_MS) return;
  const limit = Date.now() + Math.min(LOAD_MS, (call.deadline - Date.now()) / 4);
  for (const frameId of framesLoadedSince(tab, last.before)) {
    if (!(await call.until(() => tab.navigations.get(frameId)?.state !== "pending", limit - Date.now()))) return;
    const loading = callFrame(call, frameId, "reachLoadState", { state: "load", lenient: true }, { refs: false });
    await Promise.race([loading.catch(ignore), call.sleep(limit - Date.now()).catch(ignore)]);
  }
}
