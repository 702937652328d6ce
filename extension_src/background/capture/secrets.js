// What has been entered in secret fields, for as long as the tab is open. Answers and events list these values for the
// bridge, which masks them in bridge/results/masking.py.

import { api } from "../../platform/api.js";
import { events } from "../core/events.js";
import { namedSecretEntries } from "../policy/named-secrets.js";

/** @import { EnteredSecret } from "../../shared/protocol.js" */
/** @import { Tab } from "../tabs/tabs.js" */

const SECRETS = 200;

/** @type {Map<string, {tabId: number, value: string}>} By field; a field's earlier values have keys of their own. */
let secrets = new Map();

/** storage.session outlives the worker and is never written to disk. */
function save() {
  api.storage.session.set({ secrets: [...secrets] });
}

export async function loadSecrets() {
  const stored = await api.storage.session.get("secrets");
  secrets = new Map([.../** @type {typeof secrets} */ (stored.secrets ?? []), ...secrets]);
}

/** @returns {Record<string, string>} */
export function knownSecrets() {
  return Object.fromEntries([...[...secrets].map(([key, { value }]) => [key, value]), ...namedSecretEntries()]);
}

/** @param {EnteredSecret} secret @param {Tab} tab */
export function keepSecret({ field, value }, tab) {
  const before = secrets.get(field)?.value;
  if (before === value) return;
  // While it is being typed, the longer value takes the shorter one's place. While it is erased, the longest stays.
  if (before && !value.startsWith(before)) {
    const isKept = [...secrets].some(([key, kept]) => key !== field && kept.value.startsWith(before));
    if (!(isKept && before.slice(0, -1) === value)) secrets.set(crypto.randomUUID(), { tabId: tab.id, value: before });
  }
  secrets.set(field, { tabId: tab.id, value });
  for (const key of [...secrets.keys()].slice(0, -SECRETS)) secrets.delete(key);
  save();
}

events.on("replaced", (tab) => {
  for (const secret of secrets.values()) if (tab.formerIds.includes(secret.tabId)) secret.tabId = tab.id;
  save();
});
events.on("removed", (tab) => {
  const kept = [...secrets].filter(([, { tabId }]) => tabId !== tab.id);
  if (kept.length === secrets.size) return;
  secrets = new Map(kept);
  save();
});
