// Follows a locator's steps (repl/api/steps.py) through this frame.

/** @typedef {{kind: string} & Record<string, any>} LocatorStep */

/** What `getByRole` can ask for. @type {Record<string, (element: Element) => unknown>} */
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

/** @param {LocatorStep} step @returns {(element: Element) => boolean} */
function roleTest(step) {
  const role = ROLE_SYNONYMS.get(step.role.toLowerCase()) ?? step.role.toLowerCase();
  const states = Object.entries(ROLE_STATES).filter(([state]) => state in step);
  const named = "name" in step && textTest(step.name, step.exact);
  return (element) =>
    roleOf(element) === role &&
    states.every(([state, read]) => read(element) === step[state]) &&
    (step.includeHidden || !isHiddenFromRoles(element)) &&
    (!named || named(spacedText(nameOf(element))));
}

/** @param {LocatorStep} step @returns {(element: Element) => boolean} */
function ownTextTest(step) {
  const test = textTest(step.text, step.exact);
  return (element) => (step.direct ? hasOwnText : isSmallestWithText)(element, test);
}

/** @param {string} name @param {WantedText} wanted @param {boolean} exact */
function attributeSearch(name, wanted, exact) {
  const test = textTest(wanted, exact, (text) => text);
  return searchFor(`[${name}]`, (element) => test(safeDom.attribute(element, name) ?? ""));
}

/** @param {string} selector @param {(element: Element) => boolean} test @returns {(scope: SearchScope) => Element[]} */
function searchFor(selector, test) {
  return (scope) => piercingQuery(scope, selector).filter(test);
}

/** @param {(element: Element) => boolean} test @returns {(scope: SearchScope) => Element[]} */
function keepIf(test) {
  return (scope) => (isElementNode(scope) && test(scope) ? [scope] : []);
}

/** For each kind of step, what it finds from one scope.
 * @type {Record<string, (step: LocatorStep) => (scope: SearchScope) => Element[]>} */
const LOCATOR_SEARCHES = {
  css: (step) => (scope) => queryChain(scope, step.chain),
  xpath: (step) => (scope) => queryXPath(scope, step.expression),
  role: (step) => searchFor("*", roleTest(step)),
  placeholder: (step) => attributeSearch("placeholder", step.text, step.exact),
  testId: (step) => attributeSearch("data-testid", step.text, true),
  ownText: (step) => keepIf(ownTextTest(step)),
  text(step) {
    const test = ownTextTest(step);
    return (scope) => [...keepIf(test)(scope), ...searchFor("*", test)(scope)];
  },
  label(step) {
    const test = textTest(step.text, step.exact);
    const labelled = `[aria-label],[aria-labelledby],${[...LABELABLE_TAGS]}`;
    return searchFor(labelled, (element) => labelTexts(element).some(test));
  },
  any: (step) => (scope) => {
    const found = step.choices.flatMap((/** @type {LocatorStep[]} */ choice) => followSteps(choice, scope));
    return found.sort((/** @type {Node} */ a, /** @type {Node} */ b) =>
      safeDom.position(a, b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
    );
  },
  filter(step) {
    const [wanted, unwanted] = ["hasText", "hasNotText"].map((key) => (key in step ? textTest(step[key]) : null));
    return keepIf(
      (element) =>
        (!wanted || wanted(locatorText(element))) &&
        !unwanted?.(locatorText(element)) &&
        (!("visible" in step) || isVisible(element) === step.visible) &&
        (!step.has || followSteps(step.has, element).length > 0) &&
        !(step.hasNot && followSteps(step.hasNot, element).length > 0),
    );
  },
};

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
    const search = Object.hasOwn(LOCATOR_SEARCHES, step.kind) && LOCATOR_SEARCHES[step.kind];
    if (search) found = [...new Set(found.flatMap(search(step)))];
    else if (step.kind === "nth") found = found.slice(step.index, step.index + 1 || undefined);
    else if (step.kind === "frame" && start === document) return enterLocatedFrame(found, steps.slice(index + 1));
    else
      throw new Failure("invalid_argument", `a locator cannot have a ${quote(`${step.kind}`)} step there. Remove it.`);
  }
  return found.filter(isElementNode);
}

/** The elements of this frame that a locator matches. Allocates no refs. @param {LocatorStep[]} steps */
function findByLocator(steps) {
  try {
    return whileReading(() => followSteps(steps, document));
  } catch (error) {
    if (error instanceof Failure || error instanceof Descend) throw error;
    const cause = quote(/** @type {Error} */ (error).message);
    throw new Failure("invalid_argument", `the locator is not valid: ${cause}. Correct its selector or pattern.`);
  }
}
