// The browser takes a picture of whatever a tab shows by then. That may be a page that was never checked against the
// rules, or whose secrets are not concealed yet.

import { Failure, ignore } from "../../shared/failure.js";
import { events } from "../core/events.js";
import { pageNavigated } from "../frames/port.js";
import { framesOf } from "../frames/tree.js";
import { hasUsedNamedSecrets } from "../policy/named-secrets.js";
import { checkAllFrames, checkPageOf, checkUrlOf } from "../policy/rules.js";

/** @import { TabCall } from "../core/call.js" */
/** @import { Tab } from "../tabs/tabs.js" */

// The browser refuses pictures from shortly before a new page commits.
const COMMIT_MS = 2000;

/** @type {WeakMap<Tab, {page: number, anyFrame: number}>} */
const commits = new WeakMap();

/** How many documents the tab has committed so far. @param {Tab} tab */
export function commitsOf(tab) {
  return commits.get(tab) ?? { page: 0, anyFrame: 0 };
}

events.on("committed", (tab, frameId) => {
  const { page, anyFrame } = commitsOf(tab);
  commits.set(tab, { page: page + Number(frameId === 0), anyFrame: anyFrame + 1 });
});

/** Throws unless the session may see all that the tab shows now. It asks the browser, whose events can be late. @param {TabCall} call */
export async function checkShownPage({ tab, session }) {
  checkUrlOf((await framesOf(tab)).find(({ frameId }) => frameId === 0)?.url || tab.url, 0, session);
  await checkAllFrames(tab, session);
}

/**
 * Chrome may never answer for a picture that was asked for as the page went away.
 * @template Result @param {TabCall} call @param {Promise<Result>} picture
 */
export async function unlessNavigated(call, picture) {
  const { tab } = call;
  const before = commitsOf(tab).page;
  let isSettled = false;
  picture.catch(ignore).then(() => {
    isSettled = true;
    tab.changed();
  });
  await call.until(() => isSettled || commitsOf(tab).page !== before);
  if (!isSettled) throw pageNavigated();
  return picture;
}

/**
 * Repeats `capture` until the tab has shown one page from its start to its end.
 * @template Result @param {TabCall} call @param {() => Promise<Result>} capture
 * @param {(result: Result) => void} [discard] Frees a result that is not returned.
 */
export async function captureSamePage(call, capture, discard) {
  const { tab, session } = call;
  for (;;) {
    const before = commitsOf(tab);
    // Other frames count only for secrets, as some pages never stop loading them.
    const counted = hasUsedNamedSecrets() ? "anyFrame" : "page";
    const hasNavigated = () => commitsOf(tab)[counted] !== before[counted];
    checkPageOf(tab, session);
    await checkAllFrames(tab, session);
    /** @type {Result | undefined} */
    let unreturned;
    try {
      const result = await capture();
      unreturned = result;
      await checkShownPage(call);
      if (hasNavigated()) continue;
      unreturned = undefined;
      return result;
    } catch (error) {
      if (error instanceof Failure ? !error.navigated : !(await call.until(hasNavigated, COMMIT_MS))) throw error;
    } finally {
      if (unreturned !== undefined) discard?.(unreturned);
    }
  }
}
