// Choosing options, in a native select and in the lists that pages build themselves.

const CUSTOM_SELECTS = "[role=combobox], [role=listbox], [aria-haspopup=listbox]";
const CUSTOM_OPTIONS = "[role=option], [role=treeitem], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox]";
const MOST_OPTIONS_NAMED = 40;
// Options often load after another field was set.
const LATE_OPTIONS_MS = 1000;

/** @typedef {"value" | "label" | "index"} OptionKey */

/** @type {{control: Element, strangers: Set<Element>, focusBefore: Element, offered: Element[], chosen?: Element} | undefined} */
let customChoice;

/** @param {Element} option */
function optionLabel(option) {
  const label = option instanceof HTMLOptionElement ? option.label : nameOf(option) || option.textContent;
  return collapseSpace(label ?? "").trim();
}

/** @param {Element} option */
function optionValue(option) {
  if (option instanceof HTMLOptionElement || option instanceof HTMLInputElement) return option.value;
  return option.getAttribute("data-value") ?? option.getAttribute("value");
}

/**
 * Agents see labels and often pass one as a value, or the reverse, so the other is tried second.
 * @template {Element} T
 * @param {T[]} options
 * @param {OptionKey} by
 * @param {string | number} wanted
 * @returns {T | undefined}
 */
function matchOption(options, by, wanted) {
  if (typeof wanted === "number") return options[wanted];
  const label = collapseSpace(wanted).trim();
  /** @type {((option: T) => boolean)[]} */
  const exact = [(option) => optionLabel(option) === label, (option) => optionValue(option) === wanted];
  if (by === "value") exact.reverse();
  for (const test of [
    ...exact,
    (/** @type {T} */ option) => optionLabel(option).toLowerCase() === label.toLowerCase(),
  ]) {
    const found = options.filter(test);
    if (found.length) return found.find((option) => !isDisabled(option)) ?? found[0];
  }
  return undefined;
}

/**
 * @param {Element[]} options
 * @param {string | number} wanted
 */
function noSuchOption(options, wanted) {
  const missing = `there is no option ${typeof wanted === "number" ? wanted : quote(wanted)}.`;
  if (!options.length) return new Failure("not_found", `${missing} None is offered; take a snapshot and click one.`);
  const listed = options.slice(0, MOST_OPTIONS_NAMED).map((option) => {
    const [label, value] = [optionLabel(option), optionValue(option)].map((text) => text && clipText(text, 80));
    return quote(label) + (value && value !== label ? ` (value ${quote(value)})` : "");
  });
  const more = options.length > listed.length ? `, and ${options.length - listed.length} more` : "";
  return new Failure("not_found", `${missing} Pick from: ${listed.join(", ")}${more}.`);
}

/** Lists that depend on another field hide options. One that hides them all is a widget's store. @param {HTMLSelectElement} select */
function shownOptions(select) {
  const hides = (/** @type {Element | null} */ element) =>
    element !== null && (element.hasAttribute("hidden") || getComputedStyle(element).display === "none");
  const shown = [...select.options].filter((option) => !hides(option) && !hides(option.closest("optgroup")));
  return shown.length ? shown : [...select.options];
}

/** @param {Element} option */
function checkOptionEnabled(option) {
  if (isDisabled(option))
    throw new Failure("disabled", `the option ${quote(optionLabel(option))} is disabled. Pick another.`);
}

/**
 * @param {HTMLSelectElement} select
 * @param {{by: OptionKey, wanted: (string | number)[]}} choice
 * @param {PageCall} call
 */
async function chooseNative(select, { by, wanted }, call) {
  if (!select.multiple && wanted.length !== 1) {
    throw new Failure("invalid_argument", `${describe(select)} holds one option. Pass exactly one.`);
  }
  const offered = () => (by === "index" ? [...select.options] : shownOptions(select));
  const missing = () => wanted.find((one) => !matchOption(offered(), by, one));
  if (!(await becomesTrue(() => missing() === undefined, Math.min(LATE_OPTIONS_MS, call.patience - Date.now() - 50)))) {
    throw noSuchOption(offered(), missing() ?? "");
  }
  const options = wanted.flatMap((one) => matchOption(offered(), by, one) ?? []);
  options.forEach(checkOptionEnabled);
  call.check();
  // A select that a widget stands in for may hand the focus on, which does no harm here.
  if (select.ariaHidden !== "true") moveFocus(select);
  noteArrival(call);
  pickOptions(select, options);
  await nextTask();
  const values = (/** @type {Iterable<HTMLOptionElement>} */ list) =>
    [...new Set([...list].map((one) => one.value))].sort().join();
  const isUndone = () => values(select.selectedOptions) !== values(options);
  if (select.isConnected && isUndone()) throw undoneValue(select);
  expectToStay(select, isUndone);
}

