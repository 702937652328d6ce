// A drag takes long enough for a list to be redrawn. It must pick up the item that was meant, and let go over the one
// that was meant.

import { currentAction, failAction } from "../core/action.js";
import { descriptionOf } from "../dom/description.js";
import { blockEvent } from "../dom/events.js";
import { deepElementFromPoint, flatClosest, flatParent } from "../dom/flat-tree.js";
import { rowsAround } from "../dom/rows.js";
import { ChosenTarget } from "./chosen-target.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { Point } from "../../shared/protocol.js" */

// After a failure the background still lets go of the button, where it was pressed.
const LETTING_GO_MS = 500;
const NOT_DROPPED = "nothing was dropped on it. A list that makes room during a drag may still have a new order";

/** What the pointer was last brought to. @type {ChosenTarget | undefined} */
let source;
/** @type {{chosen: ChosenTarget, isWrong: () => boolean} | undefined} */
let destination;
/** The drag has failed, and is being let go where it began, which may be another item's row by now. */
let refused = false;

/** @param {ChosenTarget} chosen */
export function noteDragSource(chosen) {
  source = chosen;
}

export function checkDragSource() {
  source?.check();
}

/** @param {PageCall} call @param {AbortSignal} signal Ends the guard. */
export function guardDrag(call, signal) {
  destination = undefined;
  refused = false;
  const ended = new AbortController();
  const options = { capture: true, signal: AbortSignal.any([signal, ended.signal]) };
  /** @param {Event} event */
  const guard = (event) => {
    const isOurs = currentAction()?.id === call.action?.id;
    if (Date.now() > call.deadline + LETTING_GO_MS || !(isOurs || refused)) return ended.abort();
    if (event.type === "dragstart") {
      if (!source?.hasChanged()) return;
      failAction(source.failure("it was not dragged"));
      blockEvent(event);
    } else if (refused) {
      if (event.type === "drop") blockEvent(event);
    } else if (destination?.isWrong()) {
      failAction(destination.chosen.failure(NOT_DROPPED));
      blockEvent(event);
    }
  };
  for (const type of ["dragstart", "drop", "pointerup", "mouseup"]) addEventListener(type, guard, options);
  for (const type of ["dragend", "mouseup"]) addEventListener(type, () => ended.abort(), options);
}

/** @param {Element} element */
function rowText(element) {
  const [{ texts, labels }] = descriptionOf(element).rows;
  return [...texts, ...labels].join("\n");
}

/**
 * A sortable list makes room as it is dragged over, and shows the dragged item or a gap where the destination was.
 * @param {Element} element @param {Point} point @param {() => boolean} hasSourceMoved
 */
export function noteDestination(element, point, hasSourceMoved) {
  const chosen = new ChosenTarget(element, {});
  const [{ element: row }] = rowsAround(element);
  const list = flatParent(row);
  const placeOfRow = () => Array.prototype.indexOf.call(list?.children ?? [], row);
  const place = placeOfRow();
  const [dragged] = source?.description.rows ?? [];
  const draggedText = dragged && [...dragged.texts, ...dragged.labels].join("\n");
  const showsThirdItem = (/** @type {Element} */ one) => ![draggedText, ""].includes(rowText(one));
  const isWrong = () => {
    if (chosen.hasChanged()) return showsThirdItem(element);
    if (placeOfRow() === place || hasSourceMoved()) return false;
    const under = flatClosest(deepElementFromPoint(point.x, point.y), (one) => flatParent(one) === list);
    return under !== null && under !== row && under.localName === row.localName && showsThirdItem(under);
  };
  destination = { chosen, isWrong };
}

export function refuseDrop() {
  refused = true;
}

export function checkDestination() {
  const failure = destination?.isWrong() ? destination.chosen.failure(NOT_DROPPED) : currentAction()?.failure;
  if (!failure) return;
  refuseDrop();
  throw failure;
}
