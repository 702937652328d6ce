import { on } from "../background/events.js";
import { loadSettings, saveSettings, settings } from "../background/settings.js";
import { drawFields, watchFields } from "./fields.js";
import { byId, drawRequests, element, fill, followOverview, setText, tabButton } from "./view.js";

/** @typedef {import("./view.js").Overview} Overview @typedef {Overview["sessions"][number]} Session */

/** @param {Overview} overview @returns {[tone: string, status: string, remedy: string]} Backticks mark commands. */
function connection({ link: { state, port }, name }) {
  if (!settings.enabled) return ["idle", "Switched off", "No agent can reach this browser until you switch it on."];
  if (state === "stranger") {
    const cause = `Port ${port} is taken by another program, or by a bridge with another token.`;
    const remedy = "Change `port` in `.local/config.json` if need be, then run `browser-bridge setup`.";
    const byHand = settings.port || settings.token ? " Check “Pair by hand” too." : "";
    return ["bad", "Not connected", `${cause} ${remedy}${byHand}`];
  }
  if (state === "outdated") {
    const remedy = "Run `browser-bridge setup`, then reload the extension.";
    return ["bad", "Not connected", `The bridge and this extension are different versions. ${remedy}`];
  }
  if (state !== "connected") {
    const remedy = "It starts with an agent's first call, or with `browser-bridge setup`.";
    return ["idle", "Not connected", `No bridge is running on port ${port}. ${remedy}`];
  }
  if (settings.paused) return ["warning", "Connected, paused", "Agents can neither read nor act until you resume."];
  return ["good", "Connected", `Agents know this browser as “${name}”.`];
}

/** @param {number} at */
function ago(at) {
  const minutes = Math.floor((Date.now() - at) / 60_000);
  if (minutes < 1) return "just now";
  return minutes < 60 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
}

/** @param {Session["tabs"][number]} tab */
function tabRow({ id, title, url, leased, mark }) {
  const tags = [leased && "your tab", mark !== "none" && mark].filter(Boolean);
  return element(
    "li",
    { className: "line" },
    tabButton("show", id, title || url, { className: "link", title: url }),
    ...tags.map((tag) => element("span", { className: "tag" }, String(tag))),
    tabButton("release", id, "Release", { className: "small", ariaLabel: `Release ${title}` }),
  );
}

/** @param {Session[]} sessions */
function drawSessions(sessions) {
  const rows = sessions.map(({ name, tabs, lastAction: { tool, at } }) => {
    return { name, tabs, action: at ? `${tool}, ${ago(at)}` : "" };
  });
  fill(byId("sessions"), rows, () => {
    if (!rows.length) return [element("p", { className: "quiet" }, "No agent is using a tab.")];
    return rows.map(({ name, tabs, action }) =>
      element(
        "article",
        { className: "card session" },
        element("div", { className: "line" }, element("h3", {}, name), element("span", { className: "quiet" }, action)),
        element("ul", {}, ...tabs.map(tabRow)),
      ),
    );
  });
}

/** @param {Overview} overview */
function draw(overview) {
  const [tone, status, remedy] = connection(overview);
  byId("connection").dataset.tone = tone;
  setText(byId("status"), status);
  fill(byId("remedy"), remedy, () => remedy.split("`").map((part, i) => element(i % 2 ? "code" : "span", {}, part)));
  byId("profileName").placeholder = overview.name;
  byId("port").placeholder = String(overview.link.port || "");
  document.body.classList.toggle("no-debugger", !overview.hasDebugger);
  drawRequests(overview);
  drawSessions(overview.sessions);
}

function drawSettings() {
  drawFields();
  setText(byId("pause"), settings.paused ? "Resume" : "Pause");
  byId("pause").classList.toggle("primary", settings.paused);
}

await loadSettings();
on("settings", drawSettings);
drawSettings();
watchFields();
byId("pause").addEventListener("click", () => saveSettings({ paused: !settings.paused }));
followOverview(draw);
