// One site's cookies. Nothing here can name more than one host.

import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { Failure, messageOf, quote } from "../../shared/failure.js";
import { checkFrame, checkNotReadOnly } from "../policy/rules.js";
import { limitsOf } from "../policy/sessions.js";

/** @import { CookieFields, SameSite } from "../../shared/protocol.js" */
/** @import { Call, Command } from "../core/call.js" */

/** @type {Record<string, SameSite>} */
const SAME_SITE = { no_restriction: "None", lax: "Lax", strict: "Strict" };

/**
 * @typedef {chrome.cookies.Cookie & {firstPartyDomain?: string}} Cookie
 * @typedef {{url: URL, top: URL, storeId?: string}} Site `top` is the page around it, which partitions its cookies.
 */

/** @param {string} address */
function webUrl(address) {
  return /^https?:/i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}

/** @param {Call} call @param {string | undefined} address @returns {Promise<Site>} */
async function siteOf(call, address) {
  const { tab } = call;
  const url = webUrl(address ?? tab?.url ?? "");
  if (!url) {
    const cause = address === undefined ? "the tab shows no web site" : `${quote(address.slice(0, 200))} is not a site`;
    throw new Failure("invalid_argument", `${cause}. Pass a \`url\` like https://example.com/.`);
  }
  checkFrame(url.href, call.session);
  checkNotReadOnly(url.href, call);
  const storeId = tab && (await platform.cookieStoreOf(tab.id));
  if (tab && !storeId) throw new Failure("unsupported", "this tab's cookies are closed to the extension. Use another.");
  return { url, top: webUrl(tab?.url ?? "") ?? url, storeId };
}

/** @param {string} host @param {string} domain */
const isWithin = (host, domain) => `.${host}`.endsWith(`.${domain.replace(/^\./, "")}`);

/**
 * Those that the browser would send to the host, on any path.
 * @param {Site} site @param {CookieFields} wanted
 * @returns {Promise<Cookie[]>}
 */
async function cookiesOf({ url, top, storeId }, { name, path, domain, partitioned }) {
  const all = await api.cookies.getAll({ ...platform.everyCookie, storeId, name, path });
  return all.filter((cookie) => {
    const partition = webUrl(cookie.partitionKey?.topLevelSite ?? "")?.hostname;
    // Firefox lists an expired cookie until it next purges its store, and lets nobody remove it.
    if (cookie.expirationDate && cookie.expirationDate * 1000 <= Date.now()) return false;
    return (
      (cookie.hostOnly ? cookie.domain === url.hostname : isWithin(url.hostname, cookie.domain)) &&
      (!partition || isWithin(top.hostname, partition) || isWithin(url.hostname, partition)) &&
      (domain === undefined ||
        (isWithin(cookie.domain.replace(/^\./, ""), domain) && isWithin(domain.replace(/^\./, ""), cookie.domain))) &&
      (partitioned === undefined || partitioned === Boolean(partition))
    );
  });
}

/** @param {Cookie} cookie */
function rowOf({ name, value, domain, path, expirationDate, httpOnly, secure, sameSite, partitionKey }) {
  const expires = expirationDate && Math.floor(expirationDate);
  const partition = partitionKey?.topLevelSite ? { partitioned: true, topLevelSite: partitionKey.topLevelSite } : {};
  return { name, value, domain, path, expires, httpOnly, secure, sameSite: SAME_SITE[sameSite], ...partition };
}

/** `cookies.remove` goes by URL and name, and may remove one of the same name on another path. @param {Site} site @param {Cookie} cookie */
function expire({ url }, { hostOnly, session, domain, ...cookie }) {
  const address = `${cookie.secure ? "https:" : url.protocol}//${url.host}/`;
  return api.cookies.set({ ...cookie, url: address, domain: hostOnly ? undefined : domain, expirationDate: 1 });
}

/** @param {Site} site @param {CookieFields} wanted */
async function remove(site, wanted) {
  const found = await cookiesOf(site, wanted);
  await Promise.allSettled(found.map((cookie) => expire(site, cookie)));
  const left = (await cookiesOf(site, wanted)).map((cookie) => cookie.name);
  if (!left.length) return { deleted: found.length };
  throw new Failure("value_rejected", `these cookies are still there: ${left.map(quote)}. The page may set them anew.`);
}

/** @param {Site} site @param {CookieFields} fields */
async function set(
  site,
  { name, value, domain, path = "/", expires, httpOnly, sameSite, partitioned = false, ...more },
) {
  const secure = more.secure ?? (site.url.protocol === "https:" || sameSite === "None" || partitioned);
  const details = {
    ...{ url: site.url.href, storeId: site.storeId, name, value, domain, path, httpOnly, secure },
    expirationDate: expires,
    sameSite: /** @type {chrome.cookies.SameSiteStatus} */ (
      Object.keys(SAME_SITE).find((key) => SAME_SITE[key] === sameSite)
    ),
    partitionKey: partitioned ? { topLevelSite: `${site.top.protocol}//${site.top.hostname}` } : undefined,
  };
  const refusal = await api.cookies.set(details).then(() => "", messageOf);
  const kept = (await cookiesOf(site, { name, path, domain, partitioned })).find((cookie) => cookie.value === value);
  if (kept && !refusal) return rowOf(kept);
  const remedy = "Check its name, value, domain, expiry and `secure`.";
  throw new Failure(
    "value_rejected",
    `the browser did not keep the cookie${refusal && ` (${quote(refusal)})`}. ${remedy}`,
  );
}

/** Without a tab it uses the profile's ordinary store. @type {Command<"cookiesOfTab">} */
export async function cookiesOfTab({ action, url, ...fields }, call) {
  const site = await siteOf(call, url);
  if (action === "set" && fields.domain && limitsOf(call.session).length) {
    // A cookie for a parent domain goes to every site under it.
    const { protocol, port } = site.url;
    await siteOf(call, `${protocol}//${fields.domain.replace(/^\./, "")}:${port}/`);
  }
  if (action === "get") return (await cookiesOf(site, fields)).map(rowOf);
  return action === "set" ? set(site, fields) : remove(site, fields);
}
