// Entering a named secret. It is always DOM input, as only that lets the field be checked in the very task that the text
// goes in: trusted input goes to whichever frame has the focus by the time it arrives.

import { Failure } from "../../shared/failure.js";
import { showCursor } from "../act/cursor.js";
import { waitForEditable } from "../act/editable-target.js";
import { focusLost, takeFocus } from "../act/focus.js";
import { describe } from "../aria/describe.js";
import { nameOf } from "../aria/names.js";
import { currentAction, noteArrival } from "../core/action.js";
import { fieldsBeingFilled } from "../core/named-secrets.js";
import { withReadCache } from "../core/read-cache.js";
import { becomesTrue, nextTask, sleep } from "../core/waiting.js";
import { drawAsDots } from "../dom/concealment.js";
import { focusedElement } from "../dom/editable.js";
import { lookUpRef, refOf } from "../dom/refs.js";
import { isBoxOfCode, isDeclaredSecret, isSecret } from "../dom/secrets.js";
import { moveCaret, selectAllIn } from "../input/caret.js";
import { commitEdit } from "../input/change-event.js";
import { editAtCaret } from "../input/editing.js";
import { afterFocusHandlers } from "../input/focus.js";
import { domKeystroke } from "../input/keyboard.js";
import { keystrokesFor } from "../input/keystrokes.js";
import { pickValue } from "../input/values.js";
import { controlOf } from "../locator/retarget.js";
import { isKept, readBack, rejectedValue } from "./read-back.js";
import { concealSecrets } from "./secret-guards.js";
import { endWatch } from "./watch.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { Filling } from "./read-back.js" */
/** @import { EnterSecretArgs, FindSecretFieldArgs, SecretField } from "../../shared/protocol.js" */

const FIELD_TYPES = ["password", "text", "tel", "number"];
const CODE_NAME = /^(enter )?(the |your )?(code|token)\W*$/i;
const NEXT_BOX_MS = 200;

/**
 * A label is enough for a code. For a password it is not, as a field called "Pin a note" would publish it.
 * @param {Element | undefined} field @param {boolean} isCode @returns {HTMLInputElement}
 */
function checkedField(field, isCode) {
  if (!field?.isConnected) throw new Failure("stale_ref", "the field has left the page. Take a new snapshot.");
  if (field instanceof HTMLInputElement && FIELD_TYPES.includes(field.type)) {
    const isForCode = () => isSecret(field) || CODE_NAME.test(withReadCache(() => nameOf(field)).trim());
    if (isDeclaredSecret(field) || (isCode && isForCode())) return field;
  }
  const wanted = isCode ? "a field for a one-time code" : "a password field";
  throw new Failure("not_editable", `${describe(field)} is not ${wanted}, so it gets no secret. Name one that is.`);
}

/** @param {FindSecretFieldArgs} args @param {PageCall} call @returns {Promise<SecretField>} */
export async function findSecretField({ target, isCode }, call) {
  const { element, point } = await waitForEditable(target, { editable: true }, call);
  const field = checkedField(controlOf(element), isCode);
  showCursor(field, point);
  return { ref: refOf(field), isSecureContext };
}

/** @param {HTMLInputElement} field @param {boolean} clear */
async function beginFilling(field, clear) {
  endWatch(field);
  fieldsBeingFilled.add(field);
  drawAsDots(field);
  takeFocus(field);
  await afterFocusHandlers();
  if (clear) selectAllIn(field);
  else moveCaret(field, { forward: true, unit: "documentboundary" }, false);
}

/** @param {HTMLInputElement} field @param {PageCall} call */
function checkReady(field, call) {
  call.check();
  if (focusedElement() !== field) throw focusLost(field);
}

/** @param {HTMLInputElement} first @param {EnterSecretArgs} args @param {PageCall} call */
async function typeKeys(first, { value, isCode, delayMs }, call) {
  let field = first;
  const strokes = keystrokesFor(value);
  for (const [index, stroke] of strokes.entries()) {
    if (index && delayMs) await sleep(Math.min(delayMs, call.deadline - Date.now() + 1));
    if (index && isBoxOfCode(field)) {
      const full = field;
      if (!(await becomesTrue(() => focusedElement() !== full, NEXT_BOX_MS)))
        throw rejectedValue(full, "did not pass the focus to a next box, so the secret does not fit.");
      field = checkedField(focusedElement(), isCode);
      await beginFilling(field, true);
    }
    checkReady(field, call);
    // A navigation before the last key must not pass for the effect of the whole secret.
    if (index === strokes.length - 1) noteArrival(call);
    await domKeystroke(stroke, field);
    await nextTask();
  }
}

/** @param {EnterSecretArgs} args @param {PageCall} call */
export async function enterSecret(args, call) {
  const { value, isCode, clear, byKeys, leave } = args;
  const field = checkedField(lookUpRef(args.ref), isCode);
  const inBoxes = isBoxOfCode(field);
  const before = clear || inBoxes ? "" : field.value;
  if (!inBoxes && field.maxLength >= 0 && before.length + value.length > field.maxLength)
    throw rejectedValue(field, "has no room for the whole secret. Check that it is the right field, and empty.");
  concealSecrets({ values: [value] });

  /** @type {HTMLInputElement[]} */
  let fields = [];
  const read = () => fields.map((one) => one.value).join("");
  // A code is often shown in groups.
  const isHeld = () => (isCode ? read().replace(/[\s-]/g, "") : read()) === before + value;
  /** @type {Filling} */
  const filling = { control: field, before: field.value, read, outcome: () => (isHeld() ? "held" : "lost") };
  const listFields = () => /** @type {HTMLInputElement[]} */ ([...fieldsBeingFilled]);
  // A page may send a code and empty the field as soon as it is whole.
  let wasWhole = false;
  const onInput = () => {
    fields = listFields();
    wasWhole ||= isHeld();
  };
  addEventListener("input", onInput, true);
  try {
    await beginFilling(field, clear || inBoxes);
    if (byKeys || inBoxes) await typeKeys(field, args, call);
    else {
      checkReady(field, call);
      noteArrival(call);
      editAtCaret(field, "insertText", value);
      await nextTask();
    }
    fields = listFields();
    commitEdit();
    const isSent = () => wasWhole && (currentAction()?.leaving || (isCode && !read()));
    if (!(await isKept(filling, { trusted: false, watch: true, call, leave })) && isSent()) return;
    readBack(filling, { watch: !isCode });
  } catch (error) {
    // A part of the secret would not be recognised as one.
    for (const one of listFields()) pickValue(one, "");
    throw error;
  } finally {
    removeEventListener("input", onInput, true);
    fieldsBeingFilled.clear();
    concealSecrets({ values: [] });
  }
}
