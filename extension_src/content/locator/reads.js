// What a script can read through a locator. Each is one attempt; bridge/tools/locator.py does the waiting.

/** A label stands for its control, and so does the text inside one. @param {Element} located */
function locatedControl(located) {
  const around = safeDom.closest(
    located,
    "input, textarea, select, button, [role=button], [role=checkbox], [role=radio]",
  );
  const element = around && !(around instanceof HTMLSelectElement) ? around : located;
  if (safeDom.matches(element, "input, textarea, select, button, a, [role]")) return element;
  return /** @type {HTMLLabelElement | null} */ (safeDom.closest(element, "label"))?.control ?? element;
}

/** @param {Element} element @param {string} kind */
function wrongKindOfElement(element, kind) {
  return new Failure("invalid_argument", `${describe(element)} is not ${kind}. Narrow the locator to one.`);
}

/** @param {Element} element @param {string} text */
function unlessSecret(element, text) {
  if (text && isSecret(element)) return HIDDEN_VALUE;
  return copiedSecrets().reduce((rest, secret) => rest.replaceAll(secret, `(${HIDDEN_VALUE})`), text);
}

/** @param {Element} element @param {{options: (string | {value?: string, label?: string, index?: number})[]}} args */
function locatedOptions(element, { options }) {
  const select = locatedControl(element);
  if (!(select instanceof HTMLSelectElement)) throw wrongKindOfElement(element, "a <select>");
  const all = [...select.options];
  const chosen = options.map((wanted) => {
    const found = all.find(({ value, label, index }) =>
      typeof wanted === "string"
        ? value === wanted || spacedText(label) === spacedText(wanted)
        : value === (wanted.value ?? value) && label === (wanted.label ?? label) && index === (wanted.index ?? index),
    );
    if (found) return found;
    throw new Failure("not_found", `${describe(select)} has no option ${JSON.stringify(wanted)}. Choose another.`);
  });
  const inOrder = all.filter((option) => chosen.includes(option)).slice(0, select.multiple ? undefined : 1);
  return inOrder.map(({ index, value }) => ({ index, value }));
}

/** These need exactly one element. @type {Record<string, (element: Element, args: any) => unknown>} */
const READS_OF_ONE = {
  innerText: (element) => unlessSecret(element, laidOutText(element)),
  textContent: (element) => unlessSecret(element, safeDom.text(element)),
  isEnabled: (element) => !isDisabled(locatedControl(element)),
  options: locatedOptions,
  getAttribute(element, { attribute }) {
    const value = safeDom.attribute(element, attribute);
    if (!value) return value;
    return attribute.toLowerCase() === "value"
      ? unlessSecret(element, value)
      : safeAttribute(element, attribute.toLowerCase(), value);
  },
  inputValue(element) {
    const field = locatedControl(element);
    if (
      field instanceof HTMLInputElement ||
      field instanceof HTMLTextAreaElement ||
      field instanceof HTMLSelectElement
    ) {
      return unlessSecret(field, field.value);
    }
    throw wrongKindOfElement(element, "an <input>, <textarea> or <select>");
  },
  isChecked(element) {
    const state = checkedState(locatedControl(element));
    if (state === undefined) throw wrongKindOfElement(element, "a checkbox or radio button");
    return state === true;
  },
};

/** These allow one element or none. @type {Record<string, (element?: Element) => boolean>} */
const READS_OF_PRESENCE = {
  attached: (element) => Boolean(element),
  detached: (element) => !element,
  visible: (element) => Boolean(element && isVisible(element)),
  hidden: (element) => !(element && isVisible(element)),
};

/** @type {Record<string, (elements: Element[]) => unknown>} */
const READS_OF_ALL = {
  count: (elements) => elements.length,
  allInnerTexts: (elements) => elements.map((element) => READS_OF_ONE.innerText(element, {})),
  allTextContents: (elements) => elements.map((element) => READS_OF_ONE.textContent(element, {})),
};

const READS_WITHOUT_TEXT = ["count", "isEnabled", "isChecked"];

operations.readLocator = (args) => whileReading(() => readLocator(args));

/** @param {{target: any, read: string}} args */
function readLocator(args) {
  const { target, read } = args;
  if (!(read in READS_OF_PRESENCE || READS_WITHOUT_TEXT.includes(read))) noteSecretsIn(document);
  if (read in READS_OF_ONE) return { value: READS_OF_ONE[read](targetElement(target), args) };
  const matches = findByLocator(target.locator);
  if (read in READS_OF_ALL) return { value: READS_OF_ALL[read](matches) };
  // With several matches, `targetElement` words the error.
  return { value: READS_OF_PRESENCE[read](matches.length > 1 ? targetElement(target) : matches[0]) };
}

operations.readLocation = ({ pattern }) => ({
  url: location.href,
  title: documentTitle(),
  matches: pattern ? textTest(pattern)(location.href) : null,
});
