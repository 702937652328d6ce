import { platform } from "../../platform/index.js";
import { ignore } from "../../shared/failure.js";
import { replaceMocks } from "../capture/mocks.js";
import { checkCodeAllowed } from "../policy/rules.js";

/** @import { Command } from "../core/call.js" */

/** @type {Command<"setMocks">} */
export async function setMocks({ mocks }, call) {
  if (mocks.some(({ decision }) => decision?.action === "fulfill")) checkCodeAllowed(call);
  if (mocks.length && platform.capabilities.includes("debugger")) {
    await platform.requireDebugger(call, "Requests cannot be mocked without it.");
  }
  await call.race(replaceMocks(call.tab, call.session, mocks)).catch((error) => {
    replaceMocks(call.tab, call.session, []).catch(ignore);
    throw error;
  });
}
