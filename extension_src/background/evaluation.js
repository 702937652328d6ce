// Runs an agent's code in a page's main world and brings back a value that is plain data.

import { platform } from "../platform/index.js";
import { Failure, quote } from "./failure.js";
import { checkPage } from "./rules.js";

/**
 * Runs in the page, from its source. Pages overwrite built-ins, so it leans on syntax and hardly on them.
 * @param {() => Promise<any>} code @param {any[]} args @param {number} room About how many characters are wanted.
 */
async function runAndDescribe(code, args, room) {
  /** @param {any} value @param {{value: any, parent: any} | undefined} parent @param {number} depth @returns {any} */
  const plain = (value, parent, depth) => {
    const type = typeof value;
    room -= type === "string" ? value.length : 1;
    if (type === "string") return room < 0 ? value.slice(0, Math.max(value.length + room, 0)) : value;
    if (value === null || value === undefined) return null;
    if (type === "boolean" || (type === "number" && value * 0 === 0)) return value;
    if (type === "bigint") return `${value}n`;
    if (type === "function") return `[function ${value.name}]`;
    if (type !== "object") return value.toString();
    for (let above = parent; above; above = above.parent) if (above.value === value) return "[circular]";
    if (depth > 50) return "[too deep]";
    if (value.window === value) return "[window]";
    if (value instanceof Element) {
      // Through the prototype, as a form's fields hide its own properties.
      const attribute = (/** @type {string} */ name) => {
        const text = Element.prototype.getAttribute.call(value, name);
        return text ? ` ${name}="${text.slice(0, 80)}"` : "";
      };
      const text = value.textContent.trim().slice(0, 80);
      return `<${value.localName}${attribute("id")}${attribute("class")}${attribute("name")}>${text}`;
    }
    if (value instanceof Node) return value.nodeType === 3 ? `#text ${value.nodeValue}` : value.nodeName;
    if (value instanceof Error || value instanceof RegExp) return `${value}`;
    const here = { value, parent };
    if (
      typeof value.length === "number"
        ? value[Symbol.iterator] || Array.isArray(value)
        : value instanceof Set || value instanceof Map
    ) {
      const items = typeof value.length === "number" ? value : [...value];
      const list = [];
      for (let index = 0; index < items.length && room > 0; index++) list[index] = plain(items[index], here, depth + 1);
      return list;
    }
    // Pages put a toJSON on Object.prototype; a date's or a DOMRect's own is wanted.
    if (typeof value.toJSON === "function" && value.toJSON !== /** @type {any} */ ({}).toJSON) {
      return plain(value.toJSON(), here, depth + 1);
    }
    /** @type {Record<string, any>} */
    const record = { __proto__: null };
    for (const key in value) {
      if (room <= 0) break;
      try {
        const item = value[key];
        if (typeof item === "function" && item === Object.getPrototypeOf(value)?.[key]) continue;
        room -= key.length;
        record[key] = plain(item, here, depth + 1);
      } catch (error) {
        record[key] = `[throws ${error}]`;
      }
    }
    return record;
  };
  try {
    let value = await code();
    if (typeof value === "function") {
      value = await (args.length === 0 ? value() : args.length === 1 ? value(args[0]) : value(args[0], args[1]));
    }
    return { value: plain(value, undefined, 0) };
  } catch (error) {
    room = 2000;
    return { thrown: plain(error, undefined, 0) };
  }
}

/**
 * @param {import("./call.js").TabCall} call @param {number} frameId @param {string} body An async function's.
 * @param {{arg?: string | null, handle?: string, maxChars?: number}} [options] `arg` is JSON text.
 */
export async function evaluateIn(call, frameId, body, { arg, handle, maxChars = 10_000 } = {}) {
  call.checkNoDialog();
  if (frameId === 0 && call.tab.url !== "about:blank") checkPage(call.tab.url);
  const args = [handle && "arguments[0]", arg].filter(Boolean).join(",");
  // A little more than is wanted comes back, so that the bridge sees the need to cut and can mark it.
  const source = `function(){return(${runAndDescribe})(async()=>{${body}\n},[${args}],${maxChars + 100})}`;
  const result = await platform.runInPage(call, frameId, source, handle);
  if ("thrown" in result) {
    const { thrown } = result;
    const text = typeof thrown === "string" ? thrown : JSON.stringify(thrown);
    throw new Failure("script_error", `the code threw ${quote(text)}. Correct it and call again.`);
  }
  return result.value;
}
