// Follows a locator's steps (built in repl/api/locator.py) through this frame.

import { Failure, quote } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { isHiddenFromNames, nameOf } from "../aria/names.js";
import { ROLE_SYNONYMS, roleOf } from "../aria/roles.js";
import { ariaFlag, checkedState } from "../aria/states.js";
import { Descend } from "../core/errors.js";
import { withReadCache } from "../core/read-cache.js";
import { checkSelector } from "../dom/concealment.js";
import { flatClosest } from "../dom/flat-tree.js";
import { LABELABLE_TAGS } from "../dom/labels.js";
import { isElementNode, safeDom } from "../dom/safe-dom.js";
import { isDisabled, isVisible } from "../dom/visibility.js";
import { piercingQuery, queryChain, queryXPath } from "./css.js";
import { inLayout } from "./layout.js";
import { hasOwnText, isSmallestWithText, labelTexts, locatorText } from "./text.js";
import { spacedText, textTest } from "./text-matching.js";

/** @import { SearchScope } from "../dom/query.js" */
/** @import { CombineStep, FilterStep, LayoutStep, LocatorStep, RoleStep, TextMatcher, TextStep } from "../../shared/protocol.js" */

/** @typedef {(scope: SearchScope) => Element[]} Search */
/** @typedef {"checked" | "disabled" | "pressed" | "selected" | "expanded" | "level"} RoleState */

/** What `getByRole` can ask for. @type {Record<RoleState, (element: Element) => unknown>} */
const ROLE_STATES = {
  checked: checkedState,
  disabled: (element) => isDisabled(element),
  pressed: (element) => ariaFlag(element, "pressed"),
  selected: (element) => (element instanceof HTMLOptionElement ? element.selected : ariaFlag(element, "selected")),
  expanded(element) {
    if (element instanceof HTMLDetailsElement) return element.open;
    return safeDom.attribute(element, "aria-expanded") === null ? undefined : ariaFlag(element, "expanded");
  },
  level: (element) => Number(/^h(\d)$/.exec(safeDom.tag(element))?.[1] ?? safeDom.attribute(element, "aria-level")),
};

/** @param {Element} element */
function isHiddenFromRoles(element) {
  const shownBy = (element instanceof HTMLOptionElement && element.closest("select")) || element;
  const hides = (/** @type {Element} */ ancestor) => safeDom.attribute(ancestor, "aria-hidden") === "true";
  return isHiddenFromNames(shownBy) || flatClosest(element, hides) !== null;
}

/** @param {RoleStep} step @returns {(element: Element) => boolean} */
function roleTest(step) {
  const role = ROLE_SYNONYMS.get(step.role.toLowerCase()) ?? step.role.toLowerCase();
  const states = /** @type {RoleState[]} */ (Object.keys(ROLE_STATES)).filter((state) => state in step);
  const named = step.name !== undefined && textTest(step.name, step.exact);
  return (element) =>
    roleOf(element) === role &&
    states.every((state) => ROLE_STATES[state](element) === step[state]) &&
    (step.includeHidden || !isHiddenFromRoles(element)) &&
    (!named || named(spacedText(nameOf(element))));
}

/** @param {TextStep} step @returns {(element: Element) => boolean} */
function ownTextTest(step) {
  const test = textTest(step.text, step.exact);
  return (element) => (step.direct ? hasOwnText : isSmallestWithText)(element, test);
}

/** @param {string} name @param {TextMatcher} wanted @param {boolean} [exact] */
function attributeSearch(name, wanted, exact) {
  const test = textTest(wanted, exact, (text) => text);
  return searchFor(`[${name}]`, (element) => test(safeDom.attribute(element, name) ?? ""));
}

/** @param {string} selector @param {(element: Element) => boolean} test @returns {Search} */
function searchFor(selector, test) {
  return (scope) => piercingQuery(scope, selector).filter(test);
}

/** @param {(element: Element) => boolean} test @returns {Search} */
function keepIf(test) {
  return (scope) => (isElementNode(scope) && test(scope) ? [scope] : []);
}

/** What a step finds from one scope; undefined for a step that works on all matches at once.
 * @param {LocatorStep} step @returns {Search | undefined} */
