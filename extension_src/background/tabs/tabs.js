// What the extension knows about each tab that an agent has used, and who owns it.

import { api } from "../../platform/api.js";
import { Failure } from "../../shared/failure.js";
import { events } from "../core/events.js";
import { isConcealed } from "../policy/rules.js";
import { fromRecord, toRecord } from "./record.js";
import { loadRecords, saveRecords } from "./store.js";

/** @import { PlatformState } from "../../platform/interface.js" */
/** @import { DialogAnswer, Note, Notice, TabMark } from "../../shared/protocol.js" */
/** @import { Action } from "../actions/action.js" */
/** @import { Call } from "../core/call.js" */
/** @import { Navigation } from "../frames/navigation-tracker.js" */
/** @import { FramePort } from "../frames/port.js" */

const IDLE_MS = 60_000;
const LEASE_MS = 10 * 60_000;
const NOTICES = 20;
// Refs are reserved in blocks, so that few calls have to write to storage.
const REF_BLOCK = 500;

/**
 * @typedef {{type: string, message: string, defaultText: string, isPersons?: boolean}} Dialog
 *   `isPersons`: the debugger that held it has come off, so only the person can answer it.
 * @typedef {{tabId: number, frameId: number, id: string, name: string, origin: string, url?: string}} PopupOpener
 *   The frame whose `window.open` a tab was opened for. `id` is that page's name for the popup.
 */

/** @type {Map<number, Tab>} */
const tabs = new Map();
let run = "";

export class Tab {
  // These outlive the background; see record.js.
  /** @type {string | undefined} The owning session. Without one the tab is the user's. */ owner;
  label = "";
  /** Opened by its owner or by one of its owner's tabs, rather than leased from the user. */ opened = false;
  /** @type {number | undefined} The group that we put it in. It outlasts the owner, for idle cleanup. */ groupId;
  /** When its group was last selected, audible or navigated. */ activeAt = 0;
  /** @type {string | undefined} The session from which the person took it, until that lists the tabs. */ takenFrom;
  /** @type {number[]} Chrome may give a tab a new id when it discards it. */ formerIds = [];
  lastAction = { tool: "", at: 0 };
  /** @type {TabMark} */ mark = "none";
  usedAt = Date.now();
  refCeiling = 0;
  /** When its document was created, by which a reloaded extension recognises the same browser run. */ timeOrigin = 0;

  // So do these, until the tab is released. Only the module named writes one, and calls `saveTabs` after.
  /** @type {Dialog | undefined} Open now. actions/dialogs.js */ dialog;
  /** @type {DialogAnswer | undefined} In place of the person's setting. actions/dialogs.js */ dialogPolicy;
  /** @type {DialogAnswer | undefined} For the next dialog only. actions/dialogs.js */ nextDialog;
  /** @type {PopupOpener | undefined} tabs/opening.js */ opener;
  /** @type {{message: string, pick?: boolean, answer?: "done" | "declined"} | undefined} access/human.js */ humanRequest;
  /** @type {"done" | "declined" | undefined} access/human.js */ lastHumanAnswer;
  /** @type {number | undefined} When the agent was told that the person declined. access/human.js */ declineReportedAt;
  /** @type {{saveTo: string | null, sawBlockedSite?: boolean} | undefined} commands/recordings.js */ trace;
  /** @type {string[] | undefined} Those that the bridge may read. commands/recordings.js */ streams;
  /** @type {true | undefined} So that their loss can be told. capture/mocks.js */ hasMocks;
  /** @type {PlatformState} platform/ */ platformState = {};

  title = "";
  url = "";
  incognito = false;
  closed = false;
  crashed = false;
  /** @type {string | undefined} What to load again if a crash leaves the tab blank. */ lastPage;
  discarded = false;
  frozen = false;
  /** It is being closed, so a beforeunload dialog is to be accepted. */ closing = false;
  /** @type {Set<string>} The sessions that read its logs while it is the user's. */ observers = new Set();
  /** @type {{at: number, toldTo: Set<string>, picking: boolean} | undefined} "Show to agent". access/pointing.js */ shown;
  /** @type {number | undefined} The frame of the element that the person pointed at. access/pointing.js */ pickedFrameId;
  /** commands/video.js */ isFilmed = false;
  nextRef = 1;
  lastCallAt = 0;
  #actedAt = 0;
  /** The person has used its page since an agent last acted in it. */ personActive = false;
  /** @type {true | undefined} The person has used the page that it shows, at any time. */ usedByPerson;
  /** Whether page code may run in it: a command has named it since it was last released. */ inUse = false;
  /** @type {Notice[]} For its next result. */ notices = [];
  /** @type {Set<Call>} */ calls = new Set();
  /** @type {Map<number, FramePort>} By frame. */ ports = new Map();
  /** @type {Map<number, Navigation>} The latest of each frame. */ navigations = new Map();
  /** @type {Set<string>} Script requests in flight. */ requests = new Set();
  /** @type {Action | undefined} */ action;
  /** Where the agent's pointer was last, in the viewport. */
  pointer = { x: 0, y: 0 };
  /** @type {Set<() => void>} */ #watchers = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */ #idleTimer;

  /** @param {number} id */
  constructor(id) {
    this.id = id;
  }

  toJSON() {
    return toRecord(this);
  }

  /** Whether its console and requests are recorded. */
  get isCaptured() {
    return this.owner !== undefined || this.observers.size > 0;
  }

  /** The sessions that own it or read its logs. */
  get sessions() {
    return this.owner === undefined ? [...this.observers] : [this.owner];
  }

