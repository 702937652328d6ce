// Replacing a control's value, and reading it back.

/** @type {Record<string, string>} The inputs whose value is picked, not typed, with an example of each. */
const PICKED_FORMATS = {
  date: "2031-12-31",
  time: "23:59",
  "datetime-local": "2031-12-31T23:59",
  month: "2031-12",
  week: "2031-W52",
  color: "#1a73e8",
  range: "50",
};
const CHECKED_WORDS = /^(?:(true|on|yes|checked|1)|false|off|no|unchecked|0|)$/i;
const EDITOR_CATCH_UP_MS = 500;
const SHOWN_VALUE_CHARS = 300;

/** @typedef {{control: Element, wanted: string, before: string, read: () => string, partial: boolean}} Filling */

/** @type {Filling | undefined} waiting for trusted text to arrive */
let currentFilling;

/**
 * @param {Element} control
 * @param {string} why
 */
function rejectedValue(control, why) {
  return new Failure("value_rejected", `${describe(control)} ${why}`);
}

/**
 * Refuses, before anything is changed, what the browser itself would drop or cut.
 * @param {TextField} field
 * @param {string} text
 */
function checkAcceptable(field, text) {
  const { type, maxLength } = field;
  if (isTextField(field) && type !== "number") {
    if (maxLength < 0 || text.length <= maxLength) return;
    throw rejectedValue(field, `takes at most ${maxLength} characters, not ${text.length}. Shorten the text.`);
  }
  const probe = document.createElement("input");
  probe.type = type === "range" ? "number" : type;
  probe.value = text;
  const wellFormed = type === "color" ? /^#[\da-f]{6}$/i.test(text) : probe.value !== "" || (!text && type !== "range");
  if (!wellFormed)
    throw rejectedValue(field, `does not take this value. Write it like ${PICKED_FORMATS[type] ?? "-12.5"}.`);
  const { min, max } = /** @type {HTMLInputElement} */ (field);
  const [low, high] = [Number(min || 0), Number(max || 100)];
  if (type === "range" && (Number(text) < low || Number(text) > high)) {
    throw rejectedValue(field, `goes from ${low} to ${high}. Pass a value in that range.`);
  }
}

/**
 * Selects all that a control holds. Editors keep a selection of their own, which only their shortcut is sure to reach.
 * @param {Element} control focused
 * @returns {Promise<boolean>} whether the page's own code manages the text
 */
async function selectContents(control) {
  if (control instanceof HTMLInputElement) {
    selectAllIn(control);
    return false;
  }
  const host = editingHostOf(control);
  if (host) {
    getSelection()?.selectAllChildren(control);
    announceSelection();
    if (host !== control) return false;
  }
  const { handledByPage } = await domKeystroke(selectAllKeystroke());
  await nextTask();
  return handledByPage;
}

/** @param {Element} control with its contents selected */
async function deleteContents(control) {
  if (!(control instanceof HTMLInputElement))
    await domKeystroke(namedKeystroke("Backspace", 8, { command: "deleteBackward" }));
  else if (control.value || control.validity.badInput) editAtCaret(control, "deleteContentBackward");
}

/**
 * Code editors take input through a hidden element and draw the text, only the part in view, beside it.
 * @param {Element} control
 * @param {boolean} managed
 * @returns {HTMLElement | undefined}
 */
function editorAroundProxy(control, managed) {
  if (!editContextOf(control) && !(managed && control instanceof HTMLTextAreaElement)) return undefined;
  const { width } = safeDom.rect(control);
  const { opacity, color } = getComputedStyle(control);
  if (!editContextOf(control) && width > 4 && opacity !== "0" && color !== "rgba(0, 0, 0, 0)") return undefined;
  return /** @type {HTMLElement | undefined} */ (
    inputPath(control).find((box) => box !== control && box.clientWidth > 4 && box.clientHeight > 4)
  );
}

/** @param {string} text */
function withoutSpace(text) {
  return text.replace(/[\s\u200b\ufeff]+/g, "");
}

