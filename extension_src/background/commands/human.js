import { Failure } from "../failure.js";
import { answerRequest, ask, forgetAnswer, untilAnswered } from "../human.js";
import { knownTab, knownTabs } from "../tabs.js";
import { ABOUT_THE_TAB, ALWAYS } from "../traits.js";

/** @type {import("../call.js").Commands} */
export const commands = {
  async askInTab({ message, headless }, { tab }) {
    // The bridge knows it of a managed browser; of any other, only the user agent tells.
    if (headless || navigator.userAgent.includes("Headless")) {
      const remedy = "Ask them in the conversation, or use a browser that has a window.";
      throw new Failure("unsupported", `this browser is headless, with no desktop to show the user. ${remedy}`);
    }
    await ask(tab, message);
    return tab.memo.request?.answer;
  },

  /** Not a command on the tab: what happens there meanwhile is the person's doing. */
  async awaitAnswer({ tabId }, call) {
    const tab = knownTab(tabId);
    const answer = tab?.owner === call.session ? await untilAnswered(call, tab) : "withdrawn";
    if (!tab || answer === "withdrawn") {
      const remedy = "Use `tabs` to see what is left.";
      throw new Failure("no_tab", `tab ${tabId} was closed or released before the user answered. ${remedy}`);
    }
    forgetAnswer(tab);
    return answer;
  },

  /** The person has answered in the MCP host. No tool sends this. */
  async answerRequests({ done, message }, { session }) {
    const asking = knownTabs().filter((tab) => tab.owner === session && tab.memo.request?.message === message);
    await Promise.all(asking.map((tab) => answerRequest(tab.id, done)));
  },
};

/** @type {Record<string, import("../traits.js").Traits>} */
export const traits = { askInTab: { ...ABOUT_THE_TAB, unheld: true }, answerRequests: ALWAYS };
