"""What reading and writing the user's files share: which paths are allowed, and a call that takes many requests."""

from __future__ import annotations

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bridge.errors import BridgeError
from bridge.home import build_dir, local_dir
from bridge.reply import Reply, to_json
from bridge.settings import Settings
from bridge.tools.arguments import BrowserArgs

if TYPE_CHECKING:
    from mcp_client.client import Client


def _is_within(path: Path, folder: Path) -> bool:
    # On a file system that ignores case, two spellings name one folder.
    same = (above.samefile(folder) for above in (path, *path.parents) if above.exists())
    return path.is_relative_to(folder.resolve()) or (folder.exists() and any(same))


def permitted_path(settings: Settings, given: str) -> Path:
    """The real path behind `given`, unless it holds our secrets or lies outside the allowed folders."""
    roots = [root.expanduser() for root in settings.file_roots]
    try:
        path = Path(given).expanduser().resolve()
        is_private = any(_is_within(path, folder) for folder in (local_dir(), build_dir()))
        is_allowed = not roots or any(_is_within(path, root) for root in roots)
    except (OSError, ValueError, RuntimeError) as error:
        message = f"{to_json(given[:500])} is not a usable path ({to_json(str(error)[:100])}). Correct it."
        raise BridgeError("invalid_argument", message) from None
    if is_private:
        raise BridgeError("invalid_argument", f"{to_json(given)} is in the bridge's private folders. Use another.")
    if not is_allowed:
        allowed = to_json([str(root) for root in roots])
        raise BridgeError("invalid_argument", f"{to_json(given)} is outside `file_roots`. Use a path in {allowed}.")
    return path


class Transfer:
    """A deadline that the caller gave covers all the requests. Without one, each has the usual time."""

    def __init__(self, client: Client, args: BrowserArgs) -> None:
        self._client = client
        self._limit_ms = min(filter(None, (args.timeout_ms, args.deadline_ms)), default=None)
        self._started = time.monotonic()

    async def send(self, tool: str, arguments: dict[str, Any]) -> Reply:
        if self._limit_ms is not None:
            left = round(self._limit_ms - (time.monotonic() - self._started) * 1000)
            if left < 1:
                message = f"the file was not through within {self._limit_ms} ms. Pass a longer `timeoutMs`."
                raise BridgeError("timeout", message)
            arguments = arguments | {"deadlineMs": left}
        return await self._client.forward(tool, arguments)

    async def step(self, tool: str, arguments: dict[str, Any]) -> Any:
        """The answer of a JSON tool."""
        return json.loads((await self.send(tool, arguments)).or_raise().text)
