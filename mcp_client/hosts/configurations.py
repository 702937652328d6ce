"""How each host is told to start the MCP server."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from typing import Self

from bridge.home import PACKAGE_ROOT, home
from bridge.settings import ENV_PREFIX

# OpenCode reserves "browser".
SERVER_NAME = "browser-bridge"


@dataclass(frozen=True)
class ServerCommand:
    command: list[str]
    environment: dict[str, str]

    @classmethod
    def here(cls) -> Self:
        """This installation, by absolute path and with this shell's settings: a host has neither its PATH nor those."""
        script = shutil.which("browser-bridge", path=sysconfig.get_path("scripts"))
        program = [script] if script else [sys.executable, "-P", "-m", "mcp_client"]
        environment = {
            name: value
            for name, value in sorted(os.environ.items())
            if name.startswith(ENV_PREFIX) and name != "BROWSER_BRIDGE_TOKEN"
        }
        if "BROWSER_BRIDGE_HOME" in environment:
            environment["BROWSER_BRIDGE_HOME"] = str(home())
        if not script:
            environment["PYTHONPATH"] = str(PACKAGE_ROOT)
        return cls([*program, "mcp"], environment)


@dataclass(frozen=True)
class Configuration:
    where: str
    text: str


def host_configurations(server: ServerCommand) -> dict[str, Configuration]:
    program, *arguments = server.command
    entry = {"command": program, "args": arguments} | _unless_empty("env", server.environment)
    typed_entry = {"type": "stdio"} | entry
    local_entry = {"type": "local", "command": server.command} | _unless_empty("environment", server.environment)
    return {
        "claude-code": Configuration("Claude Code: run", _claude_command(server)),
        "claude-desktop": Configuration(
            "Claude Desktop: in claude_desktop_config.json (Settings > Developer > Edit Config)",
            _json_file("mcpServers", entry),
        ),
        "codex": Configuration("Codex: in ~/.codex/config.toml", _codex_table(server)),
        "cursor": Configuration("Cursor: in ~/.cursor/mcp.json", _json_file("mcpServers", typed_entry)),
        "vscode": Configuration(
            'VS Code: in mcp.json (the command "MCP: Open User Configuration")', _json_file("servers", typed_entry)
        ),
        "opencode": Configuration(
            "OpenCode: run `browser-bridge install-opencode`; or, without the plugin, in opencode.json",
            _json_file("mcp", local_entry),
        ),
    }


def _unless_empty(key: str, value: dict[str, str]) -> dict[str, object]:
    return {key: value} if value else {}


def _literal(value: object) -> str:
    """JSON, which for strings and lists of them is TOML too, unless it escapes a character as a surrogate pair."""
    return json.dumps(value, ensure_ascii=False)


def _json_file(section: str, entry: dict[str, object]) -> str:
    return _literal({section: {SERVER_NAME: entry}})


def _claude_command(server: ServerCommand) -> str:
    # --env takes any number of values, so another option has to come between it and the name.
    variables = [word for name, value in server.environment.items() for word in ("--env", f"{name}={value}")]
    words = ["claude", "mcp", "add", *variables, "--scope", "user", SERVER_NAME, "--", *server.command]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _codex_table(server: ServerCommand) -> str:
    program, *arguments = server.command
    lines = [f"[mcp_servers.{SERVER_NAME}]", f"command = {_literal(program)}", f"args = {_literal(arguments)}"]
    return "\n".join(lines + [f"env.{name} = {_literal(value)}" for name, value in server.environment.items()])
