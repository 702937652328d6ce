"""`doctor`: what is wrong, and how to mend it. It starts nothing."""

import asyncio
import sys
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from bridge import managed
from bridge.errors import BridgeError
from bridge.extension_build import extension_files
from bridge.families import FAMILIES
from bridge.home import build_dir, local_dir
from bridge.settings import Settings, config_path, load_settings
from bridge.version import VERSION
from mcp_client.cli.control import bridge_status, describe_browser
from mcp_client.cli.output import say
from repl.process import node_command

_STYLES = {"ok": "green", "note": "yellow", "FAULT": "bold red"}
_REBUILD = "Run `browser-bridge setup`, then reload the extension."


class Finding(NamedTuple):
    # A note limits what can be done; a fault keeps the tools from working as they should.
    level: Literal["ok", "note", "FAULT"]
    subject: str
    text: str


def examine() -> int:
    faults = 0
    for level, subject, text in _findings():
        say(f"{level:<6}{subject:<10}{text}", _STYLES[level])
        faults += level == "FAULT"
    return int(faults > 0)


def _findings() -> Iterator[Finding]:
    try:
        settings = load_settings()
    except BridgeError as error:
        yield Finding("FAULT", "config", error.message)
        return
    yield _config()
    yield _build(settings)
    yield from _bridge(settings)
    for family in FAMILIES:
        try:
            yield Finding("ok", family, managed.find_browser(family, settings))
        except BridgeError as error:
            yield Finding("FAULT" if getattr(settings, family) else "note", family, error.message)
    yield check_node(settings)
    if managed.has_display():
        yield Finding("ok", "display", "managed browsers get a window")
    else:
        yield Finding("note", "display", "none, so managed browsers are headless. Set DISPLAY for a window.")


def _config() -> Finding:
    if sys.platform != "win32" and any(path.stat().st_mode & 0o077 for path in (local_dir(), config_path())):
        return Finding("FAULT", "config", f"others may read it. Run chmod go= on {config_path()} and its folder.")
    return Finding("ok", "config", str(config_path()))


def _build(settings: Settings) -> Finding:
    for family in FAMILIES:
        for name, data in extension_files(family, settings).items():
            path = build_dir() / family / name
            if not path.is_file() or path.read_bytes() != data:
                problem = "has another version, port or token" if path.is_file() else "is missing or incomplete"
                return Finding("FAULT", "build", f"{build_dir() / family} {problem}. {_REBUILD}")
    return Finding("ok", "build", str(build_dir()))


def _bridge(settings: Settings) -> Iterator[Finding]:
    try:
        status = asyncio.run(bridge_status(settings))
    except BridgeError as error:
        yield Finding("FAULT", "port", error.message)
        return
    if status is None:
        yield Finding("ok", "port", f"{settings.port} is free")
        yield Finding("note", "bridge", "not running. The first tool call starts it, as does `browser-bridge setup`.")
        return
    yield Finding("ok", "port", f"{settings.port} is the bridge's")
    if status["version"] == VERSION:
        yield Finding("ok", "bridge", f"version {VERSION}, pid {status['pid']}")
    else:
        yield Finding("FAULT", "bridge", f"version {status['version']} runs, but {VERSION} is installed. {_REBUILD}")
    yield from (Finding("FAULT", "extension", reason) for reason in status["refused"])
    yield from map(_extension, status["browsers"])
    if not status["browsers"]:
        remedy = "Load it as `browser-bridge setup` says, or run `browser-bridge launch chrome`."
        yield Finding("note", "extension", f"none is connected. {remedy}")


def _extension(browser: dict[str, Any]) -> Finding:
    found = f"version {browser['extensionVersion']} in {describe_browser(browser)}"
    if browser["extensionVersion"] != VERSION:
        return Finding("FAULT", "extension", f"{found}, but {VERSION} is installed. {_REBUILD}")
    if browser["paused"]:
        return Finding("note", "extension", f"{found}. Resume it in its popup.")
    return Finding("ok", "extension", found)


def check_node(settings: Settings) -> Finding:
    try:
        return Finding("ok", "node", f"{asyncio.run(node_command(settings.node))[0]} is version 20 or newer")
    except BridgeError as error:
        return Finding("FAULT" if settings.node else "note", "node", error.message)
