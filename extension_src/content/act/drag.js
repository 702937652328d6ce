// The operations of a drag, and what came of it.

import { Failure, failedWith } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { currentAction, noteArrival } from "../core/action.js";
import { afterPageFrame, becomesTrue } from "../core/waiting.js";
import { boxesInView, pointAt, scrollToElement } from "../dom/geometry.js";
import { isOurs } from "../dom/own-nodes.js";
import { elementOf } from "../dom/refs.js";
import { isElementNode, safeDom } from "../dom/safe-dom.js";
import { DOM_DRAG_STEPS } from "../input/drag.js";
import { targetElement } from "../locator/targets.js";
import { showCursor } from "./cursor.js";
import { checkDestination, checkDragSource, guardDrag, noteDestination, refuseDrop } from "./drag-guard.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { DragOutcome, DragStepArgs, DropPointArgs, Point, RefArgs } from "../../shared/protocol.js" */

const LONGEST_GLIDE_MS = 800;
const STILL_MS = 80;

/** @type {{start?: Event, over?: Event, dropped: boolean, reacted: boolean, movedAt?: number, hasMoved: () => boolean, listening: AbortController} | undefined} */
let dragWatch;

/** @param {DragStepArgs} args @param {PageCall} call */
export function domDragStep({ type, point }, call) {
  if (type === "mousePressed") checkDragSource();
  noteArrival(call);
  DOM_DRAG_STEPS[type](point);
}

/**
 * What is picked up is restyled, moved, or copied into a box that floats. A page that only adds a message, such as
 * why it refuses, has picked nothing up.
 * @param {MutationRecord} record
 */
function movesSomething({ attributeName, target, addedNodes, removedNodes }) {
  const elements = (/** @type {Iterable<Node>} */ nodes) =>
    [...nodes].filter(isElementNode).filter((one) => !isOurs(one));
  const floats = (/** @type {Element} */ one) =>
    one instanceof SVGElement || getComputedStyle(one).position !== "static";
  return elements(attributeName ? [target] : removedNodes).length > 0 || elements(addedNodes).some(floats);
}

/** @param {Element} element @returns {() => boolean} Whether it has been put somewhere else since. */
function watchPlace(element) {
  const [parent, previous] = [safeDom.parent(element), element.previousElementSibling];
  return () =>
    safeDom.connected(element) && (safeDom.parent(element) !== parent || element.previousElementSibling !== previous);
}

/** @param {RefArgs} args What is dragged, or where to. @param {PageCall} call */
export function watchDrag({ ref }, call) {
  dragWatch?.listening.abort();
  const element = elementOf(ref);
  const places = [watchPlace(element)];
  const hasMoved = () => places.some((isLeft) => isLeft());
  // What a canvas draws cannot be watched.
  /** @type {NonNullable<typeof dragWatch>} */
  const watch = {
    dropped: false,
    reacted: element instanceof HTMLCanvasElement,
    hasMoved,
    listening: new AbortController(),
  };
  dragWatch = watch;
  guardDrag(call, watch.listening.signal);
  const options = { capture: true, signal: watch.listening.signal };
  /** @param {Event} start */
  const onStart = (start) => {
    watch.start = start;
    // What is dragged may be the row around a handle.
    const [dragged] = start.composedPath();
    if (dragged instanceof Element) places.push(watchPlace(dragged));
  };
  addEventListener("dragstart", onStart, options);
  // A move onto another element brings this in place of a `dragover`.
  addEventListener("dragenter", () => Object.assign(watch, { over: undefined }), options);
  addEventListener("dragover", (over) => Object.assign(watch, { over }), options);
  addEventListener("drop", () => Object.assign(watch, { dropped: true }), options);
  addEventListener("input", () => Object.assign(watch, { reacted: true }), options);
  const observer = new MutationObserver((records) => {
    if (records.some(movesSomething)) Object.assign(watch, { reacted: true, movedAt: Date.now() });
  });
  for (const root of new Set([document, safeDom.root(element)]))
    observer.observe(root, { subtree: true, childList: true, attributes: true });
  watch.listening.signal.addEventListener("abort", () => observer.disconnect());
}

/** The last moment at which a drag can still be taken back. @returns {boolean} Whether a drop would be refused. */
export function checkDrop() {
  checkDestination();
  const { start, over, hasMoved } = dragWatch ?? {};
  return start?.defaultPrevented === false && !over?.defaultPrevented && !hasMoved?.();
}

/** @returns {Promise<DragOutcome>} */
export async function dragOutcome() {
  await afterPageFrame();
  // A copy that was dragged may glide to its place before the page makes the move, or takes it back.
  await becomesTrue(() => Date.now() >= (dragWatch?.movedAt ?? 0) + STILL_MS, LONGEST_GLIDE_MS);
  dragWatch?.listening.abort();
  const failure = currentAction()?.failure;
  if (failure) throw failure;
  const { start, dropped, reacted = false } = dragWatch ?? {};
  return { started: start?.defaultPrevented === false, dropped, reacted, moved: Boolean(dragWatch?.hasMoved()) };
}

/**
 * No hit test: what is being dragged, or a drop zone that has appeared, may well be on top.
 * @param {DropPointArgs} args @returns {Point}
 */
export function dropPoint({ ref, target, position }) {
  let element;
  try {
    element = elementOf(ref);
  } catch (error) {
    if (!failedWith(error, "stale_ref")) throw error;
    if (target.ref !== undefined) refuseDrop();
    element = targetElement(target);
  }
  scrollToElement(element, "nearest");
  const [box] = boxesInView(element);
  if (!box)
    throw new Failure("not_visible", `${describe(element)} went out of sight during the drag. Pass toX and toY.`);
  const point = position ? pointAt(element, position) : { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  noteDestination(element, point, () => Boolean(dragWatch?.hasMoved()));
  showCursor(element, point);
  return point;
}