/** The options now shown for the custom select that is being worked. */
function offeredOptions() {
  const { control, strangers } = /** @type {NonNullable<typeof customChoice>} */ (customChoice);
  const shown = findAll({ selector: CUSTOM_OPTIONS }).filter((option) => isVisible(option));
  const owners = [control, control.closest(CUSTOM_SELECTS), control.querySelector("[aria-controls], [aria-owns]")];
  const ids = owners.flatMap((owner) =>
    ["aria-controls", "aria-owns"].flatMap((name) => owner?.getAttribute(name)?.split(/\s+/) ?? []),
  );
  const own = shown.filter((option) =>
    inputPath(option).some((box) => box === control || (box.id && ids.includes(box.id))),
  );
  return own.length ? own : shown.filter((option) => !strangers.has(option));
}

/** @param {Element} option */
function isChosen(option) {
  return option.ariaSelected === "true" || option.ariaChecked === "true";
}

/** @param {Element} option */
function isOneOfMany(option) {
  return option.closest("[aria-multiselectable=true]") !== null || option.role === "menuitemcheckbox";
}

operations.select = async ({ target, choice }, call) => {
  const { element, point } = await actionable(target, {}, call);
  const inner = controlOf(element);
  const control = inner instanceof HTMLSelectElement || element instanceof HTMLLabelElement ? inner : element;
  checkEnabled(control, {});
  showCursor(control, point);
  if (control instanceof HTMLSelectElement) {
    await chooseNative(control, choice, call);
    return {};
  }
  // Opening a list takes a click, which must not land on an ordinary button or link.
  const opensList = `${CUSTOM_SELECTS}, [aria-haspopup], [aria-expanded], [aria-autocomplete]`;
  if (!control.closest(opensList) && !control.querySelector(`${opensList}, ${CUSTOM_OPTIONS}`)) {
    throw new Failure(
      "invalid_argument",
      `${describe(control)} is no select or combobox. Use \`click\` or \`fill\` on it.`,
    );
  }
  const strangers = new Set(
    control.ariaExpanded === "true" ? [] : findAll({ selector: CUSTOM_OPTIONS }).filter((one) => isVisible(one)),
  );
  customChoice = { control, strangers, focusBefore: focusedElement(), offered: [] };
  return { custom: refOf(control) };
};

/** Waits up to `ms` for an option; `patientMs` applies instead while no list shows and no search field is there. */
operations.findOption = async ({ by, wanted, ms, patientMs = ms }) => {
  const choice = /** @type {NonNullable<typeof customChoice>} */ (customChoice);
  const find = () => matchOption(offeredOptions(), by, wanted);
  const search = () => [focusedElement()].filter(isTextField).find(takesText);
  if (!(await becomesTrue(find, ms)) && !search() && !offeredOptions().length) await becomesTrue(find, patientMs - ms);
  const offered = offeredOptions();
  if (!choice.offered.length)
    choice.offered = offered.map((one) => new Option(optionLabel(one), optionValue(one) ?? undefined));
  const option = find();
  choice.chosen = option;
  if (!option) {
    const field = search();
    const related = field && (flatContains(choice.control, field) || field !== choice.focusBefore);
    return { open: offered.length > 0, search: related ? { ref: refOf(field), value: field.value } : undefined };
  }
  checkOptionEnabled(option);
  return { option: refOf(option), chosen: isOneOfMany(option) && isChosen(option) };
};

operations.explainMissingOption = ({ wanted }) => {
  throw noSuchOption(customChoice?.offered ?? [], wanted);
};

operations.confirmOption = async () => {
  const { control, chosen } = /** @type {Required<NonNullable<typeof customChoice>>} */ (customChoice);
  const shows = () =>
    !flatContains(control, chosen) && !isTextField(control) && control.textContent.includes(optionLabel(chosen));
  if (await becomesTrue(() => !isVisible(chosen) || isChosen(chosen) || shows(), STATE_CHANGE_MS)) return;
  throw rejectedValue(control, `did not take the option ${quote(optionLabel(chosen))}. Look at what the page says.`);
};

/** In a list that takes several, the options whose state is not yet the wanted one. */
operations.misplacedOptions = ({ by, wanted }) => {
  const options = offeredOptions();
  const matched = new Set(wanted.map((/** @type {string | number} */ one) => matchOption(options, by, one)));
  return options.filter((option) => isOneOfMany(option) && isChosen(option) !== matched.has(option)).map(refOf);
};
