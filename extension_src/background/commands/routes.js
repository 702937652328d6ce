// A script's routes. It keeps one `takeRequests` waiting, so the end of that call tells that the script has gone.

import { platform } from "../../platform/index.js";
import { Failure, ignore } from "../../shared/failure.js";
import { within } from "../../shared/time.js";
import { addInterceptor, removeInterceptor } from "../capture/interception.js";
import { redactor } from "../capture/redaction.js";
import { isChangeable, isUnchanged, permit } from "../capture/request-decisions.js";
import { knownSecrets } from "../capture/secrets.js";
import { httpMessageOf } from "./logs.js";

/** @import { Exchange } from "../../shared/network.js" */
/** @import { RequestDecision, RoutedRequest } from "../../shared/protocol.js" */
/** @import { Call, Command } from "../core/call.js" */
/** @import { Tab } from "../tabs/tabs.js" */
/** @typedef {{exchange: Exchange, isTaken: boolean, release: (decision?: RequestDecision) => void}} Hold */

// How long requests wait for a script that is not asking for them.
const ABSENT_MS = 10_000;
const UNDECIDED_MS = 120_000;
// A page that waits for its request, as in a synchronous one, cannot answer.
const PAGE_ANSWER_MS = 200;
// So that an empty answer, and not a timeout, ends a wait.
const BEFORE_DEADLINE_MS = 5000;
const TAKEN_AT_ONCE = 20;

/** @type {Map<string, Router>} By session and id. */
const routers = new Map();
let lastHold = 0;

class Router {
  /** @type {string[]} */ urlParts = [];
  /** @type {Map<number, Hold>} */ holds = new Map();
  isOver = false;
  #waits = 0;
  #wake = () => {};
  /** @type {ReturnType<typeof setTimeout> | undefined} */ #absence;

  /** @param {string} key @param {Tab} tab */
  constructor(key, tab) {
    this.key = key;
    this.tab = tab;
  }

  /** @param {Exchange} exchange @returns {Promise<RequestDecision | undefined>} */
  async decide(exchange) {
    // Whether the true URL matches would tell what is redacted in it.
    const url = redactor(Object.values(knownSecrets()))(exchange.url);
    if (this.isOver || !this.urlParts.some((part) => url.includes(part))) return undefined;
    const number = ++lastHold;
    const timer = setTimeout(() => {
      this.tab.note({ code: "routeUndecided" });
      this.giveUp(number);
    }, UNDECIDED_MS);
    return new Promise((resolve) => {
      const release = (/** @type {RequestDecision | undefined} */ decision) => {
        clearTimeout(timer);
        this.holds.delete(number);
        resolve(decision);
        this.update();
      };
      this.holds.set(number, { exchange, isTaken: false, release });
      this.update();
    });
  }

  /** After any change. */
  update() {
    if (this.isOver) return;
    if (!this.urlParts.length && !this.holds.size) return this.#close();
    if (this.holds.size && !this.#waits) {
      this.#absence ??= setTimeout(() => this.end("it did not answer"), ABSENT_MS);
    } else {
      clearTimeout(this.#absence);
      this.#absence = undefined;
    }
    if (this.untaken().length) this.#wake();
  }

  /**
   * What the script has seen fails, where the rules let it: the script may have meant to keep it from the server.
   * @param {number} number @returns {boolean} Whether it failed.
   */
  giveUp(number) {
    const hold = this.holds.get(number);
    const fails = hold?.isTaken === true && isChangeable(this.tab, hold.exchange);
    hold?.release(fails ? { action: "abort", reason: "failed" } : undefined);
    return fails;
  }

  untaken() {
    return [...this.holds].filter(([, hold]) => !hold.isTaken);
  }

  /** Until there is a request to take, or the call is nearly over. @param {Call} call */
  async wait(call) {
    const woken = new Promise((resolve) => {
      this.#wake = () => resolve(undefined);
    });
    const left = call.deadline - Date.now();
    const timer = setTimeout(this.#wake, Math.max(left / 2, left - BEFORE_DEADLINE_MS));
    this.#waits++;
    this.update();
    try {
      await call.race(woken);
    } finally {
      clearTimeout(timer);
      this.#waits--;
      this.update();
    }
  }

  /** @param {string} reason */
  end(reason) {
    if (!this.isOver) this.tab.note({ code: "routesEnded", reason });
    this.#close();
  }

  #close() {
    if (this.isOver) return;
    this.isOver = true;
    clearTimeout(this.#absence);
    routers.delete(this.key);
    removeInterceptor(this.tab, this);
    for (const number of this.holds.keys()) this.giveUp(number);
    this.#wake();
  }
}

/** @param {string} id @param {Call} call */
function keyOf(id, call) {
  return `${call.session} ${id}`;
}

/** @type {Command<"setRoutes">} */
export async function setRoutes({ router: id, urlParts }, call) {
  const key = keyOf(id, call);
  if (urlParts.length && platform.capabilities.includes("debugger")) {
    await platform.requireDebugger(call, "Requests cannot be routed without it.");
  }
  const known = routers.get(key);
  if (known) {
    known.urlParts = urlParts;
    known.update();
  } else if (urlParts.length) {
    const router = Object.assign(new Router(key, call.tab), { urlParts });
    routers.set(key, router);
    await call.race(addInterceptor(call.tab, router)).catch((error) => {
      router.end("they could not be set");
      throw error;
    });
  }
}

/** @type {Command<"takeRequests">} */
export async function takeRequests({ router: id }, call) {
  const router = routers.get(keyOf(id, call));
  if (!router) return null;
  try {
    await router.wait(call);
    if (router.untaken().length) await call.race(findSecrets(router.tab));
  } catch (error) {
    router.end("it was stopped or lost its connection");
    throw error;
  }
  if (router.isOver) return null;
  const redact = redactor(Object.values(knownSecrets()));
  /** @type {RoutedRequest[]} */
  const taken = [];
  for (const [number, hold] of router.untaken().slice(0, TAKEN_AT_ONCE)) {
    const { id, method, url, type } = hold.exchange;
    const request = httpMessageOf(hold.exchange, "request", redact, call.session);
    taken.push({ hold: number, id, method, url: redact(url), type, request });
    hold.isTaken = true;
  }
  return taken;
}

/** As before the log is read: a field that the browser or the page filled has reported no input. @param {Tab} tab */
function findSecrets(tab) {
  const asked = [...tab.ports.values()].map((port) => port.call("findSecrets", {}, PAGE_ANSWER_MS).catch(ignore));
  return within(PAGE_ANSWER_MS, Promise.all(asked));
}

/** A decision that is refused ends the hold too. @type {Command<"decideRequest">} */
export async function decideRequest({ router: id, hold: number, decision }, call) {
  const router = routers.get(keyOf(id, call));
  const hold = router?.holds.get(number);
  if (!router || !hold?.isTaken) {
    const cause = "the request is held no longer, and has failed: its routes have ended, or it waited two minutes";
    throw new Failure("not_found", `${cause}. Have the page send it again.`);
  }
  const passesOn = decision.action === "fallback" && isUnchanged(decision);
  try {
    hold.release(passesOn ? undefined : await permit(call, router.tab, hold.exchange, decision));
  } catch (error) {
    const outcome = router.giveUp(number) ? "The request has failed." : "The request was sent unchanged.";
    throw error instanceof Failure ? new Failure(error.code, `${error.message} ${outcome}`) : error;
  }
}
