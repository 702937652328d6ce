import { Failure } from "../../shared/failure.js";
import { answerRequest, ask, forgetAnswer, untilAnswered } from "../access/human.js";
import { callFrame } from "../frames/frames.js";
import { knownTab, knownTabs } from "../tabs/tabs.js";

/** @import { Command } from "../core/call.js" */

/** @type {Command<"askInTab">} */
export async function askInTab({ message, headless, pick }, call) {
  const { tab } = call;
  // The bridge knows it of a managed browser; of any other, only the user agent tells.
  if (headless || navigator.userAgent.includes("Headless")) {
    const remedy = "Ask them in the conversation, or use a browser that has a window.";
    throw new Failure("unsupported", `this browser is headless, with no desktop to show the user. ${remedy}`);
  }
  // The person is not asked to pick in a page that cannot be read.
  if (pick && !tab.humanRequest?.answer) await callFrame(call, 0, "documentToken", {}, { refs: false });
  await ask(tab, message, pick);
  return tab.humanRequest?.answer;
}

/** Not a command on the tab: what happens there meanwhile is the person's doing. @type {Command<"awaitAnswer">} */
export async function awaitAnswer({ tabId }, call) {
  const tab = knownTab(tabId);
  const answer = tab?.owner === call.session ? await untilAnswered(call, tab) : "withdrawn";
  if (!tab || answer === "withdrawn") {
    const remedy = "Use `tabs` to see what is left.";
    throw new Failure("no_tab", `tab ${tabId} was closed or released before the user answered. ${remedy}`);
  }
  forgetAnswer(tab);
  return answer;
}

/** The person has answered in the MCP host. No tool sends this. @type {Command<"answerRequests">} */
export async function answerRequests({ done, message }, { session }) {
  const asking = knownTabs().filter((tab) => tab.owner === session && tab.humanRequest?.message === message);
  await Promise.all(asking.map((tab) => answerRequest(tab.id, done)));
}

/** @type {Command<"pickedElement">} */
export async function pickedElement(_args, call) {
  const frameId = call.tab.pickedFrameId;
  return frameId === undefined ? null : callFrame(call, frameId, "describePicked", {});
}
