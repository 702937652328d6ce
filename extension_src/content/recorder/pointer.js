// Clicks, custom choices and drags. A press is a click from the start, before the page can change its target, and is
// corrected if it turns out to be something else.

import { roleOf } from "../aria/roles.js";
import { checkedStateOf } from "../aria/states.js";
import { offersOptions } from "../controls/custom-select.js";
import { optionLabel } from "../controls/options.js";
import { focusedElement, takesText } from "../dom/editable.js";
import { flatClosest, flatContains, flatPath } from "../dom/flat-tree.js";
import { safeDom } from "../dom/safe-dom.js";
import { fingerprintOf } from "../locator/fingerprint.js";
import { checkableAt, noteGesture, recordAutofilled, takesOnlyKeys } from "./edits.js";
import { addHoversFor, forgetTrail } from "./hovers.js";
import { addStep, amendStep, lastStep, withdrawStep } from "./steps.js";
import { eventTarget, heldModifiers, pressedElement } from "./targets.js";

/** @import { Fingerprint, RecordedStep } from "../../shared/protocol.js" */
/** @import { Captured } from "./steps.js" */

/**
 * @typedef {object} Press
 * @property {Captured} captured
 * @property {Element} element
 * @property {Element[]} around The element and its ancestors, as they were.
 * @property {PointerEvent} down
 * @property {DOMRect} box
 * @property {boolean} [isNative] The browser's own drag and drop has begun.
 * @property {{element: Element, fingerprint: Fingerprint}} [over] The last thing under the pointer that is not dragged.
 */

// What these come to hold is the step, and edits.js sees that.
const SET_BY_BROWSER =
  "select, select *, input:is([type=file], [type=range], [type=color], [type^=date], [type=time], [type=month], [type=week])";
const OPENERS = "[role=combobox], [aria-haspopup=listbox]";
const DRAG_PIXELS = 10;

/** @type {Press | undefined} */
let press;
/** @type {WeakMap<Captured, Fingerprint>} The custom select that a click has opened. */
const openedSelects = new WeakMap();

/** @param {MouseEvent} event @param {DOMRect} box */
function positionIn({ clientX, clientY }, box) {
  return { x: Math.round(clientX - box.left), y: Math.round(clientY - box.top) };
}

/** An option that is pressed in the list that the last click opened makes one `select` of the two. @param {Element} option */
function recordChoice(option) {
  const last = lastStep();
  const select = last && openedSelects.get(last);
  if (!select || roleOf(option) !== "option" || safeDom.closest(option, "[aria-multiselectable=true]")) return false;
  withdrawStep(last);
  addStep({ tool: "select", args: { labels: [optionLabel(option)] }, targets: [select] }, option);
  return true;
}

/** @param {PointerEvent} event @param {Element} element @returns {RecordedStep} */
function pressStep(event, element) {
  const [targets, modifiers] = [[fingerprintOf(element)], heldModifiers(event)];
  const [role, state] = [roleOf(element), checkedStateOf(element)];
  if (/^(checkbox|switch|radio)$/.test(role) && typeof state === "boolean" && !event.button && !modifiers.length)
    return { tool: "set_checked", args: { checked: role === "radio" || !state }, targets };
  const args = {
    button: event.button === 1 ? "middle" : undefined,
    modifiers: modifiers.length ? modifiers : undefined,
    position: safeDom.tag(element) === "canvas" ? positionIn(event, safeDom.rect(element)) : undefined,
  };
  return { tool: "click", args, targets };
}

/** @param {PointerEvent} event @param {Element} hit */
function isOnScrollbar({ offsetX, offsetY }, hit) {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = hit;
  return (
    (scrollHeight > clientHeight && offsetX >= clientWidth && clientWidth > 0) ||
    (scrollWidth > clientWidth && offsetY >= clientHeight && clientHeight > 0)
  );
}

/** @param {PointerEvent} event */
export function onPointerDown(event) {
  press = undefined;
  const hit = eventTarget(event);
  noteGesture(hit);
  if (event.button > 1 || !event.isPrimary || checkableAt(hit) || isOnScrollbar(event, hit)) return;
  const pressed = pressedElement(hit);
  const label = safeDom.matches(pressed, "a, button") ? null : safeDom.closest(pressed, "label");
  const control = label instanceof HTMLLabelElement ? label.control : null;
  if (safeDom.matches(control ?? pressed, `${SET_BY_BROWSER}, html, :disabled`)) return;
  const element = control && takesText(control) ? control : pressed;
  if (recordChoice(element)) return forgetTrail();
  if (safeDom.matches(element, "button, input[type=submit], input[type=image]")) recordAutofilled(element);
  addHoversFor(hit);
  forgetTrail();
  const captured = addStep(pressStep(event, element), element);
  captured.onlyFocuses = takesText(element) && !takesOnlyKeys(element) && !offersOptions(element);
  const opener = flatClosest(element, (one) => safeDom.matches(one, OPENERS));
  if (opener) openedSelects.set(captured, fingerprintOf(opener));
  press = { captured, element, around: flatPath(element), down: event, box: safeDom.rect(element) };
}

