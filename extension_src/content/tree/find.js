// Finds the elements that a selector or a name stands for, in this frame and its shadow roots.

/** @typedef {Element[] & {rank?: number}} Matches a lower rank is a better kind of match */
/** @typedef {Document | ShadowRoot | Element} SearchScope */

/** @param {SearchScope} scope @param {string} selector @returns {Iterable<Element>} */
function queryScope(scope, selector) {
  return isElementNode(scope) ? safeDom.all(scope, selector) : scope.querySelectorAll(selector);
}

/** Every element under `scope`, with each shadow root's content straight after its host.
 * @param {SearchScope} scope @param {(root: ShadowRoot) => void} [onRoot] @param {Element[]} found */
function elementsUnder(scope, onRoot, found = []) {
  const enter = (/** @type {Element} */ host) => {
    const root = hostedRoot(host);
    if (!root || isOurs(host)) return;
    onRoot?.(root);
    elementsUnder(root, onRoot, found);
  };
  if (isElementNode(scope)) enter(scope);
  const elements = /** @type {NodeListOf<Element>} */ (queryScope(scope, "*"));
  for (let index = 0, count = elements.length; index < count; index++) {
    const element = /** @type {Element} */ (elements[index]);
    found.push(element);
    enter(element);
  }
  return found;
}

/** @param {SearchScope} scope @param {string} selector plain CSS */
function queryDeep(scope, selector) {
  const matches = new Set(queryScope(scope, selector));
  const inLight = matches.size;
  const all = elementsUnder(scope, (root) => {
    for (const element of root.querySelectorAll(selector)) matches.add(element);
  });
  return (matches.size === inLight ? [...matches] : all.filter((e) => matches.has(e))).filter((e) => !isOurs(e));
}

/** @param {string} selector CSS, with `>>>` between a host or a frame and what is inside it */
function findBySelector(selector) {
  const parts = selector.match(/(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\\.|(?!>>>).)+|>>>/gs) ?? [""];
  const steps = parts.filter((part) => part !== ">>>");
  /** @type {SearchScope[]} */
  let scopes = [document];
  for (const [index, step] of steps.entries()) {
    const frames = scopes.filter((scope) => isElementNode(scope) && isFrameElement(scope));
    if (frames.length && scopes.length > 1) {
      throw new Failure(
        "ambiguous_target",
        `${quote(steps[index - 1] ?? "")} matches several frames. Narrow it to one.`,
      );
    }
    if (frames[0]) throw new Descend(/** @type {Element} */ (frames[0]), { selector: steps.slice(index).join(">>>") });
    try {
      scopes = [...new Set(scopes.flatMap((scope) => queryDeep(scope, step)))];
    } catch (error) {
      if (/** @type {Error} */ (error).name !== "SyntaxError") throw error;
      throw new Failure("invalid_argument", `${quote(selector)} is not a CSS selector. To match text, use name.`);
    }
  }
  if (!steps.length) throw new Failure("invalid_argument", `${quote(selector)} selects nothing. Give a CSS selector.`);
  return /** @type {Element[]} */ (scopes);
}

/** @param {string} text */
function comparableText(text) {
  return text.replace(/\s+/g, " ").trim();
}

/** The innermost elements whose text passes the test. @param {SearchScope} scope @param {(text: string) => boolean} test */
function holdersOfText(scope, test) {
  const holds = (/** @type {Node} */ node) => test(safeDom.text(node));
  const inner = (/** @type {Node} */ node) => childNodesOf(node).filter(isElementNode).filter(holds);
  const holders = [];
  const stack = inner(scope);
  if (isXmlDocument && stack[0] && showsXmlSource(stack[0])) return stack;
  for (let element = stack.pop(); element; element = stack.pop()) {
    const tag = safeDom.tag(element);
    if (UNRENDERED_TAGS.has(tag) || tag === "textarea") continue;
    const deeper = inner(element);
    const ownText = () => childNodesOf(element).some((node) => isTextNode(node) && holds(node));
    if (!deeper.length || ownText()) holders.push(element);
    for (const child of deeper) stack.push(child);
  }
  if (scope instanceof ShadowRoot && childNodesOf(scope).some((node) => isTextNode(node) && holds(node))) {
    holders.push(scope.host);
  }
  return holders;
}

/** @param {Element} element @param {string} tag */
function isNamedByItsText(element, tag) {
  const plain = !element.firstElementChild && !mayGenerateText(safeDom.root(element));
  return plain && (tag === "a" || !labelsOf(element).length);
}

/** Whether it is a control that its content names. @param {Element} element */
function isNamedByContent(element) {
  const role = roleOf(element);
  return CONTROL_ROLES.has(role) && NAMED_BY_CONTENT.has(role);
}

