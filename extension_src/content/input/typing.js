// This frame's part in pressing keys: giving the target the focus, keeping text out of anything else, and seeing
// trusted keys arrive.

const GUARDED_KEY_EVENTS = ["keydown", "keypress", "beforeinput", "keyup"];
const MODIFIER_KEYS = ["Alt", "Control", "Meta", "Shift"];

/**
 * @typedef {object} Typing
 * @property {Element | undefined} pinned the only element that may get the keys; none to follow the focus
 * @property {boolean} text whether the keys are text, rather than one key for the page to interpret
 * @property {boolean} edited whether the page has had an `input` event
 * @property {string | undefined} valueBefore
 */

/** @type {Typing} */
let currentTyping = { pinned: undefined, text: false, edited: false, valueBefore: undefined };
/** @type {{verdict: "none" | "arrived" | "strayed", listening: AbortController} | undefined} */
let keyGuard;

onRelease(() => keyGuard?.listening.abort());

function noteTypedInput() {
  currentTyping.edited = true;
}

/**
 * Focuses an element, and fails if the page does not let it keep the focus.
 * @param {Element} element
 * @returns {Element} what has the focus: the element, or the editor or control around it
 */
function takeFocus(element) {
  focusForKeys(element);
  const focused = focusedElement();
  if (flatContains(element, focused) || focused === (editingHostOf(element) ?? inputPath(element).find(takesFocus)))
    return focused;
  const modal = document.querySelector("dialog:modal");
  if (modal && !flatContains(modal, element)) {
    throw new Failure(
      "covered",
      `${describe(element)} is covered by ${describe(modal)}. Dismiss or act on that first.`,
    );
  }
  throw focusLost(element);
}

/** @param {Element} element */
function focusLost(element) {
  const holder = focusedElement() === document.body ? "nothing" : describe(focusedElement());
  return new Failure(
    "not_editable",
    `${describe(element)} does not have the focus; ${holder} has. Act on that, or click first.`,
  );
}

/** @param {Element} element */
function takesNoText(element) {
  const remedy = element.matches("input[type=file]") ? "Use `upload`." : "Pick a field or an editor, or `click` this.";
  return new Failure("not_editable", `${describe(element)} takes no text. ${remedy}`);
}

/**
 * Watches for one trusted key or insertion. If it comes late, or for another element, the page never sees it.
 * @param {PageCall} call
 */
function startKeyGuard(call) {
  keyGuard?.listening.abort();
  const { pinned, text } = currentTyping;
  /** @type {NonNullable<typeof keyGuard>} */
  const guard = { verdict: "none", listening: new AbortController() };
  keyGuard = guard;
  let keyIsDown = false;
  /** @param {Event} event */
  const watch = (event) => {
    if (!event.isTrusted) return;
    const { key } = /** @type {KeyboardEvent} */ (event);
    keyIsDown ||= event.type === "keydown";
    const isModifier = MODIFIER_KEYS.includes(key);
    if (event.type === "keyup" ? !isModifier : !keyIsDown) guard.listening.abort();
    if (event.type === "keyup" || (guard.verdict === "arrived" && !text)) return;
    if (guard.verdict === "strayed" || call.isOver || (pinned && focusedElement() !== pinned)) {
      // A key that reached the target has done its work there, even if its text is kept from the next element.
      if (guard.verdict === "none" || event.type === "beforeinput") guard.verdict = "strayed";
      if (guard.verdict === "arrived") return;
      swallow(event);
    } else if (guard.verdict === "none") {
      guard.verdict = "arrived";
      noteArrival(call);
    }
  };
  for (const type of GUARDED_KEY_EVENTS)
    addEventListener(type, watch, { capture: true, signal: guard.listening.signal });
}

function confirmTrustedKey() {
  keyGuard?.listening.abort();
  if (keyGuard?.verdict === "arrived") return;
  if (keyGuard?.verdict === "strayed") throw focusLost(currentTyping.pinned ?? focusedElement());
  throw new Failure(
    "timeout",
    "the page did not confirm the input. Look before repeating it, perhaps with inputMode dom.",
  );
}

