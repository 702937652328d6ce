// The person points at an element. The top frame takes the click; the frame that holds the element keeps it until a
// call asks for its ref. background/access/pointing.js is the other half.

import { platform } from "../../platform/content.js";
import { describe } from "../aria/describe.js";
import { currentAction } from "../core/action.js";
import { config } from "../core/config.js";
import { Descend } from "../core/errors.js";
import { askBackground, emit } from "../core/port.js";
import { onRelease } from "../core/release.js";
import { sleep } from "../core/waiting.js";
import { descriptionOf, showsSameItem } from "../dom/description.js";
import { blockEvent } from "../dom/events.js";
import { deepElementFromPoint, flatClosest } from "../dom/flat-tree.js";
import { refOf } from "../dom/refs.js";
import { controlAround } from "../locator/found-target.js";
import { targetElement } from "../locator/targets.js";
import { PickerOverlay } from "./picker-overlay.js";

/** @import { Description } from "../dom/description.js" */
/** @import { MenuTargetArgs, PickedElement, TargetArgs } from "../../shared/protocol.js" */

const PICKING_EVENTS = "pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu keydown".split(" ");
const PICKING_HINT = "Click what the agent should see. Esc cancels.";
const SHOWN_HINT = "Shown to the agent";
// The second click of a double click must not reach the page either.
const SECOND_CLICK_MS = 500;
const SHOWN_HINT_MS = 1500;

/** @type {{overlay: PickerOverlay, listening: AbortController, frameId?: Promise<number | undefined>} | undefined} */
let picking;
/** @type {{element: WeakRef<Element>, description: Description} | undefined} */
let pickedElement;

/** Called as the script starts, to be ahead of the page's own listeners. */
export function listenToPicking() {
  for (const type of PICKING_EVENTS) addEventListener(type, onPickingEvent, true);
}

onRelease(() => {
  for (const type of PICKING_EVENTS) removeEventListener(type, onPickingEvent, true);
  setPicking(false);
});

/** @param {boolean} wanted */
export function setPicking(wanted) {
  if (!wanted) {
    picking?.listening.abort();
    picking?.overlay.remove();
    picking = undefined;
  } else if (!picking && window === window.top) {
    // A document that has only just been created has no place for the overlay yet.
    if (!document.documentElement) return addEventListener("DOMContentLoaded", () => setPicking(config.picking));
    listenToPicking();
    picking = { overlay: new PickerOverlay(PICKING_HINT), listening: new AbortController() };
    const options = { capture: true, passive: false, signal: picking.listening.signal };
    addEventListener("pointermove", outlineUnderPointer, options);
    addEventListener("wheel", scrollUnderPointer, options);
    // Cancelling these would stop scrolling by touch.
    for (const type of ["touchstart", "touchend"])
      addEventListener(type, (event) => event.stopImmediatePropagation(), options);
  }
}

/** @param {MouseEvent} event */
function elementUnderPointer({ clientX, clientY }) {
  return picking?.overlay.lookBeneath(() => deepElementFromPoint(clientX, clientY)) ?? null;
}

/** @param {MouseEvent} event */
function outlineUnderPointer(event) {
  if (!picking || picking.frameId) return;
  picking.overlay.show();
  const element = elementUnderPointer(event);
  picking.overlay.outline(element && controlAround(element));
}

/** Under the overlay the wheel would only ever scroll the whole page. @param {WheelEvent} event */
function scrollUnderPointer(event) {
  flatClosest(elementUnderPointer(event), (element) => {
    if (!/auto|scroll/.test(getComputedStyle(element).overflow)) return false;
    const { scrollLeft, scrollTop } = element;
    element.scrollBy({ left: event.deltaX, top: event.deltaY, behavior: "instant" });
    if (element.scrollLeft !== scrollLeft || element.scrollTop !== scrollTop) event.preventDefault();
    return event.defaultPrevented;
  });
  outlineUnderPointer(event);
}

/** @param {Event} event */
async function onPickingEvent(event) {
  const current = picking;
  if (!current || !event.isTrusted || (event instanceof KeyboardEvent && event.key !== "Escape")) return;
  blockEvent(event);
  // An agent's input is trusted too.
  if (currentAction()) return;
  if (event instanceof KeyboardEvent) return emit("pickingEnded", null);
  const { button, clientX: x, clientY: y, pointerType } = /** @type {PointerEvent} */ (event);
  // A finger that goes down may be about to scroll.
  if (event.type === (pointerType === "touch" ? "pointerup" : "pointerdown") && button === 0 && !current.frameId) {
    outlineUnderPointer(/** @type {PointerEvent} */ (event));
    current.frameId = askBackground("pickAt", { x, y });
  }
  if (event.type !== "pointerup" || !current.frameId) return;
  current.overlay.say(SHOWN_HINT);
  const [frameId] = await Promise.all([current.frameId, sleep(SECOND_CLICK_MS)]);
  if (picking === current) emit("pickingEnded", frameId ?? null);
}

/** @param {Element} found */
function keepPicked(found) {
  const element = controlAround(found);
  pickedElement = { element: new WeakRef(element), description: descriptionOf(element) };
  return element;
}

/** @param {TargetArgs} args */
export function pickTarget({ target }) {
  const find = () => targetElement(target);
  try {
    keepPicked(picking ? picking.overlay.lookBeneath(find) : find());
    return {};
  } catch (error) {
    // If the frame is closed to agents, it is itself what was picked.
    if (error instanceof Descend) keepPicked(error.frame);
    throw error;
  }
}

/** @param {MenuTargetArgs} args */
export function pickMenuTarget({ targetElementId }) {
  const element = platform.menuTarget?.(targetElementId);
  if (!element) return false;
  const overlay = new PickerOverlay(SHOWN_HINT);
  overlay.takePointer(false);
  overlay.outline(keepPicked(element));
  sleep(SHOWN_HINT_MS).then(() => overlay.remove());
  return true;
}

/** @returns {PickedElement | null} Null if it has left the page, or has come to stand for another item. */
export function describePicked() {
  const element = pickedElement?.element.deref();
  if (!pickedElement || !element?.isConnected || !showsSameItem(element, pickedElement.description)) return null;
  return { ref: refOf(element), line: describe(element) };
}
