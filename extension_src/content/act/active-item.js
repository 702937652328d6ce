// A grid or a list may keep its own record of which item is active, which does not follow the focus. It then applies a
// key to that item, whichever one the key was aimed at.

import { Failure } from "../../shared/failure.js";
import { describe } from "../aria/describe.js";
import { becomesTrue } from "../core/waiting.js";
import { focusedElement, takesText } from "../dom/editable.js";
import { flatContains } from "../dom/flat-tree.js";
import { CUSTOM_SELECTS } from "../dom/forms.js";
import { CELLS } from "../dom/rows.js";
import { safeDom } from "../dom/safe-dom.js";
import { isVisible } from "../dom/visibility.js";

const FOLLOWS_MS = 150;

/** @param {Element} target */
function activeDescendantBeside(target) {
  const holder = focusedElement();
  if (flatContains(target, holder)) return undefined;
  const id = holder.getAttribute("aria-activedescendant");
  const active = id && /** @type {Document | ShadowRoot} */ (safeDom.root(holder)).getElementById(id);
  return active && !flatContains(active, target) && !flatContains(target, active) ? active : undefined;
}

/** The cell that has its editor open: the only one with a text field, or the one whose field had the focus.
 * @param {Element} target @param {Element} focusedBefore */
function editedCellBeside(target, focusedBefore) {
  const cell = focusedElement();
  const grid = cell.matches(CELLS) && flatContains(cell, target) && safeDom.closest(cell, "table, [role=grid]");
  if (!grid) return undefined;
  const fields = [...safeDom.all(grid, `:is(${CELLS}) :is(input, textarea)`)].filter(takesText);
  // A column of selects has a field in every cell, and a column of fields has no active one.
  const editors = fields.filter((field) => !field.matches(CUSTOM_SELECTS));
  const used = fields.find((field) => flatContains(safeDom.closest(focusedBefore, CELLS) ?? focusedBefore, field));
  const editor = editors.length > 1 ? undefined : (editors[0] ?? used);
  const edited = editor && isVisible(editor) ? safeDom.closest(editor, CELLS) : undefined;
  return edited && edited !== cell && edited.hasAttribute("tabindex") ? edited : undefined;
}

/**
 * Call once the target has been given the focus.
 * @param {Element} target @param {Element} focusedBefore
 */
export async function checkActiveItem(target, focusedBefore) {
  const other = () => activeDescendantBeside(target) ?? editedCellBeside(target, focusedBefore);
  const active = !(await becomesTrue(() => !other(), FOLLOWS_MS)) && other();
  if (!active) return;
  const cause = `the page would apply the keys to its active item, ${describe(active)}, and not to ${describe(target)}`;
  throw new Failure("not_editable", `${cause}. Click the target first, or use \`fill\`.`);
}
