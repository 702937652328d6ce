// What the popup and the request window share. Text from pages and agents only ever becomes text nodes.

import { api } from "../platform/api.js";

/** @import { Overview } from "../background/ui/overview.js" */

const REFRESH_MS = 300;

/** @type {(overview: Overview) => void} */
let draw;
/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {Partial<HTMLButtonElement>} properties @param {...(Node | string)} children */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Screen readers announce a live region whenever it is written. @param {Element} target @param {string} text */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @param {Element} target @param {string} text Backticks mark commands. */
export function setTextWithCommands(target, text) {
  fill(target, text, () => text.split("`").map((part, i) => element(i % 2 ? "code" : "span", {}, part)));
}

/**
 * Rebuilds only when the data differs, and keeps the keyboard's place.
 * @template T @param {Element} parent @param {T} data @param {(data: T) => Node[]} build
 */
export function fill(parent, data, build) {
  if (drawn.get(parent) === JSON.stringify(data)) return;
  drawn.set(parent, JSON.stringify(data));
  const focused = parent.contains(document.activeElement) ? document.activeElement?.id : undefined;
  parent.replaceChildren(...build(data));
  if (focused) byId(focused)?.focus();
}

/** @param {string} button One of background/ui/overview.js. @param {number} [id] @param {object} [form] */
export async function press(button, id, form) {
  const answer = await api.runtime.sendMessage({ button, id, form });
  if (answer && !answer.error) draw(answer);
}

/** @param {string} button @param {number} tabId @param {string} text @param {Partial<HTMLButtonElement>} [more] */
export function tabButton(button, tabId, text, more = {}) {
  const onclick = () => press(button, tabId);
  return element("button", { id: `${button}-${tabId}`, type: "button", onclick, ...more }, text);
}

/** @param {(overview: Overview) => void} listener */
export function watchOverview(listener) {
  draw = listener;
  press("refresh");
  setInterval(press, REFRESH_MS, "refresh");
}

/** @param {Overview} overview @returns {number} How many there are. */
export function drawRequests({ sessions }) {
  const requests = sessions.flatMap(({ name, tabs }) =>
    tabs.filter((tab) => tab.request).map(({ id, url, request = "" }) => ({ id, name, request, site: siteOf(url) })),
  );
  fill(byId("requests"), requests, () =>
    requests.map(({ id, name, request, site }) =>
      element(
        "section",
        { className: "card request", role: "alert" },
        element("h2", {}, element("bdi", {}, name), " needs you"),
        element("p", { className: "message", dir: "auto" }, request),
        element(
          "div",
          { className: "line" },
          tabButton("show", id, site, { id: `show-request-${id}`, className: "link", title: "Show the tab" }),
          tabButton("decline", id, "Decline"),
          tabButton("done", id, "Done", { className: "primary" }),
        ),
      ),
    ),
  );
  return requests.length;
}

/** @param {string} url */
function siteOf(url) {
  return (URL.canParse(url) && new URL(url).host) || "Show the tab";
}