function searchOf(step) {
  switch (step.kind) {
    case "css":
      checkSelector(step.chain.flat().join(""));
      return (scope) => queryChain(scope, step.chain);
    case "xpath":
      checkSelector();
      return (scope) => queryXPath(scope, step.expression);
    case "role":
      return searchFor("*", roleTest(step));
    case "placeholder":
      return attributeSearch("placeholder", step.text, step.exact);
    case "altText":
      return attributeSearch("alt", step.text, step.exact);
    case "title":
      return attributeSearch("title", step.text, step.exact);
    case "testId":
      return attributeSearch("data-testid", step.text, true);
    case "ownText":
      return keepIf(ownTextTest(step));
    case "text": {
      const test = ownTextTest(step);
      return (scope) => [...keepIf(test)(scope), ...searchFor("*", test)(scope)];
    }
    case "label": {
      const test = textTest(step.text, step.exact);
      const labelled = `[aria-label],[aria-labelledby],${[...LABELABLE_TAGS]}`;
      return searchFor(labelled, (element) => labelTexts(element).some(test));
    }
    case "any":
      return (scope) => inDocumentOrder(step.choices.flatMap((choice) => followSteps(choice, scope)));
    case "filter":
      return keepIf(filterTest(step));
    default:
      return undefined;
  }
}

/** @param {Element[]} elements */
function inDocumentOrder(elements) {
  return [...new Set(elements)].sort((a, b) => (safeDom.position(a, b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
}

/** @param {Element[]} found @param {CombineStep | LayoutStep} step @param {Element[]} others */
function combine(found, step, others) {
  if (step.kind === "layout") return inLayout(found, step, others);
  if (step.kind === "or") return inDocumentOrder([...found, ...others]);
  const isOther = new Set(others);
  return found.filter((element) => isOther.has(element) === (step.kind === "and"));
}

/** @param {FilterStep} step @returns {(element: Element) => boolean} */
function filterTest(step) {
  const [wanted, unwanted] = [step.hasText, step.hasNotText].map((text) =>
    text === undefined ? null : textTest(text),
  );
  return (element) =>
    (!wanted || wanted(locatorText(element))) &&
    !unwanted?.(locatorText(element)) &&
    (!("visible" in step) || isVisible(element) === step.visible) &&
    (!step.has || followSteps(step.has, element).length > 0) &&
    !(step.hasNot && followSteps(step.hasNot, element).length > 0);
}

/** @param {Element[]} frames @param {LocatorStep[]} rest @returns {Element[]} nothing, while the frame is missing */
function enterLocatedFrame(frames, rest) {
  const [frame] = frames;
  if (!frame) return [];
  if (frames.length > 1) {
    throw new Failure("ambiguous_target", `frameLocator matches ${frames.length} elements. Narrow it to one frame.`);
  }
  if (!/^i?frame$/.test(safeDom.tag(frame))) {
    throw new Failure("invalid_argument", `frameLocator matches ${describe(frame)}, which is no frame. Use locator.`);
  }
  throw new Descend(frame, { locator: rest });
}

/** @param {LocatorStep[]} steps @param {SearchScope} start @returns {Element[]} */
function followSteps(steps, start) {
  let found = /** @type {Element[]} */ ([start]);
  for (const [index, step] of steps.entries()) {
    const search = searchOf(step);
    if (search) found = [...new Set(found.flatMap(search))];
    else if ("other" in step) found = combine(found, step, followSteps(step.other, start));
    else if (step.kind === "nth") found = found.slice(step.index, step.index + 1 || undefined);
    else if (step.kind === "frame" && start === document) return enterLocatedFrame(found, steps.slice(index + 1));
    else
      throw new Failure("invalid_argument", `a locator cannot have a ${quote(`${step.kind}`)} step there. Remove it.`);
  }
  return found.filter(isElementNode);
}

/** The elements of this frame that a locator matches. Allocates no refs. @param {LocatorStep[]} steps */
export function findByLocator(steps) {
  try {
    return withReadCache(() => followSteps(steps, document));
  } catch (error) {
    if (error instanceof Failure || error instanceof Descend) throw error;
    const cause = quote(/** @type {Error} */ (error).message);
    throw new Failure("invalid_argument", `the locator is not valid: ${cause}. Correct its selector or pattern.`);
  }
}
