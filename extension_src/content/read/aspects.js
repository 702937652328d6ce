// What a script's `expect` reads of each element that a locator matches. It waits for nothing.

import { Failure } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { nameOf } from "../aria/names.js";
import { ROLE_SYNONYMS, roleOf } from "../aria/roles.js";
import { checkedState } from "../aria/states.js";
import { withReadCache } from "../core/read-cache.js";
import { flatParent } from "../dom/flat-tree.js";
import { safeDom } from "../dom/safe-dom.js";
import { isSecret, noteSecretsIn } from "../dom/secrets.js";
import { clipsContent, isVisible } from "../dom/visibility.js";
import { findByLocator } from "../locator/steps.js";
import { targetElement } from "../locator/targets.js";
import { locatorText } from "../locator/text.js";
import { locatedControl, READS_OF_ONE, wrongKindOfElement } from "./locator.js";

/** @import { Aspect, ReadAspectArgs } from "../../shared/protocol.js" */

/** @param {import("../../shared/protocol.js").LocatorRead} read @returns {(element: Element, name?: string) => unknown} */
function asLocatorReads(read) {
  return (element, attribute = "") => READS_OF_ONE[read](element, { read, attribute, options: [] });
}

/** A comparison with the word that stands in for a secret would pass or fail whatever the field holds. @param {Element} field */
function refuseSecret(field) {
  if (!isSecret(field) || !(/** @type {HTMLInputElement} */ (field).value)) return;
  throw new Failure("unsupported", `${describe(field)} holds a secret, which cannot be compared. Use not.toBeEmpty.`);
}

/** @param {Element} element */
function viewportRatio(element) {
  const own = safeDom.rect(element);
  const clips = [new DOMRect(0, 0, innerWidth, innerHeight)];
  // Which ancestors clip a positioned element depends on its containing block.
  let position = getComputedStyle(element).position;
  for (
    let above = flatParent(element);
    above && above !== document.body && position !== "fixed";
    above = flatParent(above)
  ) {
    const style = getComputedStyle(above);
    if (position === "absolute" && style.position === "static" && style.transform === "none") continue;
    if (clipsContent(style)) clips.push(safeDom.rect(above));
    position = style.position;
  }
  const boxes = [own, ...clips];
  const width = Math.min(...boxes.map((box) => box.right)) - Math.max(...boxes.map((box) => box.left));
  const height = Math.min(...boxes.map((box) => box.bottom)) - Math.max(...boxes.map((box) => box.top));
  return width > 0 && height > 0 ? (width * height) / (own.width * own.height) : 0;
}

/** @type {Record<Aspect, (element: Element, name: string) => unknown>} */
const ASPECTS = {
  attached: () => true,
  visible: (element) => isVisible(element),
  enabled: asLocatorReads("isEnabled"),
  editable: asLocatorReads("isEditable"),
  focused: (element) => safeDom.root(element).activeElement === element,
  viewportRatio,
  class: (element) => safeDom.attribute(element, "class") ?? "",
  css: (element, name) => getComputedStyle(element).getPropertyValue(name),
  name: (element) => nameOf(element),
  role(element) {
    const role = roleOf(element);
    return [role, ...[...ROLE_SYNONYMS].filter(([, same]) => same === role).map(([synonym]) => synonym)];
  },
  checked: asLocatorReads("isChecked"),
  indeterminate(element) {
    const state = checkedState(locatedControl(element));
    if (state === undefined) throw wrongKindOfElement(element, "a checkbox or radio button");
    return state === "mixed";
  },
  empty: (element) =>
    element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement
      ? !element.value
      : !safeDom.text(element).trim(),
  text: (element) => (isSecret(element) ? asLocatorReads("textContent")(element) : locatorText(element)),
  innerText: asLocatorReads("innerText"),
  attribute: asLocatorReads("getAttribute"),
  value(element) {
    refuseSecret(locatedControl(element));
    return asLocatorReads("inputValue")(element);
  },
  values(element) {
    const select = locatedControl(element);
    if (!(select instanceof HTMLSelectElement && select.multiple))
      throw wrongKindOfElement(element, "a <select multiple>");
    return [...select.selectedOptions].map(({ value }) => value);
  },
};

const WITHOUT_TEXT = [
  "attached",
  "visible",
  "enabled",
  "editable",
  "focused",
  "viewportRatio",
  "checked",
  "indeterminate",
  "empty",
];

/** @param {ReadAspectArgs} args */
export function readAspect({ target = {}, aspect, name, strict }) {
  return withReadCache(() => {
    if (!WITHOUT_TEXT.includes(aspect)) noteSecretsIn(document);
    const matches = findByLocator(target.locator ?? []);
    // With several matches, `targetElement` words the error.
    const elements = strict && matches.length > 1 ? [targetElement(target)] : matches;
    return { value: elements.map((element) => ASPECTS[aspect](element, name)) };
  });
}
