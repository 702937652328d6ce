// Checks each trusted key as it arrives, as the hit target interceptor checks a press.

import { Failure } from "../../shared/failure.js";
import { failAction, noteArrival } from "../core/action.js";
import { config } from "../core/config.js";
import { onRelease } from "../core/release.js";
import { focusedElement } from "../dom/editable.js";
import { afterPageListeners, blockEvent, MODIFIER_KEYS } from "../dom/events.js";
import { keyDefault } from "../input/key-defaults.js";
import { namedKeystroke } from "../input/keyboard.js";
import { focusInOtherFrame, focusLost, getsTrustedKeys } from "./focus.js";

/** @import { ChosenTarget } from "./chosen-target.js" */
/** @import { PageCall } from "../core/call.js" */

const KEY_EVENTS = ["keydown", "keypress", "beforeinput", "keyup"];

/**
 * @type {{outcome: "none" | "arrived" | "missed", pinned: Element | undefined, chosen?: ChosenTarget,
 *   listening: AbortController} | undefined}
 */
let current;

let blockedUntil = 0;

onRelease(() => {
  current?.listening.abort();
  blockKeys(0);
});

/**
 * Trusted keys go to whichever frame has the focus, and a page may take that at any moment. So while they are meant for
 * a field of another frame, this one gets none.
 * @param {number} until 0 ends it.
 */
export function blockKeys(until) {
  blockedUntil = until;
  for (const type of KEY_EVENTS.filter((one) => one !== "keyup"))
    (until ? addEventListener : removeEventListener)(type, blockStrayKey, true);
}

/** @param {Event} event */
function blockStrayKey(event) {
  if (event.isTrusted && Date.now() < blockedUntil) blockEvent(event);
}

/**
 * Watches for one trusted key or insertion. If it comes late, or for another element, the page never sees it.
 * @param {PageCall} call
 * @param {{pinned: Element | undefined, text: boolean, chosen?: ChosenTarget, releases?: boolean}} typing
 *   `pinned` is the only element that may get it, if any;
 *   `text` says that the key is text, and not one for the page to interpret; `releases` that it only goes up.
 */
export function startKeyInterceptor(call, { pinned, text, chosen, releases }) {
  blockKeys(0);
  current?.listening.abort();
  /** @type {NonNullable<typeof current>} */
  const interceptor = { outcome: "none", pinned, chosen, listening: new AbortController() };
  current = interceptor;
  let keyIsDown = false;
  /** @param {Event} event */
  const watch = (event) => {
    if (!event.isTrusted) return;
    const { key } = /** @type {KeyboardEvent} */ (event);
    keyIsDown ||= event.type === "keydown";
    const isModifier = MODIFIER_KEYS.includes(key);
    if (event.type === "keyup" ? !isModifier : !keyIsDown) interceptor.listening.abort();
    // The space bar presses a button as it is released.
    const presses = event.type === "keyup" && key === " " && !text && pinned?.matches("button, input, summary");
    if (presses && interceptor.outcome === "arrived" && chosen?.hasChanged()) {
      blockEvent(event);
      failAction(chosen.failure("the release of the key was kept from the page"));
    }
    if ((event.type === "keydown" || (text && event.type === "beforeinput")) && chosen?.hasChanged()) {
      interceptor.outcome = "missed";
    }
    if ((event.type === "keyup" && !releases) || (interceptor.outcome === "arrived" && !text)) return;
    if (interceptor.outcome === "missed" || call.isOver || (pinned && focusedElement() !== pinned)) {
      // A key that reached the target has done its work there, even if its text is kept from the next element.
      if (interceptor.outcome === "none" || event.type === "beforeinput") interceptor.outcome = "missed";
      if (interceptor.outcome === "arrived") return;
      blockEvent(event);
    } else if (interceptor.outcome === "none") {
      interceptor.outcome = "arrived";
      noteArrival(call);
    }
  };
  const options = { capture: true, signal: interceptor.listening.signal };
  for (const type of KEY_EVENTS) addEventListener(type, watch, options);
  if (config.isMac) addEventListener("keydown", stepSelectWithoutMenu, options);
}

/**
 * On macOS these keys open a select's menu on the person's screen, where no further key of ours reaches it.
 * Elsewhere they choose the next option.
 * @param {KeyboardEvent} event
 */
function stepSelectWithoutMenu(event) {
  const select = focusedElement();
  if (!event.isTrusted || !["ArrowUp", "ArrowDown"].includes(event.key) || event.altKey) return;
  if (!(select instanceof HTMLSelectElement) || select.multiple || select.size > 1) return;
  // The page draws the list of such a select itself.
  if (getComputedStyle(select).appearance === "base-select") return;
  afterPageListeners(event, () => {
    event.preventDefault();
    keyDefault(select, namedKeystroke(event.key, event.keyCode));
  });
}

/**
 * Throws unless the key arrived.
 * @param {() => boolean} [hadEffect] Proof of a key whose events the page kept from us.
 */
export function confirmTrustedKey(hadEffect) {
  current?.listening.abort();
  if (current?.outcome === "none" && hadEffect?.()) return;
  if (current?.outcome === "arrived") return;
  if (current?.outcome === "missed") {
    current.chosen?.check();
    throw focusLost(current.pinned ?? focusedElement());
  }
  if (current?.pinned && !getsTrustedKeys()) throw focusInOtherFrame(current.pinned);
  throw new Failure(
    "timeout",
    "the page did not confirm the input. Look before repeating it, perhaps with inputMode dom.",
  );
}
