"""`doctor`: what is wrong, and how to fix it. It starts nothing."""

import asyncio
import sys
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from bridge import managed
from bridge.extension.build import extension_files
from bridge.native_messaging import registration
from bridge.shared.errors import BridgeError
from bridge.shared.families import FAMILIES
from bridge.shared.home import build_dir, local_dir
from bridge.shared.settings import Settings, config_path, load_settings
from bridge.shared.version import Build, own_build
from mcp_client.cli.control import bridge_mismatch, bridge_status, describe_browser, extension_mismatch
from mcp_client.cli.output import say
from repl.process import node_command

_STYLES = {"ok": "green", "note": "yellow", "FAULT": "bold red"}
_REBUILD = "Run `browser-bridge setup`, then reload the extension."


class Finding(NamedTuple):
    # A note limits what can be done; a fault keeps the tools from working as they should.
    level: Literal["ok", "note", "FAULT"]
    subject: str
    text: str


def run_doctor() -> int:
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
    yield from (Finding("FAULT" if one.guard else "note", "config", str(one)) for one in settings.unknown)
    yield _build(settings)
    yield _native_host(settings)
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
        for name, data in extension_files(family, settings, first_run=True).items():
            path = build_dir() / family / name
            if not path.is_file() or path.read_bytes() != data:
                problem = "has another version, port or token" if path.is_file() else "is missing or incomplete"
                return Finding("FAULT", "build", f"{build_dir() / family} {problem}. {_REBUILD}")
    return Finding("ok", "build", str(build_dir()))


def _native_host(settings: Settings) -> Finding:
    """Never a fault, as only a store build needs it."""
    if not settings.native_messaging:
        return Finding("note", "pairing", "native_messaging is off, so a store build needs `browser-bridge pair`.")
    if missing := registration.unregistered(settings):
        problem = f"the native messaging host for {', '.join(missing)} is missing, out of date or another home's"
        return Finding("note", "pairing", f"{problem}. For a store build, run `browser-bridge setup`.")
    return Finding("ok", "pairing", "the native messaging host is registered with every browser that was found")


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
    running = Build.from_wire(status)
    if mismatch := bridge_mismatch(status):
        yield Finding("FAULT" if running.is_older_than(own_build()) else "note", "bridge", mismatch)
    else:
        yield Finding("ok", "bridge", f"version {running}, pid {status['pid']}")
    yield from (Finding("FAULT", "extension", reason) for reason in status["refused"])
    yield from map(_extension, status["browsers"])
    if not status["browsers"]:
        remedy = "Load it as `browser-bridge setup` says, or run `browser-bridge launch chrome`."
        yield Finding("note", "extension", f"none is connected. {remedy}")


def _extension(browser: dict[str, Any]) -> Finding:
    if mismatch := extension_mismatch(browser):
        return Finding("FAULT", "extension", mismatch)
    found = f"version {browser['extensionVersion']} in {describe_browser(browser)}"
    if browser["paused"]:
        return Finding("note", "extension", f"{found}. Resume it in its popup.")
    return Finding("ok", "extension", found)


def check_node(settings: Settings) -> Finding:
    try:
        return Finding("ok", "node", f"{asyncio.run(node_command(settings.node))[0]} is version 20 or newer")
    except BridgeError as error:
        return Finding("FAULT" if settings.node else "note", "node", error.message)
