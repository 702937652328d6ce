// `within`: of the elements that match a target, those in the row or group that has a text.

import { nameOf } from "../aria/names.js";
import { CONTROL_ROLES, roleOf } from "../aria/roles.js";
import { cachedPerRead } from "../core/read-cache.js";
import { comparableText } from "../core/text.js";
import { flatChildren, flatParent, flatPath } from "../dom/flat-tree.js";
import { elementsUnder, queryScope } from "../dom/query.js";
import { ROW_SELECTOR } from "../dom/rows.js";
import { childNodesOf, isElementNode, isTextNode, safeDom } from "../dom/safe-dom.js";
import { isSecret } from "../dom/secrets.js";
import { isVisible } from "../dom/visibility.js";
import { holdersOfText } from "./text.js";
import { literally } from "./text-matching.js";

/** @import { SearchScope } from "../dom/query.js" */

const GROUP_SELECTOR = "article, details, fieldset, form, section, [role=group], [role=radiogroup], [role=region]";
const TITLE_SELECTOR = "caption, h1, h2, h3, h4, h5, h6, legend, summary, [role=heading]";
const CELL_SELECTOR = "td, th, [role=cell], [role=gridcell], [role=rowheader]";

/** @typedef {{element: Element, grade: number}} Holder `grade`: 0 exactly, 1 but for case, 2 as whole words, 3 in part. */
/**
 * Why a match may not be the one meant.
 * @typedef {{code: "nameInLonger" | "nameInWord" | "targetOutsideRow" | "withinInWord", element: Element}} Doubt
 */

/** Finds a text where it is not a part of a longer word. @param {string} text */
export function wholeWords(text) {
  return new RegExp(`(?<![\\p{L}\\p{N}])${literally(text)}(?![\\p{L}\\p{N}])`, "u");
}

/** Finds a text where it does not cut a number, other than by the zeros that end a fraction. @param {string} text */
function wholeNumbers(text) {
  const start = /^\d/.test(text) ? "(?<!\\d[.,]?)" : "";
  const zeros = /\d[.,]\d{1,2}$/.test(text) ? "0?" : "(?:[.,]00?)?";
  return new RegExp(`${start}${literally(text)}${/\d$/.test(text) ? `${zeros}(?![.,]?\\d)` : ""}`, "u");
}

/** The elements that show the text, or have it as their label or value. @param {string} wanted @returns {Holder[]} */
export function holdersFor(wanted) {
  const exact = comparableText(wanted);
  const needle = exact.toLowerCase();
  const [asWords, asNumbers] = [wholeWords(needle), wholeNumbers(needle)];
  const gradeOf = (/** @type {string} */ raw) => {
    const text = comparableText(raw);
    const lower = text.toLowerCase();
    if (!asNumbers.test(lower)) return 4;
    return [text === exact, lower === needle, asWords.test(lower), true].indexOf(true);
  };
  /** @type {SearchScope[]} */
  const scopes = [document];
  elementsUnder(document, (root) => scopes.push(root));
  const holders = scopes.flatMap((scope) => [
    ...holdersOfText(scope, (text) => comparableText(text).toLowerCase().includes(needle)).map((element) => {
      const texts = [element, ...childNodesOf(element).filter(isTextNode)].map((node) => safeDom.text(node));
      return { element, grade: Math.min(...texts.map(gradeOf)) };
    }),
    ...[...queryScope(scope, "[aria-label], [aria-labelledby], img[alt]")].map((element) => ({
      element,
      grade: gradeOf(nameOf(element)),
    })),
    ...[...queryScope(scope, "input:not([type=checkbox], [type=radio])")].map((element) => ({
      element,
      grade: gradeOf(isSecret(element) ? "" : /** @type {HTMLInputElement} */ (element).value),
    })),
  ]);
  return holders.filter(({ element, grade }) => grade < 4 && isVisible(element));
}

/** Whether it has text besides that of buttons and other such controls. @type {(element: Element) => boolean} */
const hasOwnContent = cachedPerRead((/** @type {Element} */ element) =>
  flatChildren(element).some((child) => {
    if (!isElementNode(child)) return isTextNode(child) && child.data.trim() !== "";
    const role = roleOf(child);
    const isControl = CONTROL_ROLES.has(role) && role !== "link" && !safeDom.matches(child, CELL_SELECTOR);
    return !isControl && hasOwnContent(child);
  }),
);

/** @param {Element} element */
const isRow = (element) => safeDom.matches(element, ROW_SELECTOR);
/** @param {Element} element */
const isRowOrGroup = (element) => isRow(element) || safeDom.matches(element, GROUP_SELECTOR);

/** As two rows without markup for it are. @param {Element | undefined} one @param {Element | undefined} other */
function areAlike(one, other) {
  const kind = (/** @type {Element} */ element) =>
    `${safeDom.tag(element)}.${safeDom.attribute(element, "class")?.split(" ")[0]}`;
  return Boolean(one && other && kind(one) === kind(other) && !safeDom.matches(one, CELL_SELECTOR));
}

/** @param {Element} element */
function siblingsOf(element) {
  return [element.previousElementSibling, element.nextElementSibling].filter((other) => other !== null);
}

/** @param {Element} element */
function isCardAmongOthers(element) {
  return safeDom.attribute(element, "class") && siblingsOf(element).some((other) => areAlike(element, other));
}

