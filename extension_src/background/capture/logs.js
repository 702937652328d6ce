// What is recorded about a tab while a session owns or observes it. It is dropped when the tab changes hands.

import { events } from "../core/events.js";
import { isConcealed } from "../policy/rules.js";

/** @import { ConsoleEntry } from "../../shared/console.js" */
/** @import { Exchange } from "../../shared/network.js" */
/** @import { StreamMessage } from "../../shared/protocol.js" */
/** @import { Tab } from "../tabs/tabs.js" */

const ENTRIES = 1000;
export const LATE_START =
  "capture began when this session first used the tab; reload it to see everything from the start";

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
  /** @type {Log<ConsoleEntry>} */ console = new Log();
  /** @type {Log<Exchange>} */ network = new Log();
  /** @type {{messages: {id: number, message: StreamMessage}[], chars: number}} `id` is the exchange's. */
  streams = { messages: [], chars: 0 };
  lastRequestId = 0;
  /** @type {string | undefined} The session for which it began. */ startedBy;

  /** The tab has had no other owner and no break in its recording, so all that the browser has kept is wanted. */
  isComplete = true;
  /** A frame shows a blocked site. Frames inside it are its content too, and the logs cannot tell which those are. */
  isSuspended = false;

  /** @param {string} why */
  noteGap(why) {
    this.isComplete = false;
    this.console.gaps.add(why);
    this.network.gaps.add(why);
  }
}

/** @type {WeakMap<Tab, Capture>} */
const captures = new WeakMap();

/** For a tab that is not captured this is a throwaway, so nothing is recorded. @param {Tab} tab */
export function captureOf(tab) {
  return captures.get(tab) ?? new Capture();
}

/** @param {Tab} tab */
export function isRecording(tab) {
  return tab.isCaptured && !captureOf(tab).isSuspended;
}

/** @param {Tab} tab @param {string} [gap] */
function newCapture(tab, gap) {
  captures.set(tab, Object.assign(new Capture(), { startedBy: tab.owner ?? [...tab.observers][0] }));
  if (gap) captureOf(tab).noteGap(gap);
}

events.on("captureStarted", (tab) => newCapture(tab, tab.opened && !tab.url ? undefined : LATE_START));
events.on(
  "restored",
  (tab) => tab.owner && newCapture(tab, "the extension restarted, so what came before that is missing"),
);
events.on("openedByPage", (tab) => {
  if (tab.url === "about:blank") return;
  const { console, network } = captureOf(tab);
  for (const log of [console, network]) log.gaps.add("a page opened this tab, so its first moments may be missing");
});
// An owned tab cannot load a blocked site, but a user's tab that is only observed can.
events.on("committed", (tab, frameId, url) => {
  const capture = captureOf(tab);
  const showsBlockedSite = !tab.owner && isConcealed(url, undefined);
  if (showsBlockedSite) capture.noteGap("nothing was recorded while the user's tab showed a blocked site");
  if (showsBlockedSite || frameId === 0) capture.isSuspended = showsBlockedSite;
});
events.on("released", (tab) => captures.delete(tab));
