// Site patterns: `example.com` is that host and its subdomains on any port, `example.com:8080` one port, `*` every site.

/** @typedef {{host: string, port?: number}} Site */

/** @type {Record<string, number>} */
const DEFAULT_PORTS = { "http:": 80, "ws:": 80, "https:": 443, "wss:": 443 };
const HOST = /^(?:[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])$/;
const HOST_CHARS = 253;

/** `example.com.` is the same site as `example.com`. @param {URL} url */
function hostOf(url) {
  return url.hostname.replace(/\.+$/, "");
}

/** The site in a pattern or a pasted address. @param {string} text @returns {Site | undefined} */
export function parseSite(text) {
  if (text.trim() === "*") return { host: "*" };
  const [authority = ""] = text
    .trim()
    .replace(/^(?:[a-z]+|\*):\/\//i, "")
    .replace(/^\*?\./, "")
    .split(/[/?#\\]/);
  if (/\s/.test(authority) || !URL.canParse(`http://${authority}`)) return undefined;
  const host = hostOf(new URL(`http://${authority}`));
  if (!HOST.test(host) || host.length > HOST_CHARS) return undefined;
  // The URL parser would drop port 80.
  const port = /:(\d+)$/.exec(authority)?.[1];
  return { host, port: port === undefined ? undefined : Number(port) };
}

/** @param {Site} site */
export function siteText({ host, port }) {
  return port === undefined ? host : `${host}:${port}`;
}

/** @param {string[]} patterns */
export function parseSites(patterns) {
  return patterns.flatMap((pattern) => parseSite(pattern) ?? []);
}

/** The web address that a URL shows or was made by, if any. @param {string} url @returns {URL | undefined} */
function webAddress(url) {
  if (!URL.canParse(url)) return undefined;
  const parsed = new URL(url);
  if (parsed.protocol in DEFAULT_PORTS) return parsed;
  if (/^(blob|filesystem|view-source):$/.test(parsed.protocol)) {
    return webAddress(parsed.href.slice(parsed.protocol.length));
  }
  return parsed.href.startsWith("about:reader?") ? webAddress(parsed.searchParams.get("url") ?? "") : undefined;
}

/** Blocking wins, and an empty allowed list allows everything. @param {string[]} allowed @param {string[]} blocked */
export function siteFilter(allowed, blocked) {
  const [allowedSites, blockedSites] = [parseSites(allowed), parseSites(blocked)];
  /** Whether the lists shut a URL out. */
  return (/** @type {string} */ url) => {
    const address = allowed.length + blocked.length > 0 && webAddress(url);
    if (!address) return false;
    const dottedHost = `.${hostOf(address)}`;
    const actualPort = address.port ? Number(address.port) : DEFAULT_PORTS[address.protocol];
    const covers = (/** @type {Site} */ { host, port = actualPort }) =>
      port === actualPort && (host === "*" || dottedHost.endsWith(`.${host}`));
    return blockedSites.some(covers) || (allowed.length > 0 && !allowedSites.some(covers));
  };
}
