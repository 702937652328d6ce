import { platform } from "../../platform/index.js";
import { Failure, ignore, quote } from "../../shared/failure.js";
import { callFrame } from "../frames/frames.js";
import { needsHooks, sendConfig, syncHooks } from "../frames/injection.js";
import { saveTabs } from "../tabs/tabs.js";

/** @import { Emulation } from "../../shared/protocol.js" */
/** @import { Command, TabCall } from "../core/call.js" */
/** @import { Tab } from "../tabs/tabs.js" */

/** @param {string | undefined} timeZone */
function checkTimezone(timeZone) {
  try {
    return timeZone && new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new Failure("invalid_argument", `${quote(timeZone)} is not a timezone. Pass one like Europe/Paris.`);
  }
}

/** @param {Tab} tab */
function debuggerStatus(tab) {
  return platform.whyNoDebugger(tab) ?? null;
}

/** @param {TabCall} call @param {Emulation | undefined} emulation */
async function applyEmulation(call, emulation) {
  const { tab } = call;
  await platform.emulate(call, emulation);
  if (!needsHooks(tab)) return;
  // Without a debugger, the hooks make the page's scripts see it too.
  await call.race(syncHooks(tab));
  sendConfig(tab);
  await Promise.allSettled(
    [...tab.ports.keys()].map((frameId) => callFrame(call, frameId, "shareEmulation", {}, { refs: false })),
  );
}

/** It works on an error page too, which is where being offline leads. @type {Command<"emulateTab">} */
export async function emulateTab({ change, reset }, call) {
  const before = call.tab.platformState.emulation;
  if (!reset && !Object.keys(change).length) return before ?? {};
  if (change.timezone) change.timezone = checkTimezone(change.timezone);
  call.checkNoDialog();
  const wanted = Object.entries({ ...(reset ? {} : before), ...change }).filter(
    ([key, value]) => value || key === "latitude" || key === "longitude",
  );
  try {
    await applyEmulation(call, wanted.length ? Object.fromEntries(wanted) : undefined);
  } catch (error) {
    if (call.tab.platformState.emulation !== before) await applyEmulation(call, before).catch(ignore);
    throw error;
  } finally {
    await saveTabs();
  }
  return Object.fromEntries(wanted);
}

/** @type {Command<"debuggerOfTab">} */
export async function debuggerOfTab(_args, { tab }) {
  return debuggerStatus(tab);
}

/** @type {Command<"attachDebugger">} */
export async function attachDebugger(_args, call) {
  await platform.forbidDebugger(call.tab, undefined);
  await platform.requireDebugger(call, "Other tools go on with DOM input.");
  return debuggerStatus(call.tab);
}

/** @type {Command<"detachDebuggerOfTab">} */
export async function detachDebuggerOfTab(_args, call) {
  // Nothing could answer the dialog afterwards.
  call.checkNoDialog();
  await platform.forbidDebugger(call.tab, "it was detached with `debugger`");
  return debuggerStatus(call.tab);
}
