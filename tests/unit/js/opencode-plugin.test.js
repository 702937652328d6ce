import assert from "node:assert/strict";
import { test } from "node:test";
import { createPlugin } from "../../../mcp_client/hosts/opencode_plugin.js";

async function configured(config) {
  const options = { command: ["/bin/browser-bridge", "mcp"], environment: {}, compactTools: true };
  await (await createPlugin(options)()).config(config);
  return config;
}

for (const [config, tools] of [
  [{ permission: "ask" }, "compact"],
  [{ permission: { "*": "ask", bash: "deny", "browser-bridge_*": "ask", browser: "deny" } }, "compact"],
  [{ permission: { "browser-bridge_browser_dispatch": "ask" } }, "compact"],
  [{ permission: { "*_evaluate": "deny" } }, "full"],
  [{ permission: { "browser-bridge_browser_c*": "ask" } }, "full"],
  [{ agent: { plan: { permission: { "browser-bridge_browser_click": "deny" } } } }, "full"],
  [{ tools: { "browser-bridge_browser_cookies": false } }, "full"],
]) {
  test(`${JSON.stringify(config)} needs the ${tools} tools`, async () => {
    const { command } = (await configured(config)).mcp["browser-bridge"];
    assert.deepEqual(command.slice(2), ["--tools", tools, "--conversations"]);
  });
}

test("the user's own entry keeps its settings", async () => {
  const entry = { command: ["/opt/browser-bridge", "mcp"], enabled: false, environment: { A: "b" } };
  const config = await configured({ mcp: { "browser-bridge": entry }, skills: { paths: ["mine"] } });
  const [merged, ...others] = Object.values(config.mcp);
  assert.deepEqual(others, []);
  assert.deepEqual([merged.command[0], merged.enabled, merged.environment.A], ["/opt/browser-bridge", false, "b"]);
  assert.equal(config.skills.paths[0], "mine");
});
