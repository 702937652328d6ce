// Finding an option, or a radio button, by its label, value or index.

import { Failure, quote } from "../../shared/failure.js";
import { nameOf } from "../aria/names.js";
import { currentAction } from "../core/action.js";
import { emit } from "../core/port.js";
import { clipText, collapseSpace, comparableText } from "../core/text.js";
import { flatChildren, flatClosest, flatParent } from "../dom/flat-tree.js";
import { isElementNode, isTextNode, safeDom } from "../dom/safe-dom.js";
import { displayedText, isDisabled, textRect } from "../dom/visibility.js";

/** @import { OptionKey } from "../../shared/protocol.js" */

const MOST_OPTIONS_NAMED = 40;

/** @type {WeakMap<Element, {action: number | undefined, text: string, label: string}>} */
const keptLabels = new WeakMap();

/**
 * A pressed option stays the same one when a tooltip or its new state changes its name. A row that gets another text
 * may have been reused for another option, so the label lasts as long as the text does.
 * @param {Element} option @param {string} label
 */
export function keepLabel(option, label) {
  const text = safeDom.text(option).trim();
  if (text) keptLabels.set(option, { action: currentAction()?.id, text, label });
}

/** @param {Element} option */
export function optionLabel(option) {
  const kept = keptLabels.get(option);
  if (kept && kept.action === currentAction()?.id && kept.text === safeDom.text(option).trim()) return kept.label;
  const label = option instanceof HTMLOptionElement ? option.label : nameOf(option) || displayedText(option);
  return collapseSpace(label).trim();
}

/** @param {Element} option */
export function optionValue(option) {
  if (option instanceof HTMLOptionElement || option instanceof HTMLInputElement) return option.value;
  return option.getAttribute("data-value") ?? option.getAttribute("value");
}

/**
 * The text nodes that are drawn in an element.
 * @param {Element} element @param {string} [skipped] A selector for parts to leave out.
 * @returns {Text[]}
 */
export function drawnTexts(element, skipped = "select") {
  const style = getComputedStyle(element);
  if (style.display === "none") return [];
  return flatChildren(element).flatMap((child) => {
    if (isElementNode(child)) return safeDom.matches(child, skipped) ? [] : drawnTexts(child, skipped);
    const drawn = isTextNode(child) && child.data.trim() && style.visibility === "visible";
    return drawn && textRect(child, child).width > 0 ? [child] : [];
  });
}

/**
 * The texts that an option is made of, such as a title and a description. Mere emphasis, as of the letters that were
 * searched for, divides nothing.
 * @param {Element} option
 */
export function optionParts(option) {
  const startsPart = (/** @type {Element} */ box) =>
    box === option || safeDom.tag(box) === "small" || getComputedStyle(box).display !== "inline";
  const parts = Map.groupBy(drawnTexts(option), (text) => flatClosest(flatParent(text), startsPart));
  return [...parts.values()].map((texts) => collapseSpace(texts.map((text) => text.data).join("")).trim());
}

/**
 * Agents see labels and often pass one as a value, or the reverse, so the other is tried second.
 * @template {Element} T
 * @param {T[]} options
 * @param {OptionKey} by
 * @param {string | number} wanted
 * @returns {T | undefined}
 */
export function matchOption(options, by, wanted) {
  if (typeof wanted === "number") return options[wanted];
  const label = collapseSpace(wanted).trim();
  /** @type {((option: T) => boolean)[]} */
  const exact = [(option) => optionLabel(option) === label, (option) => optionValue(option) === wanted];
  if (by === "value") exact.reverse();
  for (const test of [
    ...exact,
    (/** @type {T} */ option) =>
      comparableText(optionLabel(option)).toLowerCase() === comparableText(label).toLowerCase(),
  ]) {
    const found = options.filter(test);
    if (found.length) return found.find((option) => !isDisabled(option)) ?? found[0];
  }
  // A snapshot cuts a long label short.
  const isCutShort = (/** @type {T} */ option) =>
    /.…$/.test(label) && optionLabel(option).startsWith(label.slice(0, -1));
  const titled = options.filter((option) => optionParts(option).includes(label) || isCutShort(option));
  return titled.length === 1 ? titled[0] : undefined;
}

/**
 * Two people may have one name. An option that a list only repeats has the same value each time.
 * @param {Element[]} options @param {Element} option @param {string | number} wanted
 */
export function noteAlikeOptions(options, option, wanted) {
  const [label, value] = [optionLabel(option), optionValue(option)];
  if (typeof wanted !== "string" || collapseSpace(wanted).trim().toLowerCase() !== label.toLowerCase()) return;
  const isAlike = (/** @type {Element} */ one) =>
    one !== option && (value === null || optionValue(one) !== value) && optionLabel(one) === label && !isDisabled(one);
  if (options.some(isAlike)) emit("note", { code: "optionsAlike" });
}

/** The option that offers to add the text as a new one, as `Create "text"` does. @param {Element[]} options @param {string} text */
export function optionThatAdds(options, text) {
  return options.find((option) => {
    const [before, after] = optionLabel(option).split(text);
    if (after === undefined) return false;
    return (
      (/["“„«‘']\s?$/.test(before) && /^\s?["”“»’']/.test(after)) || /^(add|create)\b:? ?\W*$/i.test(before + after)
    );
  });
}

/**
 * @param {Element[]} options
 * @param {string | number} wanted
 * @param {boolean} [partial] The list has more than these.
 */
export function noSuchOption(options, wanted, partial = false) {
  const missing = `there is no option ${typeof wanted === "number" ? wanted : quote(wanted)}${partial ? ` among the first ${options.length}, and the list goes on` : ""}.`;
  const offered = options.filter((option) => !isDisabled(option));
  if (!offered.length) return new Failure("not_found", `${missing} None is offered; take a snapshot and click one.`);
  const isNear = (/** @type {Element} */ option) =>
    Number(typeof wanted === "string" && optionLabel(option).toLowerCase().includes(wanted.toLowerCase()));
  if (offered.length > MOST_OPTIONS_NAMED) offered.sort((one, other) => isNear(other) - isNear(one));
  const listed = offered.slice(0, MOST_OPTIONS_NAMED).map((option) => {
    const [label, value] = [optionLabel(option), optionValue(option)].map((text) => text && clipText(text, 80));
    return quote(label) + (value && value !== label ? ` (value ${quote(value)})` : "");
  });
  const more = offered.length > listed.length ? `, and ${offered.length - listed.length} more` : "";
  return new Failure("not_found", `${missing} Pick from: ${listed.join(", ")}${more}.`);
}

/** @param {Element} option */
export function checkOptionEnabled(option) {
  if (isDisabled(option))
    throw new Failure("disabled", `the option ${quote(optionLabel(option))} is disabled. Pick another.`);
}
