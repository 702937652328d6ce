// What a routine keeps of an element, to find it again in a later version of the page.

import { nameWithoutValues } from "../aria/names.js";
import { CONTROL_ROLES, roleOf } from "../aria/roles.js";
import { withReadCache } from "../core/read-cache.js";
import { clipText, comparableText } from "../core/text.js";
import { isTextField } from "../dom/editable.js";
import { flatClosest, flatPath } from "../dom/flat-tree.js";
import { CELLS } from "../dom/rows.js";
import { laidOutText, safeDom } from "../dom/safe-dom.js";
import { isSecret } from "../dom/secrets.js";
import { surroundingsOf } from "./surroundings.js";

/** @import { Fingerprint } from "../../shared/protocol.js" */

const LONGEST_TEXT = 200;
const MOST_ANCESTORS = 3;
const ATTRIBUTES = ["id", "name", "type", "class", "href", "placeholder", "title", "alt", "data-testid"];
const HEADERS = "thead th, tr:first-child:not(:has(> td)) > th, [role=columnheader]";
export const PART_ROLES = new Set(["generic", "none", "img", "image", "strong", "emphasis", "paragraph"]);
const GROUPS =
  "dialog, fieldset, [role=dialog], [role=alertdialog], " +
  ":is(form, nav, section, table, [role=group], [role=radiogroup], [role=region], [role=form], [role=navigation], " +
  "[role=tabpanel], [role=menu], [role=toolbar], [role=grid]):is([aria-label], [aria-labelledby])";

/** @param {string} text */
const shortText = (text) => clipText(comparableText(text), LONGEST_TEXT);

/** An icon or a word inside a button or a link stands for it. @param {Element} element */
export function buttonAround(element) {
  const isButton = (/** @type {Element} */ one) => /^(button|link|menuitem|tab)$/.test(roleOf(one));
  const around = PART_ROLES.has(roleOf(element)) && flatClosest(element, (one) => !PART_ROLES.has(roleOf(one)));
  return around && isButton(around) ? around : element;
}

/** @param {Element} element */
export function fingerprintRole(element) {
  const role = roleOf(element);
  return role === "none" ? "generic" : role;
}

/** What is no control is named by its text, if that is short. @param {Element} element @param {string} role */
export function fingerprintName(element, role) {
  const isShort = CONTROL_ROLES.has(role) || safeDom.text(element).trim().length <= LONGEST_TEXT;
  return shortText(nameWithoutValues(element, role, isShort && !safeDom.matches(element, ":read-write")));
}

/** @param {Element} element */
function ancestorsOf(element) {
  const groups = flatPath(element).filter((one) => one !== element && safeDom.matches(one, GROUPS));
  return groups
    .map((group) => {
      const role = roleOf(group).replace("alertdialog", "dialog");
      const name = shortText(nameWithoutValues(group, role, false));
      return name ? `${role}: ${name}` : role === "dialog" ? role : "";
    })
    .filter(Boolean)
    .slice(0, MOST_ANCESTORS);
}

/** A link's query may hold a token. @param {Element} element */
function attributesOf(element) {
  /** @type {Record<string, string>} */
  const attributes = {};
  for (const name of ATTRIBUTES) {
    const value = safeDom.attribute(element, name);
    if (value) attributes[name] = shortText(name === "href" ? value.replace(/\?.*/s, "") : value);
  }
  if (safeDom.matches(element, CELLS)) attributes.column = columnOf(element);
  return attributes;
}

/** The text of its header, or else its number. @param {Element} cell */
function columnOf(cell) {
  const index = [...(cell.parentElement?.children ?? [])].indexOf(cell);
  const table = safeDom.closest(cell, "table, [role=table], [role=grid], [role=treegrid]");
  const header = table?.querySelector(HEADERS)?.parentElement?.children[index];
  return (header?.matches(HEADERS) && shortText(safeDom.text(header))) || String(index + 1);
}

/** @param {Element} element */
function enteredText(element) {
  if (isTextField(element)) return element.value;
  return element instanceof HTMLElement && element.isContentEditable ? laidOutText(element) : "";
}

/** @param {Element} element @returns {Fingerprint} */
export function fingerprintOf(element) {
  return withReadCache(() => {
    const role = fingerprintRole(element);
    const name = fingerprintName(element, role);
    const { x, y, width, height } = safeDom.rect(element);
    const secret = isSecret(element);
    const optional = {
      ...surroundingsOf(element, name),
      ancestors: ancestorsOf(element),
      attributes: attributesOf(element),
      box: [x + scrollX, y + scrollY, width, height].map(Math.round),
      value: secret ? "" : shortText(enteredText(element).slice(0, LONGEST_TEXT * 10)),
      secret,
      frame: window === top ? "" : location.href.replace(/[?#].*/s, "").slice(0, LONGEST_TEXT),
    };
    const given = Object.entries(optional).filter(([, value]) => value === true || Object.keys(value || {}).length);
    return { role, name, tag: safeDom.tag(element), ...Object.fromEntries(given) };
  });
}