/** Before each key of a text. The focus may leave only a full field for the next one, as in a row of code boxes. */
function checkPinnedFocus() {
  const { pinned } = currentTyping;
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
  if (element.matches(pressed) || !(takesFocus(element) || element === document.body)) throw takesNoText(element);
}

operations.prepareKeys = async ({ target, text, clear, trusted }, call) => {
  const needs = target.focused ? { visible: false, enabled: false } : { editable: text };
  const { element, point } = target.focused
    ? { element: targetElement(target), point: undefined }
    : await actionable(target, needs, call);
  call.check();
  beginAction(call);
  const control = point && element !== document.body ? controlOf(element) : element;
  if (text && (point || control instanceof HTMLInputElement)) checkTypable(control, trusted);
  if (text && control === document.body && !takesText(control))
    noteForAction("no field has the focus, so the keys went to the page");
  if (clear && !takesText(control)) throw takesNoText(control);
  if (point) showCursor(control, point);
  let pinned;
  if (point && (editingHostOf(control) || inputPath(control).some(takesFocus))) pinned = takeFocus(control);
  else if (point) moveFocus(null);
  beginEdit(focusedElement());
  if (clear) {
    noteArrival(call);
    await selectContents(control);
    await deleteContents(control);
    await nextTask();
  }
  const valueBefore = isTextField(pinned) && !editorAroundProxy(pinned, true) ? pinned.value : undefined;
  currentTyping = { pinned, text, edited: false, valueBefore };
  pinned?.addEventListener("input", noteTypedInput, { once: true });
  checkPinnedFocus();
  const probe = trusted && expectProbe();
  if (trusted) startKeyGuard(call);
  return { probe };
};

/**
 * What a key has led to.
 * @param {Keystroke} stroke
 * @param {{last: boolean, expectsText: boolean}} progress
 * @returns {{refocus: boolean}} whether the next key's frame has to be looked for
 */
function afterKey(stroke, { last, expectsText }) {
  const { pinned, edited, valueBefore } = currentTyping;
  if (expectsText && !edited && isTextField(pinned) && pinned.value === valueBefore) {
    throw new Failure("value_rejected", `${describe(pinned)} took none of the text. Check what it accepts.`);
  }
  if (!last) {
    checkPinnedFocus();
    beginEdit(focusedElement());
  }
  return { refocus: !pinned && (stroke.key === "Tab" || isFrameElement(focusedElement())) };
}

operations.confirmKey = ({ stroke, ...progress }, call) => {
  confirmTrustedKey();
  const after = afterKey(stroke, progress);
  if (!progress.last && !after.refocus) startKeyGuard(call);
  return after;
};

operations.pressDomKey = async ({ stroke, ...progress }, call) => {
  checkPinnedFocus();
  const { pinned, text } = currentTyping;
  const focused = focusedElement();
  if (stroke.command.startsWith("paste") && isTextField(focused)) checkEnabled(focused, { editable: true });
  noteArrival(call);
  const { copied, tabTo } = await domKeystroke(stroke, text ? pinned : undefined);
  await nextTask();
  return { ...afterKey(stroke, progress), copied, tabTo: await tabDestination(tabTo) };
};

/**
 * @param {KeyOutcome["tabTo"]} tabTo
 * @returns {Promise<number | "parent" | undefined>}
 */
async function tabDestination(tabTo) {
  if (!(tabTo instanceof Element)) return tabTo;
  if (frameIdOf(tabTo) === undefined) await pairFrames();
  return frameIdOf(tabTo);
}

/** Carries on a Tab that comes from the child frame `from`, or without one from the parent. */
operations.continueTab = async ({ from, backwards }, call) => {
  beginAction(call);
  if (from !== undefined && !frameElementOf(from)) await pairFrames();
  return tabDestination(tabFrom(from === undefined ? undefined : frameElementOf(from), backwards));
};
