// The operations that press keys: giving the target the focus, and keeping text out of anything else.

import { Failure } from "../../shared/failure.js";
import { beginAction } from "../act/action.js";
import { checkEnabled, waitForActionable } from "../act/actionability.js";
import { checkActiveItem } from "../act/active-item.js";
import { showCursor } from "../act/cursor.js";
import { waitForEditable } from "../act/editable-target.js";
import {
  enterCanvasAround,
  focusInOtherFrame,
  focusLost,
  getsTrustedKeys,
  takeFocus,
  takesNoText,
} from "../act/focus.js";
import { confirmTrustedKey, startKeyInterceptor } from "../act/key-interceptor.js";
import { leaveNumberBeforeEnter, returnToLeftField } from "../act/leave.js";
import { expectProbe } from "../act/probe.js";
import { describe } from "../aria/describe.js";
import { noteArrival } from "../core/action.js";
import { emit } from "../core/port.js";
import { afterPageFrame, nextTask } from "../core/waiting.js";
import {
  editingHostOf,
  editorAroundHiddenInput,
  focusedElement,
  isTextField,
  takesFocus,
  takesText,
} from "../dom/editable.js";
import { flatPath } from "../dom/flat-tree.js";
import { CUSTOM_SELECTS, PICKED_FORMATS, PRESSED_BY_KEY } from "../dom/forms.js";
import { frameElementOf, frameIdOf, isFrameElement, pairFrames } from "../dom/frames.js";
import { CELLS } from "../dom/rows.js";
import { beginEdit } from "../input/change-event.js";
import { deleteContents, selectContents } from "../input/contents.js";
import { afterFocusHandlers, moveFocus } from "../input/focus.js";
import { domKeystroke } from "../input/keyboard.js";
import { tabFrom } from "../input/tab-order.js";
import { controlOf } from "../locator/retarget.js";
import { targetElement } from "../locator/targets.js";
import { TypedText } from "./typed-text.js";

/** @import { ChosenTarget } from "../act/chosen-target.js" */
/** @import { PageCall } from "../core/call.js" */
/** @import { KeyOutcome } from "../input/keyboard.js" */
/** @import { ContinueTabArgs, KeyArgs, KeyResult, Keystroke, PrepareKeysArgs } from "../../shared/protocol.js" */
/** @import { PreparedKeys, TargetArgs } from "../../shared/protocol.js" */

// Letters choose or edit in these, though they are no text fields.
const TAKES_LETTERS = `${CELLS}, ${CUSTOM_SELECTS}, select, input, iframe, [role=option], [role=spinbutton]`;

/**
 * @typedef {object} Typing
 * @property {Element | undefined} pinned the only element that may get the keys; none to follow the focus
 * @property {boolean} text whether the keys are text, rather than one key for the page to interpret
 * @property {boolean} edited whether the page has had an `input` event
 * @property {string | undefined} valueBefore
 * @property {TypedText} [typed]
 * @property {ChosenTarget} [chosen] none without a target
 * @property {boolean} [trusted]
 * @property {boolean} [frameHadFocus]
 */

/** @type {Typing} */
let currentTyping = { pinned: undefined, text: false, edited: false, valueBefore: undefined };

function noteTypedInput() {
  currentTyping.edited = true;
}

/** Before each key of a text. The focus may leave only a full field for the next one, as in a row of code boxes. */
function checkPinnedFocus() {
  const { pinned, chosen, trusted } = currentTyping;
  chosen?.check();
  if (pinned && trusted) {
    // A frame in another process hears a moment late that it has been given the focus.
    if (getsTrustedKeys()) currentTyping.frameHadFocus = true;
    else if (currentTyping.frameHadFocus) throw focusInOtherFrame(pinned);
  }
  const focused = focusedElement();
  if (!pinned || focused === pinned) return;
  const full = isTextField(pinned) && pinned.maxLength > 0 && pinned.value.length >= pinned.maxLength;
  if (!full || !isTextField(focused)) throw focusLost(pinned);
  currentTyping.pinned = focused;
}

/**
 * @param {Element} element
 * @param {boolean} trusted
 */
function checkTypable(element, trusted) {
  checkEnabled(element, { editable: true });
  if (takesText(element)) return;
  if (element instanceof HTMLInputElement && element.type in PICKED_FORMATS && !trusted) {
    throw new Failure("unsupported", `only trusted keys reach the parts of ${describe(element)}. Use \`fill\`.`);
  }
  const pressed = `${PRESSED_BY_KEY}, a, input:is([type=checkbox], [type=radio], [type=file])`;
  // Keys for the body of a frame that does not have the focus would go to a field of another.
  const isPage = element === document.body && getsTrustedKeys();
  if (element.matches(pressed) || !(takesFocus(element) || isPage)) throw takesNoText(element);
}

