"""`setup` and `rotate-token`."""

import asyncio
import os

from bridge import managed
from bridge.errors import BridgeError
from bridge.extension_build import build_extensions
from bridge.home import build_dir
from bridge.settings import Settings, load_settings, rotate_token
from bridge.version import VERSION
from mcp_client.cli.control import stop_bridge
from mcp_client.cli.output import progress, say
from mcp_client.client import Client
from mcp_client.hosts.configurations import ServerCommand, host_configurations


def set_up(host: str | None) -> None:
    settings = load_settings()
    with progress("Building the extensions and starting the bridge"):
        build_extensions(settings)
        asyncio.run(_start_this_version(settings))
    say(f"The bridge runs on 127.0.0.1:{settings.port}.")

    say("\n1. Load the extension in the browser that you use", "bold")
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

    say("\n2. Add the server to your agent's host", "bold")
    for name, configuration in host_configurations(ServerCommand.here()).items():
        if host in (None, name):
            say(f"\n{configuration.where}", "cyan")
            say(configuration.text)

    say("\n3. Try it", "bold")
    say("\n`browser-bridge demo` runs a task, `doctor` finds faults, and `install-skill` teaches agents the tools.")


async def _start_this_version(settings: Settings) -> None:
    async with Client(settings) as client:
        if (status := await client.status()) and status["version"] != VERSION:
            await client.stop_bridge()
        await client.ensure_bridge()


def replace_token() -> None:
    if os.environ.get("BROWSER_BRIDGE_TOKEN"):
        raise BridgeError("invalid_argument", "BROWSER_BRIDGE_TOKEN sets the token. Change it there, or unset it.")
    with progress("Replacing the token"):
        asyncio.run(stop_bridge())
        managed.stop_all()
        build_extensions(rotate_token())
    say("The old token no longer works. The bridge and managed browsers were stopped, and the extensions rebuilt.")
    say("Now reload the extension in chrome://extensions or about:debugging, or install the xpi again.")
