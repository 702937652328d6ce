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

/** The host and port of a URL, if it is a web site's. @param {string} url @returns {Site | undefined} */
export function siteOfUrl(url) {
  const address = webAddress(url);
  return (
    address && { host: hostOf(address), port: address.port ? Number(address.port) : DEFAULT_PORTS[address.protocol] }
  );
}

/** Whether all of `site` lies within the pattern. @param {Site} pattern @param {Site} site */
export function covers({ host, port }, site) {
  return (port === undefined || port === site.port) && (host === "*" || `.${site.host}`.endsWith(`.${host}`));
}

/** Of two patterns that cover a site, the longer host is the more specific, and then the one with a port. @param {Site} site */
export function specificity({ host, port }) {
  return host === "*" ? 0 : host.split(".").length * 2 + Number(port !== undefined);
}

/** The first of the most specific patterns that cover a site. @template {Site} T @param {T[]} patterns @param {Site} site @returns {T | undefined} */
export function mostSpecific(patterns, site) {
  return patterns.filter((pattern) => covers(pattern, site)).sort((a, b) => specificity(b) - specificity(a))[0];
}

/** Where one of `hosts` meets one of `ports` that names a port of a parent host. @param {Site[]} hosts @param {Site[]} ports @returns {Site[]} */
export function overlaps(hosts, ports) {
  const anyPort = hosts.filter(({ port }) => port === undefined);
  return ports
    .filter(({ port }) => port !== undefined)
    .flatMap((parent) =>
      anyPort.map(({ host }) => ({ host, port: parent.port })).filter((site) => covers(parent, site)),
    );
}
