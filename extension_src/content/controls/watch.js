// Watches filled values until the page is left. One that the page takes back is told of in the next result, and stops
// the agent's next submission of its form. A change that a later press or key asked for is no loss.

import { Failure } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { currentAction, failAction } from "../core/action.js";
import { emit } from "../core/port.js";
import { onRelease } from "../core/release.js";
import { isMoment } from "../core/text.js";
import { focusedElement, isTextField } from "../dom/editable.js";
import { blockEvent, MODIFIER_KEYS } from "../dom/events.js";
import { flatContains, flatPath } from "../dom/flat-tree.js";
import { formOwnerOf, isInSearchForm, submitButtonsOf } from "../dom/forms.js";
import { isPopupEntry } from "../dom/popup-entries.js";
import { isSecret } from "../dom/secrets.js";
import { successorOf } from "../dom/successor.js";
import { isVisible } from "../dom/visibility.js";
import { stopNotingAdditions } from "./shown-elsewhere.js";
import { isBlank, isReformatOf } from "./value-matching.js";

/** @import { Filling } from "./read-back.js" */

// For a result that does not come from this frame, and a change that no event announces.
const POLL_MS = 200;
// A submission that comes later than this after the agent's input is the person's or the page's own.
const SUBMISSION_MS = 1000;
const FIELDS =
  "input:not([type=submit], [type=button], [type=image], [type=reset]), textarea, select, label, [contenteditable], " +
  "[role=checkbox], [role=radio], [role=switch], [role=combobox]";
const CHOICES = "[role=option], [role=gridcell], [role=slider], input[type=range]";
const BUTTONS = "button, input, a, [onclick], [role=button], [role=menuitem]";
// How long a press may take to have its effect, as when a message is cleared once the server has it.
const EFFECT_MS = 5000;
const KEYS_THAT_DO_NOT_EDIT = [...MODIFIER_KEYS, "Tab", "Unidentified"];

/**
 * @typedef {object} Watch
 * @property {Filling} filling
 * @property {string} url The page's, as another view may have a field of the same name.
 * @property {string} seen The control's content when it was last looked at.
 * @property {boolean} [typed] Typing is the way out of a refused `fill`, so its loss stops no form.
 * @property {"button" | "choice" | "field" | "submit"} [cause] What has been used since, and may change the value on purpose.
 * @property {number} [causedAt]
 * @property {{stopsForm: boolean, told: boolean}} [loss]
 */

/** @type {Map<Element, Watch>} */
const watches = new Map();
/** @type {AbortController | undefined} */
let listening;
let isPressed = false;

onRelease(endAllWatches);

function endAllWatches() {
  watches.clear();
  listening?.abort();
  listening = undefined;
  isPressed = false;
  stopNotingAdditions();
}

/** @param {Element} control */
export function endWatch(control) {
  watches.delete(control);
}

/** @param {Filling} filling @param {{typed?: boolean}} [how] */
export function watchValue(filling, { typed } = {}) {
  const { control } = filling;
  watches.set(control, { filling, url: location.href, seen: contentOf(control), typed });
  listening ??= listen();
  // These do not leave a shadow root.
  const root = (formOwnerOf(control) ?? control).getRootNode();
  const options = { capture: true, signal: listening.signal };
  (root === document ? window : root).addEventListener("submit", onSubmit, options);
  (root === document ? window : root).addEventListener("reset", endWatchesOfForm, options);
}

function listen() {
  const controller = new AbortController();
  const options = { capture: true, signal: controller.signal };
  for (const type of ["pointerdown", "pointerup", "click"]) addEventListener(type, onPress, options);
  for (const type of ["paste", "cut"]) addEventListener(type, onEdit, options);
  addEventListener("beforeinput", onBeforeInput, options);
  addEventListener("keydown", onKey, options);
  addEventListener("blur", onBlur, options);
  addEventListener("change", onChange, options);
  addEventListener("beforeunload", reportLostValues, options);
  const timer = setInterval(() => (watches.size || currentAction() ? reportLostValues() : endAllWatches()), POLL_MS);
  controller.signal.addEventListener("abort", () => clearInterval(timer));
  return controller;
}

/** Changes whenever the value does, and needs no layout. @param {Element} control */
function contentOf(control) {
  return "value" in control ? String(control.value) : `${control.ariaValueNow} ${control.textContent}`;
}

/** The answer to an earlier request may draw the form anew, without the text. @param {Watch} watch */
function followRedrawn(watch) {
  const { control: old, before } = watch.filling;
  const control = isTextField(old) && watch.url === location.href && successorOf(old);
  if (!control || watches.has(control)) return;
  const read = () => control.value;
  const outcome = () => (read() === old.value || isReformatOf(read(), old.value, before) ? "held" : "lost");
  watches.set(control, { ...watch, filling: { control, before, read, outcome } });
}

/** Looks at each value that has changed, and decides whether it is lost. */
function checkValues() {
  for (const [control, watch] of watches) {
    const { filling, loss } = watch;
    const cause = Date.now() - (watch.causedAt ?? 0) < EFFECT_MS ? watch.cause : undefined;
    const content = contentOf(control);
    if (!control.isConnected && !loss && cause !== "button" && cause !== "submit") followRedrawn(watch);
    // The press that makes the page correct a value may also close its dialog.
    if (!control.isConnected && (!loss || loss.told)) endWatch(control);
    // A tag or a message may be drawn a while after its field was emptied.
    if (!control.isConnected || (content === watch.seen && (!loss || loss.told))) continue;
    watch.seen = content;
    const outcome = filling.outcome();
    const shown = filling.read();
    const [emptied, reverted] = [isBlank(shown), shown === filling.before];
    const isOther = !emptied && !reverted;
    // A button sends the text away or steps it, a calendar or a slider sets another, and a closing dialog resets it.
    const isButton = cause === "button" || cause === "submit";
    const isAskedFor = emptied ? isButton : isOther && (cause === "button" || cause === "choice");
    const isMeant = !loss && (isAskedFor || !isVisible(control));
    if (outcome === "elsewhere" || (outcome === "lost" && isMeant)) endWatch(control);
    else if (outcome !== "lost") watch.loss = undefined;
    else watch.loss ??= { stopsForm: !cause || (!isButton && !isOther), told: false };
  }
}

