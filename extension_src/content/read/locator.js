// What a script can read through a locator. Each is one attempt; bridge/tools/locator.py does the waiting.

import { Failure } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { checkedState } from "../aria/states.js";
import { maskNamedSecrets } from "../core/named-secrets.js";
import { withReadCache } from "../core/read-cache.js";
import { documentTitle } from "../dom/document.js";
import { CUSTOM_SELECTS } from "../dom/forms.js";
import { controlOfLabel } from "../dom/labels.js";
import { childNodesOf, laidOutText, safeDom } from "../dom/safe-dom.js";
import { HIDDEN_VALUE, isSecret, noteSecretsIn } from "../dom/secrets.js";
import { isDisabled, isVisible } from "../dom/visibility.js";
import { findByLocator } from "../locator/steps.js";
import { targetElement } from "../locator/targets.js";
import { spacedText, textTest } from "../locator/text-matching.js";
import { safeAttribute, safeHtml } from "./inspect.js";

/** @import { LocatorValue, PageLocation, ReadLocationArgs, ReadLocatorArgs } from "../../shared/protocol.js" */

/** The control that a label, or text inside a control, refers to. @param {Element} located */
export function locatedControl(located) {
  const around = safeDom.closest(
    located,
    "input, textarea, select, button, [role=button], [role=checkbox], [role=radio]",
  );
  const element = around && !(around instanceof HTMLSelectElement) ? around : located;
  if (safeDom.matches(element, "input, textarea, select, button, a, [role]")) return element;
  const label = /** @type {HTMLLabelElement | null} */ (safeDom.closest(element, "label"));
  return (label && controlOfLabel(label)) ?? element;
}

/** @param {Element} element @param {string} kind */
export function wrongKindOfElement(element, kind) {
  return new Failure("invalid_argument", `${describe(element)} is not ${kind}. Narrow the locator to one.`);
}

/** @param {Element} element @param {string} text */
function unlessSecret(element, text) {
  return text && isSecret(element) ? HIDDEN_VALUE : text;
}

/** A custom select has its options only once it is open. @param {Element} element @param {ReadLocatorArgs} args */
function locatedOptions(element, { options }) {
  const select = locatedControl(element);
  if (!(select instanceof HTMLSelectElement) && safeDom.closest(select, CUSTOM_SELECTS)) return "custom";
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

/** Without shadow roots, as in `outerHTML`. @param {Node} node */
function lightHtml(node) {
  return safeHtml(node, Number.POSITIVE_INFINITY, { shadowRoots: false });
}

/** @param {Element} element */
function innerHtml(element) {
  return /^(script|style)$/.test(safeDom.tag(element))
    ? safeDom.text(element)
    : childNodesOf(element).map(lightHtml).join("");
}

// The roles that take `aria-readonly`.
const READ_ONLY_ROLES = `checkbox columnheader combobox grid gridcell listbox radiogroup rowheader searchbox slider
  spinbutton switch textbox treegrid`
  .split(/\s+/)
  .map((role) => `[role=${role}]`);

/** These need exactly one element. @type {Record<string, (element: Element, args: ReadLocatorArgs) => unknown>} */
export const READS_OF_ONE = {
  innerText: (element) => unlessSecret(element, laidOutText(element)),
  textContent: (element) => unlessSecret(element, safeDom.text(element)),
  isEnabled: (element) => !isDisabled(locatedControl(element)),
  options: locatedOptions,
  innerHTML: (element) => unlessSecret(element, innerHtml(element)),
  content: (element) =>
    (document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "") + lightHtml(element),
  boundingBox(element) {
    const { x, y, width, height } = safeDom.rect(element);
    return Element.prototype.getClientRects.call(element).length ? { x, y, width, height } : null;
  },
  isEditable(element) {
    const control = locatedControl(element);
    const isField = safeDom.matches(control, "input, textarea, select");
    if (!isField && !safeDom.matches(control, `:read-write, [contenteditable], ${READ_ONLY_ROLES}`)) {
      throw wrongKindOfElement(element, "a field or an editor");
    }
    const isReadOnly = safeDom.matches(
      control,
      isField ? "[readonly]" : "[aria-readonly=true], [contenteditable=false]",
    );
    return !isReadOnly && !isDisabled(control);
  },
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
    const control = locatedControl(element);
    const state = checkedState(control);
    if (state === undefined) throw wrongKindOfElement(element, "a checkbox or radio button");
    // A box that is drawn as mixed is still checked or not.
    return state === "mixed" && control instanceof HTMLInputElement ? control.checked : state === true;
  },
};

/** These allow one element or none. @type {Record<string, (element?: Element) => boolean>} */
const READS_OF_PRESENCE = {
  attached: (element) => Boolean(element),
  detached: (element) => !element,
  visible: (element) => Boolean(element && isVisible(element)),
  hidden: (element) => !(element && isVisible(element)),
};

/** @type {Record<string, (elements: Element[], args: ReadLocatorArgs) => unknown>} */
const READS_OF_ALL = {
  count: (elements) => elements.length,
  allInnerTexts: (elements, args) => elements.map((element) => READS_OF_ONE.innerText(element, args)),
  allTextContents: (elements, args) => elements.map((element) => READS_OF_ONE.textContent(element, args)),
};

const READS_WITHOUT_TEXT = ["count", "isEnabled", "isChecked", "isEditable", "boundingBox"];

/** @param {ReadLocatorArgs} args @returns {LocatorValue} */
export function readLocator(args) {
  return withReadCache(() => readMatches(args));
}

/** @param {ReadLocatorArgs} args */
function readMatches(args) {
  const { target = {}, read } = args;
  if (!(read in READS_OF_PRESENCE || READS_WITHOUT_TEXT.includes(read))) noteSecretsIn(document);
  if (read in READS_OF_ONE) return { value: READS_OF_ONE[read](targetElement(target), args) };
  const matches = findByLocator(target.locator ?? []);
  if (read in READS_OF_ALL) return { value: READS_OF_ALL[read](matches, args) };
  // With several matches, `targetElement` words the error.
  return { value: READS_OF_PRESENCE[read](matches.length > 1 ? targetElement(target) : matches[0]) };
}

/** @param {ReadLocationArgs} args @returns {PageLocation} */
export function readLocation({ pattern }) {
  return {
    url: location.href,
    title: documentTitle(),
    timeOrigin: performance.timeOrigin,
    matches: pattern ? textTest(pattern)(maskNamedSecrets(location.href)) : null,
  };
}
