// The states and values that follow a name on a snapshot line.

import { quote } from "../../shared/failure.js";
import { cachedPerRead } from "../core/read-cache.js";
import { clipText } from "../core/text.js";
import { resolveAddress } from "../dom/addresses.js";
import { drawnInPlaceOf } from "../dom/editable.js";
import { shownOptions, widgetOver } from "../dom/forms.js";
import { laidOutText, safeDom } from "../dom/safe-dom.js";
import { HIDDEN_VALUE, isSecret } from "../dom/secrets.js";
import { RANGE_ROLES, roleOf } from "./roles.js";

const CHECKABLE_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);
const VALUELESS_INPUTS = new Set(["button", "checkbox", "image", "radio", "reset", "submit"]);
const INPUTS_SHOWN_WITH_TYPE = new Set(["color", "date", "datetime-local", "file", "month", "time", "week"]);
const INVALID_CLASS = /(?<!\S)([\w-]*[-_])?invalid(?!\S)/i;
const LISTED_OPTIONS = 12;
const LONGEST_FRAGMENT = 20;
export const LONGEST_VALUE = 1000;
/** ARIA attributes, and the word for each of their values. @type {Record<string, Record<string, string>>} */
const STATE_WORDS = {
  "aria-checked": { true: "checked", mixed: "checked=mixed" },
  "aria-pressed": { true: "pressed", mixed: "pressed=mixed" },
  "aria-selected": { true: "selected" },
  "aria-expanded": { true: "expanded", false: "collapsed" },
  "aria-current": Object.fromEntries("true page step location date time".split(" ").map((v) => [v, "current"])),
  "aria-sort": { ascending: "sort=ascending", descending: "sort=descending" },
  "aria-required": { true: "required" },
  "aria-readonly": { true: "readonly" },
  "aria-invalid": { true: "invalid", grammar: "invalid", spelling: "invalid" },
  "aria-busy": { true: "busy" },
  "aria-modal": { true: "modal" },
};

/** @type {WeakSet<Element>} */
const inputsWithAriaState = new WeakSet();

/**
 * For a native checkbox of which a press has changed only `aria-checked`: the page cancels the click, and keeps the
 * state itself. Otherwise that attribute is often stale.
 * @param {Element} input
 */
export function trustAriaChecked(input) {
  inputsWithAriaState.add(input);
}

/** @param {Element} element */
export function rangeValue(element) {
  const stated = safeDom.attribute(element, "aria-valuetext") ?? safeDom.attribute(element, "aria-valuenow");
  if (stated !== null) return stated;
  if (element instanceof HTMLProgressElement && element.position < 0) return "";
  return "value" in element ? String(element.value) : "";
}

/** @param {Element} heading @param {string} tag */
export function headingLevel(heading, tag) {
  const stated = Number.parseInt(safeDom.attribute(heading, "aria-level") ?? "", 10);
  return stated > 0 ? stated : Number(tag[1]) || 2;
}

/** @param {string} value */
export function valueState(value) {
  return value ? [`value=${quote(clipText(value, LONGEST_VALUE))}`] : [];
}

/** A select falls back on its first option, of which the widget over it knows nothing. @param {HTMLSelectElement} select */
function isDrawnEmpty(select) {
  const widget = select.tabIndex < 0 ? widgetOver(select) : undefined;
  return widget && safeDom.matches(widget, ":has(input:placeholder-shown)") && !laidOutText(widget).trim();
}

