"""A tool call that takes many requests, because a file travels in pieces."""

import json
import time
from typing import Any, Protocol

from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from bridge.shared.settings import Settings
from bridge.tools.arguments import BrowserArgs


class Forwarder(Protocol):
    """The part of `Client` that the file tools use."""

    settings: Settings

    async def forward(self, tool: str, arguments: dict[str, Any]) -> Reply: ...


class Transfer:
    """A deadline that the caller gave covers all the requests. Without one, each has the usual time."""

    def __init__(self, client: Forwarder, args: BrowserArgs) -> None:
        self._client = client
        self._limit_ms = min(filter(None, (args.timeout_ms, args.deadline_ms)), default=None)
        self._started = time.monotonic()

    async def send(self, tool: str, arguments: dict[str, Any]) -> Reply:
        if self._limit_ms is not None:
            left = round(self._limit_ms - (time.monotonic() - self._started) * 1000)
            if left < 1:
                message = f"the file was not transferred within {self._limit_ms} ms. Pass a longer `timeoutMs`."
                raise BridgeError("timeout", message)
            arguments = arguments | {"deadlineMs": left}
        return await self._client.forward(tool, arguments)

    async def step(self, tool: str, arguments: dict[str, Any]) -> Any:
        """The answer of a JSON tool."""
        return json.loads((await self.send(tool, arguments)).or_raise().text)
