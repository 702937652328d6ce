// Typing, native choices and uploads. A page's script can make the browser send trusted `input` events, with
// `execCommand` or a checkbox's `click()`, so those count only after a `beforeinput` or the person's own press.

import { MASK } from "../../shared/secret-text.js";
import { offersOptions } from "../controls/custom-select.js";
import { optionLabel } from "../controls/options.js";
import { editingHostOf, editorAroundHiddenInput, isTextField } from "../dom/editable.js";
import { flatClosest } from "../dom/flat-tree.js";
import { formOwnerOf, isFileInput } from "../dom/forms.js";
import { laidOutText, safeDom } from "../dom/safe-dom.js";
import { isBoxOfCode, isSecret } from "../dom/secrets.js";
import { isVisible } from "../dom/visibility.js";
import { fingerprintOf } from "../locator/fingerprint.js";
import { addHoversFor } from "./hovers.js";
import { addStep, amendStep, keepTypedSecret, lastStep, pageSecretMasker, withdrawStep } from "./steps.js";
import { eventTarget, pressedElement } from "./targets.js";

/** @import { Fingerprint } from "../../shared/protocol.js" */
/** @import { Captured } from "./steps.js" */

const GESTURE_MS = 1000;
// An input mask or an editor writes its text a moment after the event.
const REREAD_MS = 50;

/** @type {{element: Element, at: number} | undefined} */
let gesture;
/** @type {WeakSet<Element>} */
const recordedFields = new WeakSet();
/** @type {Captured | undefined} The edit that the browser has announced, and is about to make. */
let announced;

/** The person has pressed a button or a key on it. @param {Element} element */
export function noteGesture(element) {
  gesture = { element, at: Date.now() };
}

/** A code editor's hidden field holds only the latest keys. @param {Element} element */
export function takesOnlyKeys(element) {
  return editorAroundHiddenInput(element, true) !== undefined;
}

/** @param {Element} field */
export function textOf(field) {
  return field instanceof HTMLInputElement || isTextField(field) ? field.value : laidOutText(field).replace(/\n$/, "");
}

/** The step for a field, which goes on while nothing else is done. @param {Element} field @param {string} tool */
function stepIn(field, tool) {
  if (lastStep()?.onlyFocuses && lastStep()?.element === field) withdrawStep(lastStep());
  const last = lastStep();
  recordedFields.add(field);
  const isBox = (/** @type {unknown} */ one) => isTextField(one) && isBoxOfCode(one);
  const goesOn = last?.element === field ? last.step.tool === tool : isBox(field) && isBox(last?.element);
  if (last && goesOn && last.step.tool !== "press") return last;
  addHoversFor(field);
  return addStep({ tool, args: {}, targets: [fingerprintOf(field)] }, field);
}

/** @param {Captured} captured @param {Element} field */
function readText(captured, field) {
  const text = textOf(field);
  const [target] = /** @type {Fingerprint[]} */ (captured.step.targets);
  if (isSecret(field)) keepTypedSecret(captured, text);
  if (target.secret || isSecret(field) || (text && pageSecretMasker()(text) === MASK)) {
    return amendStep(captured, { tool: "fill", args: {}, targets: [{ ...target, value: undefined, secret: true }] });
  }
  amendStep(captured, { args: captured.step.tool === "type" ? { text, clear: true } : { text } });
}

/** @param {Element} field */
export function recordTyping(field) {
  // `fill` would choose one of the suggestions by itself, and the person's own choice is their next step.
  const captured = stepIn(field, offersOptions(field) && !isSecret(field) ? "type" : "fill");
  readText(captured, field);
  const reread = () => {
    clearTimeout(timer);
    // A page that has taken the text has also emptied the field.
    if (textOf(field) || !isTextField(field)) readText(captured, field);
  };
  const timer = setTimeout(() => {
    if (captured.finish === reread) captured.finish = undefined;
    if (lastStep() === captured) reread();
  }, REREAD_MS);
  captured.finish = reread;
  return captured;
}

