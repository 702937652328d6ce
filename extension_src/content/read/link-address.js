// Where a link leads, for a site on which it may be followed but not clicked.

import { retrying } from "../core/retry.js";
import { flatParent } from "../dom/flat-tree.js";
import { targetElement } from "../locator/targets.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { LinkAddress, TargetArgs } from "../../shared/protocol.js" */

/** @param {TargetArgs} args @param {PageCall} call @returns {Promise<LinkAddress>} */
export async function linkAddress({ target }, call) {
  /** @type {Node | null} */
  let link = await retrying(call, () => targetElement(target));
  while (link && !(link instanceof HTMLAnchorElement || link instanceof HTMLAreaElement)) link = flatParent(link);
  // These addresses only make a button of a link: its handler is all that it does.
  if (!link || !/^https?:/.test(link.href) || /^(#!?)?$/.test(link.getAttribute("href")?.trim() ?? "")) return {};
  return { url: link.href, newTab: link.target.toLowerCase() === "_blank" };
}
