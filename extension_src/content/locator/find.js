// Finds the elements that a selector or a name stands for, in this frame and its shadow roots.

import { Failure, quote } from "../../shared/failure.js";
import { mayGenerateText } from "../aria/generated.js";
import { NAMED_BY_CONTENT, nameOf, titleOfSymbol } from "../aria/names.js";
import { CONTROL_ROLES, ROLE_SYNONYMS, roleOf } from "../aria/roles.js";
import { Descend } from "../core/errors.js";
import { withReadCache } from "../core/read-cache.js";
import { comparableText } from "../core/text.js";
import { checkSelector } from "../dom/concealment.js";
import { flatClosest, flatContains } from "../dom/flat-tree.js";
import { isFrameElement } from "../dom/frames.js";
import { LABELABLE_TAGS, labelsOf } from "../dom/labels.js";
import { elementsUnder, queryDeep } from "../dom/query.js";
import { childNodesOf, isElementNode, isTextNode, safeDom } from "../dom/safe-dom.js";
import { displayedText, UNRENDERED_TAGS } from "../dom/visibility.js";
import { bestMatches, MENTION_RANK } from "./ranking.js";
import { boxBefore, controlOf } from "./retarget.js";
import { holdersOfText } from "./text.js";
import { literally } from "./text-matching.js";
import { holdersFor, matchesWithin, wholeWords } from "./within.js";

/** @import { Doubt } from "./within.js" */
/** @import { SearchScope } from "../dom/query.js" */

/** @typedef {Element[] & {rank?: number, doubts?: Doubt[]}} Matches A lower rank is a better kind of match. */

const LABEL_MARKS = /^[\s:*]+$/;

/** @param {string} selector CSS, with `>>>` between a host or a frame and what is inside it @param {string} [within] */
function findBySelector(selector, within) {
  checkSelector(selector);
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
    if (frames[0])
      throw new Descend(/** @type {Element} */ (frames[0]), { selector: steps.slice(index).join(">>>"), within });
    try {
      scopes = [...new Set(scopes.flatMap((scope) => queryDeep(scope, step)))];
    } catch (error) {
      if (/** @type {Error} */ (error).name !== "SyntaxError") throw error;
      throw new Failure("invalid_argument", `${quote(selector)} is not a CSS selector. To match text, use name.`);
    }
  }
  if (!steps.length) throw new Failure("invalid_argument", `${quote(selector)} selects nothing. Give a CSS selector.`);
  const matches = /** @type {Element[]} */ (scopes);
  return within ? matchesWithin(matches, holdersFor(within)) : matches;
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

/**
 * Finds a text in a longer name, but not in its opposite, nor in the middle of a word: "Follow" is not meant for
 * "Unfollow", nor "Go" for "Logout". Scripts without cases may have no spaces between words.
 * @param {string} text In lower case.
 */
function partOfName(text) {
  const part = literally(text);
  const inMiddle = /^\p{Ll}{1,4}$/u.test(text) ? `(?!(?<=\\p{Ll})${part}\\p{Ll})` : "";
  return new RegExp(`(?<!\\b(?:un|dis|de|in|non)-?)${inMiddle}${part}`, "u");
}

/** What a person means by a text: the control that it is in or labels, else its own element. @param {Element} holder */
function controlForText(holder) {
  const owner = flatClosest(holder, (element) => element instanceof HTMLLabelElement || isNamedByContent(element));
  if (!(owner instanceof HTMLLabelElement)) return owner ?? holder;
  // One that is for an id which nothing has was meant for the field after it.
  const control = owner.control || owner.htmlFor ? controlOf(owner) : owner;
  return control === owner ? holder : control;
}

