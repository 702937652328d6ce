import json
import re
import subprocess
from pathlib import Path

from tests.support.home import ROOT


def test_the_printed_configuration_works_in_the_npm_client_with_nothing_else(cli):
    (line,) = [line for line in cli.output("setup", "--host", "claude-desktop").splitlines() if line.startswith("{")]
    server = json.loads(line)["mcpServers"]["browser-bridge"]
    assert Path(server["command"]).is_absolute()
    script = """
        import { Client } from "@modelcontextprotocol/sdk/client/index.js";
        import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
        const client = new Client({ name: "npm", version: "1" });
        await client.connect(new StdioClientTransport({ ...JSON.parse(process.argv[1]), cwd: "/" }));
        console.log((await client.callTool({ name: "browser_list" })).content[0].text);
        await client.close();"""
    command = ["node", "--input-type=module", "-e", script, json.dumps(server)]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "[]\n"


def test_the_skill_installs_again_but_never_over_another(cli):
    for _ in range(2):
        cli.output("install-skill")
    for folder in (".agents", ".claude"):
        installed = cli.folder / folder / "skills/browser-bridge"
        links = re.findall(r"\]\((.+?)\)", (installed / "SKILL.md").read_text())
        assert links and all((installed / link).is_file() for link in links)

    (installed / "SKILL.md").write_text("mine")
    assert "Move it away" in cli.fails("install-skill", installed.parent)
    assert (installed / "SKILL.md").read_text() == "mine"


def test_the_plugin_installs_again_but_never_over_another(cli):
    for _ in range(2):
        cli.output("install-opencode", "--project", ".")
    plugin = cli.folder / ".opencode/plugins/browser-bridge.js"
    assert cli.token not in plugin.read_text()
    plugin.write_text("mine")
    assert "Move it away" in cli.fails("install-opencode", "--project", ".")
    assert plugin.read_text() == "mine"


def test_setup_writes_one_hosts_file_only_when_told_to(cli):
    (file := cli.folder / ".cursor/mcp.json").parent.mkdir()
    file.write_text("{oops")
    assert "--host" in cli.fails("setup", "--write")
    assert f"{file} was left as it is" in cli.fails("setup", "--host", "cursor", "--write")
    file.write_text("{}")
    (line,) = [line for line in cli.output("setup", "--host", "cursor").splitlines() if line.startswith("{")]
    assert file.read_text() == "{}"
    assert f"is now in {file}" in cli.output("setup", "--host", "cursor", "--write")
    assert json.loads(file.read_text()) == json.loads(line) and cli.token not in file.read_text()

    (changed := cli.folder / ".gemini/settings.json").parent.mkdir()
    changed.write_text(theirs := '{"mcpServers": {"browser-bridge": {"url": "x"}}}')
    assert f"{changed} was left as it is" in cli.output("uninstall")
    assert json.loads(file.read_text()) == {"mcpServers": {}} and changed.read_text() == theirs
