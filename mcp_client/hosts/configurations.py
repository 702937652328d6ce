"""How each host is told to start the MCP server."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from platformdirs import user_config_path

from bridge.shared.home import PACKAGE_ROOT, home
from bridge.shared.settings import ENV_PREFIX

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
    """`text` is for the person to paste. `setup --write` puts `entry` under `section` in `file`."""

    where: str
    text: str
    file: Path
    section: str
    entry: dict[str, Any]


def host_configurations(server: ServerCommand) -> dict[str, Configuration]:
    program, *arguments = server.command
    entry = {"command": program, "args": arguments} | _unless_empty("env", server.environment)
    typed_entry = {"type": "stdio"} | entry
    local_entry = {"type": "local", "command": server.command} | _unless_empty("environment", server.environment)
    user = Path.home()
    return {
        "claude-code": Configuration(
            "Claude Code: run",
            _claude_command(server),
            _folder("CLAUDE_CONFIG_DIR", user) / ".claude.json",
            "mcpServers",
            typed_entry,
        ),
        "claude-desktop": _in_json(
            "Claude Desktop: in claude_desktop_config.json (Settings > Developer > Edit Config)",
            _claude_desktop_folder() / "claude_desktop_config.json",
            "mcpServers",
            entry,
        ),
        "codex": Configuration(
            "Codex: in ~/.codex/config.toml",
            _codex_table(server),
            _folder("CODEX_HOME", user / ".codex") / "config.toml",
            "mcp_servers",
            entry,
        ),
        "cursor": _in_json("Cursor: in ~/.cursor/mcp.json", user / ".cursor" / "mcp.json", "mcpServers", typed_entry),
        "gemini": _in_json(
            "Gemini CLI: in ~/.gemini/settings.json",
            _folder("GEMINI_CLI_HOME", user) / ".gemini" / "settings.json",
            "mcpServers",
            entry,
        ),
        "vscode": _in_json(
            'VS Code: in mcp.json (the command "MCP: Open User Configuration")',
            _application_folder("Code") / "User" / "mcp.json",
            "servers",
            typed_entry,
        ),
        "opencode": _in_json(
            "OpenCode: run `browser-bridge install-opencode`; or, without the plugin, in opencode.json",
            _opencode_file(),
            "mcp",
            local_entry,
        ),
    }


def opencode_folder() -> Path:
    return _folder("XDG_CONFIG_HOME", Path.home() / ".config") / "opencode"


def _opencode_file() -> Path:
    commented = opencode_folder() / "opencode.jsonc"
    return commented if commented.exists() else commented.with_suffix(".json")


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default)


def _application_folder(name: str) -> Path:
    return user_config_path(name, appauthor=False, roaming=True)


def _claude_desktop_folder() -> Path:
    """Windows keeps the AppData of the packaged application inside its package's folder."""
    packaged = (Path.home() / "AppData/Local/Packages").glob("Claude_*/LocalCache/Roaming/Claude")
    return next(packaged, _application_folder("Claude"))


def _unless_empty(key: str, value: dict[str, str]) -> dict[str, object]:
    return {key: value} if value else {}


def _literal(value: object) -> str:
    """JSON, which for strings and lists of them is TOML too, unless it escapes a character as a surrogate pair."""
    return json.dumps(value, ensure_ascii=False)


def _in_json(where: str, file: Path, section: str, entry: dict[str, Any]) -> Configuration:
    return Configuration(where, _literal({section: {SERVER_NAME: entry}}), file, section, entry)


def _claude_command(server: ServerCommand) -> str:
    # --env takes any number of values, so another option has to come between it and the name.
    variables = [word for name, value in server.environment.items() for word in ("--env", f"{name}={value}")]
    words = ["claude", "mcp", "add", *variables, "--scope", "user", SERVER_NAME, "--", *server.command]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _codex_table(server: ServerCommand) -> str:
    program, *arguments = server.command
    lines = [f"[mcp_servers.{SERVER_NAME}]", f"command = {_literal(program)}", f"args = {_literal(arguments)}"]
    return "\n".join(lines + [f"env.{name} = {_literal(value)}" for name, value in server.environment.items()])