/** What a person means by a text: the control that it is in or labels, else its own element. @param {Element} holder */
function meantByText(holder) {
  const owner = flatClosest(holder, (element) => element instanceof HTMLLabelElement || isNamedByContent(element));
  return (owner instanceof HTMLLabelElement ? owner.control : owner) ?? holder;
}

/** @param {string | undefined} name @param {string | undefined} wantedRole @returns {Matches} */
function findByName(name, wantedRole) {
  const role = wantedRole && (ROLE_SYNONYMS.get(wantedRole.toLowerCase()) ?? wantedRole.toLowerCase());
  const exact = comparableText(name ?? "");
  const needle = exact.toLowerCase();
  /** How well each candidate's text matches: 0 exactly, 1 but for case, 2 in part. @type {Map<Element, number>} */
  const grades = new Map();
  const consider = (/** @type {Element} */ element, /** @type {string} */ raw) => {
    const text = comparableText(raw);
    const grade = [text === exact, text.toLowerCase() === needle, text.toLowerCase().includes(needle)].indexOf(true);
    if (grade >= 0 && grade < (grades.get(element) ?? 3)) grades.set(element, grade);
  };
  // These two are what a snapshot calls elements without a role.
  const hasRole = (/** @type {string} */ own) =>
    !role || own === role || (own === "generic" && (role === "clickable" || role === "scrollable"));
  /** @type {SearchScope[]} */
  const scopes = [document];
  const elements = elementsUnder(document, (root) => scopes.push(root));
  for (const element of elements) {
    const tag = safeDom.tag(element);
    const authored = safeDom.hasAttributes(element);
    // Text is searched below, all at once. This loop is for names that are more than an element's own text.
    if (UNRENDERED_TAGS.has(tag) || (!role && !authored && !LABELABLE_TAGS.has(tag))) continue;
    const labelled = authored && safeDom.matches(element, "[aria-label],[aria-labelledby],[title],[alt],[label]");
    if (needle && !labelled && (tag === "a" || tag === "button") && isNamedByItsText(element, tag)) continue;
    const own = roleOf(element, tag);
    if (!hasRole(own) || (!role && !labelled && !CONTROL_ROLES.has(own))) continue;
    const target = role || CONTROL_ROLES.has(own) ? element : meantByText(element);
    consider(target, name === undefined ? "" : nameOf(element));
    if (needle && safeDom.attribute(element, "placeholder"))
      consider(target, safeDom.attribute(element, "placeholder") ?? "");
  }
  const hasNeedle = (/** @type {string} */ text) => comparableText(text).toLowerCase().includes(needle);
  for (const holder of needle ? scopes.flatMap((scope) => holdersOfText(scope, hasNeedle)) : []) {
    const target = meantByText(holder);
    const whole = hasRole(roleOf(target)) ? target : flatClosest(holder, (element) => roleOf(element) === role);
    if (!whole) continue;
    // Part of a control's text is only part of its name.
    const inControl = flatContains(target, holder) && (target !== holder || isNamedByContent(target));
    consider(whole, safeDom.text(inControl ? target : holder));
    if (!inControl) for (const text of childNodesOf(holder).filter(isTextNode)) consider(whole, text.data);
  }
  return bestMatches(grades, elements);
}

/** @param {Map<Element, number>} grades @param {Element[]} order @returns {Matches} */
function bestMatches(grades, order) {
  const modal = grades.size > 1 ? openModal()?.element : undefined;
  /** @type {Map<Element, number>} */
  const ranks = new Map();
  let best = Number.POSITIVE_INFINITY;
  for (const [element, grade] of [...grades].sort((a, b) => a[1] - b[1])) {
    if (grade === 2 && best < 8) break;
    const control = CONTROL_ROLES.has(roleOf(element));
    const shown = isVisible(element) || (control && labelsOf(element).some(isVisible));
    const usable = shown && !flatClosest(element, isWithdrawn) && (!modal || flatContains(modal, element));
    // A hidden "Delete" comes before a shown "Delete all": waiting for the one is safer than clicking the other.
    const tier = grade === 2 ? (usable ? 8 : 16) : usable ? 0 : control ? 4 : 12;
    const rank = tier + (control ? 0 : 2) + (grade % 2);
    ranks.set(element, rank);
    best = Math.min(best, rank);
  }
  const matches = order.filter((element) => ranks.get(element) === best && !isOurs(element));
  return Object.assign(matches, { rank: matches.length ? best : undefined });
}

/** Matches in document order; for a name, those of the best kind only. Allocates no refs.
 * @param {{selector?: string, name?: string, role?: string}} target @returns {Matches} */
function findAll({ selector, name, role }) {
  return whileReading(() =>
    selector == null ? findByName(name ?? undefined, role ?? undefined) : findBySelector(selector),
  );
}
