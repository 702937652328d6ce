"""The paths that a script names."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.api.caller import ToolCaller

Files = str | Path | Sequence[str | Path]


def absolute_path(path: str | Path) -> str:
    """A Python cell may have changed its working directory. The client expands a leading `~`."""
    return str(path) if str(path).startswith("~") else str(Path(path).absolute())


def file_paths(files: Files) -> list[str]:
    return [absolute_path(file) for file in ([files] if isinstance(files, str | Path) else files)]


async def read_text(caller: ToolCaller, path: str | Path) -> str:
    permitted = Path(await caller.check_path(absolute_path(path)))
    try:
        return await asyncio.to_thread(permitted.read_text, encoding="utf-8")
    except (OSError, UnicodeError) as error:
        message = f"{to_json(str(path))} cannot be read: {to_json(str(error))}. Pass the path of a UTF-8 file."
        raise BridgeError("invalid_argument", message) from None