/** @param {PrepareKeysArgs} args @param {PageCall} call @returns {Promise<PreparedKeys>} */
export async function prepareKeys({ target, text, clear, trusted, releases, enters }, call) {
  returnToLeftField(Boolean(target.focused));
  const needs = target.focused ? { visible: false, enabled: false } : { editable: text };
  const { element, point, chosen } = target.focused
    ? { element: targetElement(target), point: undefined, chosen: undefined }
    : await (text ? waitForEditable : waitForActionable)(target, needs, call);
  if (point) await enterCanvasAround(element);
  call.check();
  beginAction(call);
  const control = point && element !== document.body ? controlOf(element) : element;
  if (text && (point || control instanceof HTMLInputElement)) checkTypable(control, trusted);
  // Not a note of the action's, which a shortcut that leaves the page would lose.
  if (text && (!point || control === document.body) && !takesText(control) && !control.matches(TAKES_LETTERS))
    emit("note", { code: "noFieldFocused" });
  if (clear && !takesText(control)) throw takesNoText(control);
  if (point) showCursor(control, point);
  const focusedBefore = focusedElement();
  let pinned;
  if (point && (editingHostOf(control) || flatPath(control).some(takesFocus))) pinned = takeFocus(control);
  else if (point) moveFocus(null);
  await afterFocusHandlers();
  if (pinned && !takesText(pinned)) await checkActiveItem(control, focusedBefore);
  if (enters) await leaveNumberBeforeEnter();
  const field = focusedElement();
  const uncleared = isTextField(field) ? field.value : "";
  beginEdit(field);
  if (clear) {
    chosen?.check();
    noteArrival(call);
    await selectContents(control);
    chosen?.check();
    // The page may have selected more than the control, and moved the focus to that.
    if (focusedElement() !== field) throw focusLost(field);
    await deleteContents(control);
    await nextTask();
  }
  const valueBefore = isTextField(pinned) && !editorAroundHiddenInput(pinned, true) ? pinned.value : undefined;
  currentTyping = {
    pinned,
    chosen,
    trusted,
    text,
    edited: false,
    valueBefore,
    typed: text ? new TypedText(focusedElement(), uncleared) : undefined,
  };
  pinned?.addEventListener("input", noteTypedInput, { once: true });
  checkPinnedFocus();
  const probe = trusted && expectProbe();
  if (trusted) startKeyInterceptor(call, { ...currentTyping, releases });
  return { probe };
}

/**
 * What a key has led to.
 * @param {Keystroke} stroke
 * @param {Omit<KeyArgs, "stroke">} progress
 * @returns {Promise<{refocus: boolean}>} whether the next key's frame has to be looked for
 */
async function afterKey(stroke, { last, expectsText, compare }) {
  const { pinned, edited, valueBefore, typed } = currentTyping;
  if (expectsText && !edited && isTextField(pinned) && pinned.value === valueBefore) {
    throw new Failure("value_rejected", `${describe(pinned)} took none of the text. Check what it accepts.`);
  }
  typed?.add(stroke);
  if (compare) await typed?.compare();
  // Enter comes next. Chrome runs none of the page's tasks between quick keys, so its state may not have the text yet.
  if (expectsText && !last) await afterPageFrame().then(nextTask).then(leaveNumberBeforeEnter);
  if (!last) {
    checkPinnedFocus();
    beginEdit(focusedElement());
  }
  return { refocus: !pinned && (stroke.key === "Tab" || isFrameElement(focusedElement())) };
}

/** @param {TargetArgs} args For the focused element. */
export function hasFocusedControl({ target }) {
  const element = targetElement(target);
  return { found: element !== document.body || takesText(element) };
}

/** @param {KeyArgs} args @param {PageCall} call @returns {Promise<KeyResult>} */
export async function confirmKey({ stroke, ...progress }, call) {
  confirmTrustedKey();
  const after = await afterKey(stroke, progress);
  if (!progress.last && !after.refocus) startKeyInterceptor(call, currentTyping);
  return after;
}

/** @param {KeyArgs} args @param {PageCall} call @returns {Promise<KeyResult>} */
export async function pressDomKey({ stroke, ...progress }, call) {
  await afterFocusHandlers();
  checkPinnedFocus();
  const { pinned, text } = currentTyping;
  const focused = focusedElement();
  if (stroke.command.startsWith("paste") && isTextField(focused)) checkEnabled(focused, { editable: true });
  noteArrival(call);
  const { copied, tabTo } = await domKeystroke(stroke, text ? pinned : undefined);
  await nextTask();
  return { ...(await afterKey(stroke, progress)), copied, tabTo: await tabDestination(tabTo) };
}

/**
 * @param {KeyOutcome["tabTo"]} tabTo
 * @returns {Promise<number | "parent" | undefined>}
 */
async function tabDestination(tabTo) {
  if (!(tabTo instanceof Element)) return tabTo;
  if (frameIdOf(tabTo) === undefined) await pairFrames();
  return frameIdOf(tabTo);
}

/**
 * Carries on a Tab that comes from the child frame `from`, or without one from the parent.
 * @param {ContinueTabArgs} args @param {PageCall} call @returns {Promise<number | "parent" | undefined>}
 */
export async function continueTab({ from, backwards }, call) {
  beginAction(call);
  if (from !== undefined && !frameElementOf(from)) await pairFrames();
  return tabDestination(tabFrom(from === undefined ? undefined : frameElementOf(from), backwards));
}
