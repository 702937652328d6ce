// What the extension knows about each tab that an agent has used, and who owns it.

import { api } from "../platform/api.js";
import { fire } from "./events.js";
import { Failure } from "./failure.js";
import { isAsking } from "./human.js";
import { isConcealed } from "./rules.js";
import { loadRecords, saveRecords } from "./store.js";

const IDLE_MS = 60_000;
const LEASE_MS = 10 * 60_000;
const NOTICES = 20;
// Refs are reserved in blocks, so that few calls have to write to storage.
const REF_BLOCK = 500;

/**
 * @typedef {import("./call.js").Call} Call
 * @typedef {{kind: string} & Record<string, any>} Notice bridge/notices.py words each kind.
 */

/** @type {Map<number, Tab>} */
const tabs = new Map();
let run = "";

export class Tab {
  // These outlive the background; see `toJSON`.
  /** @type {string | undefined} The owning session. Without one the tab is the user's. */ owner;
  label = "";
  /** Opened by its owner or by one of its owner's tabs, rather than leased from the user. */ opened = false;
  /** @type {number | undefined} The group that we put it in. It outlasts the owner, for idle cleanup. */ groupId;
  /** When its group was last selected, audible or navigated. */ activeAt = 0;
  /** @type {string | undefined} The session from which the person took it, until that lists the tabs. */ takenFrom;
  /** @type {number[]} Chrome may give a tab a new id when it discards it. */ formerIds = [];
  lastAction = { tool: "", at: 0 };
  /** @type {"deliverable" | "handoff" | "none"} */ mark = "none";
  usedAt = Date.now();
  refCeiling = 0;
  /** When its document was created, by which a reloaded extension recognises the same browser run. */ witness = 0;
  /** @type {{type: string, message: string, defaultText: string} | undefined} Open now. */ dialog;
  /** @type {Record<string, any>} What other modules keep about the tab while it is owned. Call `saveTabs` after. */
  memo = {};

  title = "";
  url = "";
  incognito = false;
  closed = false;
  crashed = false;
  /** @type {string | undefined} What to load again if a crash leaves the tab blank. */ lastPage;
  discarded = false;
  /** Chrome neither draws a woken tab nor lets real input in, until it has been selected. */ undrawn = false;
  nextRef = 1;
  lastCallAt = 0;
  #actedAt = 0;
  /** The person has used its page since an agent last acted in it. */ personIsIn = false;
  /** Whether page code may run in it: a command has named it since it was last released. */ inUse = false;
  /** @type {Notice[]} For its next result. */ notices = [];
  /** @type {Set<Call>} */ calls = new Set();
  /** @type {Map<number, import("./frames.js").FrameLink>} */ links = new Map();
  /** @type {Map<number, import("./navigation.js").Navigation>} The latest of each frame. */ navigations = new Map();
  /** @type {Map<number, number>} When each frame got its document, by the browser's clock. */ commitTimes = new Map();
  /** @type {Set<string>} Script requests in flight. */ requests = new Set();
  /** @type {import("./action.js").Action | undefined} */ action;
  /** @type {Set<() => void>} */ #watchers = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */ #idleTimer;

  /** @param {number} id */
  constructor(id) {
    this.id = id;
  }

  toJSON() {
    const { id, owner, label, opened, mark, usedAt, refCeiling, witness, dialog, memo } = this;
    const { groupId, activeAt, takenFrom, formerIds, lastAction } = this;
    const ownership = { id, formerIds, owner, label, opened, takenFrom, mark, groupId };
    return { ...ownership, usedAt, activeAt, lastAction, refCeiling, witness, dialog, memo };
  }

  /** @param {{title?: string, url?: string}} page */
  see({ title = "", url = "" }) {
    this.title = title;
    this.url = url;
  }

  /** @param {Notice} notice */
  notify(notice) {
    if (notice.kind === "dialog" && isConcealed(this.url)) notice.message = "";
    if (this.notices.push(notice) > NOTICES) {
      this.notices.splice(0, 2, { kind: "note", text: "some earlier events in this tab are left out" });
    }
    this.changed();
  }

  /** A remark of our own for the next result, once. Quote any page text in it. @param {string} text */
  note(text) {
    if (!this.notices.some((notice) => notice.text === text)) this.notify({ kind: "note", text });
  }

