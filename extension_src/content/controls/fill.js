// `fill`: recognises the kind of control, and hands over to that kind's module. Each is a generator that operates the
// control, reads it back and tries a slower way if need be. It yields the input that only the background can make.

import { Failure, failedWith, quote } from "../../shared/failure.js";
import { settle } from "../act/action.js";
import { checkEnabled } from "../act/actionability.js";
import { showCursor } from "../act/cursor.js";
import { waitForEditable } from "../act/editable-target.js";
import { takesNoText } from "../act/focus.js";
import { receivesPointer } from "../act/hit-test.js";
import { describe } from "../aria/describe.js";
import { nameOf } from "../aria/names.js";
import { currentAction } from "../core/action.js";
import { emit } from "../core/port.js";
import { comparableText } from "../core/text.js";
import { editingHostOf, isTextField, takesText } from "../dom/editable.js";
import { editorText } from "../dom/editor-text.js";
import { flatContains } from "../dom/flat-tree.js";
import { referencedBy } from "../dom/labels.js";
import { refOf } from "../dom/refs.js";
import { safeDom } from "../dom/safe-dom.js";
import { isVisible, openModal } from "../dom/visibility.js";
import { controlOf } from "../locator/retarget.js";
import { fillCheckable, isCheckable, isRadioGroup } from "./checkable.js";
import { isCustomSelect, offersOptions } from "./custom-select.js";
import { expectCellToFollow, fillCell, hasOpenEditor, isCell } from "./grid-cell.js";
import { CUSTOM_OPTIONS } from "./option-list.js";
import { fillPicked, isPickerInput } from "./picker.js";
import { rejectedValue } from "./read-back.js";
import { rememberField } from "./redrawn-fields.js";
import { fillSegments, segmentsOf } from "./segments.js";
import { choiceControlOf } from "./select.js";
import { boxOf, textsIn } from "./select-box.js";
import { fillSlider, isSlider } from "./slider.js";
import { beginSuggestions, closeListOf, opensListOnFocus } from "./suggestions.js";
import { fillText } from "./text.js";
import { endWatch } from "./watch.js";

/** @import { FillOptions, FillSteps } from "./read-back.js" */
/** @import { PageCall } from "../core/call.js" */
/** @import { ContinueFillArgs, FieldValue, FillOperationArgs, FillStep, Target } from "../../shared/protocol.js" */

/** @type {WeakMap<object, FillSteps<FillStep>[]>} By action: its fills. */
const fillsOfAction = new WeakMap();

/** @param {FillOperationArgs} args @param {PageCall} call @returns {Promise<FillStep>} */
export async function fill({ target, value, ...options }, call) {
  const { element, point, chosen } = await waitForEditable(target, { editable: "orCustomSelect" }, call);
  const control =
    isRadioGroup(element) || hasOpenEditor(element) ? element : (choiceControlOf(element) ?? controlOf(element));
  checkNotPartOfText(element, target);
  checkEnabled(control, { editable: "orCustomSelect" });
  noteIfBehindModal(control);
  showCursor(control, point);
  const fills = currentFills();
  return nextStep(fills.push(fillControl(control, value, { ...options, call, chosen })) - 1);
}

/** The field that was meant may be the dialog's, under another name. @param {Element} control */
function noteIfBehindModal(control) {
  const modal = openModal()?.element;
  if (!modal || flatContains(modal, control) || !isVisible(control) || receivesPointer(control)) return;
  emit("note", { code: "fieldBehindModal", control: describe(control) });
}

/** A word in an editor does not name it, and filling would replace all of its text. @param {Element} element @param {Target} target */
function checkNotPartOfText(element, { name }) {
  const editor = name && element instanceof HTMLElement && element.isContentEditable && editingHostOf(element);
  if (!editor || comparableText(editorText(editor)) === comparableText(name)) return;
  const has = (/** @type {string} */ text) =>
    comparableText(text).toLowerCase().includes(comparableText(name).toLowerCase());
  if (has(nameOf(editor)) || !has(safeDom.text(element))) return;
  throw new Failure(
    "not_found",
    `no field has the name ${quote(name)}, which is only a word in ${describe(editor)}. Pass a ref.`,
  );
}

