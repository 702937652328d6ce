"""`status`, `launch` and `stop`."""

import asyncio
import time
from pathlib import Path
from typing import Any

import httpx

from bridge import managed
from bridge.shared.errors import BridgeError
from bridge.shared.families import Family
from bridge.shared.pidfile import end_recorded_bridge
from bridge.shared.reply import to_json
from bridge.shared.settings import Settings, load_settings
from bridge.shared.version import Build, extension_version, own_build
from mcp_client.cli.output import progress, say
from mcp_client.client import Client

_CONNECT_SECONDS = 30


async def bridge_status(settings: Settings) -> dict[str, Any] | None:
    async with Client(settings) as client:
        return await client.status()


def describe_browser(browser: dict[str, Any]) -> str:
    paused = ", paused" if browser["paused"] else ""
    return f"{to_json(browser['name'])} ({browser['family']} {browser['version']}, id {browser['id']}{paused})"


def bridge_mismatch(status: dict[str, Any]) -> str | None:
    """How the running bridge differs from this installation, if it does, and what to do about it."""
    running, installed = Build.from_wire(status), own_build()
    if running.digest == installed.digest:
        return None
    if running.is_older_than(installed):
        return (
            f"{running} is older than the installed {installed}. It is replaced by `browser-bridge setup` or a new "
            "client's next call, once it has no calls running. `browser-bridge stop` ends it at once."
        )
    return (
        f"{running} comes from a newer installation than this one, {installed}, and is left running. "
        "To use this one, run `browser-bridge stop` and then `browser-bridge setup`."
    )


def extension_mismatch(browser: dict[str, Any]) -> str | None:
    """How a connected extension differs from the one that this installation builds, if it does."""
    # A store updates on its own schedule, and a call that needs a newer extension says so.
    if browser.get("store") or browser["extensionVersion"] == (installed := extension_version()):
        return None
    remedy = (
        f"Run `browser-bridge stop`, then `browser-bridge launch {browser['family']}`."
        if managed.is_managed(browser["id"])
        else "After `browser-bridge setup`, reload the extension (or install the xpi again)."
    )
    found = f"version {browser['extensionVersion']} in {describe_browser(browser)}"
    return f"{found}, but {installed} is installed. {remedy}"


def show_mismatches(status: dict[str, Any]) -> None:
    if mismatch := bridge_mismatch(status):
        say(f"Bridge {mismatch}", "yellow")
    for mismatch in filter(None, map(extension_mismatch, status["browsers"])):
        say(f"Extension {mismatch}", "yellow")


def show_status(as_json: bool) -> int:
    status = asyncio.run(bridge_status(load_settings()))
    if as_json:
        say(to_json({"running": status is not None, **(status or {"pid": None, "browsers": [], "sessions": []})}))
    elif status is None:
        say("The bridge is not running. The first tool call starts it, and so does `browser-bridge setup`.")
    else:
        say(f"Bridge {Build.from_wire(status)} on 127.0.0.1:{status['port']}, pid {status['pid']}", "bold")
        for browser in status["browsers"]:
            say(f"Browser {describe_browser(browser)}")
        if not status["browsers"]:
            say("No browser is connected. See `browser-bridge setup`, or run `browser-bridge launch chrome`.")
        for reason in status["refused"]:
            say(f"Refused an extension: {reason}", "yellow")
        for session in status["sessions"]:
            state = "connected" if session["live"] else "idle"
            say(f"Session {to_json(session['label'] or session['key'])}: {state}, {session['calls']} calls running")
        show_mismatches(status)
    return 0 if status else 1


async def launch_connected(family: Family, headless: bool | None, profile: Path | None) -> dict[str, Any]:
    """The browser as the bridge lists it."""
    async with Client(load_settings()) as client:
        with progress(f"Starting {family}"):
            managed.find_browser(family, client.settings)
            await client.ensure_bridge()
            profile_id = await managed.launch(family, headless=headless, profile=profile)
            deadline = time.monotonic() + _CONNECT_SECONDS
            while time.monotonic() < deadline:
                browsers: list[dict[str, Any]] = (await client.status() or {}).get("browsers", [])
                if browser := next((browser for browser in browsers if browser["id"] == profile_id), None):
                    return browser
                await asyncio.sleep(0.05)
    remedy = "Its popup says why; or run `browser-bridge stop` and launch again."
    raise BridgeError("no_browser", f"The browser runs, but its extension did not connect. {remedy}")


def launch_browser(family: Family, headless: bool | None, profile: Path | None) -> None:
    browser = asyncio.run(launch_connected(family, headless, profile))
    say(f"Connected: {describe_browser(browser)}. `browser-bridge stop` ends it.")


async def stop_bridge() -> bool:
    """Asks it to stop. One that is frozen, or has an earlier port or token, is ended by its process id."""
    try:
        async with Client(load_settings()) as client:
            stopped = await client.stop_bridge()
    except (BridgeError, httpx.TransportError):
        if end_recorded_bridge():
            return True
        raise
    return end_recorded_bridge() or stopped


def stop_everything() -> None:
    with progress("Stopping"):
        # The bridge first, or it could launch a browser again. The browsers end even if it cannot be reached.
        try:
            stopped = ["the bridge"] if asyncio.run(stop_bridge()) else []
        finally:
            browsers = managed.stop_all()
    say(f"Stopped {', '.join(stopped + browsers)}." if stopped or browsers else "Nothing was running.")
