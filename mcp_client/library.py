"""`cua` in the user's own Python program."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bridge.settings import load_settings
from mcp_client.client import Client
from repl.api.cua import Cua
from repl.api.link import Link


@asynccontextmanager
async def connect(session: str | None = None) -> AsyncIterator[Cua]:
    """A session, starting the bridge if need be. Its tabs are released on leaving, unless it has a name.

    Nothing is printed: observations are only returned.
    """
    async with Client(load_settings(), session=session) as client:
        yield Cua(Link(client.call, show=None))
