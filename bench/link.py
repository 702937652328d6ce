"""A connection to a stdio MCP server through the `mcp` SDK's client, the same for every contender."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

import mcp_types as types
import psutil
from mcp import ClientSession, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client

from bench.failure import Unconfirmed
from bridge.shared.reply import to_json

CALL_SECONDS = 120


@dataclass(frozen=True)
class Server:
    command: list[str]
    env: dict[str, str]
    # Where its log and its working folder go.
    folder: Path


@dataclass
class Link:
    session: ClientSession
    cwd: Path
    instructions: str
    tools: list[types.Tool]
    calls: int = 0
    result_chars: int = 0
    # Of the last result, in base64.
    images: list[str] = field(default_factory=list)
    # Gets each call and its result.
    transcript: TextIO | None = None

    async def call(self, tool: str, /, **arguments: Any) -> str:
        try:
            result = await self.session.call_tool(tool, arguments, CALL_SECONDS)
        except MCPError as error:
            raise Unconfirmed(f"{tool}: {error}") from None
        text = "\n".join(part.text for part in result.content if part.type == "text")
        self.images = [part.data for part in result.content if part.type == "image"]
        self.calls += 1
        self.result_chars += len(text)
        if self.transcript:
            print(f">>> {tool} {to_json(arguments)}\n{text}\n", file=self.transcript)
        if result.is_error:
            raise Unconfirmed(f"{tool}: {text[:400]}")
        return text

    def listing_chars(self) -> int:
        """What a host shows its model of the tools."""
        shown = {"name", "description", "input_schema"}
        return len(to_json([tool.model_dump(include=shown, by_alias=True) for tool in self.tools]))

    def process(self) -> psutil.Process:
        """The SDK keeps the process to itself, so it is known by its working folder."""
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                if self.cwd.samefile(child.cwd()):
                    return child
        raise Unconfirmed("the server's process is gone")


@asynccontextmanager
async def connect(server: Server) -> AsyncIterator[Link]:
    """Starts the server, and yields once it has listed its tools."""
    program, *arguments = server.command
    cwd = Path(tempfile.mkdtemp(dir=server.folder))
    parameters = StdioServerParameters(command=program, args=arguments, env=server.env, cwd=cwd)
    try:
        with (server.folder / "stderr.log").open("a") as log:
            async with stdio_client(parameters, log) as streams, ClientSession(*streams) as session:
                instructions = (await session.initialize()).instructions or ""
                listing = await session.list_tools()
                tools = listing.tools
                while listing.next_cursor:
                    listing = await session.list_tools(params=types.PaginatedRequestParams(cursor=listing.next_cursor))
                    tools += listing.tools
                yield Link(session, cwd, instructions, tools)
    except ExceptionGroup as group:
        # The SDK's task groups wrap whatever passes through them.
        error: Exception = group
        while isinstance(error, ExceptionGroup) and len(error.exceptions) == 1:
            error = error.exceptions[0]
        raise error from None


@asynccontextmanager
async def connect_many(server: Server, count: int) -> AsyncIterator[list[Link]]:
    """Starts them side by side. Each needs a task of its own, as the SDK's client ends in the task that began it."""
    started: asyncio.Queue[Link] = asyncio.Queue()
    done = asyncio.Event()

    async def hold() -> None:
        async with connect(server) as link:
            started.put_nowait(link)
            await done.wait()

    holders: asyncio.Future[Any] = asyncio.gather(*(hold() for _ in range(count)))
    links: asyncio.Future[Any] = asyncio.gather(*(started.get() for _ in range(count)))
    try:
        await asyncio.wait([holders, links], return_when=asyncio.FIRST_COMPLETED)
        yield links.result()
    finally:
        links.cancel()
        done.set()
        await holders
