// What becomes of a target between a press and its release. A press moves the focus, and the message that a field
// shows on being left pushes the button from under the pointer: the browser then clicks what is around both.

class Press {
  /** Made just before the page hears of the press. @param {Element} element @param {Point} point */
  constructor(element, point) {
    this.element = element;
    this.point = point;
    this.pressed = deepElementFromPoint(point.x, point.y) ?? element;
    this.box = safeDom.rect(this.pressed);
  }

  /** "moved" is still owed its click. "lost" was covered or removed, as by a menu that acts on the press alone. */
  judgeRelease() {
    const { element, pressed, box } = this;
    if (judgeSpot(element, this.point) !== "miss") return "kept";
    if (!safeDom.connected(pressed) || !isVisible(pressed) || isDisabled(element)) return "lost";
    const { x, y } = safeDom.rect(pressed);
    const isCovered = boxesInView(pressed).length > 0 && !isInSight(pressed);
    return (x === box.x && y === box.y) || isCovered ? "lost" : "moved";
  }
}

function noteLostClick() {
  noteForAction("the target was pressed, but the page changed before a click event could follow");
}
