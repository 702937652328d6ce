"""A real stdio MCP client behind a blocking API."""

import base64
import json
import re
from contextlib import ExitStack, asynccontextmanager

from anyio.from_thread import start_blocking_portal
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


class ToolError(AssertionError):
    pass


def text_of(result):
    return "\n".join(part.text for part in result.content if part.type == "text")


def ref_of(snapshot, wanted):
    """The ref on the first line that contains `wanted`."""
    for line in snapshot.splitlines():
        if wanted in line and (refs := re.findall(r"\[(\d+)\]", line.partition(wanted)[0])):
            return int(refs[-1])
    raise AssertionError(f"no ref for {wanted!r} in:\n{snapshot}")


class Agent:
    def __init__(self, home, family=None, args=(), env=None, **session_options):
        self.home, self.family = home, family
        program, *arguments = home.command("mcp", *args)
        server = StdioServerParameters(command=program, args=arguments, env=home.env | (env or {}))

        @asynccontextmanager
        async def connect():
            with (home.path / "mcp-stderr.log").open("a") as log:
                async with stdio_client(server, log) as streams, ClientSession(*streams, **session_options) as session:
                    self.initialized = await session.initialize()
                    yield session

        self._stack = ExitStack()
        self.portal = self._stack.enter_context(start_blocking_portal())
        self.session = self._stack.enter_context(self.portal.wrap_async_context_manager(connect()))

    def start(self, tool, /, **arguments):
        """A future of the MCP result; cancelling it cancels the request."""
        return self.portal.start_task_soon(self.session.call_tool, f"browser_{tool}", arguments)

    def result(self, tool, /, **arguments):
        return self.start(tool, **arguments).result()

    def _succeeds(self, tool, arguments):
        result = self.result(tool, **arguments)
        if result.is_error:
            raise ToolError(text_of(result))
        return result

    def call(self, tool, /, **arguments):
        return text_of(self._succeeds(tool, arguments))

    def fails(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, f"{tool} succeeded:\n{text_of(result)}"
        return text_of(result)

    def json(self, tool, /, **arguments):
        return json.loads(self.call(tool, **arguments))

    def image(self, tool, /, **arguments):
        """The result's text and its last image's bytes."""
        result = self._succeeds(tool, arguments)
        return text_of(result), base64.b64decode([part for part in result.content if part.type == "image"][-1].data)

    def open(self, url, **arguments):
        """Returns the snapshot, and keeps the tab's id in `tab`."""
        text = self.call("open", url=url, **({"browser": self.family} if self.family else {}) | arguments)
        self.tab = int(text.split()[1])
        return text

    def evaluate(self, expression, **arguments):
        return self.json("evaluate", expression=expression, **arguments)

    def tools(self):
        return self.portal.call(self.session.list_tools).tools

    def close(self):
        self._stack.close()
