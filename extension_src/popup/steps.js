// A session's latest steps.

import { element } from "./view.js";

/** @import { StepSummary } from "../shared/protocol.js" */

/** @param {StepSummary} step */
function stepRow({ time, tool, action, targets, site, outcome }) {
  const target = targets.map(({ role, name }) => (name ? `“${name}”` : role)).join(", ");
  const title = [targets.map(({ role, name }) => `${role} ${name}`).join(", "), site].filter(Boolean).join(" · ");
  const [tone, text] =
    outcome === "unfinished" ? ["running", "running"] : [outcome === "ok" ? "ok" : "failed", outcome];
  return element(
    "li",
    { title },
    element("time", {}, new Date(time).toLocaleTimeString([], { hourCycle: "h23" })),
    element("span", { className: "tool" }, action ? `${tool} ${action}` : tool),
    element("bdi", {}, target || site),
    element("span", { className: tone }, text),
  );
}

/** @param {StepSummary[]} steps */
export function stepList(steps) {
  return element("ol", { className: "steps", ariaLabel: "Latest steps" }, ...steps.map(stepRow));
}
