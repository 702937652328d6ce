// The tools that this document offers through WebMCP.

/**
 * @typedef {object} RegisteredTool
 * @property {string} name
 * @property {string} description
 * @property {{required?: unknown}} [inputSchema]
 * @property {{readOnlyHint?: boolean, consequentialHint?: boolean}} [annotations]
 * @property {Window} window
 * @typedef {object} ModelContext
 * @property {EventTarget["addEventListener"]} addEventListener
 * @property {() => Promise<RegisteredTool[]>} getTools
 * @property {(tool: RegisteredTool, input: object) => Promise<string | null>} executeTool
 */

/** Through the prototype, as an element's name hides a property of `document`. @param {string} name */
const ofDocument = (name) => Reflect.get(Document.prototype, name, document);

/** @returns {ModelContext | undefined} */
export function modelContext() {
  return ofDocument("modelContext");
}

/** Without those of other frames, which are subject to their own site's rules. */
export async function ownTools() {
  const context = modelContext();
  // Asking in a frame that was not allowed tools would be reported to the page as a violation.
  if (!context || ofDocument("featurePolicy")?.allowsFeature("tools") === false) return [];
  return (await context.getTools()).filter((tool) => tool.window === window);
}
