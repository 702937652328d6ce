// What the person allows. The extension enforces it, so nothing on the other side of the socket can get round it.

import { api } from "../platform/api.js";
import { Failure, quote } from "./failure.js";
import { settings } from "./settings.js";
import { siteFilter } from "./sites.js";

/** @typedef {import("./call.js").Call} Call @typedef {import("./tabs.js").Tab} Tab */

const STILL_WORKS = "`tabs`, `navigate` and `close` still work on its tab.";

/** The parsed lists, made again whenever the settings bring new ones. */
let lists = { allowed: settings.allowedSites, blocked: settings.blockedSites, shutsOut: siteFilter([], []) };

/** Before any command. @param {Call} call */
export function checkRules(call) {
  if (settings.paused && !call.traits.always) throw paused(call);
}

/** @param {Call} call */
function paused(call) {
  const remedy = "Ask them to resume in the popup.";
  return new Failure("paused", `the user has paused agents in this browser. ${call.outcome} ${remedy}`);
}

/** Stops the running calls that the settings no longer allow. @param {Call[]} calls */
export function enforceOn(calls) {
  for (const call of calls.filter((one) => !one.traits.always)) {
    if (settings.paused) call.abort(paused(call));
    else if (call.tab && isConcealed(call.tab.url)) call.abort(siteBlocked(call.outcome));
  }
}

/** Before any command on a tab. @param {Call} call @param {Tab} tab */
export function checkTab(call, tab) {
  if (call.traits.always) return;
  // A session may leave or close a blocked page in its own tab, but not in the user's.
  if (tab.owner !== call.session && isConcealed(tab.url)) throw siteBlocked();
  if (call.traits.anyPage || tab.url === "") return;
  if (tab.url !== "about:blank") checkPage(tab.url);
  else checkFrame(tab.links.get(0)?.url ?? "");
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

/** Before reading or acting in a frame, the top one included. @param {string} url @param {number} frameId */
export function checkUrlOf(url, frameId) {
  if (frameId === 0 && url !== "about:blank") checkPage(url);
  else checkFrame(url);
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
  if (isOwnPage(url)) throw ownPage();
  if (isConcealed(url)) throw siteBlocked();
}

/** Whether even the title and URL of a page are kept from agents. @param {string} url */
export function isConcealed(url) {
  const { allowedSites: allowed, blockedSites: blocked } = settings;
  if (allowed !== lists.allowed || blocked !== lists.blocked) {
    lists = { allowed, blocked, shutsOut: siteFilter(allowed, blocked) };
  }
  return lists.shutsOut(url);
}

/** The popup and the request window hold the person's own controls. @param {string} url */
export function isOwnPage(url) {
  return url.replace(/^(view-source:|blob:)+/, "").startsWith(`${location.origin}/`);
}

export function ownPage() {
  return new Failure("restricted_page", "this extension's own pages are closed to agents. Use another tab.");
}

/** It names no site, as the agent may not know where a tab or a redirect leads. */
function siteBlocked(outcome = "") {
  const parts = ["the user has closed this site to agents.", outcome, "Ask them to allow it in the popup."];
  return new Failure("site_blocked", parts.filter(Boolean).join(" "));
}

/** @param {Tab} tab @returns {Promise<chrome.webNavigation.GetAllFrameResultDetails[]>} None unless a list is set. */
async function framesToJudge(tab) {
  if (!settings.allowedSites.length && !settings.blockedSites.length) return [];
  return (await api.webNavigation.getAllFrames({ tabId: tab.id })) ?? [];
}

/** What a blocked frame holds is its content too, whatever URL that has. @param {Tab} tab */
async function framesInsideBlocked(tab) {
  const frames = new Map((await framesToJudge(tab)).map((frame) => [frame.frameId, frame]));
  /** @param {number} frameId @returns {boolean} */
  const isInside = (frameId) => {
    const parent = frames.get(frames.get(frameId)?.parentFrameId ?? -1);
    return parent !== undefined && (isConcealed(parent.url) || isInside(parent.frameId));
  };
  return [...frames.keys()].filter(isInside);
}

/** Before connecting to a frame. @param {Tab} tab @param {number} frameId */
export async function checkAncestors(tab, frameId) {
  if (frameId !== 0 && (await framesInsideBlocked(tab)).includes(frameId)) throw siteBlocked();
}

/** Drops the connections that were made before the lists had their say. @param {Tab} tab */
export async function leaveBlockedFrames(tab) {
  if (tab.links.size > 1) for (const frameId of await framesInsideBlocked(tab)) tab.links.get(frameId)?.close();
}

/** Before a picture of the tab, which would show every frame in it. @param {Tab} tab */
export async function checkPixels(tab) {
  if ((await framesToJudge(tab)).some((frame) => !frame.errorOccurred && isConcealed(frame.url))) {
    const remedy = "Use `snapshot`, or reload it with `navigate`, which leaves that frame out.";
    throw new Failure("site_blocked", `a frame of this page shows a site that is closed to agents. ${remedy}`);
  }
}

/** @param {string} cause */
export function unreadablePage(cause) {
  return new Failure("restricted_page", `${cause}. ${STILL_WORKS}`);
}
