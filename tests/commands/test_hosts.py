import json
import re
import shlex
import subprocess
import tomllib
from pathlib import Path
from typing import get_args

from bridge.errors import Code
from bridge.tools.registry import PREFIX, all_tools
from mcp_client.cli.app import HostName, app
from mcp_client.hosts.configurations import ServerCommand, host_configurations
from mcp_client.hosts.installers import SKILL
from mcp_client.hosts.reference import COPIES, tool_reference
from tests.support.home import ROOT

AWKWARD = ServerCommand(['/a b/"c" $d\\é🙂\'/browser-bridge', "mcp"], {"BROWSER_BRIDGE_HOME": "C:\\x y\n🙂"})


def test_every_configuration_parses_back_to_the_same_command():
    texts = {name: configuration.text for name, configuration in host_configurations(AWKWARD).items()}
    entry = {"command": AWKWARD.command[0], "args": ["mcp"], "env": AWKWARD.environment}
    assert tuple(texts) == get_args(HostName)
    assert json.loads(texts["claude-desktop"]) == {"mcpServers": {"browser-bridge": entry}}
    assert json.loads(texts["cursor"]) == {"mcpServers": {"browser-bridge": {"type": "stdio", **entry}}}
    assert json.loads(texts["vscode"]) == {"servers": {"browser-bridge": {"type": "stdio", **entry}}}
    assert tomllib.loads(texts["codex"]) == {"mcp_servers": {"browser-bridge": entry}}
    local = {"type": "local", "command": AWKWARD.command, "environment": AWKWARD.environment}
    assert json.loads(texts["opencode"]) == {"mcp": {"browser-bridge": local}}
    variable = "BROWSER_BRIDGE_HOME=" + AWKWARD.environment["BROWSER_BRIDGE_HOME"]
    options = ["--env", variable, "--scope", "user", "browser-bridge", "--"]
    assert shlex.split(texts["claude-code"]) == ["claude", "mcp", "add", *options, *AWKWARD.command]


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


def test_the_tool_reference_is_current():
    for copy in COPIES:
        assert copy.read_text(encoding="utf-8") == tool_reference(), "Run: python -m mcp_client.hosts.reference"


def test_the_skill_and_the_docs_name_what_exists():
    troubleshooting = (SKILL / "references/troubleshooting.md").read_text()
    assert [code for code in get_args(Code) if f"`{code}`" not in troubleshooting] == []
    named = set(re.findall(rf"`{PREFIX}(\w+)`", (SKILL / "SKILL.md").read_text() + troubleshooting))
    assert named - set(all_tools()) == {"dispatch", "help"}
    commands = [command.name or command.callback.__name__.replace("_", "-") for command in app.registered_commands]
    assert [name for name in commands if f"`{name}" not in (ROOT / "docs/commands.md").read_text()] == []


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
