import { platform } from "../../platform/index.js";
import { Failure, ignore, quote } from "../failure.js";
import { saveTabs } from "../tabs.js";
import { ABOUT_THE_TAB } from "../traits.js";

/** @param {string | undefined} timeZone */
function checkTimezone(timeZone) {
  try {
    return timeZone && new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new Failure("invalid_argument", `${quote(timeZone)} is not a timezone. Pass one like Europe/Paris.`);
  }
}

/** @param {import("../tabs.js").Tab} tab */
function debuggerStatus(tab) {
  return platform.whyNoDebugger(tab) ?? null;
}

/** @type {import("../call.js").Commands} */
export const commands = {
  /** It works on an error page too, which is where being offline leads. */
  async emulateTab({ change, reset }, call) {
    const before = call.tab.memo.emulation;
    if (!reset && !Object.keys(change).length) return before ?? {};
    if (change.timezone) change.timezone = checkTimezone(change.timezone);
    call.checkNoDialog();
    const wanted = Object.entries({ ...(reset ? {} : before), ...change }).filter(
      ([key, value]) => value || key === "latitude" || key === "longitude",
    );
    try {
      await platform.emulate(call, wanted.length ? Object.fromEntries(wanted) : undefined);
    } catch (error) {
      if (call.tab.memo.emulation !== before) await platform.emulate(call, before).catch(ignore);
      throw error;
    } finally {
      await saveTabs();
    }
    return Object.fromEntries(wanted);
  },

  debuggerOfTab: (_args, { tab }) => debuggerStatus(tab),

  async attachDebugger(_args, call) {
    call.tab.memo.debuggerOff = undefined;
    await saveTabs();
    await platform.requireDebugger(call, "Other tools go on with DOM input.");
    return debuggerStatus(call.tab);
  },

  async detachDebuggerOfTab(_args, call) {
    // Nothing could answer the dialog afterwards.
    call.checkNoDialog();
    call.tab.memo.debuggerOff = "it was detached with `debugger`";
    await Promise.all([platform.detachDebugger(call.tab), saveTabs()]);
    return debuggerStatus(call.tab);
  },
};

/** @type {Record<string, import("../traits.js").Traits>} */
export const traits = { emulateTab: ABOUT_THE_TAB, debuggerOfTab: ABOUT_THE_TAB, detachDebuggerOfTab: ABOUT_THE_TAB };