/** @param {InputEvent} event */
export function onBeforeInput(event) {
  const target = eventTarget(event);
  const field = isTextField(target) ? target : editingHostOf(target);
  // Enter in a line of text announces a line break, which never comes.
  const submits = field instanceof HTMLInputElement && /LineBreak|Paragraph/.test(event.inputType);
  if (!field || submits || takesOnlyKeys(field)) return;
  if (lastStep()?.step.tool === "press" && /LineBreak|Paragraph/.test(event.inputType)) withdrawStep(lastStep());
  announced = recordTyping(field);
}

/** @param {Event} event */
export function onInput(event) {
  const field = eventTarget(event);
  if (field instanceof HTMLSelectElement) {
    amendStep(stepIn(field, "select"), { args: { labels: [...field.selectedOptions].map(optionLabel) } });
  } else if (isFileInput(field)) {
    recordUpload(field);
  } else if (isTextField(field) || editingHostOf(field)) {
    const edited = announced;
    announced = undefined;
    if (edited && edited === lastStep()) readText(edited, editingHostOf(field) ?? field);
    else if (field.matches(":autofill") || (field.matches("[type=number], [list]") && gesture?.element === field))
      recordTyping(field);
  } else if (field.matches("input:not([type=checkbox], [type=radio])")) recordTyping(field);
}

/** Before a form is sent: what the browser or a password manager has filled in. @param {Element} control */
export function recordAutofilled(control) {
  const form = formOwnerOf(control);
  for (const field of form ? safeDom.all(form, "input") : []) {
    if (!isTextField(field) || recordedFields.has(field) || field.value === field.defaultValue) continue;
    if (field.matches(":autofill, [type=password], [autocomplete~=username]") && isVisible(field)) recordTyping(field);
  }
}

/** @param {MouseEvent} event */
export function onCheckableClick(event) {
  const [first] = event.composedPath();
  const box = first instanceof HTMLInputElement ? first : eventTarget(event);
  if (!(box instanceof HTMLInputElement && /^(checkbox|radio)$/.test(box.type))) return;
  const touched = gesture && Date.now() - gesture.at < GESTURE_MS ? gesture.element : undefined;
  const isSibling = touched instanceof HTMLInputElement && touched.type === "radio" && touched.name === box.name;
  if (!touched || !(isSibling || checkableAt(touched) === box)) return;
  gesture = undefined;
  // Arrow keys pass over the radio buttons between.
  if (isSibling && touched !== box && lastStep()?.element === touched) withdrawStep(lastStep());
  addHoversFor(box);
  addStep({ tool: "set_checked", args: { checked: box.checked }, targets: [fingerprintOf(box)] }, box);
}

/** The native checkbox or radio button that a press on an element works. @param {Element} element */
export function checkableAt(element) {
  const around = flatClosest(element, (one) => safeDom.matches(one, "input, label, a[href], button"));
  const control = around instanceof HTMLLabelElement ? around.control : around;
  return control?.matches("input[type=checkbox], input[type=radio]") ? control : undefined;
}

/** @param {FileList | null | undefined} files */
function uploadArgs(files) {
  return { files: [...(files ?? [])].map(({ name }) => name) };
}

/** A button that opened the chooser is the target, as its input may exist only meanwhile. @param {HTMLInputElement} input */
function recordUpload(input) {
  const last = lastStep();
  const args = uploadArgs(input.files);
  if (!args.files.length) return;
  const isOpener = last?.step.tool === "click" && last.element === pressedElement(gesture?.element ?? input);
  if (last && isOpener) {
    withdrawStep(last);
    addStep({ tool: "upload", args, targets: last.step.targets }, input);
  } else if (input.isConnected) addStep({ tool: "upload", args, targets: [fingerprintOf(input)] }, input);
}

/** @param {Event} event */
export function onDetachedChooser(event) {
  const input = /** @type {MouseEvent} */ (event).relatedTarget;
  if (isFileInput(input))
    input.addEventListener("input", (chosen) => chosen.isTrusted && recordUpload(input), { once: true });
}

/** @param {DragEvent} event */
export function onFileDrop(event) {
  const zone = pressedElement(eventTarget(event));
  const args = uploadArgs(event.dataTransfer?.files);
  // A picture that is dragged within the page is a file too.
  if (!args.files.length || isFileInput(zone) || event.dataTransfer?.types.includes("text/html")) return;
  addStep({ tool: "upload", args, targets: [fingerprintOf(zone)] }, zone);
}
