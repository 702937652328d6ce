// The end of `fill_form`: seeing that every field still holds its value, and sending the form.

// How far above a field its tags may be drawn.
const TAG_LEVELS = 3;

/** @type {WeakMap<Element, {action: number | undefined, isUndone: () => unknown}>} */
const filledControls = new WeakMap();

/** A page may clear a field as it is left, or when another is set. @param {Element} control @param {() => unknown} isUndone */
function expectToStay(control, isUndone) {
  filledControls.set(control, { action: pageAction?.id, isUndone });
}

/** @param {Element} control */
function undoneValue(control) {
  return rejectedValue(control, "was set, but the page changed it again. Look at what the page says.");
}

/** @param {Element} control @param {string} text */
function isShownBeside(control, text) {
  const boxes = inputPath(control).slice(1, TAG_LEVELS + 1);
  const around = boxes.findLast((box) => safeDom.all(box, "input:not([type=hidden]), textarea, select").length === 1);
  // biome-ignore lint/performance/useDomNodeTextContent: a closed list of suggestions must not count
  return Boolean(text) && around instanceof HTMLElement && around.innerText.includes(text);
}

/** @param {number[]} refs */
function fieldsOf(refs) {
  return refs.flatMap((ref) => refEntries.get(ref)?.element.deref() ?? []);
}

/** @param {Element[]} fields */
function formOf(fields) {
  const ownerOf = (/** @type {Element} */ field) =>
    /** @type {HTMLInputElement} */ (field).form ?? inputPath(field).find((box) => box instanceof HTMLFormElement);
  return fields.map(ownerOf).findLast((owner) => owner?.isConnected);
}

/** The fields that the page has undone, with the reason. `leave` first moves the focus as the press on the button will. */
operations.reviewFields = async ({ refs, leave }) => {
  const fields = fieldsOf(refs);
  const form = leave && !pageAction?.leaving ? formOf(fields) : undefined;
  const button = form && defaultButtonOf(form);
  if (button && isVisible(button)) moveFocus(takesFocus(button) ? button : null);
  // A form that a script submits sets off a task later.
  await nextTask();
  if (!pageAction || pageAction.leaving) return [];
  const undone = fields.filter((field) => {
    const setting = filledControls.get(field);
    return field.isConnected && setting?.action === pageAction?.id && setting?.isUndone();
  });
  return undone.map((field) => ({ ref: refOf(field), message: undoneValue(field).message }));
};

/** How the form of the filled fields is sent: by a click on `button`, by Enter in `field`, or already, from here. */
operations.prepareSubmit = ({ refs }, call) => {
  if (pageAction?.leaving) return { leaving: true };
  const fields = fieldsOf(refs);
  const form = formOf(fields);
  const field = fields.findLast((control) => control instanceof HTMLInputElement && isTextField(control));
  if (!form) {
    if (field) return { field: refOf(field) };
    throw new Failure("not_found", "these fields are in no form. Click the page's own button.");
  }
  const button = defaultButtonOf(form);
  const invalid = /** @type {HTMLInputElement | null} */ (form.querySelector(":is(input, select, textarea):invalid"));
  if (invalid && !form.noValidate && !button?.formNoValidate) {
    throw rejectedValue(invalid, `stops the form: ${quote(invalid.validationMessage)}. Mend that, then submit.`);
  }
  if (button && isVisible(button)) return { button: refOf(button) };
  if (!button && field && !hasAddress(form) && submitsOnEnter(form) && !isSecret(field)) return { field: refOf(field) };
  if (button) checkEnabled(button, {});
  noteArrival(call);
  if (button) button.click();
  else submitWithoutButton(form);
  return {};
};

/** @param {HTMLFormElement} form */
function hasAddress(form) {
  return safeDom.matches(form, "[action], [method]");
}

/**
 * A form with neither a button nor an address is sent by the page's own code. The browser would load the same page
 * again, with every value, passwords too, in its address.
 * @param {HTMLFormElement} form
 */
function submitWithoutButton(form) {
  let unhandled = false;
  const listening = new AbortController();
  const stop = (/** @type {Event} */ event) => {
    event.preventDefault();
    unhandled = true;
  };
  if (!hasAddress(form)) {
    const options = { capture: true, signal: listening.signal };
    form.getRootNode().addEventListener("submit", (event) => afterPage(event, stop), options);
  }
  HTMLFormElement.prototype.requestSubmit.call(form);
  listening.abort();
  if (unhandled) {
    throw new Failure(
      "not_found",
      "the form has no submit button, so it was not submitted. Click the page's own button.",
    );
  }
}
