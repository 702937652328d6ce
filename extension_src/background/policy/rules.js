// What the person and a session's limits allow. The extension enforces it, so nothing on the other side of the socket can get round it.

import { api } from "../../platform/api.js";
import { Failure, quote } from "../../shared/failure.js";
import { limitsOf } from "./sessions.js";
import { settings } from "./settings.js";
import { isRestricted, SiteRefusal, verdictFor } from "./verdict.js";

/** @import { Call } from "../core/call.js" */
/** @import { FramePort } from "../frames/port.js" */
/** @import { Tab } from "../tabs/tabs.js" */

const STILL_WORKS = "`tabs`, `navigate` and `close` still work on its tab.";

/** @typedef {string | undefined} Session Undefined for a tab that no session owns. */
/** @typedef {{session: string, outcome: string}} Caller A call, or what acts for a session between its calls. */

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
    else if (call.tab) {
      const verdict = verdictFor(call.tab.url, call.session);
      // A call that has come to a site set to Ask is about to ask, or is waiting for the answer.
      const isStopped =
        verdict.level === "read" ? call.needsAllowed && !call.action?.navigation() : verdict.level === "blocked";
      if (isStopped) call.abort(new SiteRefusal(call.tab.url, verdict, call.outcome));
    }
  }
}

/** Before any command on a tab. @param {Call} call @param {Tab} tab */
export function checkTab(call, tab) {
  if (call.traits.always) return;
  // A session may leave or close a blocked page in its own tab, but not in the user's.
  if (tab.owner !== call.session) checkSite(tab.url, call.session);
  if (!call.traits.anyPage && tab.url !== "") checkPageOf(tab, call.session);
}

/**
 * Before reading or acting in what the tab shows. That may be blank, as Firefox also calls a tab between two pages.
 * @param {Tab} tab @param {Session} session
 */
export function checkPageOf(tab, session) {
  if (tab.url === "about:blank") checkFrame(pageUrlOf(tab), session);
  else checkPage(tab.url, session);
}

/** What the site rules apply to: for a blank page, the origin that it inherited. @param {Tab} tab */
export function pageUrlOf(tab) {
  return tab.url === "about:blank" ? (tab.ports.get(0)?.url ?? "") : tab.url;
}

/** Before going to a URL that the agent gave. @param {string} url @param {Session} session @returns {string} The URL as parsed. */
export function checkDestination(url, session) {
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
  checkFrame(href, session);
  return href;
}

/** Before reading or acting in a frame, the top one included. @param {string} url @param {number} frameId @param {Session} session */
export function checkUrlOf(url, frameId, session) {
  if (frameId === 0 && url !== "about:blank") checkPage(url, session);
  else checkFrame(url, session);
}

/** Before reading or acting in a tab that shows `url`. @param {string} url @param {Session} session */
function checkPage(url, session) {
  if (!/^(https?|file|blob):/.test(url) || /^blob:(chrome|moz)-extension:/.test(url)) {
    throw new Failure("restricted_page", `this is one of the browser's own pages, closed to agents. ${STILL_WORKS}`);
  }
  checkFrame(url, session);
}

/** Before reading or acting in any frame that shows `url`. @param {string} url @param {Session} session */
export function checkFrame(url, session) {
  if (url.startsWith("file:") && !settings.allowFiles) {
    throw new Failure("restricted_page", "file: pages are closed to agents. The user can allow them in the popup.");
  }
  if (isOwnPage(url)) throw ownPage();
  checkSite(url, session);
}

/** @param {string} url @param {Session} session */
function checkSite(url, session) {
  if (isConcealed(url, session)) throw new SiteRefusal(url, verdictFor(url, session));
}

/** Before input, code or another change on a site. @param {string} url @param {Caller} call */
export function checkNotReadOnly(url, call) {
  const verdict = verdictFor(url, call.session);
  if (verdict.level === "read") throw new SiteRefusal(url, verdict, call.outcome);
}

