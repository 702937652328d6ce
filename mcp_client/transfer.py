"""A tool call that takes many requests, because a file travels in pieces."""

from __future__ import annotations

import json
import time
from typing import TYPE_CHECKING, Any

from bridge.errors import BridgeError
from bridge.reply import Reply
from bridge.tools.arguments import BrowserArgs

if TYPE_CHECKING:
    from mcp_client.client import Client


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
