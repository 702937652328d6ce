// The browser's own prompts. They take the person's keys even from a tab that is not selected, and no extension can
// answer one, so they are prevented. This says when, and reports them. docs/prompts.md says how.

import { isAppLink } from "../../shared/app-links.js";
import { Failure, quote } from "../../shared/failure.js";
import { isConcealed } from "../policy/rules.js";
import { settings } from "../policy/settings.js";
import { isInFront } from "./selection.js";

/** @import { Prompt, PromptKind } from "../../shared/protocol.js" */
/** @import { Navigation } from "../frames/navigation-tracker.js" */
/** @import { Tab } from "./tabs.js" */

const DETAIL_CHARS = 200;

/** The prompts that keep a navigation from its page. bridge/results/notes.py words the notes. `detail` is quoted. */
const FAILURES = {
  appLink: (/** @type {string} */ url) =>
    `${url} is a link to another program, which was not started. If it is needed, use \`request_human\`.`,
  authentication: (/** @type {string} */ site) =>
    `${site} asks for a sign-in in the browser's own prompt (HTTP 401). Have the user sign in with \`request_human\`, or navigate with a stored \`secret\`.`,
  followedAppLink: (/** @type {string} */ url) =>
    `${url} is a link to another program. The browser gives no way to stop this one, and may be asking the user. If it is needed, use \`request_human\`.`,
  resubmission: () =>
    "this page is the answer to a form, which reloading would send again. Nothing was done. Pass `resubmit: true` to send it again, or navigate to a URL.",
};
/** @type {PromptKind[]} Those that a page's hooks report. */
const KINDS_FROM_PAGE = [
  "appLink",
  "fullscreen",
  "location",
  "passkey",
  "permission",
  "print",
  "resubmission",
  "window",
];

/** @typedef {{kind: keyof typeof FAILURES, detail?: string}} NavigationPrompt */

const isHeadless = navigator.userAgent.includes("Headless");

/** Whether the person has the tab before them, or has been asked to use it. @param {Tab} tab */
export function isAttended(tab) {
  return tab.awaitsHuman || (!isHeadless && isInFront(tab.id));
}

/** What an agent's command sets off is prevented even in the tab that the person is looking at. @param {Tab} tab */
export function preventsPrompts(tab) {
  if (tab.owner === undefined || tab.awaitsHuman) return false;
  return !isAttended(tab) || [...tab.calls].some((call) => call.actsOnPage);
}

/** A real popup can do more than the tab that stands in for it, so it is kept where it disturbs nobody. @param {Tab} tab */
export function preventsPopups(tab) {
  return preventsPrompts(tab) && !isHeadless && !settings.switchToNewTabs;
}

/** @param {NavigationPrompt} prompt */
export function promptFailure({ kind, detail = "" }) {
  return new Failure("browser_prompt", FAILURES[kind](quote(detail.slice(0, DETAIL_CHARS))));
}

/** @param {Prompt} prompt @param {Tab} tab */
export function reportPrompt({ kind, detail = "" }, tab) {
  if (!isConcealed(tab.url, tab.owner))
    tab.note({ code: "browserPrompt", kind, detail: detail.slice(0, DETAIL_CHARS) });
}

/** A page can send this with any data. @param {Prompt} prompt @param {Tab} tab */
export function onPromptPrevented(prompt, tab) {
  if (KINDS_FROM_PAGE.includes(prompt.kind)) reportPrompt(prompt, tab);
}

/**
 * A request was given up in place of a prompt. If it was the page's, a call that waits for that fails.
 * @param {Tab} tab @param {NavigationPrompt} prompt @param {(navigation: Navigation) => boolean} isItsNavigation
 */
export function reportRequestPrompt(tab, prompt, isItsNavigation) {
  const navigation = tab.navigations.get(0);
  const isPage = navigation?.state === "pending" && isItsNavigation(navigation);
  if (isPage) navigation.prompt = prompt;
  if (!isPage || !tab.action) reportPrompt(prompt, tab);
}

/** @param {Tab} tab @param {import("../../platform/interface.js").DocumentResponse} response */
export function preventAppRedirect(tab, { url, statusCode, responseHeaders = [] }) {
  const location = responseHeaders.find(({ name }) => name.toLowerCase() === "location")?.value ?? "";
  const detail = URL.canParse(location) ? new URL(location).href : "";
  if (Math.floor(statusCode / 100) !== 3 || !isAppLink(detail) || !preventsPrompts(tab)) return false;
  reportRequestPrompt(tab, { kind: "appLink", detail }, (page) => page.url.split("#")[0] === url.split("#")[0]);
  return true;
}
