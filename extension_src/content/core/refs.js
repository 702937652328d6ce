// Refs. The background owns the tab's counter and lends it to one operation at a time, so no two frames,
// and no two documents, ever give out the same number.

/** @type {WeakMap<Element, number>} */
const refsByElement = new WeakMap();
/** @type {Map<number, {element: WeakRef<Element>, row: string}>} */
const refEntries = new Map();
let nextRef = 0;

/** @param {{next: number, confirmed: number}} counter */
function resumeRefs({ next, confirmed }) {
  // An answer that came too late was never shown, and its numbers have since gone to other frames.
  for (let ref = confirmed; ref < nextRef; ref++) refEntries.delete(ref);
  nextRef = next;
}

/** @param {Element} element */
function refOf(element) {
  const row = rowIdentity(element);
  const known = refsByElement.get(element);
  const entry = known === undefined ? undefined : refEntries.get(known);
  if (entry?.row === row && entry.element.deref() === element) return /** @type {number} */ (known);
  // A recycled row is a new thing to the agent, and its old ref must stay stale even if the row comes back.
  if (entry?.element.deref() === element) refEntries.delete(/** @type {number} */ (known));
  refsByElement.set(element, nextRef);
  refEntries.set(nextRef, { element: new WeakRef(element), row });
  return nextRef++;
}

/** @param {number} ref */
function hasRef(ref) {
  return refEntries.has(ref);
}

/** @param {number} ref */
function elementOf(ref) {
  const entry = refEntries.get(ref);
  const element = entry?.element.deref();
  if (!element || !Reflect.get(Node.prototype, "isConnected", element)) {
    throw new Failure("stale_ref", `ref ${ref} is not in this page any more. Take a new snapshot.`);
  }
  if (rowIdentity(element) !== entry?.row) {
    throw new Failure("stale_ref", `the row of ref ${ref} now shows another item. Take a new snapshot.`);
  }
  return element;
}
