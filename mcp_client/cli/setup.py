"""`setup` and `rotate-token`."""

import asyncio
import os
import time
from typing import Any

from bridge import managed
from bridge.extension.build import build_extensions
from bridge.shared.errors import BridgeError
from bridge.shared.home import build_dir
from bridge.shared.settings import Settings, load_settings, rotate_token
from mcp_client.cli.control import show_mismatches, stop_bridge
from mcp_client.cli.output import progress, say
from mcp_client.cli.pairing import register_native_host, renew_native_host, show_store_builds
from mcp_client.client import Client
from mcp_client.hosts.config_files import add_server
from mcp_client.hosts.configurations import ServerCommand, host_configurations

_RECONNECT_SECONDS = 4


def set_up(host: str | None, *, write: bool = False, store: bool = False) -> None:
    if write and not host:
        raise BridgeError("invalid_argument", "--write changes one host's file. Name the host with --host.")
    settings = load_settings()
    written = _write_configuration(host) if write and host else None
    with progress("Building the extensions and starting the bridge"):
        build_extensions(settings)
        status = asyncio.run(_start_bridge(settings))
    say(f"The bridge runs on 127.0.0.1:{settings.port}.")
    show_mismatches(status)
    register_native_host(settings)

    say("\n1. Load the extension in the browser that you use", "bold")
    if store:
        show_store_builds()
    else:
        _show_paired_builds()

    say("\n2. Add the server to your agent's host", "bold")
    if written:
        say(f"\n{written}")
    else:
        _show_configurations(host)

    say("\n3. Try it", "bold")
    say("\n`browser-bridge demo` runs a task, `doctor` finds faults, and `install-skill` teaches agents the tools.")


def _show_paired_builds() -> None:
    say(f"""
Chrome, Edge, Brave: open chrome://extensions, turn on Developer mode, press "Load unpacked" and choose
  {build_dir() / "chrome"}

Firefox: open about:debugging#/runtime/this-firefox, press "Load Temporary Add-on" and choose
  {build_dir() / "firefox" / "manifest.json"}
Release Firefox keeps an unsigned add-on only until it restarts. To make it last, use Firefox ESR, Developer Edition
or Nightly: set xpinstall.signatures.required to false in about:config, then in about:addons install from the file
  {build_dir() / "firefox.xpi"}

The extension's popup then says Connected. These builds hold your secret: do not share them.
For a separate browser in place of your own, run `browser-bridge launch chrome` (or firefox).""")


def _show_configurations(host: str | None) -> None:
    for name, configuration in host_configurations(ServerCommand.here()).items():
        if host in (None, name):
            say(f"\n{configuration.where}", "cyan")
            say(configuration.text)
    say(f"\nOr have it added for you: `browser-bridge setup --host {host or 'NAME'} --write`.")


def _write_configuration(host: str) -> str:
    configuration = host_configurations(ServerCommand.here())[host]
    if add_server(configuration):
        return f"Done: the server is now in {configuration.file}. Restart the host to load it."
    return f"Nothing to do: the server is already in {configuration.file}."


async def _start_bridge(settings: Settings) -> dict[str, Any]:
    """The bridge's status, once the extensions that were connected to the one before have had time to come back."""
    async with Client(settings) as client:
        before = await client.status()
        expected = {browser["id"] for browser in before["browsers"]} if before else set()
        status = await client.ensure_bridge()
        deadline = time.monotonic() + _RECONNECT_SECONDS
        while expected - {browser["id"] for browser in status["browsers"]} and time.monotonic() < deadline:
            await asyncio.sleep(0.1)
            status = await client.ensure_bridge()
        return status


def replace_token() -> None:
    if os.environ.get("BROWSER_BRIDGE_TOKEN"):
        raise BridgeError("invalid_argument", "BROWSER_BRIDGE_TOKEN sets the token. Change it there, or unset it.")
    with progress("Replacing the token"):
        asyncio.run(stop_bridge())
        managed.stop_all()
        settings = rotate_token()
        renew_native_host(settings)
        build_extensions(settings)
    say("The old token no longer works. The bridge and managed browsers were stopped, and the extensions rebuilt.")
    say("Now reload the extension in chrome://extensions or about:debugging, or install the xpi again.")
    say("A store build reconnects by itself, unless it was paired with a code: then run `browser-bridge pair`.")
