// Chrome's own accessibility tree.

import { Failure, ignore } from "../../shared/failure.js";
import { cdp } from "./cdp.js";
import { debuggerNode } from "./evaluate.js";

/** @import { AccessibilityRow } from "../../shared/protocol.js" */
/** @import { Call } from "../interface.js" */

const WRAPPERS = new Set(["none", "generic", "InlineTextBox", "LineBreak", "LabelText"]);
const STATES = new Set(
  "checked pressed selected expanded disabled focused invalid required readonly modal level".split(" "),
);

/** @param {any} node @param {string} name */
const propertyOf = (node, name) => node.properties?.find((/** @type {any} */ one) => one.name === name)?.value.value;

/**
 * The whole tree of a large page takes half a minute, so only the nodes that will be shown are asked for.
 * @param {(method: string, params?: object) => Promise<any>} send @param {number} backendNodeId @param {number} limit
 */
async function walkTree(send, backendNodeId, limit) {
  const { nodes } = await send("Accessibility.getPartialAXTree", { backendNodeId, fetchRelatives: true });
  const frameId = nodes.find((/** @type {any} */ node) => node.frameId)?.frameId;
  /** @type {Map<string, any>} */
  const known = new Map(nodes.map((/** @type {any} */ node) => [node.nodeId, node]));
  /** @type {AccessibilityRow[]} */
  const rows = [];
  const stack = [{ node: nodes[0], depth: 0, above: "" }];
  for (let item = stack.pop(); item; item = rows.length < limit ? stack.pop() : undefined) {
    const { node, depth, above } = item;
    const role = node.role?.value ?? "none";
    const name = String(node.name?.value ?? "").trim();
    const folded =
      node.ignored || (WRAPPERS.has(role) && !name) || (role === "StaticText" && (!name || name === above));
    if (!folded) {
      const states = (node.properties ?? [])
        .filter((/** @type {any} */ { name, value }) => STATES.has(name) && value.value && value.value !== "false")
        .map((/** @type {any} */ { name, value }) =>
          String(value.value) === "true" ? name : `${name}=${value.value}`,
        );
      rows.push({ depth, role, name, value: String(node.value?.value ?? ""), states });
    }
    // A field's children only repeat its value.
    if (role === "StaticText" || propertyOf(node, "editable") === "plaintext") continue;
    /** @type {string[]} */
    const ids = node.childIds ?? [];
    if (ids.some((id) => !known.has(id))) {
      const children = await send("Accessibility.getChildAXNodes", { id: node.nodeId, frameId });
      for (const child of children.nodes) known.set(child.nodeId, child);
    }
    for (const id of ids.filter((id) => known.has(id)).reverse()) {
      stack.push({ node: known.get(id), depth: folded ? depth : depth + 1, above: folded ? above : name });
    }
  }
  return { rows, more: stack.length > 0 };
}

/** @param {Call} call @param {string} handle @param {number} limit */
export async function accessibilityTree(call, handle, limit) {
  const node = await debuggerNode(call, handle);
  if (!node) throw new Failure("unsupported", "the debugger cannot reach this frame. Use `snapshot`.");
  const send = (/** @type {string} */ method, params = {}) => call.race(cdp(call.tab, method, params, node.sessionId));
  try {
    await send("Accessibility.enable");
    return await walkTree(send, node.backendNodeId, limit);
  } finally {
    // While it is on, the browser keeps the tree up to date at the page's expense.
    cdp(call.tab, "Accessibility.disable", {}, node.sessionId).catch(ignore);
  }
}
