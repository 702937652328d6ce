// What the person allows. The extension enforces it, so nothing on the other side of the socket can get round it.

import { Failure, quote } from "./failure.js";
import { settings } from "./settings.js";

/** @typedef {import("./call.js").Call} Call */

const STILL_WORKS = "`tabs`, `navigate` and `close` still work on its tab.";
// Letting go of tabs must always be possible.
const ALWAYS = ["releaseSession", "releaseTab", "checkAccess"];

/** Before any command. @param {Call} _call @param {string} command */
export function checkRules(_call, command) {
  if (settings.paused && !ALWAYS.includes(command)) {
    throw new Failure("paused", "the user has paused agents in this browser. Ask them to resume in the popup.");
  }
}

/** Before any command on a tab. @param {Call} _call @param {import("./tabs.js").Tab} tab @param {string} command */
export function checkTab(_call, tab, command) {
  if (command === "navigate" || command.endsWith("Tab") || tab.url === "") return;
  if (tab.url !== "about:blank") checkPage(tab.url);
}

/** Before going to a URL that the agent gave. @param {string} url @returns {string} The URL as parsed. */
export function checkDestination(url) {
  if (!URL.canParse(url)) {
    throw new Failure(
      "invalid_argument",
      `${quote(url.slice(0, 200))} is not a URL. Pass one like https://example.com/.`,
    );
  }
  const { href, protocol } = new URL(url);
  if (href === "about:blank") return href;
  if (protocol === "javascript:") {
    throw new Failure("invalid_argument", "javascript: URLs are refused. Use `evaluate` to run code.");
  }
  if (!["http:", "https:", "file:"].includes(protocol)) {
    throw new Failure("restricted_page", `${quote(protocol)} pages are closed to agents. Use an http or https URL.`);
  }
  checkFrame(href);
  return href;
}

/** Before reading or acting in a tab that shows `url`. @param {string} url */
export function checkPage(url) {
  if (!/^(https?|file|blob):/.test(url) || /^blob:(chrome|moz)-extension:/.test(url)) {
    throw new Failure("restricted_page", `this is one of the browser's own pages, closed to agents. ${STILL_WORKS}`);
  }
  checkFrame(url);
}

/** Before reading or acting in any frame that shows `url`. @param {string} url */
export function checkFrame(url) {
  if (url.startsWith("file:") && !settings.allowFiles) {
    throw new Failure("restricted_page", "file: pages are closed to agents. The user can allow them in the popup.");
  }
}

/** Whether even the title and URL of a page are kept from agents. @param {string} _url */
export function isConcealed(_url) {
  return false;
}

/** @param {string} cause */
export function unreadablePage(cause) {
  return new Failure("restricted_page", `${cause}. ${STILL_WORKS}`);
}
