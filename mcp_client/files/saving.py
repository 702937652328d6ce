"""Saves screenshots, PDFs, traces and HARs to the user's files."""

import base64
import json
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from bridge.shared.errors import BridgeError
from bridge.shared.home import replacing
from bridge.shared.reply import Reply, text_part, to_json
from bridge.shared.settings import Settings
from bridge.shared.version import VERSION
from bridge.tools.network import HAR_ENTRIES, NetworkArgs
from bridge.tools.recordings import PerformanceArgs, SavingArgs
from bridge.tools.registry import find_tool
from mcp_client.files.paths import permitted_path
from mcp_client.files.transfer import Forwarder, Transfer

# Hosts run read-only tools without asking, so these overwrite only a file of the type that they write.
_SUFFIXES = {
    "screenshot": (".png", ".jpg", ".jpeg"),
    "pdf": (".pdf",),
    "performance": (".json",),
    "video": (".webm",),
    "network": (".har",),
}


@contextmanager
def writing(path: Path, tool: str) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all. It is opened first, so that a bad path fails before a trace is stopped."""
    if path.exists() and not path.is_file():
        raise BridgeError("invalid_argument", f"{to_json(str(path))} is a folder or a device. Pass a file's path.")
    if path.exists() and path.stat().st_size and path.suffix.lower() not in _SUFFIXES[tool]:
        message = f"{to_json(str(path))} is another kind of file, and was not replaced. Choose another path."
        raise BridgeError("invalid_argument", message)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            yield file
    except OSError as error:
        message = f"{to_json(str(path))} cannot be written: {error.strerror}. Choose another path."
        raise BridgeError("invalid_argument", message) from None


def saved(path: Path) -> str:
    # The real path: the Microsoft Store's Python writes to a private copy of AppData, which other programs do not see.
    return f"saved {to_json(str(path.resolve()))} ({path.stat().st_size} bytes)"


def default_path(settings: Settings, suffix: str) -> str:
    folder = settings.file_roots[0] if settings.file_roots else Path(tempfile.gettempdir())
    return str(folder / f"browser-bridge-{secrets.token_hex(6)}{suffix}")


async def save_screenshot(client: Forwarder, tool: str, arguments: dict[str, Any]) -> Reply:
    if arguments.get("path") is None:
        return await client.forward(tool, arguments)
    find_tool(tool).parse(arguments)
    path = permitted_path(client.settings, str(arguments["path"]))
    image_format = arguments.get("format") or ("png" if path.suffix.lower() == ".png" else "jpeg")
    with writing(path, tool) as file:
        reply = (await client.forward(tool, {**arguments, "path": None, "format": image_format})).or_raise()
        file.write(base64.b64decode(reply.content[-1]["data"]))
    return Reply([text_part(f"{reply.text}\n{saved(path)}")], warnings=reply.warnings)


async def save_recording(client: Forwarder, tool: str, arguments: dict[str, Any]) -> Reply:
    args = SavingArgs.model_validate(find_tool(tool).parse(arguments))
    path = None if args.path is None else permitted_path(client.settings, args.path)
    if isinstance(args, PerformanceArgs) and args.action != "stop":
        remembered = {"path": None, "saveTo": str(path)} if path and args.action == "start" else {}
        return await client.forward(tool, arguments | remembered)

    transfer = Transfer(client, args)
    with ExitStack() as stack:
        file = stack.enter_context(writing(path, tool)) if path else None
        reply = (await transfer.send(tool, arguments | {"path": None})).or_raise()
        heading, stream = (part["text"] for part in reply.content)
        source = json.loads(stream)
        fallback = source.pop("saveTo", None) or default_path(client.settings, ".pdf" if tool == "pdf" else ".json")
        path = path or permitted_path(client.settings, fallback)
        file = file or stack.enter_context(writing(path, tool))
        while True:
            piece = await transfer.step("read_stream", source)
            file.write(base64.b64decode(piece["data"]))
            if piece["eof"]:
                break
    lines = filter(None, (heading, piece.get("findings"), saved(path)))
    return Reply([text_part("\n".join(lines))], warnings=reply.warnings)


async def save_har(client: Forwarder, tool: str, arguments: dict[str, Any]) -> Reply:
    if arguments.get("path") is None:
        return await client.forward(tool, arguments)
    args = NetworkArgs.model_validate(find_tool(tool).parse(arguments))
    path = permitted_path(client.settings, str(args.path))
    transfer = Transfer(client, args)
    with writing(path, tool) as file:
        reply = (await transfer.send(tool, arguments | {"path": None, "har": True})).or_raise()
        heading, listed = (part["text"] for part in reply.content)
        source = json.loads(listed)
        ids = source.pop("ids")
        entries = []
        for start in range(0, len(ids), HAR_ENTRIES):
            entries += await transfer.step("har_entries", source | {"ids": ids[start : start + HAR_ENTRIES]})
        creator = {"name": "browser-bridge", "version": VERSION}
        file.write(json.dumps({"log": {"version": "1.2", "creator": creator, "entries": entries}}, indent=1).encode())
    return Reply([text_part(f"{heading}\n{saved(path)} with {len(entries)} requests")], warnings=reply.warnings)
