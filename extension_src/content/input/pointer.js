// A mouse made of DOM events. Coordinates are in this frame's viewport.

/** @typedef {"left" | "middle" | "right"} MouseButtonName */
/** @typedef {{x: number, y: number, modifiers?: string[], button?: MouseButtonName, clickCount?: number}} PointerInput */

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
  captor: undefined,
  /** A cancelled pointerdown holds back mouse events until the button is up. */
  mouseMuted: false,
};

/**
 * @param {PointerInput} input
 * @returns {MouseEventInit}
 */
function mouseInit({ x, y, modifiers = [] }) {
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
function firePointer(target, type, init) {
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
function pointerTarget({ x, y }) {
  if (domPointer.captor?.isConnected) return domPointer.captor;
  return deepElementFromPoint(x, y) ?? document.documentElement;
}

/**
 * @param {PointerInput} input
 * @returns {Element} the element that the pointer is now over
 */
function domPointerMove(input) {
  const target = pointerTarget(input);
  const init = mouseInit(input);
  const [before, after] = [domPointer.path, inputPath(target)];
  if (before[0] !== target) {
    const direct = { ...init, bubbles: false, cancelable: false, composed: false };
    const previous = before.find((element) => element.isConnected) ?? null;
    domPointer.path = after;
    setCssHover(after);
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
  domPointer.captor = event.type === "gotpointercapture" && target instanceof Element ? target : undefined;
}

/**
 * @param {PointerInput} input `clickCount` says which press of a series this is
 * @returns {boolean} false if the page cancelled the press
 */
function domPointerDown(input) {
  const { button, buttons } = MOUSE_BUTTONS[input.button ?? "left"];
  const target = pointerTarget(input);
  Object.assign(domPointer, { buttons, pressed: inputPath(target) });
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
 * @returns {Element | undefined} what got the click
 */
function domPointerUp(input, target = pointerTarget(input)) {
  const { button } = MOUSE_BUTTONS[input.button ?? "left"];
  const pressedPath = domPointer.captor ? inputPath(domPointer.captor) : domPointer.pressed;
  domPointer.buttons = 0;
  const init = { ...mouseInit(input), button, detail: input.clickCount ?? 1 };
  firePointerAndMouse(target, "up", init);
  endPointerPress();
  lightDismiss(target);
  const clicked = inputPath(target).find((element) => pressedPath.includes(element));
  const isOff = (/** @type {Element} */ element) => element.matches(":is(button, input, select, textarea):disabled");
  if (!clicked || inputPath(clicked).some(isOff)) return undefined;
  const allowed = firePointer(clicked, button === 0 ? "click" : "auxclick", init);
  if (button === 0 && allowed) focusLabelled(clicked);
  if (button === 0 && init.detail === 2) clicked.dispatchEvent(new MouseEvent("dblclick", init));
  return clicked;
}

function endPointerPress() {
  tellPage("pointerUp");
  for (const type of ["gotpointercapture", "lostpointercapture"]) removeEventListener(type, notePointerCapture, true);
  Object.assign(domPointer, { buttons: 0, pressed: [], captor: undefined, mouseMuted: false });
}

/** @param {PointerInput} input where the pointer already is @param {Element} element what it is meant for */
async function domPointerClick(input, element) {
  for (let clickCount = 1; clickCount <= (input.clickCount ?? 1); clickCount++) {
    const press = new Press(element, input);
    domPointerDown({ ...input, clickCount });
    // After a real event the page's microtasks run, and frameworks render in those.
    await undefined;
    const release = press.judgeRelease();
    const clicked = domPointerUp({ ...input, clickCount }, release === "moved" ? press.pressed : undefined);
    if (clickCount === 1 && !(clicked && (release !== "lost" || flatContains(element, clicked)))) noteLostClick();
    await undefined;
  }
}

/** @param {PointerInput} input */
async function domHover(input) {
  domPointerMove(input);
  await loadForeignHoverRules();
  setCssHover(domPointer.path);
}