/** @param {string | undefined} name @param {string | undefined} wantedRole @param {string} [within] @returns {Matches} */
function findByName(name, wantedRole, within) {
  const role = wantedRole && (ROLE_SYNONYMS.get(wantedRole.toLowerCase()) ?? wantedRole.toLowerCase());
  const exact = comparableText(name ?? "");
  const needle = exact.toLowerCase();
  /** How well each candidate's text matches: 0 exactly, 1 but for case or marks, 2 in part. @type {Map<Element, number>} */
  const grades = new Map();
  const asWords = wholeWords(needle);
  /** @type {Set<Element>} */
  const withWords = new Set();
  /** @type {Set<Element>} */
  const withMoreWords = new Set();
  const asPart = partOfName(needle);
  const consider = (/** @type {Element} */ element, /** @type {string} */ raw) => {
    const text = comparableText(raw);
    const lower = text.toLowerCase();
    const isMarkedLabel = lower.startsWith(needle) && LABEL_MARKS.test(lower.slice(needle.length));
    const isAlike = lower === needle || (isMarkedLabel && safeDom.matches(element, "input, select, textarea, label"));
    const grade = [text === exact, isAlike, lower.includes(needle) && asPart.test(lower)].indexOf(true);
    if (grade === 2 && /\p{L}/u.test(lower.replace(needle, ""))) withMoreWords.add(element);
    if (grade >= 0 && (grade < 2 || asWords.test(lower))) withWords.add(element);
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
    const target = role || CONTROL_ROLES.has(own) ? element : controlForText(element);
    const ownName = name === undefined ? "" : nameOf(element);
    consider(target, ownName);
    const title = titleOfSymbol(element, ownName);
    if (title) consider(target, title);
    if (needle && safeDom.attribute(element, "placeholder"))
      consider(target, safeDom.attribute(element, "placeholder") ?? "");
  }
  /** The boxes that only the text after them names. @type {Set<Element>} */
  const captioned = new Set();
  const hasNeedle = (/** @type {string} */ text) => comparableText(text).toLowerCase().includes(needle);
  for (const holder of needle ? scopes.flatMap((scope) => holdersOfText(scope, hasNeedle)) : []) {
    const target = controlForText(holder);
    const texts = childNodesOf(holder).filter(isTextNode);
    for (const text of texts) {
      const box = boxBefore(text);
      if (!box || !hasRole(roleOf(box))) continue;
      if (!grades.has(box)) captioned.add(box);
      consider(box, text.data);
    }
    const whole = hasRole(roleOf(target)) ? target : flatClosest(holder, (element) => roleOf(element) === role);
    if (!whole) continue;
    // What an editor holds is its value. Skipping it lets an action wait for the field that has the name.
    if (role && whole instanceof HTMLElement && whole.matches("[contenteditable]") && holder.matches(":read-write")) {
      if (comparableText(safeDom.text(whole)) !== exact) continue;
    }
    // Part of a control's text is only part of its name.
    const inControl = flatContains(target, holder) && (target !== holder || isNamedByContent(target));
    consider(whole, inControl ? displayedText(target) : safeDom.text(holder));
    if (!inControl) for (const text of texts) consider(whole, text.data);
  }
  /** "ann@" is not meant for "joann@" where both are there. @param {Element[]} matches @param {number} [rank] */
  const preferringWords = (matches, rank) => {
    const whole = matches.filter((one) => !needle || withWords.has(one));
    const [element] = whole.length ? whole : matches;
    /** @type {Doubt[]} */
    const doubts = [];
    if (element && !whole.length) doubts.push({ code: "nameInWord", element });
    // A field's changed line says which one was taken, but the line of a link or a button does not change.
    else if (needle && grades.get(element) === 2 && withMoreWords.has(element) && isNamedByContent(element))
      doubts.push({ code: "nameInLonger", element });
    return Object.assign(whole.length ? whole : matches, { rank, doubts });
  };
  const bestLeft = () => bestMatches(grades, elements, captioned);
  if (!within) {
    const best = bestLeft();
    return preferringWords(best, best.rank);
  }
  // Other rows may have a better kind of match than the one that is meant.
  const holders = holdersFor(within);
  const hasExact = [...grades.values()].includes(0);
  for (let best = bestLeft(); best.length; best = bestLeft()) {
    // Where other rows have the very name, a sentence that only mentions it is not what this row lacks.
    if (hasExact && best.rank === MENTION_RANK) break;
    const inRow = matchesWithin(best, holders);
    const { doubts: aboutRow = [] } = inRow;
    const matches = preferringWords(inRow, best.rank);
    if (matches.length && !(hasExact && matches.doubts[0]?.code === "nameInWord"))
      return Object.assign(matches, { doubts: [...matches.doubts, ...aboutRow] });
    for (const element of best) grades.delete(element);
  }
  return [];
}

/** Matches in document order; for a name, those of the best kind only. Allocates no refs.
 * @param {{selector?: string, name?: string, role?: string, within?: string}} target @returns {Matches} */
export function findAll({ selector, name, role, within }) {
  return withReadCache(() =>
    selector == null ? findByName(name ?? undefined, role ?? undefined, within) : findBySelector(selector, within),
  );
}