/** Before an agent's own code runs in any page. @param {Caller} call */
export function checkCodeAllowed(call) {
  if (limitsOf(call.session).every((limit) => limit.evaluate)) return;
  const cause = "`evaluate` and `js` are off in a session that SITES or READ_SITES limits.";
  const remedy = "The user can turn them on with BROWSER_BRIDGE_SCRIPTS=true in this host's configuration.";
  throw new Failure("unsupported", `${cause} ${call.outcome} Use the other tools. ${remedy}`);
}

/** Whether the session may know what `url` holds. @param {string | undefined} url @param {Session} session */
export function isOpenToAgents(url, session) {
  try {
    checkFrame((url ?? "").replace(/^ws/, "http"), session);
    return true;
  } catch {
    return false;
  }
}

/** Whether even the title and URL of a page are kept from the session. @param {string} url @param {Session} session */
export function isConcealed(url, session) {
  const { level } = verdictFor(url, session);
  return level === "blocked" || level === "ask";
}

/** The popup and the request window hold the person's own controls. @param {string} url */
export function isOwnPage(url) {
  return url.replace(/^(view-source:|blob:)+/, "").startsWith(`${location.origin}/`);
}

export function ownPage() {
  return new Failure("restricted_page", "this extension's own pages are closed to agents. Use another tab.");
}

/** @param {Tab} tab @param {Session} session @returns {Promise<chrome.webNavigation.GetAllFrameResultDetails[]>} None unless a rule is set. */
async function framesToCheck(tab, session) {
  if (!isRestricted(session)) return [];
  return (await api.webNavigation.getAllFrames({ tabId: tab.id })) ?? [];
}

/**
 * The URLs of the frames around one. What a frame holds is its content too, whatever URL that has.
 * @param {chrome.webNavigation.GetAllFrameResultDetails[]} frames @param {number} frameId @returns {string[]}
 */
function ancestorUrls(frames, frameId) {
  const parentId = frames.find((frame) => frame.frameId === frameId)?.parentFrameId;
  const parent = frames.find((frame) => frame.frameId === parentId);
  return parent ? [parent.url, ...ancestorUrls(frames, parent.frameId)] : [];
}

/** Before connecting to a frame. @param {Tab} tab @param {number} frameId */
export async function checkAncestors(tab, frameId) {
  if (frameId === 0) return;
  for (const url of ancestorUrls(await framesToCheck(tab, tab.owner), frameId)) checkSite(url, tab.owner);
}

/** @type {WeakMap<FramePort, string[]>} The sites around a document stay the same while it lives. */
const ancestorsByPort = new WeakMap();

/** Before each operation of a restricted session. @param {Call} call @param {FramePort} port @param {boolean} changes */
export async function checkPort(call, port, changes) {
  if (port.frameId !== 0 && !ancestorsByPort.has(port)) {
    ancestorsByPort.set(port, ancestorUrls(await framesToCheck(port.tab, call.session), port.frameId));
  }
  for (const url of [port.url, ...(ancestorsByPort.get(port) ?? [])]) {
    checkSite(url, call.session);
    if (changes) checkNotReadOnly(url, call);
  }
}

/** Drops the connections that were made before the rules changed. @param {Tab} tab */
export async function disconnectBlockedFrames(tab) {
  const frames = tab.ports.size > 1 ? await framesToCheck(tab, tab.owner) : [];
  for (const { frameId } of frames) {
    if (ancestorUrls(frames, frameId).some((url) => isConcealed(url, tab.owner))) tab.ports.get(frameId)?.close();
  }
}

/** Before a picture of the tab, which would show every frame in it. @param {Tab} tab @param {string} session */
export async function checkAllFrames(tab, session) {
  const closed = (await framesToCheck(tab, session)).find((one) => !one.errorOccurred && isConcealed(one.url, session));
  if (!closed) return;
  const remedy =
    "A frame of this page shows it. Use `snapshot`, or reload with `navigate`, which leaves that frame out.";
  throw new SiteRefusal(closed.url, verdictFor(closed.url, session), remedy);
}

/** @param {string} cause */
export function unreadablePage(cause) {
  return new Failure("restricted_page", `${cause}. ${STILL_WORKS}`);
}
