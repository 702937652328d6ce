"""Finds an installed browser."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from bridge.shared.errors import BridgeError
from bridge.shared.families import Family
from bridge.shared.settings import Settings

_PRODUCTS = {"chrome": "Chrome, Chromium, Edge or Brave", "firefox": "Firefox"}
_COMMANDS = {
    "chrome": [
        "google-chrome",
        "google-chrome-stable",
        "chromium",
        "chromium-browser",
        "microsoft-edge",
        "microsoft-edge-stable",
        "brave-browser",
        "brave",
    ],
    "firefox": ["firefox-esr", "firefox-developer-edition", "firefox-nightly", "firefox"],
}
_MAC_APPLICATIONS = {
    "chrome": [
        f"{name}.app/Contents/MacOS/{name}" for name in ("Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser")
    ],
    "firefox": [
        f"{name}.app/Contents/MacOS/firefox" for name in ("Firefox Developer Edition", "Firefox Nightly", "Firefox")
    ],
}
_WINDOWS_PROGRAMS = {
    "chrome": [
        "Google/Chrome/Application/chrome.exe",
        "Chromium/Application/chrome.exe",
        "Microsoft/Edge/Application/msedge.exe",
        "BraveSoftware/Brave-Browser/Application/brave.exe",
    ],
    "firefox": [f"{name}/firefox.exe" for name in ("Firefox Developer Edition", "Firefox Nightly", "Mozilla Firefox")],
}


def _candidates(family: Family) -> Iterator[str | Path]:
    yield from _COMMANDS[family]
    if sys.platform == "darwin":
        folders = [Path("/Applications"), Path.home() / "Applications"]
        yield from (folder / name for name in _MAC_APPLICATIONS[family] for folder in folders)
    if sys.platform == "win32":
        roots = [os.environ.get(name) for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")]
        yield from (Path(root, name) for name in _WINDOWS_PROGRAMS[family] for root in roots if root)


def find_browser(family: Family, settings: Settings) -> str:
    """The executable's absolute path. A setting that names none is an error, not a reason to take another browser."""
    variable = f"BROWSER_BRIDGE_{family.upper()}"
    chosen = settings.chrome if family == "chrome" else settings.firefox
    for candidate in [Path(chosen).expanduser()] if chosen else _candidates(family):
        if found := shutil.which(str(candidate)):
            return str(Path(found).absolute())
    if chosen:
        raise BridgeError("no_browser", f"{chosen} is not an executable. Correct {variable} or the setting {family}.")
    raise BridgeError("no_browser", f"{_PRODUCTS[family]} was not found. Install it, or set {variable} to its path.")


def installed_browsers(family: Family, settings: Settings) -> list[str]:
    """Every one that is found, by its command or path."""
    chosen = settings.chrome if family == "chrome" else settings.firefox
    candidates = [*_candidates(family), *([Path(chosen).expanduser()] if chosen else [])]
    return [str(candidate) for candidate in candidates if shutil.which(str(candidate))]


def has_display() -> bool:
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
