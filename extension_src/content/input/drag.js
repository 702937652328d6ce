// The DOM pointer's steps in a drag, with HTML5 drag and drop where the pressed element is draggable.

import {
  domPointerDown,
  domPointerMove,
  domPointerUp,
  endPointerPress,
  firePointer,
  mouseInit,
  pointerTarget,
  pressedPath,
} from "./pointer.js";
import { slideTo } from "./pointer-defaults.js";

/** @import { DragStepArgs, MouseInput, Point } from "../../shared/protocol.js" */

const DRAG_THRESHOLD = 4;

/**
 * @typedef {object} DomDrag
 * @property {Point} origin
 * @property {Element | undefined} source what would start an HTML5 drag
 * @property {DataTransfer} [data] set once that has started
 * @property {Element} [over]
 * @property {boolean} [accepted]
 */

/** @type {DomDrag | undefined} */
let domDrag;

/**
 * @param {Element | undefined} target
 * @param {string} type
 * @param {Point} point
 * @param {Element} [relatedTarget]
 */
function fireDrag(target, type, point, relatedTarget) {
  const init = { ...mouseInit(point), dataTransfer: domDrag?.data, relatedTarget };
  return target?.dispatchEvent(new DragEvent(type, init));
}

/**
 * @param {DomDrag} drag
 * @param {Point} point
 */
function startHtmlDrag(drag, point) {
  drag.data = new DataTransfer();
  if (!fireDrag(drag.source, "dragstart", drag.origin))
    return void Object.assign(drag, { data: undefined, source: undefined });
  firePointer(pressedPath()[0] ?? document.documentElement, "pointercancel", mouseInit(point));
  endPointerPress();
}

/** A new `DataTransfer` says none until the page names some. @param {DataTransfer} data @returns {DataTransfer["dropEffect"][]} */
function allowedEffects({ effectAllowed }) {
  const all = /** @type {const} */ (["move", "copy", "link"]);
  const named = all.filter((effect) => effectAllowed.toLowerCase().includes(effect));
  return named.length ? named : [...all];
}

/** @type {Record<DragStepArgs["type"], (point: MouseInput) => void>} */
export const DOM_DRAG_STEPS = {
  mousePressed(point) {
    domPointerMove(point);
    const path = domPointerDown(point) && (point.button ?? "left") === "left" ? pressedPath() : [];
    domDrag = { origin: point, source: path.find((element) => element instanceof HTMLElement && element.draggable) };
  },

  mouseMoved(point) {
    // The button may have gone down in another frame or document.
    const drag = domDrag ?? { origin: point, source: undefined };
    if (!drag.data) {
      domPointerMove(point);
      const [pressed] = pressedPath();
      if (pressed instanceof HTMLInputElement && pressed.type === "range") slideTo(pressed, point.x);
      const far = Math.hypot(point.x - drag.origin.x, point.y - drag.origin.y) >= DRAG_THRESHOLD;
      if (drag.source && far) startHtmlDrag(drag, point);
      // One move may go all the way to the drop zone.
      if (!drag.data) return;
    }
    const over = pointerTarget(point);
    fireDrag(drag.source, "drag", point);
    if (over !== drag.over) {
      fireDrag(over, "dragenter", point, drag.over);
      fireDrag(drag.over, "dragleave", point, over);
    }
    // A zone refuses by setting an effect that is not allowed.
    // Chrome's own DataTransfer takes no effect, and always says none.
    const allowed = allowedEffects(drag.data);
    const [effect] = allowed;
    drag.data.dropEffect = effect;
    const canRefuse = drag.data.dropEffect === effect;
    const wanted = !fireDrag(over, "dragover", point);
    Object.assign(drag, { over, accepted: wanted && (!canRefuse || allowed.includes(drag.data.dropEffect)) });
  },

  mouseReleased(point) {
    if (domDrag?.data) {
      fireDrag(domDrag.over, domDrag.accepted ? "drop" : "dragleave", point);
      fireDrag(domDrag.source, "dragend", point);
    } else domPointerUp(point);
    domDrag = undefined;
  },
};
