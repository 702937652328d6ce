"""Installs the skill and the OpenCode plugin. Each adds files of its own and replaces nobody else's."""

import json
import os
import shutil
from pathlib import Path

from bridge.shared.errors import BridgeError
from mcp_client.hosts.configurations import ServerCommand, opencode_folder
from mcp_client.hosts.reference import tool_reference

SKILL = Path(__file__).with_name("skill")
_SKILL_MARKER = b"generator: browser-bridge"
_PLUGIN_MARKER = "// Written by `browser-bridge install-opencode`. Remove this file to uninstall."


def user_skill_folders() -> list[Path]:
    """The folder that most hosts share, and Claude Code's own."""
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    return [Path.home() / ".agents" / "skills", claude / "skills"]


def install_skill(parent: Path) -> Path:
    target = parent.expanduser().absolute() / "browser-bridge"
    _refuse_to_overwrite(target / "SKILL.md", _SKILL_MARKER)
    shutil.copytree(SKILL, target, dirs_exist_ok=True)
    (target / "references" / "tools.md").write_text(tool_reference(), encoding="utf-8")
    # Added here, as the OpenCode plugin reads the skill in the package, which holds no reference.
    with (target / "SKILL.md").open("a", encoding="utf-8") as skill:
        skill.write("- [Every tool and argument](references/tools.md)\n")
    return target


def install_opencode_plugin(project: Path | None, *, compact_tools: bool, release_on_idle: bool) -> Path:
    """The file only holds the options and imports the plugin from this package, so an upgrade reaches it."""
    if project and not project.is_dir():
        raise BridgeError("invalid_argument", f"{project} is not a folder. Name the project's folder.")
    target = (project.absolute() / ".opencode" if project else opencode_folder()) / "plugins" / "browser-bridge.js"
    _refuse_to_overwrite(target, _PLUGIN_MARKER.encode())
    server = ServerCommand.here()
    options = {
        "releaseOnIdle": release_on_idle,
        "compactTools": compact_tools,
        "command": server.command,
        "environment": server.environment,
    }
    plugin = json.dumps(Path(__file__).with_name("opencode_plugin.js").as_uri())
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(
        f"{_PLUGIN_MARKER}\nimport {{ createPlugin }} from {plugin};\n\n"
        f"export const BrowserBridge = createPlugin({json.dumps(options, indent=2)});\n",
        encoding="utf-8",
    )
    return target


def _refuse_to_overwrite(file: Path, marker: bytes) -> None:
    if file.exists() and marker not in file.read_bytes():
        raise BridgeError("invalid_argument", f"{file} was not installed by browser-bridge. Move it away first.")
