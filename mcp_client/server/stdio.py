"""The process's stdin and stdout for the SDK's stdio transport.

The SDK's default hands every read, write and flush to a thread, which costs more than the rest of a short call.
"""

import asyncio
import os
import stat
import sys
from collections.abc import AsyncIterator
from typing import Any

from bridge.shared import limits


class _Lines:
    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader = reader

    async def __aiter__(self) -> AsyncIterator[str]:
        while line := await self._reader.readline():
            yield line.decode(errors="replace")


class _Output:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer

    async def write(self, text: str) -> None:
        self._writer.write(text.encode())

    async def flush(self) -> None:
        await self._writer.drain()


async def standard_streams() -> tuple[Any, Any]:
    """Arguments for `stdio_server`. An event loop can watch only pipes and sockets, and on Windows not even those."""
    modes = [os.fstat(descriptor).st_mode for descriptor in (0, 1)]
    if sys.platform == "win32" or not all(stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode) for mode in modes):
        return None, None
    loop = asyncio.get_running_loop()
    # A request over our own limit must still be read, to be refused with a reason.
    reader = asyncio.StreamReader(limit=64 * limits.REQUEST_BYTES)
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(os.dup(0), "rb", 0))
    transport, protocol = await loop.connect_write_pipe(
        lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), os.fdopen(os.dup(1), "wb", 0)
    )
    # Nothing that we print, or start, may reach the host's pipe.
    os.dup2(2, 1)
    return _Lines(reader), _Output(asyncio.StreamWriter(transport, protocol, None, loop))
