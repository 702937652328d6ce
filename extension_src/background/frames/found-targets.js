// Where a command worked and which elements its targets led to, for the journal and the popup.

import { isConcealed } from "../policy/rules.js";

/** @import { Target, TargetReport } from "../../shared/protocol.js" */
/** @import { Call } from "../core/call.js" */
/** @import { FramePort } from "./port.js" */

/** The host and any port. @param {string} url */
export function siteOf(url) {
  if (isConcealed(url, undefined) || !URL.canParse(url)) return "";
  const { protocol, origin } = new URL(url);
  if (protocol === "file:") return protocol;
  return origin.startsWith("http") ? new URL(origin).host : "";
}

/** @param {unknown} args A command's. @returns {Target[]} */
export function targetsIn(args) {
  const {
    target,
    destination,
    fields = [],
  } = /** @type {{target?: Target, destination?: Target, fields?: {target: Target}[]}} */ (args ?? {});
  return [target, destination, ...fields.map((field) => field.target)].flatMap((one) => one ?? []);
}

/**
 * The `report` to send with a target, unless it is one of those that an action makes up for its own later steps.
 * @param {Call} call @param {Target} target
 */
export function reportFor(call, target) {
  const index = call.namedTargets.indexOf(target);
  if (index < 0 && call.foundTargets.size) return undefined;
  const report = `${call.id} ${Math.max(index, 0)}`;
  return call.foundTargets.has(report) ? undefined : report;
}

/** @param {TargetReport} found @param {FramePort} port */
export function keepFoundTarget({ report, role, name, fingerprint }, { tab, url }) {
  const call = [...tab.calls].find(({ id }) => report.startsWith(`${id} `));
  call?.foundTargets.set(report, { role, name, site: siteOf(url) });
  if (call && fingerprint) call.fingerprints[report.split(" ")[1]] = fingerprint;
}
