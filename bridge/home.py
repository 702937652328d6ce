"""Where the config, the logs and the built extensions live."""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

# The checkout, or site-packages.
PACKAGE_ROOT = Path(__file__).resolve().parent.parent
_SHARING_RETRIES = 50 if sys.platform == "win32" else 0

T = TypeVar("T")


def home() -> Path:
    if chosen := os.environ.get("BROWSER_BRIDGE_HOME"):
        return Path(chosen).expanduser().resolve()
    if (PACKAGE_ROOT / "build_ext.py").is_file():
        return PACKAGE_ROOT
    from platformdirs import user_data_path

    return user_data_path("browser-bridge", appauthor=False)


def local_dir() -> Path:
    return home() / ".local"


def build_dir() -> Path:
    return home() / "build"


def make_private_dir(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.chmod(0o700)
    return path


def when_free(use_file: Callable[[], T]) -> T:
    """Windows refuses to replace a file that another process is reading, and to read one that is being replaced."""
    for _ in range(_SHARING_RETRIES):
        with suppress(PermissionError):
            return use_file()
        time.sleep(0.01)
    return use_file()


def write_private(path: Path, data: bytes) -> None:
    """Replace `path` whole or not at all, readable by its owner alone."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".writing-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        when_free(lambda: Path(temporary).replace(path))
    finally:
        Path(temporary).unlink(missing_ok=True)
