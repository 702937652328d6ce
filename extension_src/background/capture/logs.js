// What is recorded about a tab while a session owns it. It is dropped when the tab changes hands.

import { on } from "../events.js";
import { checkFrame } from "../rules.js";

const ENTRIES = 1000;
const SECRETS = 200;

/** @typedef {import("../tabs.js").Tab} Tab */

/** The latest entries, and what a reader must know about those that are missing. @template T */
export class Log {
  /** @type {T[]} */ entries = [];
  dropped = 0;
  /** @type {Set<string>} */ gaps = new Set();

  /** @param {T} entry */
  add(entry) {
    if (this.entries.push(entry) <= ENTRIES) return;
    this.entries.shift();
    this.dropped++;
  }

  clear() {
    this.entries = [];
    this.dropped = 0;
    this.gaps.clear();
  }
}

class Capture {
  /** @type {Log<import("./console.js").Message>} */ console = new Log();
  /** @type {Log<import("./network.js").Exchange>} */ network = new Log();
  lastRequestId = 0;
  /** @type {Map<string, string>} What has been entered in the tab's secret fields, by field. */ secrets = new Map();

  /** The tab has had no other owner and no break in its recording, so all that the browser has kept is wanted. */
  isUnbroken = true;

  /** @param {string} why */
  noteGap(why) {
    this.isUnbroken = false;
    this.console.gaps.add(why);
    this.network.gaps.add(why);
  }
}

/** @type {WeakMap<Tab, Capture>} */
const captures = new WeakMap();

/** For a tab that nobody owns this is a throwaway, so nothing is recorded. @param {Tab} tab */
export function captureOf(tab) {
  return captures.get(tab) ?? new Capture();
}

/** Whether the person's rules let agents know what `url` holds. @param {string} [url] */
export function isOpenToAgents(url = "") {
  try {
    checkFrame(url.replace(/^ws/, "http"));
    return true;
  } catch {
    return false;
  }
}

/** @param {Tab} tab @param {string} [gap] */
function startCapture(tab, gap) {
  captures.set(tab, new Capture());
  if (gap) captureOf(tab).noteGap(gap);
  for (const frameId of tab.links.keys()) watchSecrets(tab, frameId);
}

/** @param {Tab} tab @param {number} frameId */
function watchSecrets(tab, frameId) {
  tab.links.get(frameId)?.tell("watchSecrets");
}

/** @param {{field: string, value: string}} secret @param {Tab} tab */
export function keepSecret({ field, value }, tab) {
  const { secrets } = captureOf(tab);
  const before = secrets.get(field);
  // While it is being typed, the longer value takes the shorter one's place.
  if (before && !value.startsWith(before)) secrets.set(`${field} ${before}`, before);
  secrets.set(field, value);
  for (const key of [...secrets.keys()].slice(0, -SECRETS)) secrets.delete(key);
}

on("claimed", (/** @type {Tab} */ tab) => {
  const late = "capture began when this session first used the tab; reload it to see everything from the start";
  startCapture(tab, tab.opened && !tab.url ? undefined : late);
});
on("restored", (tab) => tab.owner && startCapture(tab, "the extension restarted, so what came before that is missing"));
on("opening", (/** @type {Tab} */ tab) => {
  if (tab.url === "about:blank") return;
  const { console, network } = captureOf(tab);
  for (const log of [console, network]) log.gaps.add("a page opened this tab, so its first moments may be missing");
});
on("released", (tab) => captures.delete(tab));
on("connected", (tab, frameId) => tab.owner && watchSecrets(tab, frameId));
on("page:secret", keepSecret);
on("detached", (tab) => captureOf(tab).noteGap("the debugger came off for a time, so some entries may be missing"));
