"""Which session an MCP call belongs to: the connection's own, or that of one conversation in the host."""

import asyncio
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bridge.shared.errors import BridgeError
from bridge.shared.home import make_private_dir
from bridge.shared.settings import load_settings

if TYPE_CHECKING:
    from mcp_client.client import Client

ARGUMENT = "_conversation"
# A host's plugin cannot call us, so it names a folder in which it leaves a file for each conversation to release.
INBOX_VARIABLE = "BROWSER_BRIDGE_INBOX"
INBOX_SECONDS = 0.2


class Conversations:
    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled
        self._clients: dict[str | None, Client] = {}
        self._watcher: asyncio.Task[None] | None = None

    def client_for(self, arguments: dict[str, Any], label: str) -> "Client":
        """Takes the conversation out of `arguments`."""
        conversation = arguments.pop(ARGUMENT, None)
        if conversation is not None and not (self._enabled and isinstance(conversation, str)):
            raise BridgeError("invalid_argument", f"`{ARGUMENT}` is for a host plugin's connection. Leave it out.")
        if conversation is not None and not self._watcher and (inbox := os.environ.get(INBOX_VARIABLE)):
            self._watcher = asyncio.create_task(self._watch(Path(inbox)))
        if conversation not in self._clients:
            from mcp_client.client import Client

            self._clients[conversation] = Client(load_settings(), label=label)
        return self._clients[conversation]

    async def close(self) -> None:
        if self._watcher:
            self._watcher.cancel()
        await asyncio.gather(*(client.close() for client in self._clients.values()))

    async def _watch(self, inbox: Path) -> None:
        try:
            while True:
                # Created each time, as the system may clear out its temporary folder.
                for file in make_private_dir(inbox).glob("*.json"):
                    await self._release(**json.loads(file.read_bytes()))
                    file.unlink()
                await asyncio.sleep(INBOX_SECONDS)
        finally:
            with suppress(OSError):
                inbox.rmdir()

    async def _release(self, conversation: str, deleted: bool) -> None:
        if conversation not in self._clients:
            return
        if deleted:
            await self._clients.pop(conversation).close()
        else:
            await self._clients[conversation].release()
