"""Which session an MCP call belongs to: the connection's own, or that of one conversation in the host."""

import asyncio
from typing import TYPE_CHECKING, Any

from bridge.errors import BridgeError
from bridge.settings import load_settings

if TYPE_CHECKING:
    from mcp_client.client import Client

ARGUMENT = "_conversation"


class Conversations:
    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled
        self._clients: dict[str | None, Client] = {}

    def client_for(self, arguments: dict[str, Any], label: str) -> "Client":
        """Takes the conversation out of `arguments`."""
        conversation = arguments.pop(ARGUMENT, None)
        if conversation is not None and not (self._enabled and isinstance(conversation, str)):
            raise BridgeError("invalid_argument", f"`{ARGUMENT}` is for a host plugin's connection. Leave it out.")
        if conversation not in self._clients:
            from mcp_client.client import Client

            self._clients[conversation] = Client(load_settings(), label=label)
        return self._clients[conversation]

    async def close(self) -> None:
        await asyncio.gather(*(client.close() for client in self._clients.values()))
