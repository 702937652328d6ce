import { api } from "../../platform/api.js";
import { Failure, failedWith, quote } from "../../shared/failure.js";
import { checkTabAccess } from "../access/access.js";
import { isOpenToAgents } from "../policy/rules.js";
import { downloadsOf } from "../tabs/downloads.js";
import { currentIdOf } from "../tabs/tabs.js";

/** @import { Call, Command } from "../core/call.js" */
/** @import { Download } from "../tabs/downloads.js" */

const POLL_MS = 50;

/** @type {Map<string, {shown: number, acted: boolean}>} How many finished downloads each session has been told of. */
const sessions = new Map();

/** Before each command on a tab: after an action, `downloads` waits for one to start. @param {Call} call */
export function noteActionForDownloads({ session, acts }) {
  const state = sessions.get(session);
  if (state && acts) state.acted = true;
}

/** @param {Download} download */
async function rowOf({ id, url }) {
  const [item] = await api.downloads.search({ id });
  const shown = url.startsWith("data:") ? url.slice(0, 100) : url;
  if (!item) return { url: shown, path: null, state: "interrupted", bytes: 0, error: "REMOVED_FROM_HISTORY" };
  const { state, filename, error, danger } = item;
  const isHeld = state === "in_progress" && (!filename || !["safe", "accepted"].includes(danger));
  return {
    url: shown,
    path: state === "interrupted" ? null : filename || null,
    state,
    bytes: state === "complete" ? Math.max(item.fileSize, item.bytesReceived) : item.bytesReceived,
    error: state === "interrupted" ? (error ?? "UNKNOWN") : undefined,
    waitingFor: isHeld ? `the user, to ${filename ? "keep the file" : "say where to save it"}` : undefined,
  };
}

/** @type {Command<"downloads">} */
export async function downloads({ wait, tabId }, call) {
  const inTab = tabId === null ? undefined : currentIdOf(tabId);
  // A closed tab's downloads are still the session's.
  if (inTab !== undefined)
    await checkTabAccess(call, inTab).catch((error) => failedWith(error, "no_tab") || Promise.reject(error));
  const { shown = 0, acted = true } = sessions.get(call.session) ?? {};
  for (;;) {
    const all = (await downloadsOf(call.session)).filter(({ url }) => isOpenToAgents(url, call.session));
    const rows = await Promise.all(all.filter((one) => one.tabId === (inTab ?? one.tabId)).map(rowOf));
    const running = rows.find((row) => row.state === "in_progress");
    // What the session has just done may start one yet.
    const mayStart = acted && all.length === shown && Date.now() + 4 * POLL_MS < call.targetDeadline;
    if (!wait || !(running || mayStart)) {
      if (all.length) sessions.set(call.session, { shown: all.length, acted: acted && all.length === shown });
      return rows;
    }
    if (running && Date.now() + 4 * POLL_MS > call.deadline) {
      const where = running.waitingFor ? `waits for ${running.waitingFor}` : `is at ${running.bytes} bytes`;
      throw new Failure("timeout", `the download of ${quote(running.url.slice(0, 200))} ${where}. Wait again.`);
    }
    await call.sleep(POLL_MS);
  }
}
