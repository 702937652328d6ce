"""Where the config, the logs and the built extensions live."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeVar

# The checkout, or site-packages.
PACKAGE_ROOT = Path(__file__).resolve().parents[2]
_SHARING_RETRIES = 50 if sys.platform == "win32" else 0

T = TypeVar("T")


def home() -> Path:
    if chosen := os.environ.get("BROWSER_BRIDGE_HOME"):
        return Path(chosen).expanduser().resolve()
    if (PACKAGE_ROOT / "build_ext.py").is_file():
        return PACKAGE_ROOT
    from platformdirs import user_data_path

    if sys.platform == "win32":
        # The Microsoft Store's Python has a private AppData. Other programs, such as the browser, need the real path,
        # which only a folder that exists has.
        return user_data_path("browser-bridge", appauthor=False, ensure_exists=True).resolve()
    return user_data_path("browser-bridge", appauthor=False)


def local_dir() -> Path:
    return home() / ".local"


def build_dir() -> Path:
    return home() / "build"


def make_private_dir(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.chmod(0o700)
    return path


def retry_while_locked(use_file: Callable[[], T]) -> T:
    """Windows refuses to replace a file that another process is reading, and to read one that is being replaced."""
    for _ in range(_SHARING_RETRIES):
        with suppress(PermissionError):
            return use_file()
        time.sleep(0.01)
    return use_file()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A new file, readable by its owner alone, that takes the place of `path` if the block ends without an error."""
    # Not `tempfile`: Windows' "access denied" makes it try the next name, two billion times.
    partial = path.with_name(f".writing-{os.urandom(8).hex()}")
    with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        try:
            yield file
            file.close()
            retry_while_locked(lambda: partial.replace(path))
        finally:
            with suppress(OSError):
                file.close()
            partial.unlink(missing_ok=True)


def write_private(path: Path, data: bytes) -> None:
    """Replace `path` whole or not at all, readable by its owner alone."""
    with replacing(path) as file:
        file.write(data)
