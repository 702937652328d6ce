// A mouse made of DOM events. Coordinates are in this frame's viewport.

import { HOVER_EVENT } from "../../shared/hook-events.js";
import { tellPage } from "../core/hooks.js";
import { CANCELABLE, modifierFlags } from "../dom/events.js";
import { deepElementFromPoint, flatPath } from "../dom/flat-tree.js";
import { focusLabelled, pressDefault } from "./pointer-defaults.js";
import { lightDismiss } from "./popovers.js";
import { allowOnePopup } from "./popups.js";
import { loadCrossOriginHoverRules, setCssHover } from "./style-rules.js";

/** @import { MouseButton } from "../../shared/protocol.js" */

/** @typedef {{x: number, y: number, modifiers?: string[], button?: MouseButton, clickCount?: number}} PointerInput */

const POINTER_ID = 1;
const MOUSE_BUTTONS = {
  left: { button: 0, buttons: 1 },
  middle: { button: 1, buttons: 4 },
  right: { button: 2, buttons: 2 },
};

const domPointer = {
  x: 0,
  y: 0,
  buttons: 0,
  /** @type {Element[]} the element under the pointer and its ancestors */
  path: [],
  /** @type {Element[]} where the button went down, and its ancestors at that moment */
  pressed: [],
  /** @type {Element | undefined} the element that called setPointerCapture */
  capturing: undefined,
  /** A cancelled pointerdown holds back mouse events until the button is up. */
  mouseMuted: false,
};

/** The element on which the button went down, and its ancestors. @returns {readonly Element[]} */
export function pressedPath() {
  return domPointer.pressed;
}

/**
 * @param {PointerInput} input
 * @returns {MouseEventInit}
 */
export function mouseInit({ x, y, modifiers = [] }) {
  return {
    ...CANCELABLE,
    ...modifierFlags(modifiers),
    view: window,
    clientX: x,
    clientY: y,
    screenX: screenX + x,
    screenY: screenY + y,
    buttons: domPointer.buttons,
  };
}

/**
 * @param {Element} target
 * @param {string} type
 * @param {MouseEventInit} init
 * @returns {boolean} false if the page cancelled it
 */
export function firePointer(target, type, init) {
  const pressure = domPointer.buttons ? 0.5 : 0;
  return target.dispatchEvent(
    new PointerEvent(type, { pointerId: POINTER_ID, pointerType: "mouse", isPrimary: true, pressure, ...init }),
  );
}

/**
 * Fires `pointer<phase>` and then `mouse<phase>`.
 * @param {Element} target
 * @param {string} phase
 * @param {MouseEventInit} init
 * @returns {boolean} false if the page cancelled the mouse event
 */
function firePointerAndMouse(target, phase, init) {
  const allowed = firePointer(target, `pointer${phase}`, { button: -1, ...init, detail: 0 });
  if (phase === "down") domPointer.mouseMuted = !allowed;
  return domPointer.mouseMuted || target.dispatchEvent(new MouseEvent(`mouse${phase}`, init));
}

/** @param {PointerInput} input */
export function pointerTarget({ x, y }) {
  if (domPointer.capturing?.isConnected) return domPointer.capturing;
  return deepElementFromPoint(x, y) ?? document.documentElement;
}

/**
 * @param {PointerInput} input
 * @returns {Element} the element that the pointer is now over
 */
export function domPointerMove(input) {
  const target = pointerTarget(input);
  const init = mouseInit(input);
  const [before, after] = [domPointer.path, flatPath(target)];
  if (before[0] !== target) {
    const direct = { ...init, bubbles: false, cancelable: false, composed: false };
    const previous = before.find((element) => element.isConnected) ?? null;
    domPointer.path = after;
    setCssHover(after);
    target.dispatchEvent(new Event(HOVER_EVENT, { composed: true }));
    if (previous) firePointerAndMouse(previous, "out", { ...init, relatedTarget: target });
    for (const left of before.filter((element) => element.isConnected && !after.includes(element))) {
      firePointerAndMouse(left, "leave", { ...direct, relatedTarget: target });
    }
    firePointerAndMouse(target, "over", { ...init, relatedTarget: previous });
    for (const entered of after.filter((element) => !before.includes(element)).reverse()) {
      firePointerAndMouse(entered, "enter", { ...direct, relatedTarget: previous });
    }
  }
  firePointerAndMouse(target, "move", {
    ...init,
    movementX: input.x - domPointer.x,
    movementY: input.y - domPointer.y,
  });
  Object.assign(domPointer, { x: input.x, y: input.y });
  return target;
}

/** @param {Event} event */
function notePointerCapture(event) {
  const [target] = event.composedPath();
  domPointer.capturing = event.type === "gotpointercapture" && target instanceof Element ? target : undefined;
}

/**
 * @param {PointerInput} input `clickCount` says which press of a series this is
 * @returns {boolean} false if the page cancelled the press
 */
export function domPointerDown(input) {
  const { button, buttons } = MOUSE_BUTTONS[input.button ?? "left"];
  const target = pointerTarget(input);
  Object.assign(domPointer, { buttons, pressed: flatPath(target) });
  for (const type of ["gotpointercapture", "lostpointercapture"]) addEventListener(type, notePointerCapture, true);
  const init = { ...mouseInit(input), button, detail: input.clickCount ?? 1 };
  allowOnePopup();
  tellPage("pointerDown", POINTER_ID);
  const allowed = firePointerAndMouse(target, "down", init);
  if (allowed) pressDefault(target, input);
  if (input.button === "right") firePointer(target, "contextmenu", { ...init, detail: 0 });
  return allowed;
}

/**
 * @param {PointerInput} input
 * @param {Element} [target]
 * @param {() => boolean} [mayGoOn] Asked before the release, and again before the click.
 * @returns {Element | undefined} what got the click
 */
export function domPointerUp(input, target = pointerTarget(input), mayGoOn = () => true) {
  if (!mayGoOn()) return void endPointerPress();
  const { button } = MOUSE_BUTTONS[input.button ?? "left"];
  const downPath = domPointer.capturing ? flatPath(domPointer.capturing) : domPointer.pressed;
  domPointer.buttons = 0;
  const init = { ...mouseInit(input), button, detail: input.clickCount ?? 1 };
  firePointerAndMouse(target, "up", init);
  endPointerPress();
  lightDismiss(target);
  const clicked = flatPath(target).find((element) => downPath.includes(element));
  const isOff = (/** @type {Element} */ element) => element.matches(":is(button, input, select, textarea):disabled");
  if (!clicked || flatPath(clicked).some(isOff) || !mayGoOn()) return undefined;
  const allowed = firePointer(clicked, button === 0 ? "click" : "auxclick", init);
  if (button === 0 && allowed) focusLabelled(clicked);
  if (button === 0 && init.detail === 2) clicked.dispatchEvent(new MouseEvent("dblclick", init));
  return clicked;
}

export function endPointerPress() {
  tellPage("pointerUp");
  for (const type of ["gotpointercapture", "lostpointercapture"]) removeEventListener(type, notePointerCapture, true);
  Object.assign(domPointer, { buttons: 0, pressed: [], capturing: undefined, mouseMuted: false });
}

/** @param {PointerInput} input */
export async function domHover(input) {
  domPointerMove(input);
  await loadCrossOriginHoverRules();
  setCssHover(domPointer.path);
}
