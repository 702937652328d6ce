// Where a named secret may go.

import { Failure, quote } from "../../shared/failure.js";
import { covers, parseSites, siteOfUrl } from "./sites.js";

/** @import { NamedSecret } from "../../shared/protocol.js" */

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

/** @param {string[]} sites @param {string} url An address or an origin. */
export function isSiteOf(sites, url) {
  const site = /^https?:/.test(url) ? siteOfUrl(url) : undefined;
  return site !== undefined && parseSites(sites).some((pattern) => covers(pattern, site));
}

/** @param {Pick<NamedSecret, "name" | "sites">} secret @param {string} origin */
export function checkSecretOrigin({ name, sites }, origin) {
  if (!isSiteOf(sites, origin)) {
    const remedy = "Only the user can change that, with `browser-bridge secret set`.";
    const cause = `the secret ${quote(name)} is for ${sites.map(quote).join(", ")}, and this is ${quote(origin)}`;
    throw new Failure("site_blocked", `${cause}. It was not used. ${remedy}`);
  }
  const { protocol, hostname } = new URL(origin);
  if (protocol !== "https:" && !LOOPBACK.test(hostname)) throw notSecure(name);
}

/** @param {string} name */
export function notSecure(name) {
  const cause = `the secret ${quote(name)} goes only over HTTPS or to this computer, in a page that does too`;
  return new Failure("site_blocked", `${cause}. It was not used. Open the site's https address.`);
}
