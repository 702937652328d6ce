// What a script does to an element without a pointer or keys.

import { platform } from "../../platform/content.js";
import { noteArrival } from "../core/action.js";
import { retrying } from "../core/retry.js";
import { editingHostOf, focusedElement, isTextField } from "../dom/editable.js";
import { CANCELABLE } from "../dom/events.js";
import { scrollToElement } from "../dom/geometry.js";
import { controlOfLabel } from "../dom/labels.js";
import { fireSelectionChange, selectAllIn } from "../input/caret.js";
import { afterFocusHandlers, moveFocus } from "../input/focus.js";
import { targetElement } from "../locator/targets.js";
import { beginAction } from "./action.js";
import { waitForActionable } from "./actionability.js";
import { takeFocus } from "./focus.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { ElementAction, ElementActionOperationArgs, ElementRequest } from "../../shared/protocol.js" */

/** By the types that each interface serves. Any other type makes a plain `Event`, or with `detail` a `CustomEvent`. */
const EVENT_INTERFACES = {
  MouseEvent: /^(mouse(?!wheel)|(aux|dbl)?click$|contextmenu$)/,
  PointerEvent: /^(got|lost)?pointer/,
  KeyboardEvent: /^key(down|up|press)$/,
  FocusEvent: /^(focus(in|out)?|blur)$/,
  DragEvent: /^(drag|drop$)/,
  WheelEvent: /^wheel$/,
  TouchEvent: /^touch(start|move|end|cancel)$/,
};

/** @param {ElementRequest} request */
function createEvent({ type, init }) {
  const name = Object.entries(EVENT_INTERFACES).find(([, types]) => types.test(type))?.[0];
  // Firefox has no `TouchEvent` without a touch screen.
  const Interface = (name && Reflect.get(window, name)) || ("detail" in init ? CustomEvent : Event);
  return new Interface(type, { ...CANCELABLE, ...platform.cloneIntoPage(init) });
}

/** @param {Element} element */
function selectAllText(element) {
  const control = (element instanceof HTMLLabelElement && controlOfLabel(element)) || element;
  if (isTextField(control)) {
    takeFocus(control);
    return selectAllIn(control);
  }
  moveFocus(editingHostOf(control) ?? null);
  getSelection()?.selectAllChildren(control);
  fireSelectionChange();
}

/** @type {Record<ElementAction, (element: Element, request: ElementRequest) => unknown>} */
const ELEMENT_ACTIONS = {
  focus: takeFocus,
  blur: (element) => focusedElement() === element && moveFocus(null),
  selectText: selectAllText,
  // Being within the viewport is not enough inside a scroller.
  scrollIntoViewIfNeeded: (element) => scrollToElement(element, "nearest"),
  dispatchEvent: (element, request) => EventTarget.prototype.dispatchEvent.call(element, createEvent(request)),
};

/** @param {ElementActionOperationArgs} args @param {PageCall} call */
export async function elementAction({ target, request }, call) {
  const needsVisible = request.action === "selectText" || request.action === "scrollIntoViewIfNeeded";
  const element = needsVisible
    ? (await waitForActionable(target, { enabled: false }, call)).element
    : await retrying(call, () => targetElement(target));
  call.check();
  beginAction(call);
  noteArrival(call);
  ELEMENT_ACTIONS[request.action](element, request);
  await afterFocusHandlers();
}
