"""Where routines are kept, and the recordings that are about to become routines."""

import itertools
import re
from pathlib import Path

from bridge.shared.home import local_dir

ROUTINE_NAME = re.compile(r"\w[\w .-]{0,79}(?<![ .])")
RECORDING_VERSION = 1


def routines_dir() -> Path:
    return local_dir() / "routines"


def recordings_dir() -> Path:
    return local_dir() / "recordings"


def free_name(name: str, *folders: Path) -> str:
    """With a number added if it is taken. Many file systems ignore letter case."""
    taken = {path.stem.casefold() for folder in folders for path in folder.glob("*.json")}
    numbered = (f"{name}-{number}" for number in itertools.count(2))
    return next(one for one in itertools.chain([name], numbered) if one.casefold() not in taken)
