// Whether this frame is still at work: changing, busy, or yet to draw its content.

import { hasSlowEditTimer } from "../core/edit-timers.js";
import { afterHandlerTimers } from "../core/handler-timers.js";
import { withReadCache } from "../core/read-cache.js";
import { comparableText } from "../core/text.js";
import { afterPageFrame, becomesTrue, nextMutation, sleep } from "../core/waiting.js";
import { showsBusyIndicator } from "../dom/busy.js";
import { isOurs } from "../dom/own-nodes.js";
import { queryDeep } from "../dom/query.js";
import { isElementNode } from "../dom/safe-dom.js";
import { isSeen } from "../dom/seen.js";
import { isVisible } from "../dom/visibility.js";
import { safeText } from "./inspect.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { Activity, AwaitContentArgs, Content, UntilArgs } from "../../shared/protocol.js" */

const TEXTLESS_CONTENT = `a[href], audio, button, canvas, embed, frame, iframe, img, input, object, select, svg, textarea,
  video, [contenteditable], [draggable=true], [onclick], [role], [tabindex]`;
// Such as "Loading…", in any language.
const PLACEHOLDER = /^.{0,30}(\.\.\.|…)$/;
const LOOK_MS = 100;
const MESSAGES = "[role=alert], .alert, .error, .errorlist, .errornote, .flash, .invalid-feedback";
const MOST_MESSAGES = 20;
const LATE_MESSAGE_MS = 400;
const LONGEST_MESSAGE = 200;

/** Animations by script write `style` all the time, and change no content. @param {MutationRecord} record */
function changesContent({ attributeName, target, addedNodes }) {
  return attributeName !== "style" && ![target, ...addedNodes].some((node) => isElementNode(node) && isOurs(node));
}

/** @param {UntilArgs} args @returns {Promise<Activity>} */
export async function watchActivity({ until }) {
  let changed = document.readyState === "loading" || hasSlowEditTimer();
  const observer = new MutationObserver((records) => {
    changed ||= records.some(changesContent);
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  await sleep(until - Date.now());
  observer.disconnect();
  return { changed, busy: withReadCache(showsBusyIndicator) };
}

/** What the page says of the form that was just sent. */
function firstMessage() {
  const boxes = [...document.querySelectorAll(MESSAGES)].slice(0, MOST_MESSAGES).filter(isSeen);
  return boxes.map((box) => comparableText(safeText(box, LONGEST_MESSAGE))).find((text) => /\p{L}{2}/u.test(text));
}

/** A toast is often in the page at once, and shown a moment later. */
async function awaitMessage() {
  const hasText = (/** @type {Element} */ box) => /\p{L}{2}/u.test(box.textContent);
  if ([...document.querySelectorAll(MESSAGES)].some(hasText))
    await becomesTrue(() => withReadCache(firstMessage), LATE_MESSAGE_MS);
}

/** @returns {Content} */
function describeContent() {
  const text = document.documentElement ? safeText(document.documentElement, 40) : "";
  const busy = showsBusyIndicator();
  const empty = !text && !queryDeep(document, TEXTLESS_CONTENT).some(isVisible);
  const isWaiting = empty || (busy && !text) || PLACEHOLDER.test(text);
  const hasScripts = document.readyState === "loading" || document.querySelector("script, [onload]") !== null;
  return { empty, busy, mayCome: isWaiting && hasScripts, message: firstMessage() };
}

/** @param {AwaitContentArgs} args @param {PageCall} call @returns {Promise<Content>} */
export async function awaitContent({ until, posted }, call) {
  await afterHandlerTimers();
  if (posted) await awaitMessage();
  for (;;) {
    const content = withReadCache(describeContent);
    if (!content.mayCome || Date.now() >= until || call.isOver) return content;
    await nextMutation(Math.min(LOOK_MS, until - Date.now()));
    // What an app draws first is often only its frame.
    await afterPageFrame();
  }
}
