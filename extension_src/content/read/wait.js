// Waits in one frame for a text or an element to reach a state.

import { quote } from "../../shared/failure.js";
import { withReadCache } from "../core/read-cache.js";
import { clipText, comparableText } from "../core/text.js";
import { nextMutation, sleep } from "../core/waiting.js";
import { isTransparentAtRest } from "../dom/fades.js";
import { flatClosest } from "../dom/flat-tree.js";
import { findFrameElement } from "../dom/frames.js";
import { scrollToElement } from "../dom/geometry.js";
import { elementsUnder, queryScope } from "../dom/query.js";
import { safeDom } from "../dom/safe-dom.js";
import { isVisible } from "../dom/visibility.js";
import { findAll } from "../locator/find.js";
import { holdersOfText } from "../locator/text.js";
import { textMatcher } from "../locator/text-matching.js";
import { safeText } from "./inspect.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { SearchScope } from "../dom/query.js" */
/** @import { FrameIdArgs, Presence, PresenceArgs } from "../../shared/protocol.js" */

// Style sheets and shadow roots change a page without a mutation that the document would see.
const UNOBSERVED_CHANGE_MS = 100;

/** The elements that have it, and the first that shows it. @param {PresenceArgs} wanted */
function awaitedElements({ text, target }) {
  // Markup may have no space between two boxes, and rendered text may have a line break inside a word.
  const [hasText, reads] = [textMatcher(text ?? "", "", "\\s*"), textMatcher(text ?? "", "[\\n\\t]*", "\\s+")];
  const showsText = (/** @type {Element} */ element) => !text || reads(safeText(element, Number.POSITIVE_INFINITY));
  if (target) {
    const found = findAll(target).filter(showsText);
    return { found, shown: found.find(isVisible) };
  }
  /** @type {SearchScope[]} */
  const scopes = [document];
  elementsUnder(document, (root) => scopes.push(root));
  const found = scopes.flatMap((scope) => [
    ...holdersOfText(scope, hasText),
    ...[...queryScope(scope, "input:is([type=submit], [type=button], [type=reset])")].filter(showsText),
  ]);
  const shown = found.find(
    (element) => isVisible(element) && showsText(element) && !flatClosest(element, isTransparentAtRest),
  );
  const hasSpaces = textMatcher(text ?? "", "", "\\s+");
  return { found: found.filter((element) => hasSpaces(safeDom.text(element)) || showsText(element)), shown };
}

/**
 * @param {PresenceArgs} wanted
 * @returns {(() => string) | undefined} a description of what is there instead, if anything
 */
function unmetPresence(wanted) {
  const { state, target } = wanted;
  const { found, shown } = awaitedElements(wanted);
  const match = state === "visible" || state === "hidden" ? shown : found[0];
  const textOf = (/** @type {Element | null | undefined} */ element) =>
    quote(element ? clipText(comparableText(safeText(element, 300)), 300) : "");
  if (state === "hidden" || state === "detached") {
    if (match) return () => `It is still there, with the text ${textOf(match)}.`;
    // What has not been parsed yet is not gone.
    return document.readyState === "loading" ? () => "The page is still loading." : undefined;
  }
  if (shown && wanted.reveal) scrollToElement(shown, "nearest");
  if (match) return undefined;
  if (found.length) return () => "It is in the page, but hidden.";
  return () => {
    const other = target && findAll(target)[0];
    if (other) return `The element shows ${textOf(other)}.`;
    const hasCanvas = wanted.text && [...queryScope(document, "canvas")].some(isVisible);
    const unread = hasCanvas ? " Text on its canvas cannot be read; a screenshot shows it." : "";
    return `The page shows ${textOf(document.documentElement)}.${unread}`;
  };
}

/**
 * Answers as soon as the state is reached, or at `until` with what was seen instead.
 * @param {PresenceArgs} wanted @param {PageCall} call @returns {Promise<Presence>}
 */
export async function awaitPresence(wanted, call) {
  for (;;) {
    const started = Date.now();
    const instead = withReadCache(() => unmetPresence(wanted));
    if (!instead) return { met: true };
    if (Date.now() >= wanted.until || call.isOver) return { met: false, seen: withReadCache(instead) };
    const cost = Date.now() - started;
    const mutation = nextMutation(Math.min(UNOBSERVED_CHANGE_MS, wanted.until - Date.now()));
    // On a large page that never rests, looking must not take all of the page's time.
    await Promise.all([mutation, cost > 2 && sleep(Math.min(cost * 2, wanted.until - Date.now()))]);
  }
}

/**
 * A frame that does not answer cannot be told from the others, and counts as shown.
 * @param {FrameIdArgs} args @returns {Promise<boolean>}
 */
export async function showsFrame({ frameId }) {
  const frame = await findFrameElement(frameId);
  return !frame || withReadCache(() => isVisible(frame));
}
