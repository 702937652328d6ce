"""The user's files. The client reads and writes them; the bridge opens no path for a caller."""

from __future__ import annotations

import base64
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bridge.errors import BridgeError
from bridge.home import build_dir, local_dir, write_private
from bridge.reply import Reply, to_json
from bridge.settings import Settings
from bridge.tools.registry import find_tool

if TYPE_CHECKING:
    from mcp_client.client import Client


def permitted_path(settings: Settings, given: str) -> Path:
    """The real path behind `given`, unless it holds our secrets or lies outside the allowed folders."""
    try:
        path = Path(given).expanduser().resolve()
    except (OSError, ValueError, RuntimeError) as error:
        raise BridgeError("invalid_argument", f"{to_json(given)} is not a usable path: {error}. Correct it.") from None
    if any(path.is_relative_to(folder.resolve()) for folder in (local_dir(), build_dir())):
        raise BridgeError("invalid_argument", f"{to_json(given)} is in the bridge's private folders. Use another.")
    roots = [root.expanduser().resolve() for root in settings.file_roots]
    if roots and not any(path.is_relative_to(root) for root in roots):
        allowed = to_json([str(root) for root in roots])
        raise BridgeError("invalid_argument", f"{to_json(given)} is outside `file_roots`. Use a path in {allowed}.")
    return path


def save(path: Path, data: bytes) -> str:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_private(path, data)
    except OSError as error:
        message = f"{to_json(str(path))} cannot be written: {error.strerror}. Choose another path."
        raise BridgeError("invalid_argument", message) from None
    return f"saved {to_json(str(path))} ({len(data)} bytes)"


async def _screenshot(client: Client, tool: str, arguments: dict[str, Any]) -> Reply:
    if arguments.get("path") is None:
        return await client.forward(tool, arguments)
    find_tool(tool).parse(arguments)
    path = permitted_path(client.settings, str(arguments["path"]))
    image_format = arguments.get("format") or ("png" if path.suffix.lower() == ".png" else "jpeg")
    reply = await client.forward(tool, {**arguments, "path": None, "format": image_format})
    if reply.is_error:
        return reply
    return Reply.of_text(f"{reply.text}\n{save(path, base64.b64decode(reply.content[-1]['data']))}")


FILE_TOOLS: dict[str, Callable[[Client, str, dict[str, Any]], Awaitable[Reply]]] = {"screenshot": _screenshot}