/** An amount written one way, whatever its currency and separators; undefined for other text. @param {string} text */
function plainAmount(text) {
  const bare = text.replace(/[\p{Sc}%]/gu, "").trim();
  const [, sign, whole, fraction = ""] = /^(-?)(\d{1,3}(?:[.,'\s]\d{3})+|\d+)(?:[.,](\d+))?$/.exec(bare) ?? [];
  return whole && `${sign}${whole.replace(/\D/g, "")}.${fraction.replace(/0+$/, "")}`;
}

/**
 * Whether a mask could have made one text of the other: they are the same amount, or differ in case and punctuation.
 * @param {string} shown
 * @param {string} given
 */
function sameInEssence(shown, given) {
  if (plainAmount(shown) && plainAmount(given)) return plainAmount(shown) === plainAmount(given);
  const essence = (/** @type {string} */ text) => text.replace(/[.,]0{1,2}\b|[^\p{L}\p{N}]/gu, "").toLowerCase();
  return essence(shown) === essence(given);
}

/**
 * @param {Filling} filling
 * @returns {Promise<string | undefined>} a line for the result, if the control holds anything but the wanted text
 */
async function readBack({ control, wanted, before, read, partial }) {
  const isField = "value" in control && !partial;
  const matches = () => {
    if (isField) return read() === wanted;
    const [now, lines] = [withoutSpace(read()), wanted.split("\n").map(withoutSpace).filter(Boolean)];
    if (!partial) return now === withoutSpace(wanted);
    return lines.length ? now.includes(/** @type {string} */ (lines.at(-1))) : /^\d?$/.test(now);
  };
  await nextTask();
  // An editor may draw its new state a frame later.
  for (const limit = Date.now() + EDITOR_CATCH_UP_MS; !isField && !matches() && Date.now() < limit; ) await sleep(10);
  if (control === uncommittedEdit?.field && !partial) commitEdit();
  const isRefused = () =>
    !matches() && (read() === before ? !sameInEssence(before, wanted) : withoutSpace(wanted) && !withoutSpace(read()));
  // A field for tags or recipients empties itself, and shows the text beside it.
  if (isField) expectToStay(control, () => isRefused() && !isShownBeside(control, wanted));
  if (matches()) return undefined;

  const holds = isSecret(control) ? "another value than was given" : quote(clipText(read(), SHOWN_VALUE_CHARS));
  if (isRefused()) {
    throw rejectedValue(control, `refused the text and holds ${holds}. Check what it accepts, or try \`type\`.`);
  }
  return `the field now holds ${holds}`;
}

/**
 * @param {HTMLInputElement} input
 * @param {string} text
 * @param {PageCall} call
 */
function fillPicked(input, text, call) {
  checkAcceptable(input, text);
  const before = input.value;
  takeFocus(input);
  noteArrival(call);
  pickValue(input, text);
  const wanted = input.type === "range" ? String(Number(text)) : input.type === "color" ? text.toLowerCase() : text;
  return readBack({ control: input, wanted, before, read: () => input.value, partial: false });
}

/**
 * @param {Element} control
 * @param {string} text
 * @param {boolean} trusted
 * @param {PageCall} call
 * @returns {Promise<{line?: string, next?: "insert"}>}
 */
async function fillText(control, text, trusted, call) {
  if (isTextField(control)) checkAcceptable(control, text);
  const focused = takeFocus(control);
  beginEdit(control);
  const managed = await selectContents(control);
  const editor = editorAroundProxy(control, managed);
  const read = () =>
    // biome-ignore lint/performance/useDomNodeTextContent: line breaks and hidden text matter here
    !editor && isTextField(control) ? control.value : (editor ?? /** @type {HTMLElement} */ (control)).innerText;
  const filling = { control, wanted: text, before: read(), read, partial: Boolean(editor) };
  call.check();
  if (focusedElement() !== focused) throw focusLost(control);

  // Editors indent and close brackets after typed text, and take pasted text as it is.
  const pastes = Boolean(editor) || (!isTextField(control) && text.includes("\n"));
  if (trusted && text && !pastes) {
    currentFilling = filling;
    currentTyping = { pinned: focused, text: true, edited: false, valueBefore: undefined };
    startKeyGuard(call);
    return { next: "insert" };
  }
  noteArrival(call);
  if (!text) await deleteContents(control);
  else if (pastes) pasteInto(focused, { "text/plain": text });
  else editAtCaret(focused, "insertText", text);
  return { line: await readBack(filling) };
}

/** Fills what it can in this one step; otherwise `next` tells the background what remains to be done. */
operations.fill = async ({ target, value, trusted }, call) => {
  const { element, point } = await actionable(target, { editable: "orChoosable" }, call);
  const isGroup = element.matches("[role=radiogroup], fieldset:has([type=radio])");
  const control = isGroup ? element : controlOf(element);
  checkEnabled(control, { editable: "orChoosable" });
  showCursor(control, point);
  const ref = refOf(control);
  const text = String(value).replace(/\r\n?/g, "\n");

  if (isGroup || checkedStateOf(control) !== undefined) {
    const word = !isGroup && !namesRadio(control, text) && CHECKED_WORDS.exec(text);
    const [box, checked] = word ? [control, Boolean(word[1])] : [radioLabelled(control, text), true];
    expectToStay(box, () => checkedStateOf(box) !== checked);
    return { next: "check", ref: refOf(box), checked };
  }
  if (control instanceof HTMLSelectElement || (!takesText(control) && control.matches(CUSTOM_SELECTS))) {
    return { next: "choose", ref, choice: { by: "label", wanted: Array.isArray(value) ? value : [text] } };
  }
  if (typeof value !== "string") throw rejectedValue(control, "takes text. Pass its value as a string.");
  if (control instanceof HTMLInputElement && Object.hasOwn(PICKED_FORMATS, control.type)) {
    return { ref, line: await fillPicked(control, text, call) };
  }
  if (takesText(control)) return { ref, ...(await fillText(control, text, trusted, call)) };
  if (control.ariaValueNow !== null && takesFocus(control))
    return { ref, line: await slideByKeys(control, text, call) };
  throw takesNoText(control);
};

operations.confirmFill = async ({ settle }) => {
  const filling = /** @type {Filling} */ (currentFilling);
  currentFilling = undefined;
  if (keyGuard?.verdict === "none" && filling.read() !== filling.before) keyGuard.listening.abort();
  else confirmTrustedKey();
  return { line: await readBack(filling), settled: settle ? await settleAction(false) : undefined };
};
