// The element that an action has settled on. Time passes between that and the input, in which a list may give the
// element to another item, so whatever delivers input asks here first.

import { Failure, quote } from "../../shared/failure.js";
import { descriptionOf, showsSameItem } from "../dom/description.js";
import { targetElement } from "../locator/targets.js";

/** @import { Target } from "../../shared/protocol.js" */

export class ChosenTarget {
  #target;

  /** @param {Element} element @param {Target} target What led to it. */
  constructor(element, target) {
    this.element = element;
    this.description = descriptionOf(element);
    this.#target = target;
  }

  /** Whether it stands for another item by now. One that has left the page gets no input anyway. */
  hasChanged() {
    const { element, description } = this;
    if (this.#target.x !== undefined || this.#target.focused || !element.isConnected) return false;
    const now = descriptionOf(element);
    return !showsSameItem(element, description, now) || (now.name !== description.name && this.#hasNameMoved());
  }

  /** A label may change under the pointer, but then no other element takes it over. */
  #hasNameMoved() {
    try {
      const found = targetElement(this.#target);
      return found !== this.element && descriptionOf(found).name === this.description.name;
    } catch {
      return false;
    }
  }

  /** @param {string} [outcome] What became of the input. */
  failure(outcome = "no more input was sent to it") {
    const { name } = this.description;
    const subject = name ? `the target ${quote(name)}` : "the target";
    return new Failure("stale_ref", `${subject} came to stand for another item, so ${outcome}. Take a new snapshot.`);
  }

  check() {
    if (this.hasChanged()) throw this.failure();
  }
}
