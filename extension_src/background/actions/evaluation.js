// Runs an agent's code in a page's main world and brings back a value that is plain data.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { Failure, ignore, quote } from "../../shared/failure.js";
import { refusalOfCode } from "../../shared/received-code.js";
import { IS_STORE_BUILD } from "../../shared/version.js";
import { callFrame } from "../frames/frames.js";
import { pageNavigated } from "../frames/port.js";
import { admitAgentCode } from "../policy/exclusion.js";
import { checkCodeAllowed, checkNotReadOnly, checkPageOf, pageUrlOf } from "../policy/rules.js";
import { isRestricted } from "../policy/verdict.js";

/** @import { OfferedMatches } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */

const OTHER_SITE = "the document is of another site";
const OTHER_ORIGIN = "the document is of another origin";
// For the browser to tell of the frame's new document.
const COMMIT_MS = 20;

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
    if (typeof Element === "function" && value instanceof Element) {
      // Through the prototype, as a form's fields hide its own properties.
      const attribute = (/** @type {string} */ name) => {
        const text = Element.prototype.getAttribute.call(value, name);
        return text ? ` ${name}="${text.slice(0, 80)}"` : "";
      };
      const text = value.textContent.trim().slice(0, 80);
      return `<${value.localName}${attribute("id")}${attribute("class")}${attribute("name")}>${text}`;
    }
    if (typeof Node === "function" && value instanceof Node)
      return value.nodeType === 3 ? `#text ${value.nodeValue}` : value.nodeName;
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

/** Runs in the page too, and fetches what `offerMatches` has offered. @param {string} handle @param {number} count */
function takeOffered(handle, count) {
  /** @type {EventTarget[]} */
  const elements = [];
  const take = (/** @type {Event} */ event) => {
    elements[elements.length] = event.composedPath()[0];
  };
  window.addEventListener(`${handle}-given`, take, true);
  window.dispatchEvent(new Event(handle));
  window.removeEventListener(`${handle}-given`, take, true);
  if (elements.length !== count) throw "the matches left the page before the code ran";
  return elements;
}

/**
 * The page may go to another site between this check and the code, so the code begins by looking where it is.
 * @param {TabCall} call @param {number} frameId @returns {Promise<string>} The statement that does so.
 */
async function checkSiteForCode(call, frameId) {
  checkCodeAllowed(call);
  if (frameId === 0) checkNotReadOnly(pageUrlOf(call.tab), call);
  else await callFrame(call, frameId, "documentToken", {}, { refs: false, changes: true });
  const url = frameId === 0 ? pageUrlOf(call.tab) : call.tab.ports.get(frameId)?.url;
  const host = JSON.stringify(URL.parse(url ?? "")?.host ?? "");
  // A blank document has no host, unless its parent has written into it.
  return `if(location.host&&location.host!==${host})return{thrown:"${OTHER_SITE}"};`;
}

/** Empty for a blank tab, which takes no content script. @param {TabCall} call @param {number} frameId */
async function originOf(call, frameId) {
  const { ports, id: tabId } = call.tab;
  if (!ports.has(frameId) && frameId === 0) {
    const url = (await api.webNavigation.getFrame({ tabId, frameId }).catch(ignore))?.url ?? "";
    return /^(https?|blob):/.test(url) ? new URL(url).origin : "";
  }
  if (!ports.has(frameId)) await callFrame(call, frameId, "documentToken", {}, { refs: false });
  return ports.get(frameId)?.origin ?? "";
}

/** A statement that stops the code if its frame has gone to another origin. A page cannot forge `location`. @param {string} origin */
function originGuard(origin) {
  const isOther = `location.protocol[0]==="h"&&location.protocol+"//"+location.host!==${JSON.stringify(origin)}`;
  // A sandboxed document has an address, but no origin.
  return `if(${isOther}${origin === "null" ? '&&self.origin!=="null"' : ""})return{thrown:"${OTHER_ORIGIN}"};`;
}

/** @param {TabCall} call */
export function checkCanRunCode(call) {
  const reason = IS_STORE_BUILD && platform.whyNoDebugger(call.tab);
  if (reason) throw refusalOfCode(reason);
}

/**
 * @param {TabCall} call @param {number} frameId @param {string} body An async function's.
 * @param {{arg?: string | null, handle?: string, offered?: OfferedMatches, maxChars?: number}} [options] `arg` is JSON text.
 * @returns {Promise<unknown>}
 */
export async function evaluateIn(call, frameId, body, { arg, handle, offered, maxChars = 10_000 } = {}) {
  call.checkNoDialog();
  if (frameId === 0) checkPageOf(call.tab, call.session);
  checkCanRunCode(call);
  const guard = isRestricted(call.session) ? await checkSiteForCode(call, frameId) : "";
  const origin = await originOf(call, frameId);
  await admitAgentCode(call.tab.id, origin);
  const matches = offered && `(${takeOffered})(${JSON.stringify(offered.handle)},${offered.count})`;
  const args = [handle ? "arguments[0]" : matches, arg].filter(Boolean).join(",");
  // A little more than is wanted comes back, so that the bridge sees the need to cut and can mark it.
  const source = `function(){${guard}${originGuard(origin)}return(${runAndDescribe})(async()=>{${body}\n},[${args}],${maxChars + 100})}`;
  // A load that was under way ends the mark, and yet the code may run in the document that it brings.
  const markAgain = () => admitAgentCode(call.tab.id, origin).catch(ignore);
  const result = await platform.runInPage(call, frameId, source, handle).catch((error) => {
    if (!error?.navigated) markAgain();
    throw error;
  });
  markAgain();
  if ("thrown" in result) {
    const { thrown } = result;
    if (guard && thrown === OTHER_SITE) throw pageNavigated();
    if (thrown === OTHER_ORIGIN) {
      if (handle || offered) throw pageNavigated();
      await call.sleep(COMMIT_MS);
      return evaluateIn(call, frameId, body, { arg, maxChars });
    }
    const text = typeof thrown === "string" ? thrown : JSON.stringify(thrown);
    throw new Failure("script_error", `the code threw ${quote(text)}. Correct it and call again.`);
  }
  return result.value;
}
