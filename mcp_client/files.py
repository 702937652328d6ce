"""The user's files. The client reads and writes them; the bridge opens no path for a caller."""

from __future__ import annotations

import base64
import json
import secrets
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from bridge.errors import BridgeError
from bridge.reply import Reply, to_json
from bridge.settings import Settings
from bridge.tools.recordings import PerformanceArgs, SavingArgs
from bridge.tools.registry import find_tool
from mcp_client.paths import permitted_path
from mcp_client.transfer import Transfer
from mcp_client.uploads import upload

if TYPE_CHECKING:
    from mcp_client.client import Client


# Hosts let reading tools run unasked, so these replace only a file of their own kind.
_SUFFIXES = {"screenshot": (".png", ".jpg", ".jpeg"), "pdf": (".pdf",), "performance": (".json",)}


@contextmanager
def _writing(path: Path, tool: str) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all. It is opened first, so that a bad path costs no recording."""
    if path.exists() and not path.is_file():
        raise BridgeError("invalid_argument", f"{to_json(str(path))} is a folder or a device. Pass a file's path.")
    if path.exists() and path.stat().st_size and path.suffix.lower() not in _SUFFIXES[tool]:
        message = f"{to_json(str(path))} is another kind of file, and was not replaced. Choose another path."
        raise BridgeError("invalid_argument", message)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".writing-", delete=False) as file:
            partial = Path(file.name)
            try:
                yield file
                file.close()
                partial.replace(path)
            finally:
                file.close()
                partial.unlink(missing_ok=True)
    except OSError as error:
        message = f"{to_json(str(path))} cannot be written: {error.strerror}. Choose another path."
        raise BridgeError("invalid_argument", message) from None


def _saved(path: Path) -> str:
    return f"saved {to_json(str(path))} ({path.stat().st_size} bytes)"


def _spare_path(settings: Settings, suffix: str) -> str:
    folder = settings.file_roots[0] if settings.file_roots else Path(tempfile.gettempdir())
    return str(folder / f"browser-bridge-{secrets.token_hex(6)}{suffix}")


async def _screenshot(client: Client, tool: str, arguments: dict[str, Any]) -> Reply:
    if arguments.get("path") is None:
        return await client.forward(tool, arguments)
    find_tool(tool).parse(arguments)
    path = permitted_path(client.settings, str(arguments["path"]))
    image_format = arguments.get("format") or ("png" if path.suffix.lower() == ".png" else "jpeg")
    with _writing(path, tool) as file:
        reply = (await client.forward(tool, {**arguments, "path": None, "format": image_format})).or_raise()
        file.write(base64.b64decode(reply.content[-1]["data"]))
    return Reply.of_text(f"{reply.text}\n{_saved(path)}")


async def _recording(client: Client, tool: str, arguments: dict[str, Any]) -> Reply:
    args = SavingArgs.model_validate(find_tool(tool).parse(arguments))
    path = None if args.path is None else permitted_path(client.settings, args.path)
    if isinstance(args, PerformanceArgs) and args.action != "stop":
        remembered = {"path": None, "saveTo": str(path)} if path and args.action == "start" else {}
        return await client.forward(tool, arguments | remembered)

    transfer = Transfer(client, args)
    with ExitStack() as stack:
        file = stack.enter_context(_writing(path, tool)) if path else None
        heading, stream = (
            part["text"] for part in (await transfer.send(tool, arguments | {"path": None})).or_raise().content
        )
        source = json.loads(stream)
        earlier = source.pop("saveTo", None) or _spare_path(client.settings, ".pdf" if tool == "pdf" else ".json")
        path = path or permitted_path(client.settings, earlier)
        file = file or stack.enter_context(_writing(path, tool))
        while True:
            piece = await transfer.step("read_stream", source)
            file.write(base64.b64decode(piece["data"]))
            if piece["eof"]:
                break
    return Reply.of_text(f"{heading}\n{_saved(path)}")


FILE_TOOLS: dict[str, Callable[[Client, str, dict[str, Any]], Awaitable[Reply]]] = {
    "screenshot": _screenshot,
    "upload": upload,
    "pdf": _recording,
    "performance": _recording,
}
