"""One entry that tells a browser of the host: a manifest in its folder, or on Windows a registry key that names one."""

import json
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from bridge.native_messaging.locations import Browser
from bridge.shared.home import write_private

# As in background/connection/pairing.js.
HOST_NAME = "browser_bridge"


class Entry(Protocol):
    """`manifest` is the file in the home."""

    def write(self, manifest: Path) -> None: ...

    def is_current(self, manifest: Path) -> bool: ...

    def remove(self, host_folder: Path) -> bool:
        """Whether it was there. One that leads to another home's host is left."""


@dataclass(frozen=True)
class _ManifestCopy:
    path: Path
    base: Path

    def write(self, manifest: Path) -> None:
        # A browser that has never run will keep its profile here, and would have made the folder private.
        self.path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.parent.mkdir(exist_ok=True)
        write_private(self.path, manifest.read_bytes())

    def is_current(self, manifest: Path) -> bool:
        with suppress(OSError):
            return self.path.read_bytes() == manifest.read_bytes()
        return False

    def remove(self, host_folder: Path) -> bool:
        try:
            if Path(json.loads(self.path.read_bytes())["path"]).parent != host_folder:
                return False
        except (OSError, ValueError, KeyError, TypeError):
            return False
        self.path.unlink()
        with suppress(OSError):  # At the first folder that holds something else.
            for folder in self.path.relative_to(self.base).parents[:-1]:
                (self.base / folder).rmdir()
        return True


if sys.platform == "win32":
    import winreg

    @dataclass(frozen=True)
    class _RegistryKey:
        key: str

        def write(self, manifest: Path) -> None:
            winreg.SetValue(winreg.HKEY_CURRENT_USER, self.key, winreg.REG_SZ, str(manifest))

        def is_current(self, manifest: Path) -> bool:
            return self._read() == manifest

        def remove(self, host_folder: Path) -> bool:
            if not (manifest := self._read()) or manifest.parent != host_folder:
                return False
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, self.key)
            return True

        def _read(self) -> Path | None:
            with suppress(OSError):
                return Path(winreg.QueryValue(winreg.HKEY_CURRENT_USER, self.key))
            return None


def entries_of(browser: Browser) -> list[Entry]:
    if sys.platform == "win32":
        return [_RegistryKey(rf"{key}\{HOST_NAME}") for key in browser.registry_keys()]
    return [_ManifestCopy(folder / f"{HOST_NAME}.json", browser.base()) for folder in browser.manifest_folders()]
