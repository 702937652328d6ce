"""What the command line does for store builds: its part of `setup` and `rotate-token`, and `pair`."""

import asyncio
from typing import Any

from bridge.extension.store import build_for_stores
from bridge.native_messaging import registration
from bridge.shared.errors import BridgeError
from bridge.shared.settings import Settings, load_settings
from mcp_client.cli.output import progress, say
from mcp_client.client import Client

_BY_CODE = "run `browser-bridge pair`"


def register_native_host(settings: Settings) -> None:
    if _remove_forbidden_host(settings):
        return
    outcomes = registration.register(settings)
    if registered := [name for name, error in outcomes.items() if not error]:
        say(f"Registered the native messaging host with {', '.join(registered)}. `uninstall` undoes that.")
    for name, error in outcomes.items():
        if error:
            say(f"The native messaging host is not registered with {name}: {error}.", "yellow")
            say(f"Only a store build needs it. Fix that and repeat this, or {_BY_CODE}.", "yellow")


def renew_native_host(settings: Settings) -> None:
    """Gives the host the new token, if `setup` has written one."""
    if registration.host_dir().exists() and not _remove_forbidden_host(settings):
        registration.write_host(settings)


def _remove_forbidden_host(settings: Settings) -> bool:
    """Whether the settings forbid it."""
    try:
        if registration.is_allowed(settings):
            return False
    except BridgeError as error:
        say(f"No native messaging host is registered: {error.message}", "yellow")
    registration.unregister()
    return True


def show_store_builds() -> None:
    with progress("Building for the stores"):
        unpacked, chrome, firefox, source = build_for_stores()
    say(f"""
Chrome, Edge, Brave: open chrome://extensions, turn on Developer mode, press "Load unpacked" and choose
  {unpacked}

Firefox: install this file in about:addons. Release Firefox takes it only once Mozilla has signed it.
  {firefox}

These builds hold no secret, and pair by themselves. Where the popup says Not paired, {_BY_CODE}.
The stores take that file, and
  {chrome}
  {source}""")


def show_pairing_code() -> None:
    async def ask() -> dict[str, Any]:
        async with Client(load_settings()) as client:
            return await client.new_pairing_code()

    issued = asyncio.run(ask())
    say('Type this code into the extension\'s popup, under "Pair with a code":\n')
    say(f"  {issued['code']}", "bold")
    say(
        f"\nIt works once, within {issued['seconds'] // 60} minutes. Whoever has it gets the token, so do not share it."
    )
