// What holds for one session alone: the limits from its host's configuration, and the person's answers to Ask.

import { api } from "../../platform/api.js";
import { events } from "../core/events.js";

/** @import { SiteLimit } from "../../shared/protocol.js" */
/** @import { Site } from "./sites.js" */

/** @typedef {Site & {approved: boolean}} SiteAnswer */

/** @type {Map<string, SiteLimit[]>} */
const limits = new Map();
/** @type {Map<string, SiteAnswer[]>} The latest first. */
const answers = new Map();

/** @param {string | undefined} session */
export function limitsOf(session) {
  return limits.get(session ?? "") ?? [];
}

/** @param {string | undefined} session */
export function answersOf(session) {
  return answers.get(session ?? "") ?? [];
}

function save() {
  // The limits have to outlive a reload of the extension, as the tabs' owners do.
  api.storage.local.set({ siteLimits: { version: 1, sessions: [...limits] } });
  api.storage.session.set({ siteAnswers: [...answers] });
  events.emit("access");
}

/** Every limit that a session has ever brought holds until it ends. @param {string} session @param {SiteLimit[]} brought */
export function narrowSession(session, brought) {
  const held = limitsOf(session);
  const added = brought.filter((limit) => !held.some((one) => textOf(one) === textOf(limit)));
  if (!added.length) return;
  limits.set(session, [...held, ...added]);
  save();
}

/** Storage does not keep the order of an object's keys. @param {SiteLimit} limit */
function textOf({ sites, readSites, evaluate }) {
  return JSON.stringify([sites, readSites, evaluate]);
}

/** @param {string} session @param {SiteAnswer} answer */
export function keepAnswer(session, answer) {
  answers.set(session, [answer, ...answersOf(session)]);
  save();
}

/** @param {string} session */
export function forgetSessionAccess(session) {
  if ([limits.delete(session), answers.delete(session)].includes(true)) save();
}

/** A session that owns no tab brings its limits again with its next command. @param {(string | undefined)[]} owners */
export async function loadSessionAccess(owners) {
  const [local, kept] = await Promise.all([
    api.storage.local.get("siteLimits"),
    api.storage.session.get("siteAnswers"),
  ]);
  const stored = /** @type {{sessions: [string, SiteLimit[]][]} | undefined} */ (local.siteLimits);
  for (const [session, held] of stored?.sessions ?? []) if (owners.includes(session)) limits.set(session, held);
  const answered = /** @type {[string, SiteAnswer[]][] | undefined} */ (kept.siteAnswers);
  for (const [session, held] of answered ?? []) answers.set(session, held);
}