/** @param {MouseEvent} event @param {Press} from */
function hasMoved({ clientX, clientY }, { down }) {
  return Math.hypot(clientX - down.clientX, clientY - down.clientY) > DRAG_PIXELS;
}

/** @param {MouseEvent} event */
export function onDragMove(event) {
  if (!press || !hasMoved(event, press)) return;
  const { element, around } = press;
  const text = safeDom.text(element).trim();
  // A copy of what is dragged often follows the pointer, or holds its new place.
  const isDragged = (/** @type {Element} */ one) =>
    flatContains(element, one) || (text !== "" && safeDom.text(one).trim() === text);
  const root = /** @type {Document} */ (element.isConnected ? safeDom.root(element) : document);
  const hit = root.elementsFromPoint(event.clientX, event.clientY).find((one) => !isDragged(one));
  const under = hit && pressedElement(hit);
  if (!under || around.includes(under) || under === press.over?.element) return;
  // Once the dragged item has moved into a list, the pointer is over that item, and so over the list.
  if (press.over && flatContains(under, element)) return;
  press.over = { element: under, fingerprint: fingerprintOf(under) };
}

/** @param {MouseEvent} event @param {Press} ended */
function recordDrag(event, { captured, element, around, down, box, over, isNative }) {
  const [from] = /** @type {Fingerprint[]} */ (captured.step.targets);
  const done = { texts: undefined, alerts: undefined };
  if (roleOf(element) === "slider" && element.ariaValueNow) {
    return amendStep(captured, { ...done, tool: "fill", args: { text: element.ariaValueNow } });
  }
  const selectsText = !isNative && getSelection()?.isCollapsed === false && !wasMoved(element, box);
  if (selectsText) return withdrawStep(captured);
  if (over) return amendStep(captured, { ...done, tool: "drag", args: {}, targets: [from, over.fingerprint] });
  // It went nowhere that has a name, as on a canvas or along a track.
  const area = wasMoved(element, box) ? (around[1] ?? element) : element;
  const args = { position: positionIn(down, box), toPosition: positionIn(event, safeDom.rect(area)) };
  amendStep(captured, { ...done, tool: "drag", args, targets: [from, area === element ? from : fingerprintOf(area)] });
}

/** Whether the page has moved it. @param {Element} element @param {DOMRect} before */
function wasMoved(element, before) {
  const { x, y } = safeDom.rect(element);
  return x !== before.x || y !== before.y;
}

/** @param {PointerEvent} event */
export function onPointerUp(event) {
  const ended = press;
  press = undefined;
  if (!ended) return;
  forgetTrail();
  const { captured, element, box } = ended;
  const isStillOn = flatContains(element, eventTarget(event)) && !wasMoved(element, box) && !ended.over;
  const isDrag = hasMoved(event, ended) && !takesText(element) && !(isStillOn && safeDom.matches(element, "a, button"));
  if (isDrag) return recordDrag(event, ended);
  // Such a widget hands the focus to a hidden input, which is what has its name.
  const focused = focusedElement();
  if (!openedSelects.has(captured) && safeDom.matches(focused, OPENERS) && roleOf(element) === "generic")
    openedSelects.set(captured, fingerprintOf(focused));
}

/** A finger that scrolls, or the start of the browser's own drag. */
export function onPointerCancel() {
  if (press?.isNative) return;
  withdrawStep(press?.captured);
  press = undefined;
}

export function onDragStart() {
  if (press) press.isNative = true;
}

/** @param {DragEvent} event */
export function onDragEnd(event) {
  if (!press?.isNative) return;
  if (event.type === "drop") onDragMove(event);
  const ended = press;
  press = undefined;
  // A list that sorts itself during the drag may accept no drop.
  if (event.type === "drop" || wasMoved(ended.element, ended.box)) recordDrag(event, ended);
  else withdrawStep(ended.captured);
}

export function onDoubleClick() {
  const second = lastStep();
  if (second?.step.tool !== "click") return;
  withdrawStep(second);
  const first = lastStep();
  if (first?.step.tool !== "click" || first.element !== second.element) addStep(second.step, second.element, second.at);
  else
    amendStep(first, { args: { ...first.step.args, clickCount: 2 }, dialog: second.step.dialog ?? first.step.dialog });
}

/** Only a menu of the page's own is a step. @param {MouseEvent} event */
export function onContextMenu(event) {
  const element = pressedElement(eventTarget(event));
  const [targets, at] = [[fingerprintOf(element)], Date.now()];
  setTimeout(
    () => event.defaultPrevented && addStep({ tool: "click", args: { button: "right" }, targets }, element, at),
  );
}
