// Controls that are set by pressing them: what state they are in, and waiting for it to change.

const STATE_CHANGE_MS = 500;
const MOST_SLIDER_STEPS = 2000;

/**
 * A toggle button counts too, as it is set in the same way.
 * @param {Element} element
 * @returns {boolean | "mixed" | undefined} undefined for what cannot be checked
 */
function checkedStateOf(element) {
  return checkedState(element) ?? (element.ariaPressed === null ? undefined : ariaFlag(element, "pressed"));
}

/** @type {Record<string, (element: Element) => unknown>} undefined where the element has no such state */
const CONTROL_STATES = {
  checked: checkedStateOf,
  expanded(element) {
    const details = element.matches("details, summary") ? element.closest("details") : null;
    return details?.open ?? (element.ariaExpanded === null ? undefined : element.ariaExpanded === "true");
  },
  number: (element) =>
    element instanceof HTMLInputElement && ["number", "range"].includes(element.type)
      ? element.value
      : (element.ariaValueNow ?? undefined),
};

/**
 * @param {() => unknown} condition
 * @param {number} ms
 * @returns {Promise<boolean>} whether it came true in that time
 */
async function becomesTrue(condition, ms) {
  const limit = Date.now() + ms;
  for (let count = 0; !condition(); count++) {
    if (Date.now() >= limit) return false;
    await (count < 2 ? nextTask() : sleep(16));
  }
  return true;
}

operations.readState = async ({ target, state }, call) => {
  const { element } = await actionable(target, {}, call);
  const control = controlOf(element);
  const value = CONTROL_STATES[state](control);
  if (value === undefined) {
    const kind = { checked: "checked", expanded: "expanded or collapsed", number: "stepped" }[String(state)];
    throw new Failure("unsupported", `${describe(control)} cannot be ${kind}. Pick another target, or \`click\` it.`);
  }
  const pressed =
    control instanceof HTMLDetailsElement ? (control.querySelector(":scope > summary") ?? control) : control;
  return { ref: refOf(pressed), value, role: roleOf(control) };
};

/** A control that the page has replaced cannot be asked; the changed lines show its successor. */
operations.confirmStateChange = async ({ ref, state, from }) => {
  const control = refEntries.get(ref)?.element.deref();
  const changed = () => !control?.isConnected || CONTROL_STATES[state](control) !== from;
  if (!(await becomesTrue(changed, STATE_CHANGE_MS))) {
    throw rejectedValue(
      /** @type {Element} */ (control),
      "was pressed, but has not changed. Look at what the page says.",
    );
  }
  return control?.isConnected ? CONTROL_STATES[state](control) : null;
};

/**
 * The radio button with this label or value, in the group of a radio or inside a container.
 * @param {Element} control
 * @param {string} text
 */
function radioLabelled(control, text) {
  const radios = radiosAt(control);
  if (!radios.length) throw rejectedValue(control, "is checked or not. Pass true or false.");
  const radio = matchOption(radios, "label", text);
  if (!radio) throw noSuchOption(radios, text);
  return radio;
}

/** @param {Element} control a radio button, or something around a group of them @returns {Element[]} */
function radiosAt(control) {
  if (control instanceof HTMLInputElement && control.type === "radio") return radioGroupOf(control);
  const group = control.matches("[role=radio]") ? control.closest("[role=radiogroup]") : control;
  return group ? [...group.querySelectorAll("input[type=radio], [role=radio]")] : [control];
}

/**
 * Whether a word such as "No" is a label in the group, and so no state. `true` and `false` arrive in lower case.
 * @param {Element} control
 * @param {string} text
 */
function namesRadio(control, text) {
  if (["true", "false", ""].includes(text)) return false;
  return radiosAt(control).some((radio) => optionLabel(radio).toLowerCase() === text.toLowerCase());
}

/**
 * Sets a slider that is no input, with the arrow keys that ARIA has it obey.
 * @param {Element} slider
 * @param {string} text
 * @param {PageCall} call
 */
async function slideByKeys(slider, text, call) {
  const wanted = text.trim() ? Number(text) : Number.NaN;
  if (!(wanted >= Number(slider.ariaValueMin ?? -Infinity) && wanted <= Number(slider.ariaValueMax ?? Infinity))) {
    throw rejectedValue(slider, "takes a number within its range. Pass one.");
  }
  takeFocus(slider);
  noteArrival(call);
  const now = () => Number(slider.ariaValueNow);
  const start = now();
  const sign = Math.sign(wanted - start);
  const stroke = sign > 0 ? namedKeystroke("ArrowUp", 38) : namedKeystroke("ArrowDown", 40);
  for (let steps = 0; steps < MOST_SLIDER_STEPS && (wanted - now()) * sign > 0; steps++) {
    const before = now();
    call.check();
    if (focusedElement() !== slider) throw focusLost(slider);
    await domKeystroke(stroke);
    if (!(await becomesTrue(() => (now() - before) * sign > 0, STATE_CHANGE_MS))) break;
  }
  if (now() === wanted) return undefined;
  if (now() === start) throw rejectedValue(slider, "does not follow the arrow keys. Try `drag`.");
  return `the slider now holds ${now()}`;
}
