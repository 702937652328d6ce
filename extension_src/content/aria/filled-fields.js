// Names the fields in which a page's unsaved work probably is. It gives none of their text.

import { quote } from "../../shared/failure.js";
import { withReadCache } from "../core/read-cache.js";
import { isTextField } from "../dom/editable.js";
import { queryDeep } from "../dom/query.js";
import { isVisible } from "../dom/visibility.js";
import { nameOf } from "./names.js";
import { isEditingHost, roleOf } from "./roles.js";

const MOST_FIELDS = 3;
const NAME_CHARS = 80;

/** @param {Element} element */
function holdsText(element) {
  if (isEditingHost(element)) return Boolean(element.textContent?.trim());
  return isTextField(element) && element.value !== "" && !element.readOnly;
}

/** A framework may keep the default equal to the value, so this only ranks the fields. @param {Element} element */
function isUnchanged(element) {
  return isTextField(element) && element.value === element.defaultValue;
}

export function filledFields() {
  return withReadCache(() => {
    const filled = [...queryDeep(document, "input, textarea, [contenteditable]")].filter(
      (element) => holdsText(element) && isVisible(element),
    );
    const changed = filled.filter((element) => !isUnchanged(element));
    return (changed.length ? changed : filled).slice(0, MOST_FIELDS).map((element) => {
      const name = nameOf(element).slice(0, NAME_CHARS);
      return `${roleOf(element) || "textbox"}${name && ` ${quote(name)}`}`;
    });
  });
}
