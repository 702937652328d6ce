// The port to the content script of one document. content/core/port.js is its other end.

import { api } from "../../platform/api.js";
import { Failure } from "../../shared/failure.js";
import { events } from "../core/events.js";
import { keepFoundTarget } from "./found-targets.js";

/** @import { FromFrame, OperationAnswer, OperationRequest, ToFrame } from "../../shared/protocol.js" */
/** @import { FrameEventData, FrameEventName, FrameEventResult, OperationArgs, OperationName } from "../../shared/types.js" */
/** @import { Tab } from "../tabs/tabs.js" */

/**
 * @template {FrameEventName} Name
 * @typedef {(data: FrameEventData<Name>, tab: Tab, frameId: number) => FrameEventResult<Name> | Promise<FrameEventResult<Name>>} FrameEventHandler
 */
/** @typedef {{[Name in FrameEventName]: FrameEventHandler<Name>}} FrameEventHandlers */

export class FramePort {
  /** A navigation has begun, so the next commit ends this document. */
  leaving = false;
  /** @type {Map<number, {resolve: (answer: OperationAnswer) => void, reject: (failure: Failure) => void}>} */
  #pending = new Map();
  #lastId = 0;
  #port;
  #handlers;

  /** @param {Tab} tab @param {chrome.runtime.Port} port @param {FrameEventHandlers} handlers */
  constructor(tab, port, handlers) {
    this.tab = tab;
    this.#port = port;
    this.#handlers = handlers;
    const { frameId = 0, url = "", origin = "null" } = port.sender ?? {};
    this.frameId = frameId;
    this.documentUrl = port.sender?.url;
    /** What the site rules apply to: for a blank or srcdoc frame, the origin that it inherited. */
    this.url = /^(about|blob):/.test(url) && origin !== "null" ? origin : url;
    /** As the browser states it. */
    this.origin = origin;
    /** Its origin is opaque, as in a sandbox. */
    this.isOpaque = origin === "null";
    /** Refs from here on were never seen in an answer, so the frame must forget them. */
    this.confirmedRefs = tab.nextRef;
    port.onMessage.addListener((message) => this.#receive(message));
    port.onDisconnect.addListener(() => {
      void api.runtime.lastError;
      this.close();
    });
  }

  /** @param {ToFrame} message */
  post(message) {
    try {
      this.#port.postMessage(message);
    } catch {
      this.close();
    }
  }

  /** @param {OperationRequest} message @returns {Promise<OperationAnswer>} */
  request(message) {
    return new Promise((resolve, reject) => {
      this.#pending.set(++this.#lastId, { resolve, reject });
      this.post({ id: this.#lastId, ...message });
    });
  }

  /**
   * An operation outside any command, with no answer.
   * @template {OperationName} Name @param {Name} operation @param {OperationArgs<Name>} args
   */
  send(operation, args, withinMs = Number.MAX_SAFE_INTEGER) {
    this.post({ operation, args, call: { id: 0, deadline: Date.now() + withinMs } });
  }

  /**
   * The same, with its answer.
   * @template {OperationName} Name @param {Name} operation @param {OperationArgs<Name>} args @param {number} withinMs
   */
  call(operation, args, withinMs) {
    return this.request({ operation, args, call: { id: 0, deadline: Date.now() + withinMs } });
  }

  close() {
    const { tab, frameId } = this;
    if (tab.ports.get(frameId) === this) {
      tab.ports.delete(frameId);
      events.emit("frameDisconnected", tab, frameId);
    }
    this.#port.disconnect();
    for (const { reject } of this.#pending.values()) reject(pageNavigated());
    this.#pending.clear();
    tab.changed();
  }

  /** @param {FromFrame} message */
  async #receive(message) {
    for (const found of message.found ?? []) keepFoundTarget(found, this);
    if (!("event" in message)) {
      this.#pending.get(message.id)?.resolve(message);
      this.#pending.delete(message.id);
      return;
    }
    const { event, data, question } = message;
    // The content script's `emit` is typed to pair each event with its data.
    const handle = this.#handlers[/** @type {FrameEventName} */ (event)];
    const value = await handle(/** @type {never} */ (data), this.tab, this.frameId);
    if (question) this.post({ question, value });
  }
}

export function pageNavigated() {
  const failure = new Failure(
    "disconnected",
    "the page navigated during the call. Take a snapshot to see where it is.",
  );
  return Object.assign(failure, { navigated: true });
}