/** @param {HTMLSelectElement} select */
function selectStates(select) {
  // A hidden first option may be the placeholder, and an index counts it.
  const [first] = select.options;
  const placeholder = first && (first.selected || first.disabled || !first.value) ? [first] : [];
  const options = [...new Set([...placeholder, ...shownOptions(select)])];
  const labels = Array.from({ length: Math.min(options.length, LISTED_OPTIONS) }, (_, index) =>
    quote(clipText(options[index]?.label ?? "", 60)),
  );
  return [
    ...valueState(isDrawnEmpty(select) ? "" : [...select.selectedOptions].map(({ label }) => label).join(", ")),
    `options=[${labels.join(",")}]${options.length > labels.length ? `+${options.length - labels.length}` : ""}`,
    ...(select.multiple ? ["multiple"] : []),
  ];
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} name */
function fieldStates(field, name) {
  const { type, value } = field;
  const states = INPUTS_SHOWN_WITH_TYPE.has(type) ? [`type=${type}`] : [];
  if (field instanceof HTMLInputElement && VALUELESS_INPUTS.has(type)) {
    if (type === "checkbox" && field.indeterminate) return ["checked=mixed"];
    return (type === "checkbox" || type === "radio") && checkedState(field) ? ["checked"] : [];
  }
  // An empty password field is asked about too, so that it is remembered before any toggle.
  if ((value || type === "password") && isSecret(field)) {
    if (value) states.push(`value=${HIDDEN_VALUE}`);
  } else if (field instanceof HTMLInputElement && type === "file") {
    states.push(...valueState([...(field.files ?? [])].map((file) => file.name).join(", ")));
  } else if (type === "range") states.push(...valueState(rangeValue(field)));
  // An editor keeps only a scrap of its text in its hidden input, and draws the whole beside it.
  else if (value && !drawnInPlaceOf(field).length) states.push(...valueState(value));
  const { placeholder } = field;
  if (!value && placeholder.trim() && placeholder !== name)
    states.push(`placeholder=${quote(clipText(placeholder, 80))}`);
  if (field.readOnly) states.push("readonly");
  return states;
}

/** Many pages say it with a class alone, which some also give to a required field that is still empty.
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} field */
export function isMarkedInvalid(field) {
  const hasClass = field.value !== "" && INVALID_CLASS.test(field.className);
  return hasClass || field.matches(":user-invalid, [aria-invalid=true]");
}

/** Where a link leads, without the part that it shares with this page. @param {Element} link */
function shortHref(link) {
  const written = (safeDom.attribute(link, "href") ?? safeDom.attribute(link, "xlink:href") ?? "#").trim();
  if (written === "#") return "";
  const here = pageUrl();
  if (here.isBase && /^\/[\w-]/.test(written) && !written.includes("#")) return clipText(written, 80);
  const url = resolveAddress(written);
  if (!url || url.protocol === "javascript:") return "";
  const { href } = url;
  if (href.startsWith(`${here.page}#`)) return shortFragment(url.hash);
  return clipText(href.startsWith(`${here.origin}/`) ? href.slice(here.origin.length) : href, 80);
}

/** A long id of a place on this page says no more than its link's name. A router's address names no element, and stays.
 * @param {string} hash */
function shortFragment(hash) {
  return hash.length > LONGEST_FRAGMENT && document.getElementById(hash.slice(1)) ? "#…" : clipText(hash, 80);
}

const pageUrl = cachedPerRead((/** @type {void} */ _) => ({
  origin: location.origin,
  isBase: document.baseURI.startsWith(`${location.origin}/`),
  page: location.href.split("#")[0],
}));

/** @param {Element} element @param {string} tag @param {string} role @param {string} name @returns {string[]} */
function nativeStates(element, tag, role, name) {
  if (role === "link") {
    const target = shortHref(element);
    return target ? [`href=${quote(target)}`] : [];
  }
  if (role === "heading") return [`level=${headingLevel(element, tag)}`];
  if (tag === "input" || tag === "textarea" || tag === "select") {
    const field = /** @type {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} */ (element);
    const states = field instanceof HTMLSelectElement ? selectStates(field) : fieldStates(field, name);
    if (field.required) states.push("required");
    if (isMarkedInvalid(field)) states.push("invalid");
    return states;
  }
  if (tag === "summary") return [safeDom.matches(element, "[open] > *") ? "expanded" : "collapsed"];
  if (tag === "dialog") return safeDom.matches(element, ":modal") ? ["modal"] : [];
  if (tag === "option") return safeDom.matches(element, ":checked") ? ["selected"] : [];
  if (!RANGE_ROLES.has(role)) return [];
  const max = role === "progressbar" && Number(safeDom.attribute(element, "aria-valuemax"));
  return [...valueState(rangeValue(element)), ...(max && max !== 100 ? [`max=${max}`] : [])];
}

