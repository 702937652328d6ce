// An element in one line, as errors and results name it.

import { quote } from "../../shared/failure.js";
import { withReadCache } from "../core/read-cache.js";
import { clipText, collapseSpace } from "../core/text.js";
import { editorText } from "../dom/editor-text.js";
import { hasPressListener } from "../dom/listeners.js";
import { refOf } from "../dom/refs.js";
import { safeDom } from "../dom/safe-dom.js";
import { isDisabled } from "../dom/visibility.js";
import { contentText, isHiddenFromNames, nameOf } from "./names.js";
import { isEditingHost, roleOf } from "./roles.js";
import { statesOf, valueState } from "./states.js";

const POINTER_HANDLER = /^on(click|dblclick|contextmenu|(mouse|pointer)(down|up)|touchstart|drop)$/;
export const LONGEST_NAME = 200;

/** Whether attributes alone make it something to click or drag. @param {Element} element */
export function hasPointerAttribute(element) {
  return safeDom.attributeNames(element).some((name) => {
    if (name === "tabindex") return Number.parseInt(safeDom.attribute(element, name) ?? "", 10) >= 0;
    return name === "draggable" ? safeDom.attribute(element, name) === "true" : POINTER_HANDLER.test(name);
  });
}

/** @param {Element} element */
export function startOfText(element) {
  const naming = { visited: new Set([element]), referenced: false, withHidden: isHiddenFromNames(element), depth: 0 };
  return withReadCache(() => clipText(collapseSpace(contentText(element, naming)), 80));
}

/** The element's snapshot line, always with a ref, whether or not a snapshot would show it. @param {Element} element */
export function describe(element) {
  return withReadCache(() => {
    const tag = safeDom.tag(element);
    const role = roleOf(element);
    const editor = isEditingHost(element);
    const name = nameOf(element) || (editor ? "" : startOfText(element));
    const clickable =
      hasPointerAttribute(element) || hasPressListener(element) || getComputedStyle(element).cursor === "pointer";
    const word = role !== "none" && role !== "generic" ? role : clickable ? "clickable" : "generic";
    const states = (editor ? editorValue(element) : "") + statesOf(element, tag, role, name, isDisabled(element));
    return `[${refOf(element)}] ${word}${name && ` ${quote(clipText(name, LONGEST_NAME))}`}${states}`;
  });
}

/** @param {Element} editor */
export function editorValue(editor) {
  const text = editorText(editor).trim();
  // Older editors write their placeholder in as text, and say so with a class.
  if (text && editor.classList.contains("placeholder")) return ` placeholder=${quote(clipText(text, 80))}`;
  return ["", ...valueState(text)].join(" ");
}