  /** Wakes every `call.until`. */
  changed() {
    for (const wake of this.#watchers) wake();
  }

  /** @param {number} ms @returns {Promise<void>} */
  nextChange(ms) {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#watchers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.#watchers.add(wake);
    });
  }

  /** A ref is shown only once no restart could give it out again. @param {number} next */
  async advanceRefs(next) {
    this.nextRef = Math.max(this.nextRef, next);
    if (this.nextRef <= this.refCeiling) return;
    this.refCeiling = this.nextRef + REF_BLOCK;
    await saveTabs();
  }

  /** @param {Call} call */
  enter(call) {
    call.tab = this;
    this.calls.add(call);
    this.inUse = true;
    this.lastAction = { tool: call.tool, at: Date.now() };
  }

  get isWithPerson() {
    return isAsking(this) || this.personIsIn;
  }

  /** Whether what the page does now may be an agent's doing rather than the person's. @param {number} ms */
  actedWithin(ms) {
    if (this.isWithPerson) return false;
    return [...this.calls].some((call) => call.actsOnPage) || Date.now() - this.#actedAt < ms;
  }

  /** @param {Call} call */
  leave(call) {
    this.calls.delete(call);
    const stale = Date.now() - this.usedAt > IDLE_MS / 2;
    this.lastCallAt = Date.now();
    if (call.actsOnPage) this.#actedAt = Date.now();
    if (stale) {
      this.usedAt = Date.now();
      saveTabs();
    }
    this.watchIdleness();
  }

  /** Lets the tab rest after a minute, and gives a user's tab back after ten. */
  watchIdleness() {
    clearTimeout(this.#idleTimer);
    if (!this.inUse || this.closed || this.calls.size) return;
    const quiet = Date.now() - Math.max(this.usedAt, this.lastCallAt);
    if (quiet >= IDLE_MS) fire("idle", this);
    if (quiet >= LEASE_MS && !this.opened && !isAsking(this)) release(this);
    else if (quiet < LEASE_MS) {
      this.#idleTimer = setTimeout(() => this.watchIdleness(), (quiet < IDLE_MS ? IDLE_MS : LEASE_MS) - quiet);
    }
  }

  /** Counts the last use as `ms` earlier than it was. @param {number} ms */
  age(ms) {
    this.usedAt -= ms;
    this.lastCallAt -= ms;
    this.#actedAt -= ms;
    this.watchIdleness();
  }

  /** @param {(call: Call) => Failure} why */
  abortCalls(why) {
    for (const call of this.calls) call.abort(why(call));
  }
}

/** @param {number} id */
export function knownTab(id) {
  return tabs.get(id);
}

/** The tab, if page code and listeners have any business in it. @param {number | undefined} id */
export function tabInUse(id) {
  const tab = tabs.get(id ?? -1);
  return tab?.inUse ? tab : undefined;
}

/** @param {number} id */
export function currentIdOf(id) {
  return tabs.has(id) ? id : (knownTabs().find((tab) => tab.formerIds.includes(id))?.id ?? id);
}

/** @param {number} id @param {number} formerId */
export function replaceTab(id, formerId) {
  const tab = tabs.get(formerId);
  if (!tab) return;
  tabs.delete(formerId);
  tabs.set(id, Object.assign(tab, { id, formerIds: [...tab.formerIds, formerId] }));
  tab.note(`the browser has renumbered this tab: \`tabs\` lists it as ${id}`);
  fire("replaced", tab);
  saveTabs();
}

export function knownTabs() {
  return [...tabs.values()];
}

export function browserRun() {
  return run;
}

/** @param {number} id */
export function recordOf(id) {
  const tab = tabs.get(id) ?? new Tab(id);
  tabs.set(id, tab);
  return tab;
}

export function saveTabs() {
  return saveRecords(() => ({ run, tabs: knownTabs().map((tab) => tab.toJSON()) }));
}

/** Takes effect at once, which is what decides a race; await it before acting. @param {Tab} tab @param {{session: string, label: string}} by */
export function claim(tab, { session, label }) {
  Object.assign(tab, { owner: session, label, inUse: true, usedAt: Date.now(), notices: [] });
  tab.watchIdleness();
  return Promise.all([fire("claimed", tab), fire("changed"), saveTabs()]);
}

/** Hands a tab to the user, with the debugger, hooks and emulation off. @param {Tab} tab @param {Call} [by] */
export async function release(tab, by) {
  for (const call of tab.calls) {
    if (call !== by) call.abort(new Failure("no_tab", `the tab was released during the call. ${call.outcome}`));
  }
  const undone = fire("released", tab);
  Object.assign(tab, { owner: undefined, opened: false, inUse: false, personIsIn: false });
  Object.assign(tab, { dialog: undefined, action: undefined, memo: {}, notices: [], crashed: false });
  // Nothing follows the tab from here on, so what was pending would stay so.
  tab.navigations.clear();
  tab.requests.clear();
  tab.changed();
  fire("changed");
  await Promise.all([undone, saveTabs()]);
}

/** @param {number} id */
export function forgetTab(id) {
  const tab = tabs.get(id);
  if (!tab) return;
  tabs.delete(id);
  tab.closed = true;
  tab.changed();
  tab.abortCalls((call) => new Failure("no_tab", `the tab was closed during the call. ${call.outcome}`));
  fire("removed", tab);
  fire("changed");
  saveTabs();
}

export async function loadTabs() {
  const saved = await loadRecords();
  const open = new Map((await api.tabs.query({})).map((info) => [info.id, info]));
  run = saved.run;
  for (const record of saved.tabs) {
    const info = open.get(record.id);
    if (!info) continue;
    const tab = Object.assign(recordOf(record.id), record, { incognito: info.incognito, discarded: info.discarded });
    tab.nextRef = tab.refCeiling + 1;
    tab.inUse = tab.owner !== undefined;
    tab.see(info);
  }
  await saveTabs();
  for (const tab of knownTabs()) {
    fire("restored", tab);
    tab.watchIdleness();
  }
}
