// The content script in each frame: connecting and talking to it. Only tabs in use ever get one.

import { api } from "../platform/api.js";
import { fire, on } from "./events.js";
import { Failure, ignore, messageOf, quote } from "./failure.js";
import { inject, pageConfig } from "./injection.js";
import { checkAncestors, checkUrlOf, unreadablePage } from "./rules.js";
import { saveTabs, tabInUse } from "./tabs.js";
import { sleep, within } from "./time.js";

// The page gives up this much sooner than the background, so that its more exact error is the one seen.
const MARGIN_MS = 30;
const CONNECT_MS = 1000;
/** A frame that takes longer is passed over. */
export const FRAME_ANSWER_MS = 1000;

/** @typedef {import("./call.js").TabCall} TabCall @typedef {import("./tabs.js").Tab} Tab */

/** The port to one document. */
export class FrameLink {
  /** A navigation has begun, so the next commit ends this document. */
  leaving = false;
  /** @type {Map<number, {resolve: (answer: any) => void, reject: (failure: Failure) => void}>} */
  #pending = new Map();
  #lastId = 0;

  /** @param {Tab} tab @param {chrome.runtime.Port} port */
  constructor(tab, port) {
    this.tab = tab;
    this.port = port;
    this.frameId = port.sender?.frameId ?? 0;
    /** A blank or srcdoc frame is judged by the origin that it inherited. */
    const { url = "", origin = "null" } = port.sender ?? {};
    this.url = /^(about|blob):/.test(url) && origin !== "null" ? origin : url;
    /** Refs from here on were never seen in an answer, so the frame must forget them. */
    this.confirmedRefs = tab.nextRef;
    port.onMessage.addListener((message) => this.#receive(message));
    port.onDisconnect.addListener(() => {
      void api.runtime.lastError;
      this.close();
    });
  }

  /** @param {object} message */
  post(message) {
    try {
      this.port.postMessage(message);
    } catch {
      this.close();
    }
  }

  /** @param {object} message @returns {Promise<any>} */
  request(message) {
    return new Promise((resolve, reject) => {
      this.#pending.set(++this.#lastId, { resolve, reject });
      this.post({ id: this.#lastId, ...message });
    });
  }

  /** An operation outside any command, with no answer. @param {string} operation @param {object} [args] */
  tell(operation, args, withinMs = Number.MAX_SAFE_INTEGER) {
    this.post({ operation, args, call: { id: 0, deadline: Date.now() + withinMs } });
  }

  /** The same, with its answer. @param {string} operation @param {object} args @param {number} withinMs */
  ask(operation, args, withinMs) {
    return this.request({ operation, args, call: { id: 0, deadline: Date.now() + withinMs } });
  }

  close() {
    const { tab, frameId } = this;
    if (tab.links.get(frameId) === this) {
      tab.links.delete(frameId);
      fire("unlinked", tab, frameId);
    }
    this.port.disconnect();
    for (const { reject } of this.#pending.values()) reject(leftPage());
    this.#pending.clear();
    this.tab.changed();
  }

  /** @param {any} message */
  async #receive({ id, event, data, question, ...answer }) {
    if (event === undefined) {
      this.#pending.get(id)?.resolve(answer);
      this.#pending.delete(id);
      return;
    }
    const [value] = await fire(`page:${event}`, data, this.tab, this.frameId);
    if (question) this.post({ question, value });
  }
}

export function tabCrashed() {
  return new Failure("disconnected", "the tab has crashed. Use `navigate` to reload it, or close it.");
}

export function leftPage() {
  const failure = new Failure(
    "disconnected",
    "the page navigated during the call. Take a snapshot to see where it is.",
  );
  return Object.assign(failure, { navigated: true });
}

/** @param {chrome.runtime.Port} port */
export function acceptPort(port) {
  const tab = tabInUse(port.sender?.tab?.id);
  if (!tab) return port.disconnect();
  const link = new FrameLink(tab, port);
  tab.links.get(link.frameId)?.close();
  tab.links.set(link.frameId, link);
  link.post({ config: pageConfig(tab) });
  if (link.frameId === 0) {
    tab.witness = Number(port.name);
    tab.lastPage = port.sender?.url;
    saveTabs();
  }
  tab.changed();
  fire("connected", tab, link.frameId);
}

/** @param {Tab} tab */
export async function framesOf(tab) {
  const frames = (await api.webNavigation.getAllFrames({ tabId: tab.id })) ?? [];
  return frames.filter((frame) => (frame.documentLifecycle ?? "active") === "active");
}

/** By frame id. @param {Tab} tab */
export async function parentsOf(tab) {
  return new Map((await framesOf(tab)).map((frame) => [frame.frameId, frame.parentFrameId]));
}

/** @param {Tab} tab @param {number} frameId @returns {Promise<FrameLink>} */
async function connect(tab, frameId) {
  const describeFrame = () => api.webNavigation.getFrame({ tabId: tab.id, frameId }).catch(ignore);
  const frame = await describeFrame();
  if (!frame && frameId !== 0) {
    throw new Failure("not_found", `the tab has no frame ${frameId}. List them with \`tabs\`, action frames.`);
  }
  checkUrlOf(frame?.url || tab.url, frameId);
  await checkAncestors(tab, frameId);
  const navigation = tab.navigations.get(frameId);
  const state = navigation?.state;
  const refusal = await inject(tab, frameId).then(ignore, messageOf);
  // The port can be announced just after the script has run.
  const limit = Date.now() + (refusal ? 0 : CONNECT_MS);
  while (!tab.links.has(frameId) && Date.now() < limit) await tab.nextChange(limit - Date.now());
  const link = tab.links.get(frameId);
  if (link) return link;
  const isReplaced = (await describeFrame())?.documentId !== frame?.documentId;
  if (isReplaced || tab.navigations.get(frameId) !== navigation || navigation?.state !== state || state === "pending") {
    await tab.nextChange(50);
    throw leftPage();
  }
  // Firefox commits its error page for a forbidden port without a request or an error.
  if (state === "failed" || frame?.errorOccurred || (/^http/.test(navigation?.url ?? "") && !navigation?.requestId)) {
    throw new Failure("navigation_failed", "the browser shows its error page here. Navigate again or elsewhere.");
  }
  if (frame?.url === "about:blank" && frameId === 0) {
    // All that Firefox shows of a background tab's crash is that it has gone blank.
    throw tab.lastPage ? tabCrashed() : unreadablePage("the tab is blank");
  }
  throw unreadablePage(`the browser keeps extensions out of this page (${quote(refusal ?? "no answer")})`);
}

/**
 * Runs a content operation in one frame.
 * @param {TabCall} call @param {number} frameId @param {string} operation @param {object} [args]
 * @param {{refs?: boolean}} [options] Operations that hand out refs must run one at a time in a tab.
 * @returns {Promise<any>}
 */
export async function callFrame(call, frameId, operation, args = {}, { refs = true } = {}) {
  const { tab } = call;
  call.checkNoDialog();
  const link = tab.links.get(frameId) ?? (await call.race(connect(tab, frameId)));
  checkUrlOf(link.url, frameId);
  call.check();
  const deadline = call.deadline - MARGIN_MS;
  const request = link.request({
    operation,
    args,
    call: { id: call.id, session: call.session, deadline, patience: Math.min(call.patience, deadline) },
    refs: refs ? { next: tab.nextRef, confirmed: link.confirmedRefs } : undefined,
    action: call.action?.describe(),
    sentAt: Date.now(),
  });
  call.unanswered = call.action !== undefined;
  const answer = await call.race(request).catch((error) => {
    // A dialog only delays the operation; anything else withdraws it.
    if (call.failure) link.post({ cancel: call.id });
    throw error;
  });
  call.unanswered = false;
  if (refs) {
    link.confirmedRefs = answer.nextRef;
    await tab.advanceRefs(answer.nextRef);
  }
  if (answer.page) {
    tab.see(answer.page);
    call.sawPage = true;
  }
  if (answer.error) throw Object.assign(new Failure(answer.error.code, answer.error.message), answer.error);
  return answer.result;
}

/**
 * Tells a frame which of its iframe elements has which frame id: each child posts a nonce to its parent window.
 * @param {string} nonce @param {Tab} tab @param {number} parentId
 * @returns {Promise<number[]>} The children that did; one that is stuck or closed to us does not.
 */
async function pairFrames(nonce, tab, parentId) {
  const children = (await framesOf(tab)).filter((frame) => frame.parentFrameId === parentId);
  /** @type {number[]} */
  const announced = [];
  const announcements = children.map(async ({ frameId }) => {
    const link = tab.links.get(frameId) ?? (await connect(tab, frameId));
    await link.ask("announceFrame", { nonce, frameId }, FRAME_ANSWER_MS);
    announced.push(frameId);
  });
  await within(FRAME_ANSWER_MS, Promise.allSettled(announcements));
  return announced;
}

on("page:waiting", ({ id, code, message }, /** @type {Tab} */ tab) => {
  for (const call of tab.calls) if (call.id === id) call.obstacle = code && new Failure(code, message);
});
on("page:note", (/** @type {string} */ text, /** @type {Tab} */ tab) => tab.note(text));
on("page:pairFrames", pairFrames);
on("page:sleep", sleep);

on("released", (/** @type {Tab} */ tab) => {
  for (const link of tab.links.values()) link.close();
});
