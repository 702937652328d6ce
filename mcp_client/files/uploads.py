"""Sends the user's files to a page, in pieces, so that no process holds a whole one."""

import asyncio
import base64
import mimetypes
import os
import secrets
import stat
from pathlib import Path
from typing import Any

from bridge.shared.errors import BridgeError
from bridge.shared.limits import MIB
from bridge.shared.reply import Reply, to_json
from bridge.tools.arguments import TargetArgs
from bridge.tools.files import UploadArgs
from bridge.tools.registry import find_tool
from mcp_client.files.paths import permitted_path
from mcp_client.files.transfer import Forwarder, Transfer

PIECE_BYTES = 2 * MIB
UPLOAD_BYTES = 512 * MIB
# `mimetypes` lacks these, or reports them as an encoding and not as a type.
_TYPES = {".gz": "application/gzip", ".tgz": "application/gzip", ".bz2": "application/x-bzip2", ".md": "text/markdown"}
_TYPES |= {".xz": "application/x-xz", ".webp": "image/webp"}


def _unreadable(path: Path, why: str | None) -> BridgeError:
    return BridgeError("invalid_argument", f"{to_json(str(path))} cannot be uploaded: {why}. Pass a file's path.")


def _describe(path: Path, given: str) -> dict[str, Any]:
    try:
        status = path.stat()
    except OSError as error:
        raise _unreadable(path, error.strerror) from None
    if not stat.S_ISREG(status.st_mode):
        raise _unreadable(path, "it is a folder" if path.is_dir() else "it is not a regular file")
    if not os.access(path, os.R_OK):
        raise _unreadable(path, "it is not readable")
    # A symbolic link is uploaded under its own name.
    name = Path(given).name
    suffix = Path(name).suffix.lower()
    kind = _TYPES.get(suffix) or mimetypes.guess_type(f"file{suffix}")[0] or "application/octet-stream"
    return {"name": name, "type": kind, "size": status.st_size, "lastModified": int(status.st_mtime * 1000)}


def _read_piece(path: Path, offset: int, length: int) -> str:
    try:
        with path.open("rb") as file:
            file.seek(offset)
            data = file.read(length)
    except OSError as error:
        raise _unreadable(path, error.strerror) from None
    if len(data) != length:
        raise _unreadable(path, "it changed while it was being read")
    return base64.b64encode(data).decode()


async def upload(client: Forwarder, tool: str, arguments: dict[str, Any]) -> Reply:
    args = UploadArgs.model_validate(find_tool(tool).parse(arguments))
    if not args.files:
        return await client.forward(tool, arguments)
    paths = [permitted_path(client.settings, given) for given in args.files]
    contents = [_describe(path, given) for path, given in zip(paths, args.files, strict=True)]
    if sum(content["size"] for content in contents) > UPLOAD_BYTES:
        raise BridgeError("too_large", f"the files are over {UPLOAD_BYTES // MIB} MiB together. Upload less at a time.")

    transfer = Transfer(client, args)
    where = args.model_dump(include=set(TargetArgs.model_fields), by_alias=True, exclude_none=True)
    upload_id, inline_bytes_left = secrets.token_hex(8), PIECE_BYTES
    for index, (path, content) in enumerate(zip(paths, contents, strict=True)):
        if (size := content["size"]) <= inline_bytes_left:
            content["data"] = await asyncio.to_thread(_read_piece, path, 0, size)
            inline_bytes_left -= size
            continue
        for offset in range(0, size, PIECE_BYTES):
            data = await asyncio.to_thread(_read_piece, path, offset, min(PIECE_BYTES, size - offset))
            piece = {"upload": upload_id, "count": len(paths), "file": index, "data": data}
            # Every later piece goes to the same tab, whichever becomes the current one meanwhile.
            where |= await transfer.step("upload_piece", where | piece)
    sources = [str(Path(given).expanduser().absolute()) for given in args.files]
    read = {"files": None, "sources": sources, "contents": contents, "upload": upload_id}
    return await transfer.send(tool, arguments | where | read)
