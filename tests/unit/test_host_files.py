"""The configurations, the skill and the reference that hosts are given."""

import json
import re
import shlex
import tomllib
from typing import get_args

from bridge.shared.errors import Code
from bridge.tools.registry import PREFIX, all_tools
from mcp_client.cli.app import HostName, app
from mcp_client.hosts.configurations import ServerCommand, host_configurations
from mcp_client.hosts.installers import SKILL, install_skill
from mcp_client.hosts.reference import PAGE, tool_reference
from tests.support.home import ROOT

AWKWARD = ServerCommand(['/a b/"c" $d\\é🙂\'/browser-bridge', "mcp"], {"BROWSER_BRIDGE_HOME": "C:\\x y\n🙂"})


def test_every_configuration_parses_back_to_the_same_command():
    texts = {name: configuration.text for name, configuration in host_configurations(AWKWARD).items()}
    entry = {"command": AWKWARD.command[0], "args": ["mcp"], "env": AWKWARD.environment}
    assert tuple(texts) == get_args(HostName)
    assert json.loads(texts["claude-desktop"]) == {"mcpServers": {"browser-bridge": entry}}
    assert texts["gemini"] == texts["claude-desktop"]
    assert json.loads(texts["cursor"]) == {"mcpServers": {"browser-bridge": {"type": "stdio", **entry}}}
    assert json.loads(texts["vscode"]) == {"servers": {"browser-bridge": {"type": "stdio", **entry}}}
    assert tomllib.loads(texts["codex"]) == {"mcp_servers": {"browser-bridge": entry}}
    local = {"type": "local", "command": AWKWARD.command, "environment": AWKWARD.environment}
    assert json.loads(texts["opencode"]) == {"mcp": {"browser-bridge": local}}
    variable = "BROWSER_BRIDGE_HOME=" + AWKWARD.environment["BROWSER_BRIDGE_HOME"]
    options = ["--env", variable, "--scope", "user", "browser-bridge", "--"]
    assert shlex.split(texts["claude-code"]) == ["claude", "mcp", "add", *options, *AWKWARD.command]


def test_the_tool_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == tool_reference(), "Run: python -m mcp_client.hosts.reference"


def test_the_skill_gets_the_tool_reference_as_it_is_installed(tmp_path):
    assert not (SKILL / "references/tools.md").exists(), "docs/tools.md is the only copy; delete this one"
    install_skill(tmp_path)
    installed = install_skill(tmp_path)
    assert (installed / "references/tools.md").read_text(encoding="utf-8") == tool_reference()
    assert (installed / "SKILL.md").read_text(encoding="utf-8").count("(references/tools.md)") == 1


def test_the_skill_and_the_docs_name_what_exists():
    troubleshooting = (SKILL / "references/troubleshooting.md").read_text()
    assert [code for code in get_args(Code) if f"`{code}`" not in troubleshooting] == []
    named = set(re.findall(rf"`{PREFIX}(\w+)`", (SKILL / "SKILL.md").read_text() + troubleshooting))
    assert named - set(all_tools()) - {
        code.removeprefix("browser_") for code in get_args(Code) if code.startswith("browser_")
    } == {"dispatch", "help"}
    commands = [command.name or command.callback.__name__.replace("_", "-") for command in app.registered_commands]
    assert [name for name in commands if f"`{name}" not in (ROOT / "docs/commands.md").read_text()] == []