/** @param {ContinueFillArgs} args @returns {Promise<FillStep>} */
export async function continueFill(args) {
  const step = await nextStep(args.fillId);
  return args.settle && !step.next ? { ...step, settled: await settle({ waitForChange: false }) } : step;
}

function currentFills() {
  const action = currentAction();
  if (!action) throw new Failure("stale_ref", "the page changed while the value was being set. Take a new snapshot.");
  if (!fillsOfAction.has(action)) fillsOfAction.set(action, []);
  return /** @type {FillSteps<FillStep>[]} */ (fillsOfAction.get(action));
}

/** @param {number} fillId @returns {Promise<FillStep>} */
async function nextStep(fillId) {
  const { done, value: step } = await currentFills()[fillId].next();
  return done ? step : { ...step, fillId };
}

/** @param {Element} control @param {FieldValue} value @param {FillOptions} options @returns {FillSteps<FillStep>} */
async function* fillControl(control, value, options) {
  const ref = refOf(control);
  const text = String(value).replace(/\r\n?/g, "\n");
  endWatch(control);
  rememberField(ref, control);

  if (isRadioGroup(control) || isCheckable(control)) return fillCheckable(control, text);
  if (
    control instanceof HTMLSelectElement ||
    isCustomSelect(control) ||
    (Array.isArray(value) && offersOptions(control))
  ) {
    return { next: "choose", ref, choice: { by: "label", wanted: Array.isArray(value) ? value : [text] } };
  }
  if (isCell(control) && !segmentsOf(control).length) {
    const fillEditor = (/** @type {Element} */ editor) =>
      fillControl(editor, value, { ...options, watch: false, leave: undefined, chosen: undefined, inCell: true });
    return { ref, note: yield* fillCell(control, text, options, fillEditor) };
  }
  if (typeof value !== "string") throw rejectedValue(control, "takes text. Pass its value as a string.");
  if (segmentsOf(control).length) return { ref, note: yield* fillSegments(control, text, options) };
  if (isSlider(control)) return { ref, note: yield* fillSlider(control, text, options) };
  if (isPickerInput(control)) return { ref, note: await fillPicked(control, text, options) };
  const opensList = !offersOptions(control) && text.trim() !== "" && opensListOnFocus(control, text);
  if (isTextField(control) && (opensList || offersOptions(control)) && text.trim()) {
    const { list } = beginSuggestions(control, text, options);
    if (opensList) list.wasOpen = list.isPermanent = false;
    // Leaving it now would close its list.
    const choice = { by: /** @type {const} */ ("label"), wanted: [text] };
    try {
      const note = yield* fillText(control, text, { ...options, leave: undefined, watch: false });
      return { next: "suggest", ref, note, choice };
    } catch (error) {
      // A field that takes only options may empty itself on `change`.
      if (!failedWith(error, "value_rejected") || control.value || !control.isConnected) throw error;
      return { next: "choose", ref, choice };
    }
  }
  if (!takesText(control)) throw takesNoText(control);
  const showsOldValue = options.watch ? expectCellToFollow(control, text) : undefined;
  const note = yield* fillText(control, text, options);
  if (await showsOldValue?.()) return { ref, note: { code: "cellUnchanged" } };
  // The field may only search, with the choice drawn beside it.
  const [drawn] = offersOptions(control) ? textsIn(boxOf(control), isInList) : [];
  if (drawn && options.leave) return { next: "choose", ref, choice: { by: "label", wanted: [] } };
  if (drawn) return { ref, note: { code: "choiceStillShown" } };
  if (!text && options.leave) await closeListOf(control);
  // Some fields say that they have a list only once it is open.
  const hasList = text.trim() && control instanceof HTMLInputElement && showsList(control);
  return { ref, note: note ?? (hasList ? { code: "noOptionChosen" } : undefined) };
}

/** @param {HTMLInputElement} input */
function showsList(input) {
  const [active] = referencedBy(input, "aria-activedescendant");
  return input.ariaExpanded === "true" || Boolean(active?.matches("[role=option]") && active.checkVisibility());
}

/** @param {Element} element */
function isInList(element) {
  return element.closest(`[role=listbox], ${CUSTOM_OPTIONS}`) !== null;
}
