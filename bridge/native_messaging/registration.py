"""Writes the host into the home, registers it with the installed browsers, and takes both back."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

from bridge.native_messaging.entries import HOST_NAME, entries_of
from bridge.native_messaging.locations import BROWSERS, Browser
from bridge.shared.families import FAMILIES, Family, family_of_extension
from bridge.shared.home import local_dir, make_private_dir, write_private
from bridge.shared.settings import Settings


def host_dir() -> Path:
    return local_dir() / "native-host"


def is_allowed(settings: Settings) -> bool:
    """Raises if a setting that limits the host seems to be misspelt."""
    settings.check_guard("native_messaging")
    settings.check_guard("extension_ids")
    return settings.native_messaging


def register(settings: Settings) -> dict[str, OSError | None]:
    """For each browser by name, why it failed, if it did."""
    write_host(settings)
    outcomes: dict[str, OSError | None] = {}
    for browser in _wanted_browsers(settings):
        outcomes[browser.name] = None
        for entry in entries_of(browser):
            try:
                entry.write(_manifest_path(browser.family))
            except OSError as error:
                outcomes[browser.name] = error
    return outcomes


def unregister() -> list[str]:
    """The names of the browsers that had this home's host. It reads no settings, which may be broken."""
    # First, so that the token is no longer given out even if an entry cannot be removed.
    if host_dir().exists():
        shutil.rmtree(host_dir())
    removed = {browser.name: [entry.remove(host_dir()) for entry in entries_of(browser)] for browser in BROWSERS}
    return [name for name, entries in removed.items() if any(entries)]


def unregistered(settings: Settings) -> list[str]:
    """The names of the installed browsers that would not get this port and token."""
    files = {host_dir() / name: data for name, data in _host_files(settings).items()}
    is_host_current = all(path.is_file() and path.read_bytes() == data for path, data in files.items())
    return [
        browser.name
        for browser in _wanted_browsers(settings)
        if not (is_host_current and all(one.is_current(_manifest_path(browser.family)) for one in entries_of(browser)))
    ]


def write_host(settings: Settings) -> None:
    make_private_dir(host_dir())
    for name, data in _host_files(settings).items():
        write_private(host_dir() / name, data)
    _launcher_path().chmod(0o700)


def _wanted_browsers(settings: Settings) -> list[Browser]:
    return [browser for browser in BROWSERS if _callers(browser.family, settings) and browser.is_installed(settings)]


def _callers(family: Family, settings: Settings) -> list[str]:
    """The listed extensions, as that family's manifest and command line name them."""
    ids = [one for one in settings.extension_ids if family_of_extension(one) == family]
    return [f"chrome-extension://{one}/" for one in ids] if family == "chrome" else ids


def _launcher_path() -> Path:
    return host_dir() / ("host.bat" if sys.platform == "win32" else "host.sh")


def _manifest_path(family: Family) -> Path:
    return host_dir() / f"{family}.json"


def _host_files(settings: Settings) -> dict[str, bytes]:
    pairing = {
        "version": 1,
        "port": settings.port,
        "token": settings.token.get_secret_value(),
        "callers": [caller for family in FAMILIES for caller in _callers(family, settings)],
    }
    return {
        "host.py": Path(__file__).with_name("host.py").read_bytes(),
        "pairing.json": json.dumps(pairing).encode(),
        _launcher_path().name: _launcher(),
        **{_manifest_path(family).name: _manifest(family, settings) for family in FAMILIES},
    }


def _manifest(family: Family, settings: Settings) -> bytes:
    manifest = {
        "name": HOST_NAME,
        "description": "Pairs the browser-bridge extension with the bridge on this computer.",
        "type": "stdio",
        "path": str(_launcher_path()),
        "allowed_origins" if family == "chrome" else "allowed_extensions": _callers(family, settings),
    }
    return json.dumps(manifest, indent=2).encode()


def _launcher() -> bytes:
    """A manifest can name a program, but no arguments. `-I -S` ignores the environment and all packages."""
    if sys.platform == "win32":
        python = sys.executable.replace("%", "%%")
        # cmd reads each line in the current code page. chcp would consume the browser's message.
        lines = ["@echo off", "chcp 65001 <nul >nul", f'"{python}" -I -S "%~dp0host.py" %*', ""]
        return "\r\n".join(lines).encode()
    command = shlex.join([sys.executable, "-I", "-S", str(host_dir() / "host.py")])
    return os.fsencode(f'#!/bin/sh\nexec {command} "$@"\n')
