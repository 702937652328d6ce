import { api } from "../../platform/api.js";
import { checkAccess } from "../access.js";
import { isOpenToAgents } from "../capture/logs.js";
import { downloadsOf } from "../downloads.js";
import { on } from "../events.js";
import { Failure, failedWith, quote } from "../failure.js";
import { currentIdOf } from "../tabs.js";

const POLL_MS = 50;

/** @type {Map<string, {shown: number, acted: boolean}>} How many finished downloads each session has been told of. */
const sessions = new Map();

on("admitted", (/** @type {import("../call.js").Call} */ { session, acts }) => {
  const told = sessions.get(session);
  if (told && acts) told.acted = true;
});

/** @param {import("../downloads.js").Download} download */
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

/** @type {import("../call.js").Commands} */
export const commands = {
  async downloads({ wait, tabId }, call) {
    const inTab = tabId === null ? undefined : currentIdOf(tabId);
    // A closed tab's downloads are still the session's.
    if (inTab !== undefined)
      await checkAccess(call, inTab).catch((error) => failedWith(error, "no_tab") || Promise.reject(error));
    const { shown = 0, acted = true } = sessions.get(call.session) ?? {};
    for (;;) {
      const all = (await downloadsOf(call.session)).filter(({ url }) => isOpenToAgents(url));
      const rows = await Promise.all(all.filter((one) => one.tabId === (inTab ?? one.tabId)).map(rowOf));
      const running = rows.find((row) => row.state === "in_progress");
      // What the session has just done may start one yet.
      const mayStart = acted && all.length === shown && Date.now() + 4 * POLL_MS < call.patience;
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
  },
};
