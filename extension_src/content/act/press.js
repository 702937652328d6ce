// What becomes of a target between a press and its release. A press moves the focus, and the message that a field
// shows on being left pushes the button from under the pointer: the browser then clicks what is around both.

import { currentAction, failAction, noteForAction, withdrawNote } from "../core/action.js";
import { BUBBLING } from "../dom/events.js";
import { deepElementFromPoint } from "../dom/flat-tree.js";
import { boxesInView } from "../dom/geometry.js";
import { safeDom } from "../dom/safe-dom.js";
import { isDisabled, isVisible } from "../dom/visibility.js";
import { hitTest, receivesPointer } from "./hit-test.js";

/** @import { Failure } from "../../shared/failure.js" */
/** @import { ChosenTarget } from "./chosen-target.js" */
/** @import { Point } from "../../shared/protocol.js" */

export class Press {
  /** Made just before the page hears of the press. @param {Element} element @param {Point} point */
  constructor(element, point) {
    this.element = element;
    this.point = point;
    this.pressed = deepElementFromPoint(point.x, point.y) ?? element;
    this.box = safeDom.rect(this.pressed);
  }

  /** "moved" should still get its click. "lost" was covered or removed, as by a menu that acts on the press alone. */
  checkRelease() {
    const { element, pressed, box } = this;
    if (hitTest(element, this.point) !== "miss") return "kept";
    if (!safeDom.connected(pressed) || !isVisible(pressed) || isDisabled(element)) return "lost";
    const { x, y } = safeDom.rect(pressed);
    const isCovered = boxesInView(pressed).length > 0 && !receivesPointer(pressed);
    return (x === box.x && y === box.y) || isCovered ? "lost" : "moved";
  }
}

const LOST_CLICK = /** @type {const} */ ({ code: "clickLost" });

export function noteLostClick() {
  noteForAction(LOST_CLICK);
}

/** @type {Failure | undefined} */
let withheldClick;

/** The target has changed with the button down. The page has seen the press, so it is not sent again.
 * @param {ChosenTarget} chosen */
export function withholdClick(chosen) {
  withheldClick = chosen.failure("it was pressed, but the rest of the click was kept from the page");
  failAction(withheldClick);
  // Pages end what a press began on this event.
  chosen.element.dispatchEvent(new PointerEvent("pointercancel", { ...BUBBLING, pointerId: 1, pointerType: "mouse" }));
}

/** For an action that has seen the effect of its presses. */
export function withdrawLostClicks() {
  withdrawNote(LOST_CLICK);
  if (currentAction()?.failure === withheldClick) failAction(undefined);
}