/** @param {Element} element @param {string} tag @param {string} role @param {string} name @param {boolean} disabled
 * @returns {string} each state with a space before it */
export function statesOf(element, tag, role, name, disabled) {
  const states = nativeStates(element, tag, role, name);
  for (const attribute of safeDom.attributeNames(element)) {
    const words = attribute.startsWith("aria-") && STATE_WORDS[attribute];
    if (!words) continue;
    // A native checkbox has a state of its own, and these are often stale.
    if (tag === "input" && CHECKABLE_ROLES.has(role) && ["aria-checked", "aria-selected"].includes(attribute)) continue;
    const stated = attribute === "aria-expanded" ? expandedState(element) : safeDom.attribute(element, attribute);
    const value = stated?.toLowerCase() ?? "";
    const word = Object.hasOwn(words, value) && words[value];
    if (word && !states.includes(word)) states.push(word);
  }
  if (disabled) states.push("disabled");
  return states.length ? ` ${states.join(" ")}` : "";
}

/** The list item without a role that holds a tree item, its toggle and its group. @param {Element} item */
export function wrapperOfTreeItem(item) {
  const wrapper = safeDom.matches(item, "li:is([role=none], [role=presentation]) > [role=treeitem]");
  return wrapper ? item.parentElement : null;
}

/** Of a button with a menu just after it, or with a list there that names it as its label. @param {Element} button */
function isMenuHidden(button) {
  const [menu, id] = [button.nextElementSibling, safeDom.attribute(button, "id")];
  if (!menu || safeDom.rendered(menu)) return false;
  const opensNext = safeDom.matches(button, "[aria-haspopup=true]:not([aria-controls], [aria-owns]):has(+ ul)");
  return opensNext || (id && safeDom.attribute(menu, "aria-labelledby") === id);
}

/** `aria-expanded`. Where a button and its menu, or a tree item and its toggle, disagree, what is drawn decides. @param {Element} element */
export function expandedState(element) {
  const stated = safeDom.attribute(element, "aria-expanded");
  if (stated === "true" && isMenuHidden(element)) return "false";
  const parts = [...(wrapperOfTreeItem(element)?.children ?? [])];
  if (parts.every((part) => (part.ariaExpanded ?? stated) === stated)) return stated;
  return String(parts.some((part) => part.matches("[role=group]") && part.getBoundingClientRect().height > 0));
}

/** @param {Element} element @param {string} name */
export function ariaFlag(element, name) {
  const value = safeDom.attribute(element, `aria-${name}`);
  return value === "mixed" ? value : value === "true";
}

/** @param {Element} element */
export function checkedState(element) {
  if (element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio")) {
    if (inputsWithAriaState.has(element)) return ariaFlag(element, "checked");
    return element.indeterminate ? "mixed" : element.checked;
  }
  return CHECKABLE_ROLES.has(roleOf(element)) || safeDom.attribute(element, "aria-checked") !== null
    ? ariaFlag(element, "checked")
    : undefined;
}

/**
 * A toggle button counts too, as it is set in the same way.
 * @param {Element} element
 * @returns {boolean | "mixed" | undefined} undefined for what cannot be checked
 */
export function checkedStateOf(element) {
  return checkedState(element) ?? (element.ariaPressed === null ? undefined : ariaFlag(element, "pressed"));
}

/** As Markdown writes a task. @param {boolean | "mixed"} checked */
export function checkMark(checked) {
  return checked === "mixed" ? "[-]" : checked ? "[x]" : "[ ]";
}
