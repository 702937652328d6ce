// Something clickable that is only a wrapper around controls, or the inside of one, would be a second line for them.

import { NAMED_BY_CONTENT } from "../aria/names.js";
import { safeDom } from "../dom/safe-dom.js";

/** @import { SnapshotLine } from "./lines.js" */

/** @param {SnapshotLine} line */
function boxAreaOf({ node }) {
  const { width, height } = safeDom.rect(/** @type {Element} */ (node));
  return width * height;
}

/** @param {SnapshotLine} line a clickable's @param {SnapshotLine[]} inside the lines of its content */
export function doublesControl(line, inside) {
  const { name, parent, node } = line;
  if (line.states || safeDom.attribute(/** @type {Element} */ (node), "draggable") === "true") return false;
  if (!inside.length)
    return name !== "" && Boolean(parent?.hasRef && NAMED_BY_CONTENT.has(parent.role) && parent.name === name);
  const controls = inside.filter((inner) => inner.parent === line);
  if (!controls.every(({ hasRef }) => hasRef)) return false;
  if (name) return controls.length === 1 && controls[0]?.name === name;
  // A picture with a small button on it is a thing to click in its own right.
  return controls.reduce((sum, control) => sum + boxAreaOf(control), 0) >= boxAreaOf(line) / 2;
}
