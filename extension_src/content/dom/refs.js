// Refs. The background owns the tab's counter and lends it to one operation at a time, so no two frames,
// and no two documents, ever give out the same number.

import { Failure } from "../../shared/failure.js";
import { RefTable } from "../core/ref-table.js";
import { descriptionOf, showsSameItem } from "./description.js";
import { safeDom } from "./safe-dom.js";

/** @import { Description } from "./description.js" */
/** @import { RefCounter } from "../../shared/protocol.js" */

/** @type {RefTable<Description>} */
const refTable = new RefTable();

/** @param {RefCounter} counter */
export function resumeRefs(counter) {
  refTable.resume(counter);
}

export function nextRef() {
  return refTable.next;
}

/** @param {Element} element */
export function refOf(element) {
  const now = descriptionOf(element);
  return refTable.refOf(element, now, (shown) => showsSameItem(element, shown, now));
}

/** The element, even if it has left the page or its row shows another item. @param {number} ref */
export function lookUpRef(ref) {
  return refTable.get(ref)?.element;
}

/** Gives a ref to another element, if that stands for the same item. @param {number} ref @param {Element} element */
export function moveRef(ref, element) {
  const [shown, now] = [refTable.get(ref)?.shown, descriptionOf(element)];
  if (!shown || shown.rows.length !== now.rows.length || !showsSameItem(element, shown, now)) return false;
  refTable.move(ref, element, now);
  return true;
}

/** @param {number} ref */
export function hasRef(ref) {
  return refTable.get(ref) !== undefined;
}

/** Whether its element has come to stand for another item, or is no longer known. @param {number} ref */
export function isReused(ref) {
  const entry = refTable.get(ref);
  return !entry || !showsSameItem(entry.element, entry.shown);
}

/** Throws if the ref is stale. @param {number} ref */
export function elementOf(ref) {
  const entry = refTable.get(ref);
  if (!entry || !safeDom.connected(entry.element)) {
    throw new Failure("stale_ref", `ref ${ref} is not in this page any more. Take a new snapshot.`);
  }
  if (isReused(ref)) {
    throw new Failure("stale_ref", `ref ${ref} now stands for another item than was shown. Take a new snapshot.`);
  }
  return entry.element;
}
