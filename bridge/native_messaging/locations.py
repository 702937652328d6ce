"""Where each browser looks for a user's native messaging hosts, on each system."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from bridge.managed.discovery import installed_browsers
from bridge.shared.families import Family
from bridge.shared.settings import Settings


@dataclass(frozen=True)
class Browser:
    name: str
    family: Family
    # Matches the command or path of its program.
    program: str
    # Its folder under `base`, by system. The first shows that it has been run, and it may read each.
    linux: tuple[str, ...]
    mac: tuple[str, ...]
    # Its key under HKEY_CURRENT_USER\Software.
    windows: tuple[str, ...]

    def manifest_folders(self) -> list[Path]:
        """On Linux and macOS."""
        is_linux_firefox = self.family == "firefox" and sys.platform != "darwin"
        name = "native-messaging-hosts" if is_linux_firefox else "NativeMessagingHosts"
        return [folder / name for folder in self._folders()]

    def registry_keys(self) -> list[str]:
        return [rf"Software\{key}\NativeMessagingHosts" for key in self.windows]

    def is_installed(self, settings: Settings) -> bool:
        if any(re.search(self.program, one, re.IGNORECASE) for one in installed_browsers(self.family, settings)):
            return True
        # A program outside the usual places has left files of its own.
        folder = self._folders()[0]
        return sys.platform != "win32" and any(one not in self.manifest_folders() for one in folder.glob("*"))

    def base(self) -> Path:
        if sys.platform == "darwin":
            return Path.home() / "Library/Application Support"
        # Firefox reads hosts here even when it keeps its profiles under XDG_CONFIG_HOME.
        if self.family == "firefox":
            return Path.home()
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")

    def _folders(self) -> list[Path]:
        return [self.base() / name for name in (self.mac if sys.platform == "darwin" else self.linux)]


BROWSERS = (
    Browser("Chrome", "chrome", "google.chrome", ("google-chrome",), ("Google/Chrome",), (r"Google\Chrome",)),
    Browser("Chromium", "chrome", "chromium", ("chromium",), ("Chromium",), ("Chromium",)),
    Browser("Edge", "chrome", "microsoft.edge", ("microsoft-edge",), ("Microsoft Edge",), (r"Microsoft\Edge",)),
    # On macOS and Windows, Brave is reported to read Chrome's hosts.
    Browser(
        "Brave",
        "chrome",
        "brave",
        ("BraveSoftware/Brave-Browser",),
        ("BraveSoftware/Brave-Browser", "Google/Chrome"),
        (r"BraveSoftware\Brave-Browser", r"Google\Chrome"),
    ),
    Browser("Firefox", "firefox", "", (".mozilla",), ("Mozilla",), ("Mozilla",)),
)
