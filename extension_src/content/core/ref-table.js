// The numbers that one frame has given to its elements. It holds no element alive.

/** @import { RefCounter } from "../../shared/protocol.js" */

const FIRST_SWEEP_SIZE = 1000;

/** @template Shown What an element was when its ref was last given out. */
export class RefTable {
  /** The number that the next new ref gets. */
  next = 0;
  /** @type {WeakMap<Element, number>} */
  #refs = new WeakMap();
  /** @type {Map<number, {element: WeakRef<Element>, shown: Shown}>} */
  #entries = new Map();
  #sweepSize = FIRST_SWEEP_SIZE;

  get size() {
    return this.#entries.size;
  }

  /** @param {RefCounter} counter */
  resume({ next, confirmed }) {
    // An answer that came too late was never shown, and its numbers have since gone to other frames.
    for (let ref = confirmed; ref < this.next; ref++) this.#entries.delete(ref);
    this.next = next;
  }

  /**
   * @param {Element} element @param {Shown} shown
   * @param {(before: Shown) => boolean} isSame If it no longer stands for the same item, it gets a new ref.
   */
  refOf(element, shown, isSame) {
    const known = this.#refs.get(element) ?? -1;
    const entry = this.#entries.get(known);
    if (entry?.element.deref() === element) {
      if (isSame(entry.shown)) {
        entry.shown = shown;
        return known;
      }
      // A recycled row is a new thing to the agent, and its old ref must stay stale even if the row comes back.
      this.#entries.delete(known);
    }
    if (this.size >= this.#sweepSize) this.#sweep();
    this.#refs.set(element, this.next);
    this.#entries.set(this.next, { element: new WeakRef(element), shown });
    return this.next++;
  }

  /** Gives a ref to the element that has replaced its own. @param {number} ref @param {Element} element @param {Shown} shown */
  move(ref, element, shown) {
    this.#refs.set(element, ref);
    this.#entries.set(ref, { element: new WeakRef(element), shown });
  }

  /** @param {number} ref */
  get(ref) {
    const entry = this.#entries.get(ref);
    const element = entry?.element.deref();
    return entry && element && { element, shown: entry.shown };
  }

  /** Frees the refs of collected elements. One that is only detached keeps its ref, as the page may put it back. */
  #sweep() {
    for (const [ref, { element }] of this.#entries) if (!element.deref()) this.#entries.delete(ref);
    this.#sweepSize = Math.max(this.size * 2, FIRST_SWEEP_SIZE);
  }
}
