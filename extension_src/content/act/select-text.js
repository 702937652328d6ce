// Selecting a passage of text inside an element.

import { Failure } from "../../shared/failure.js";
import { editingHostOf, isTextField } from "../dom/editable.js";
import { flatChildren } from "../dom/flat-tree.js";
import { isSecret } from "../dom/secrets.js";
import { fireSelectionChange, selectInField } from "../input/caret.js";
import { moveFocus } from "../input/focus.js";
import { locateText } from "../locator/text-matching.js";
import { waitForActionable } from "./actionability.js";
import { showCursor } from "./cursor.js";
import { takeFocus } from "./focus.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { SelectTextOperationArgs } from "../../shared/protocol.js" */

/**
 * An element's rendered text, with a line break between blocks, and where each text node starts in it.
 * @param {Element} element
 */
function textRunsOf(element) {
  let whole = "";
  /** @type {{node: Text, start: number}[]} */
  const runs = [];
  /** @param {Node} node */
  const visit = (node) => {
    if (node instanceof Text) {
      runs.push({ node, start: whole.length });
      whole += node.data;
    } else if (node instanceof Element) {
      const { display } = getComputedStyle(node);
      const gap = node instanceof HTMLBRElement || !/^(inline|contents|none)/.test(display) ? "\n" : "";
      whole += gap;
      if (display !== "none") for (const child of flatChildren(node)) visit(child);
      whole += gap;
    }
  };
  visit(element);
  return { whole, runs };
}

/** @param {SelectTextOperationArgs} args @param {PageCall} call */
export async function selectText({ target, passage }, call) {
  const { element, point } = await waitForActionable(target, { enabled: false }, call);
  showCursor(element, point);
  if (isTextField(element)) {
    if (isSecret(element)) throw new Failure("unsupported", "a secret field's text cannot be searched. Use `fill`.");
    const [start, end] = locateText(element.value, passage);
    takeFocus(element);
    selectInField(element, start, end);
    return;
  }
  const { whole, runs } = textRunsOf(element);
  const [start, end] = locateText(whole, passage);
  // Between two nodes, a start belongs to the later and an end to the earlier.
  const first = runs.findLast((run) => run.start <= start) ?? runs[0];
  const last = start === end ? first : (runs.findLast((run) => run.start < end) ?? first);
  /** @type {(run: {node: Text, start: number}, offset: number) => [Text, number]} */
  const place = (run, offset) => [run.node, Math.min(Math.max(offset - run.start, 0), run.node.length)];
  moveFocus(editingHostOf(first.node.parentElement ?? element) ?? null);
  getSelection()?.setBaseAndExtent(...place(first, start), ...place(last, end));
  fireSelectionChange();
}
