// Listing and calling the page's own tools.

import { Failure, messageOf, quote } from "../../shared/failure.js";
import { noteArrival } from "../core/action.js";
import { modelContext, ownTools } from "../dom/model-context.js";
import { beginAction } from "./action.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { PageTool, PageToolCall, PageToolResult } from "../../shared/protocol.js" */

const RESULT_CHARS = 1_000_000;

function requireModelContext() {
  const context = modelContext();
  if (context) return context;
  const cause = "this page has no WebMCP, which needs Chrome with that feature on, and https or localhost";
  throw new Failure("unsupported", `${cause}. Use \`snapshot\` and the other tools.`);
}

/** @returns {Promise<PageTool[]>} */
export async function listPageTools() {
  requireModelContext();
  return (await ownTools()).map(({ name, description, inputSchema, annotations }) => ({
    name,
    description,
    inputSchema,
    readOnly: Boolean(annotations?.readOnlyHint),
    consequential: Boolean(annotations?.consequentialHint),
  }));
}

/** Such a form's tool fills it in, and has no result until someone submits it. @param {string} name */
function waitsForSubmit(name) {
  return document.querySelector(`form[toolname="${CSS.escape(name)}"]:not([toolautosubmit])`) !== null;
}

/** @param {PageToolCall} request @param {PageCall} call @returns {Promise<PageToolResult>} */
export async function callPageTool({ name, input }, call) {
  const context = requireModelContext();
  const tool = (await ownTools()).find((one) => one.name === name);
  if (!tool) throw new Failure("not_found", `the page has no tool ${quote(name)}. List them without \`name\`.`);
  // Chrome checks no input against the schema.
  const required = tool.inputSchema?.required;
  const missing = Array.isArray(required) ? required.filter((key) => !Object.hasOwn(input, key)) : [];
  if (missing.length) {
    const names = quote(missing.join(", ").slice(0, 300));
    throw new Failure("invalid_argument", `the tool requires ${names}. Nothing was done. Pass that in \`args\`.`);
  }
  call.check();
  beginAction(call);
  noteArrival(call);
  const isForm = waitsForSubmit(name);
  const ending = new AbortController();
  try {
    /** @type {Promise<undefined>} */
    const filled = new Promise((resolve) => {
      if (isForm) context.addEventListener("toolactivated", () => resolve(undefined), { signal: ending.signal });
    });
    const result = await Promise.race([context.executeTool(tool, input), filled]);
    if (result === undefined) return { status: "filled" };
    return { status: "returned", text: result?.slice(0, RESULT_CHARS) };
  } catch (error) {
    return { status: "failed", text: messageOf(error) };
  } finally {
    ending.abort();
  }
}
