// Keeps the tab records for as long as this run of the browser lasts, and no longer.
// storage.session does that, except that reloading the extension clears it. So a copy is in storage.local,
// and is trusted only if a tab still shows the very document that the copy names.

import { api } from "../../platform/api.js";
import { within } from "../../shared/time.js";

/** @import { TabRecord } from "./record.js" */

const IDENTIFY_MS = 2500;

/** @typedef {{run: string, tabs: TabRecord[]}} Records */

/** @type {Promise<unknown> | undefined} */
let queued;

/** Changes made in one turn share one write. @param {() => Records} current */
export function saveRecords(current) {
  queued ??= Promise.resolve().then(() => {
    queued = undefined;
    const records = JSON.parse(JSON.stringify(current()));
    // Page text stays off the disk.
    const copy = { ...records, tabs: records.tabs.map((/** @type {object} */ tab) => ({ ...tab, dialog: undefined })) };
    return Promise.all([api.storage.session.set({ records }), api.storage.local.set({ records: copy })]);
  });
  return queued;
}

/** @returns {Promise<Records>} */
export async function loadRecords() {
  const kept = /** @type {Records | undefined} */ ((await api.storage.session.get("records")).records);
  if (kept) return kept;
  const copy = /** @type {Records | undefined} */ ((await api.storage.local.get("records")).records);
  if (copy && (await isSameRun(copy))) return copy;
  return { run: crypto.randomUUID(), tabs: await stillGrouped(copy?.tabs ?? []) };
}

/**
 * If no tab proves the run to be the same, nothing may be closed, and no session may rely on a tab id. Yet a tab that has both the id and the
 * group of an owned one is kept from other sessions, as a lease that lapses if its owner does not come back.
 * @param {Records["tabs"]} records
 */
async function stillGrouped(records) {
  const open = await api.tabs.query({ discarded: false });
  return records
    .filter(({ id, owner, groupId }) => owner && open.some((info) => info.id === id && info.groupId === groupId))
    .map((record) => ({ ...record, opened: false, groupId: undefined, usedAt: Date.now() }));
}

/** A record's `witness` is the `performance.timeOrigin` of its tab's document. @param {Records} records */
function isSameRun({ tabs }) {
  const checks = tabs
    .filter((tab) => tab.witness)
    .map(async ({ id, witness: timeOrigin }) => {
      const [{ result }] = await api.scripting.executeScript({
        target: { tabId: id },
        func: () => performance.timeOrigin,
        injectImmediately: true,
      });
      if (result !== timeOrigin) throw new Error("another document");
      return true;
    });
  return within(
    IDENTIFY_MS,
    Promise.any(checks).catch(() => false),
  );
}
