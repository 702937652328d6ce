// Dragging: the DOM pointer's steps, with HTML5 drag and drop where the pressed element asks for it, and the outcome.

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
/** @type {{start?: Event, dropped: boolean, listening: AbortController} | undefined} */
let dragWatch;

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
  firePointer(domPointer.pressed[0] ?? document.documentElement, "pointercancel", mouseInit(point));
  endPointerPress();
}

/** @type {Record<string, (point: Point) => void>} */
const DOM_DRAG_STEPS = {
  mousePressed(point) {
    domPointerMove(point);
    const path = domPointerDown(point) ? domPointer.pressed : [];
    domDrag = { origin: point, source: path.find((element) => element instanceof HTMLElement && element.draggable) };
  },

  mouseMoved(point) {
    const drag = /** @type {DomDrag} */ (domDrag);
    if (!drag.data) {
      domPointerMove(point);
      const [pressed] = domPointer.pressed;
      if (pressed instanceof HTMLInputElement && pressed.type === "range") slideTo(pressed, point.x);
      const far = Math.hypot(point.x - drag.origin.x, point.y - drag.origin.y) >= DRAG_THRESHOLD;
      if (drag.source && far) startHtmlDrag(drag, point);
      return;
    }
    const over = pointerTarget(point);
    fireDrag(drag.source, "drag", point);
    if (over !== drag.over) {
      fireDrag(over, "dragenter", point, drag.over);
      fireDrag(drag.over, "dragleave", point, over);
    }
    // A zone refuses by setting the effect to none. Chrome's own DataTransfer takes no effect, and always says none.
    const effect = drag.data.effectAllowed === "copy" ? "copy" : "move";
    drag.data.dropEffect = effect;
    const canRefuse = drag.data.dropEffect === effect;
    const wanted = !fireDrag(over, "dragover", point);
    Object.assign(drag, { over, accepted: wanted && !(canRefuse && String(drag.data.dropEffect) === "none") });
  },

  mouseReleased(point) {
    if (domDrag?.data) {
      fireDrag(domDrag.over, domDrag.accepted ? "drop" : "dragleave", point);
      fireDrag(domDrag.source, "dragend", point);
    } else domPointerUp(point);
    domDrag = undefined;
  },
};

operations.domDragStep = ({ type, point }, call) => {
  noteArrival(call);
  DOM_DRAG_STEPS[type](point);
};

operations.watchDrag = () => {
  dragWatch?.listening.abort();
  /** @type {NonNullable<typeof dragWatch>} */
  const watch = { dropped: false, listening: new AbortController() };
  dragWatch = watch;
  const options = { capture: true, signal: watch.listening.signal };
  addEventListener("dragstart", (start) => Object.assign(watch, { start }), options);
  addEventListener("drop", () => Object.assign(watch, { dropped: true }), options);
};

operations.judgeDrag = async () => {
  await afterPageFrame();
  dragWatch?.listening.abort();
  return { started: dragWatch?.start?.defaultPrevented === false, dropped: dragWatch?.dropped };
};

/** The press of a drag is judged at once, as no click follows it. */
operations.judgeDragPress = (args, call) => {
  const verdict = operations.judgePress(args, call);
  if (pointerGuard) pointerGuard.ended = true;
  return verdict;
};

/** No hit test: what is being dragged, or a drop zone that has appeared, may well be on top. */
operations.dropPoint = ({ ref }) => {
  const element = elementOf(ref);
  scrollToElement(element, "nearest");
  const [box] = boxesInView(element);
  if (!box)
    throw new Failure("not_visible", `${describe(element)} went out of sight during the drag. Pass toX and toY.`);
  const point = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  showCursor(element, point);
  return point;
};