/** As a reply is like the comment that it is nested in. @param {Element} one @param {Element} other */
function isBuiltLike(one, other) {
  const classes = (/** @type {Element} */ element) =>
    [element, ...element.children].slice(0, 2).map((part) => safeDom.attribute(part, "class"));
  return classes(one).every((name, at) => name && name === classes(other)[at]) && one.childElementCount > 0;
}

/** The element and its ancestors below `container`. @param {Element} element @param {Element} container */
function pathBelow(element, container) {
  const path = flatPath(element);
  return path.slice(0, path.indexOf(container));
}

/**
 * Sections often have no element of their own, and reach from one heading to the next.
 * @param {Element} match @param {Element[]} toText From the text up to the container. @param {Element} container
 */
function isUnderOtherHeading(match, toText, container) {
  const heading = toText.at(-1);
  if (!heading || !/^h[1-6]$/.test(safeDom.tag(heading)) || isRow(container) || isCardAmongOthers(container))
    return false;
  const children = flatChildren(container).filter(isElementNode);
  const upToMatch = children.slice(0, children.indexOf(pathBelow(match, container).at(-1) ?? match) + 1);
  const own = upToMatch.findLast((one) => safeDom.tag(one) === safeDom.tag(heading));
  return own !== undefined && own !== heading;
}

/**
 * Whether the match goes with the text. It does not if it is in a row of its own: a row that lacks the target must
 * not lead to its neighbour's.
 * @param {Element} match @param {Holder} holder @param {Element} container The nearest around both.
 */
function belongsTo(match, { element, grade }, container) {
  if (element === container) return true;
  const [toText, toMatch] = [pathBelow(element, container), pathBelow(match, container)];
  if (isUnderOtherHeading(match, toText, container)) return false;
  const rowsOfMatch = toMatch.filter((one) => one !== match && hasOwnContent(one));
  if (rowsOfMatch.some((one) => isBuiltLike(one, container))) return false;
  // The actions of a card are often the items of a list in it.
  const isAction = (/** @type {Element} */ one) =>
    safeDom.matches(one, "li") &&
    toMatch.indexOf(one) === 1 &&
    one.childElementCount <= 2 &&
    isCardAmongOthers(container);
  const isMarked = rowsOfMatch.some((one) => isRowOrGroup(one) && !isAction(one));
  // An item of a tree or a list box is never the title of what is around it.
  if (toText.some((one) => safeDom.matches(one, "[role=treeitem], [role=option]"))) return false;
  if (toText.some(isRowOrGroup) && toMatch.some(isRowOrGroup) && !isRow(container)) return false;
  if (isRow(container)) return !(isMarked && toText.some(isRow));
  if (rowsOfMatch.length && areAlike(toText.at(-1), toMatch.at(-1))) return false;
  if (!isMarked || toText.some((one) => safeDom.matches(one, TITLE_SELECTOR))) return true;
  // A title without markup for it is the first text of its group.
  const startsGroup = comparableText(safeDom.text(container)).startsWith(comparableText(safeDom.text(element)));
  return grade < 2 && startsGroup && container !== document.body;
}

/**
 * @param {Holder} holder @param {Element} container
 * @param {Map<Element, Element[]>} inside The matches in each element. @returns {Doubt | undefined}
 */
function doubtAbout({ element, grade }, container, inside) {
  if (grade === 3) return { code: "withinInWord", element };
  const row = pathBelow(element, container).find((one) => isRow(one) && siblingsOf(one).some(isRow));
  // The rows may be the details of one card among several.
  const isCard = isRow(container) || siblingsOf(container).some((one) => inside.has(one) && areAlike(one, container));
  return row && !isCard ? { code: "targetOutsideRow", element: row } : undefined;
}

/**
 * Each holder leads up to the nearest element that has a match in it. The best holders, and of those the innermost
 * containers, decide.
 * @param {Element[]} matches @param {Holder[]} holders
 * @returns {Element[] & {doubts?: Doubt[]}}
 */
export function matchesWithin(matches, holders) {
  /** @type {Map<Element, Element[]>} */
  const inside = new Map();
  for (const match of matches) {
    for (const around of flatPath(match)) if (!inside.get(around)?.push(match)) inside.set(around, [match]);
  }
  /** @type {Element[]} The rows that have a better text, and no match. */
  const lacking = [];
  /** @type {Map<Element, Doubt | undefined>} */
  const doubts = new Map();
  for (const grade of [0, 1, 2, 3]) {
    /** @type {Map<Element, Element[]>} */
    const found = new Map();
    const better = [...lacking];
    for (const holder of holders.filter((one) => one.grade === grade)) {
      const container = flatPath(holder.element).find((around) => inside.has(around));
      if (!container || found.has(container)) continue;
      // "Bobby" does not stand in for a "Bob" in the same list.
      if (better.some((row) => flatParent(row) === flatParent(container) && areAlike(row, container))) continue;
      const own = inside.get(container)?.filter((match) => belongsTo(match, holder, container)) ?? [];
      const doubt = own.length ? doubtAbout(holder, container, inside) : undefined;
      for (const match of own) doubts.set(match, doubt);
      if (own.length) found.set(container, own);
      else lacking.push(...pathBelow(holder.element, container).slice(-1));
    }
    const outer = new Set([...found.keys()].flatMap((container) => flatPath(container).slice(1)));
    const chosen = new Set([...found].flatMap(([container, own]) => (outer.has(container) ? [] : own)));
    if (!chosen.size) continue;
    const result = matches.filter((match) => chosen.has(match));
    const doubt = doubts.get(result[0]);
    return Object.assign(result, { doubts: doubt ? [doubt] : [] });
  }
  return [];
}