/** Notes for the next result each loss that has not been told of. */
export function reportLostValues() {
  checkValues();
  for (const [control, { loss }] of watches) {
    if (!loss || loss.told) continue;
    loss.told = true;
    emit("note", { code: "valueLost", control: describe(control), empty: isEmpty(control) });
  }
}

/** @param {Element} control */
function describeLoss(control) {
  return `${describe(control)}${isEmpty(control) ? " is empty" : ""}`;
}

/** @param {Element} control */
function isEmpty(control) {
  return !watches.get(control)?.filling.read().trim();
}

/** @param {Watch["cause"]} cause @param {(control: Element) => unknown} [submits] Whether it sends that control's value. */
function setCause(cause, submits) {
  checkValues();
  for (const [control, watch] of watches) {
    // An option of the field's own list may well empty it.
    watch.cause = cause === "choice" && control === focusedElement() ? "button" : cause;
    // A page may hash a password as it sends it.
    if (cause === "button" && submits?.(control) && !isSecret(control)) watch.cause = "submit";
    watch.causedAt = Date.now();
  }
}

/** @param {Element} button @param {Element} control */
function isSubmitButtonFor(button, control) {
  const form = formOwnerOf(control);
  return form && submitButtonsOf(form).some((one) => one === button);
}

/** @param {Event} event */
function onPress(event) {
  isPressed = event.type === "pointerdown";
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return;
  const path = flatPath(target);
  const pressed = path.find((box) => box.matches(`${FIELDS}, ${BUTTONS}`));
  if (path.some((box) => box.matches(CHOICES) || isPopupEntry(box))) setCause("choice");
  else if (pressed) setCause(pressed.matches(FIELDS) ? "field" : "button", (one) => isSubmitButtonFor(pressed, one));
  else setCause(/pointer|grab/.test(getComputedStyle(target).cursor) ? "button" : "field");
}

/** What the page does on losing the focus is not the doing of the press that took it. @param {Event} event */
function onBlur(event) {
  checkValues();
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return;
  for (const [control, watch] of watches) {
    // From here a field in a closed shadow root is seen as its host.
    if (flatContains(control, target) || flatContains(target, control)) watch.cause = undefined;
    else if (isPressed && (watch.cause === "button" || watch.cause === "submit") && target.matches(FIELDS))
      watch.cause = "field";
  }
}

/** A typed field that a press leaves gets `change` before `blur`, and may correct its value then. @param {Event} event */
function onChange(event) {
  const [target] = event.composedPath();
  if (isPressed && target instanceof Element && watches.get(target)?.typed) onBlur(event);
}

/** Enter in an input announces a line break, and makes none. @param {InputEvent} event */
function onBeforeInput({ inputType }) {
  if (inputType !== "insertLineBreak" || !(focusedElement() instanceof HTMLInputElement)) onEdit();
}

function onEdit() {
  setCause("field");
  const focused = focusedElement();
  for (const control of watches.keys()) if (flatContains(control, focused)) endWatch(control);
}

/** @param {KeyboardEvent} event */
function onKey({ key }) {
  // In other fields Enter may choose a suggestion.
  if (key === "Enter") setCause("button", (control) => isMoment(watches.get(control)?.seen ?? ""));
  else if (key === "Escape") setCause("button");
  else if (!KEYS_THAT_DO_NOT_EDIT.includes(key)) onEdit();
}

/** @param {Event} event */
function endWatchesOfForm({ target }) {
  for (const control of watches.keys()) if (formOwnerOf(control) === target) endWatch(control);
}

/** Enter sends the form if no option is highlighted, and a select then still has its old choice. */
function noteUnchosenText() {
  const field = focusedElement();
  const isOpen = field.matches("[role=combobox][aria-expanded=true], [aria-haspopup=listbox][aria-expanded=true]");
  if (isOpen && watches.get(field)?.typed && !isInSearchForm(field)) emit("note", { code: "noOptionChosen" });
}

/** @param {Event} event */
function onSubmit(event) {
  checkValues();
  const isLost = (/** @type {Watch} */ { loss, filling, typed }) =>
    loss?.stopsForm && !typed && formOwnerOf(filling.control) === event.target && filling.outcome() === "lost";
  const lost = [...watches.values()].filter(isLost).map(({ filling }) => filling.control);
  const submitter = /** @type {HTMLButtonElement | null} */ (/** @type {SubmitEvent} */ (event).submitter);
  const isAgents = Date.now() - (currentAction()?.arrivedAt ?? 0) < SUBMISSION_MS;
  if (!lost.length || !isAgents || submitter?.formNoValidate) {
    reportLostValues();
    if (isAgents) noteUnchosenText();
    return endWatchesOfForm(event);
  }
  blockEvent(event);
  const cause = `the form was not submitted, as the page took back what was filled in: ${lost.map(describeLoss).join("; ")}`;
  const remedy = "Set it with `fill_form` or `type`, or submit again to send the form as it is.";
  failAction(new Failure("value_rejected", `${cause}. ${remedy}`));
  for (const control of lost) endWatch(control);
}
