"""The text of a PDF. PDFium runs in a process of its own, as a file from the web can crash it or keep it busy."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

from typing_extensions import TypedDict

from bridge.shared.errors import BridgeError

# A request to the bridge holds this much, however it is escaped.
_MOST_CHARS = 1_200_000
_PROGRAM = Path(__file__).with_name("pdf_extraction.py")


class PdfText(TypedDict):
    """`pages` are the first of `count`."""

    pages: list[str]
    count: int


async def pdf_text(source: bytes | Path, seconds: float) -> PdfText:
    path, data = ("", source) if isinstance(source, bytes) else (str(source), b"")
    command = [sys.executable, "-P", str(_PROGRAM), str(_MOST_CHARS), path]
    try:
        done = await asyncio.to_thread(subprocess.run, command, input=data, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise BridgeError("timeout", "the PDF was not read in time. Pass a longer `timeoutMs`.") from None
    match json.loads(done.stdout) if done.returncode == 0 else None:
        case {"pages": pages, "count": count}:
            return {"pages": pages, "count": count}
        case "locked":
            raise BridgeError("unsupported", "the PDF is locked with a password. Ask the user for an unlocked copy.")
        case "unreadable":
            cause = "this is not a PDF, or a damaged one"
            raise BridgeError("invalid_argument", f"{cause}. A server may have sent a login page in its place.")
    cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200] or f"status {done.returncode}"
    raise BridgeError("unsupported", f"PDFium failed on this PDF ({cause}). Open it, and take a `screenshot`.")
