"""`cua` in the user's own Python program."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing

from bridge.shared.reply import CallWarning, warning_line
from bridge.shared.settings import load_settings
from mcp_client.client import Client
from repl.api.caller import ToolCaller
from repl.api.cua import Cua


def _log_warning(warning: CallWarning) -> None:
    logging.getLogger("mcp_client").warning("%s", warning_line(warning))


@asynccontextmanager
async def connect(
    session: str | None = None, *, on_warning: Callable[[CallWarning], None] = _log_warning
) -> AsyncIterator[Cua]:
    """A session, starting the bridge if need be. Its tabs are released on leaving, unless it has a name.

    Observations are only returned, not printed. `on_warning` is called before the method that met the warning
    returns, so it may raise to stop the program there. By default warnings go to the logger `mcp_client`.
    """
    async with Client(load_settings(), session=session, label="Python") as client:
        caller = ToolCaller(client.call, client.check_path, show=None, warn=on_warning, subscribe=client.events)
        with closing(caller.events):
            yield Cua(caller)
