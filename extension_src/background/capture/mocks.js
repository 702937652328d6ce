// A tab's mocks: an interceptor whose decisions were given in advance.

import { Failure, messageOf, quote } from "../../shared/failure.js";
import { sleep } from "../../shared/time.js";
import { events } from "../core/events.js";
import { saveTabs } from "../tabs/tabs.js";
import { addInterceptor, markInLog, removeInterceptor } from "./interception.js";
import { redactor } from "./redaction.js";
import { checkParties, isChangeable, permit } from "./request-decisions.js";
import { knownSecrets } from "./secrets.js";

/** @import { Exchange } from "../../shared/network.js" */
/** @import { Mock, RequestDecision } from "../../shared/protocol.js" */
/** @import { Tab } from "../tabs/tabs.js" */

/** @type {RequestDecision} */
const FAILURE = { action: "abort", reason: "failed" };

/** @type {WeakMap<Tab, Mocks>} */
const mocksByTab = new WeakMap();

class Mocks {
  /** @param {Tab} tab @param {string} session @param {Mock[]} mocks */
  constructor(tab, session, mocks) {
    this.tab = tab;
    this.caller = { session, outcome: "" };
    this.mocks = mocks.map((mock) => ({ ...mock, expression: new RegExp(`^(?:${mock.pattern})$`), matched: 0 }));
  }

  /** @param {Exchange} exchange @returns {Promise<RequestDecision | undefined>} */
  async decide(exchange) {
    const { tab, caller } = this;
    // Whether the true URL matches would tell what is redacted in it.
    const url = redactor(Object.values(knownSecrets()))(exchange.url).split("#")[0];
    const mock = this.mocks.find(
      (one) => (one.method ?? exchange.method) === exchange.method && one.expression.test(url),
    );
    if (!mock) return undefined;
    mock.matched++;
    try {
      checkParties(caller, tab, exchange);
      if (mock.delayMs) {
        markInLog(tab, exchange, "delayed");
        await sleep(mock.delayMs);
      }
      if (!mock.decision) return undefined;
      // The tab may have gone back to the person meanwhile.
      return tab.owner === caller.session ? await permit(caller, tab, exchange, mock.decision) : FAILURE;
    } catch (error) {
      // Where the rules allow it the request fails, as the mock may have been meant to keep it from its server.
      const fails = isChangeable(tab, exchange);
      const cause = error instanceof Failure ? error.message.replace(/ +/g, " ") : quote(messageOf(error));
      tab.note({ code: "mockRefused", reason: `${cause} The request ${fails ? "has failed" : "was sent unchanged"}` });
      return fails ? FAILURE : undefined;
    }
  }

  /** @param {string} reason */
  end(reason) {
    if (this.tab.owner) this.tab.note({ code: "mocksEnded", reason });
    keep(this.tab, undefined);
  }
}

/** @param {Tab} tab @param {Mocks | undefined} mocks */
function keep(tab, mocks) {
  if (mocks) mocksByTab.set(tab, mocks);
  else mocksByTab.delete(tab);
  tab.hasMocks = mocks && true;
  saveTabs();
}

/** A request that is being delayed keeps its mock. @param {Tab} tab @param {string} session @param {Mock[]} list */
export async function replaceMocks(tab, session, list) {
  const before = mocksByTab.get(tab);
  const mocks = list.length ? new Mocks(tab, session, list) : undefined;
  keep(tab, mocks);
  // In this order, so that no request passes between the two.
  const added = mocks && addInterceptor(tab, mocks);
  if (before) removeInterceptor(tab, before);
  await added;
}

/** @param {Tab} tab */
export function mockUses(tab) {
  return mocksByTab.get(tab)?.mocks.map(({ glob, matched }) => ({ glob, matched }));
}

events.on("restored", (tab) => {
  if (!tab.hasMocks) return;
  tab.note({ code: "mocksEnded", reason: "the extension restarted" });
  keep(tab, undefined);
});
