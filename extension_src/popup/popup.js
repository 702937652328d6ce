import { events } from "../background/core/events.js";
import { loadSettings, saveSettings, settings } from "../background/policy/settings.js";
import { UPDATE_REMEDY } from "../shared/update.js";
import { IS_STORE_BUILD } from "../shared/version.js";
import { drawFields, watchFields } from "./fields.js";
import { watchPairingCode } from "./pairing.js";
import { drawRecorder } from "./recorder.js";
import { drawSiteRequests } from "./site-requests.js";
import { drawCurrentSite, drawSites, watchSites } from "./sites.js";
import { stepList } from "./steps.js";
import { byId, drawRequests, element, fill, setText, setTextWithCommands, tabButton, watchOverview } from "./view.js";

/** @import { Overview } from "../background/ui/overview.js" */

/** @typedef {Overview["sessions"][number]} Session */

/** @param {Overview} overview @returns {[tone: string, status: string, remedy: string]} Backticks mark commands. */
function describeConnection({ connection: { state, port }, name }) {
  if (!settings.enabled) return ["idle", "Switched off", "No agent can reach this browser until you switch it on."];
  if (state === "unpaired") {
    const remedy = "Run `browser-bridge setup`. If that does not connect it, pair with a code.";
    return ["bad", "Not paired", `This browser has not found browser-bridge on this computer. ${remedy}`];
  }
  if (state === "untrusted") {
    const cause = `Port ${port} is taken by another program, or by a bridge with another token.`;
    const remedy = "Change `port` in `.local/config.json` if need be, then run `browser-bridge setup`.";
    const byHand = settings.port || settings.token ? " Or pair again, and check “Pair by hand”." : "";
    return ["bad", "Not connected", `${cause} ${remedy}${byHand}`];
  }
  if (state === "outdated")
    return ["bad", "Not connected", `This extension is too old for the bridge. ${UPDATE_REMEDY}`];
  if (state === "bridgeOutdated") {
    const remedy = "Upgrade browser-bridge, then run `browser-bridge setup`.";
    return ["bad", "Not connected", `The bridge is too old for this extension. ${remedy}`];
  }
  if (state !== "connected") {
    const remedy = "It starts with an agent's first call, or with `browser-bridge setup`.";
    return ["idle", "Not connected", `No bridge is running on port ${port}. ${remedy}`];
  }
  if (settings.paused) return ["warning", "Connected, paused", "Agents can neither read nor act until you resume."];
  return ["good", "Connected", `Agents know this browser as “${name}”.`];
}

/** A build with its own token waits for its bridge. A store build's may have moved to another port. @param {Overview} overview */
function offersPairing({ connection: { state } }) {
  return state === "unpaired" || state === "untrusted" || (state === "absent" && IS_STORE_BUILD);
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
  const rows = sessions.map(({ name, tabs, steps, lastAction: { tool, at } }) => {
    return { name, tabs, steps, action: at ? `${tool}, ${ago(at)}` : "" };
  });
  fill(byId("sessions"), rows, () => {
    if (!rows.length) return [element("p", { className: "quiet" }, "No agent is using a tab.")];
    return rows.map(({ name, tabs, steps, action }) =>
      element(
        "article",
        { className: "card session" },
        element("div", { className: "line" }, element("h3", {}, name), element("span", { className: "quiet" }, action)),
        element("ul", {}, ...tabs.map(tabRow)),
        stepList(steps),
      ),
    );
  });
}

/** @param {Overview} overview */
function draw(overview) {
  const [tone, status, remedy] = describeConnection(overview);
  byId("connection").dataset.tone = tone;
  setText(byId("status"), status);
  setTextWithCommands(byId("remedy"), remedy);
  byId("pairing").hidden = !offersPairing(overview);
  byId("profileName").placeholder = overview.name;
  byId("port").placeholder = String(overview.connection.port || "");
  document.body.classList.toggle("no-debugger", !overview.hasDebugger);
  drawRequests(overview);
  drawSiteRequests(overview);
  drawCurrentSite();
  drawRecorder(overview);
  drawSessions(overview.sessions);
}

function drawSettings() {
  drawFields();
  drawSites();
  setText(byId("pause"), settings.paused ? "Resume" : "Pause");
  byId("pause").classList.toggle("primary", settings.paused);
}

await loadSettings();
events.on("settings", drawSettings);
watchSites();
drawSettings();
watchFields();
watchPairingCode();
byId("pause").addEventListener("click", () => saveSettings({ paused: !settings.paused }));
watchOverview(draw);
