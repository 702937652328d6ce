"""Where the config, the logs and the built extensions live."""

import os
import tempfile
from pathlib import Path

# The checkout, or site-packages.
PACKAGE_ROOT = Path(__file__).resolve().parent.parent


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


def write_private(path: Path, data: bytes) -> None:
    """Replace `path` whole or not at all, readable by its owner alone."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".writing-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)
