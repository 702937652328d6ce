import { platform } from "../../platform/index.js";
import { Failure, ignore } from "../failure.js";
import { callFrame } from "../frames.js";
import { callTarget } from "../targets.js";

const WRAPPERS = new Set(["none", "generic", "InlineTextBox", "LineBreak", "LabelText"]);
const STATES = new Set(
  "checked pressed selected expanded disabled focused invalid required readonly modal level".split(" "),
);
const SHORTEST_STRUCK = 3;

/** @typedef {{depth: number, role: string, name: string, value: string | null, states: string[]}} Row null: a secret */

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
  /** @type {Row[]} */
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

/** @param {Row} row @param {string[]} secrets @returns {Row} */
function withoutSecrets(row, secrets) {
  const squeeze = (/** @type {string} */ text) => text.replace(/\s+/g, " ").trim();
  const strike = (/** @type {string} */ text) =>
    secrets
      .map(squeeze)
      .filter((secret) => secret.length >= SHORTEST_STRUCK)
      .reduce(
        (rest, secret) => (squeeze(rest).includes(secret) ? squeeze(rest).replaceAll(secret, "(hidden)") : rest),
        text,
      );
  const value = row.value ?? "";
  // Chrome gives a number field's value as a number, without its leading zeros.
  const isSecret =
    value !== "" && (/^•+$/.test(value) || secrets.some((one) => one === value || Number(one) === Number(value)));
  return { ...row, name: strike(row.name), value: isSecret ? null : strike(value) };
}

/** @type {import("../call.js").Commands} */
export const commands = {
  async accessibility({ target, frameId: wantedFrame, limit }, call) {
    const { tab } = call;
    await platform.prepare(call);
    const obstacle = platform.whyNoDebugger(tab);
    if (obstacle)
      throw new Failure("unsupported", `the native tree needs the debugger, and ${obstacle}. Use \`snapshot\`.`);
    const { handle, frameId } = target
      ? await callTarget(call, target, "holdTarget")
      : { handle: await callFrame(call, wantedFrame, "holdDocument"), frameId: wantedFrame };
    const node = await platform.debuggerNode(call, handle);
    if (!node) throw new Failure("unsupported", "the debugger cannot reach this frame. Use `snapshot`.");
    const send = (/** @type {string} */ method, params = {}) =>
      call.race(platform.cdp(tab, method, params, node.sessionId));
    const secretsNow = () => callFrame(call, frameId, "secretValues");
    const secrets = await secretsNow();
    try {
      await send("Accessibility.enable");
      const { rows, more } = await walkTree(send, node.backendNodeId, limit);
      secrets.push(...(await secretsNow()));
      const document = await callFrame(call, frameId, "documentToken");
      return { rows: rows.map((row) => withoutSecrets(row, secrets)), more, frameId, document };
    } finally {
      // While it is on, the browser keeps the tree up to date at the page's expense.
      platform.cdp(tab, "Accessibility.disable", {}, node.sessionId).catch(ignore);
    }
  },
};