  get isBusy() {
    return this.calls.size > 0;
  }

  /** A `request_human` is unanswered. */
  get awaitsHuman() {
    return this.humanRequest !== undefined && this.humanRequest.answer === undefined;
  }

  /** The person's next click in it names an element. */
  get isPicking() {
    return Boolean(this.shown?.picking || (this.awaitsHuman && this.humanRequest?.pick));
  }

  /** @param {{title?: string, url?: string}} page */
  setPageInfo({ title = "", url = "" }) {
    this.title = title;
    this.url = url;
  }

  /** @param {Notice} notice */
  notify(notice) {
    if (notice.kind === "dialog" && isConcealed(this.url, this.owner)) notice.message = "";
    if (this.notices.push(notice) > NOTICES) {
      this.notices.splice(0, 2, { kind: "note", note: { code: "eventsDropped" } });
    }
    events.emit("notice", this, notice);
    this.changed();
  }

  /**
   * A remark of our own for the next result, once. bridge/protocol/notes.py lists them.
   * @param {Note} note
   */
  note(note) {
    /** @type {Notice} */
    const notice = { kind: "note", note };
    const json = JSON.stringify(notice);
    if (!this.notices.some((earlier) => JSON.stringify(earlier) === json)) this.notify(notice);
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
    return this.awaitsHuman || this.personActive;
  }

  /** Whether what the page does now may be an agent's doing rather than the person's. @param {number} ms */
  actedWithin(ms) {
    if (this.isWithPerson) return false;
    return [...this.calls].some((call) => call.actsOnPage) || Date.now() - this.#actedAt < ms;
  }

  /** For a popup that an action opened: what its page does next is that action's doing too. */
  countAsActedIn() {
    this.#actedAt = Date.now();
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

  /** Emits `idle` after a minute, and gives a user's tab back after ten. */
  watchIdleness() {
    clearTimeout(this.#idleTimer);
    if (!this.inUse || this.closed || this.calls.size) return;
    const quiet = Date.now() - Math.max(this.usedAt, this.lastCallAt);
    if (quiet >= IDLE_MS) events.emit("idle", this);
    if (quiet >= LEASE_MS && !this.opened && !this.awaitsHuman) release(this);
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

/** The tab, if page code may run in it. @param {number | undefined} id */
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
  tab.note({ code: "tabRenumbered", tabId: id });
  events.emit("replaced", tab);
  saveTabs();
}

export function knownTabs() {
  return [...tabs.values()];
}

export function browserRun() {
  return run;
}

/** @param {number} id */
export function ensureTab(id) {
  const tab = tabs.get(id) ?? new Tab(id);
  tabs.set(id, tab);
  return tab;
}

export function saveTabs() {
  return saveRecords(() => ({ run, tabs: knownTabs().map(toRecord) }));
}

/** Takes effect at once, which is what decides a race; await it before acting. @param {Tab} tab @param {{session: string, label: string}} by */
export function claim(tab, { session, label }) {
  // The session keeps a log that it alone was reading.
  const keepsLog = tab.observers.size === 1 && tab.observers.has(session);
  tab.observers.clear();
  Object.assign(tab, { owner: session, label, inUse: true, usedAt: Date.now(), notices: [] });
  tab.watchIdleness();
  if (!keepsLog) events.emit("captureStarted", tab);
  return Promise.all([events.emit("claimed", tab), events.emit("changed"), saveTabs()]);
}

/** Records a user's tab for a session, and leaves it free for any session to claim. @param {Tab} tab @param {{session: string, label: string}} by */
export function observe(tab, { session, label }) {
  const wasCaptured = tab.isCaptured;
  tab.observers.add(session);
  tab.label = label;
  if (!wasCaptured) events.emit("captureStarted", tab);
  events.emit("changed");
}

/** Hands a tab to the user, with the debugger, hooks and emulation off. @param {Tab} tab @param {Call} [by] */
export async function release(tab, by) {
  for (const call of tab.calls) {
    if (call !== by) call.abort(new Failure("no_tab", `the tab was released during the call. ${call.outcome}`));
  }
  const undone = events.emit("released", tab);
  tab.owner = tab.action = tab.dialog = tab.dialogPolicy = tab.nextDialog = tab.opener = undefined;
  tab.humanRequest = tab.lastHumanAnswer = tab.declineReportedAt = tab.trace = tab.streams = undefined;
  tab.opened = tab.inUse = tab.personActive = tab.crashed = tab.closing = false;
  tab.platformState = {};
  tab.notices = [];
  tab.observers.clear();
  // Nothing follows the tab from here on, so what was pending would stay so.
  tab.navigations.clear();
  tab.requests.clear();
  tab.changed();
  events.emit("changed");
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
  events.emit("removed", tab);
  events.emit("changed");
  saveTabs();
}

export async function loadTabs() {
  const saved = await loadRecords();
  const open = new Map((await api.tabs.query({})).map((info) => [info.id, info]));
  run = saved.run;
  for (const record of saved.tabs) {
    const info = open.get(record.id);
    if (!info) continue;
    const tab = Object.assign(ensureTab(record.id), fromRecord(record), {
      incognito: info.incognito,
      discarded: info.discarded,
      frozen: Boolean(info.frozen),
    });
    tab.nextRef = tab.refCeiling + 1;
    tab.inUse = tab.owner !== undefined;
    tab.setPageInfo(info);
  }
  await saveTabs();
  for (const tab of knownTabs()) {
    events.emit("restored", tab);
    tab.watchIdleness();
  }
}
