"""One run of a routine from the shell."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from bridge.shared.settings import load_settings
from mcp_client.cli.output import say, warn
from mcp_client.client import Client

# 2 is for a mistake in the command line. A signal's number is added to the last, as shells do.
EXIT_FAILED, EXIT_NEEDS_A_LOOK, EXIT_BUSY, EXIT_SIGNAL = 1, 3, 4, 128


def run_once(name: str, args: Mapping[str, str], browser: str | None, video: Path | None) -> int:
    # A named session keeps its tabs after this process, for `resume`.
    session = f"routine-{secrets.token_hex(4)}"
    return asyncio.run(_call(session, {"action": "run", "name": name, "args": args, "browser": browser}, video))


def resume_run(session: str, *, retry: bool | None) -> int:
    return asyncio.run(_call(session, {"action": "resume", "retry": retry}, None))


async def _call(session: str, arguments: dict[str, Any], video: Path | None) -> int:
    how_to_resume = f"To resume (--retry or --done sets `retry`): browser-bridge routine resume {session}"
    async with Client(load_settings(), session=session, label="routine") as client:
        async with filming(client, video, arguments.get("browser")):
            try:
                reply = await client.call("routine", arguments)
            except asyncio.CancelledError:
                warn(f"Interrupted, and its last step may have happened. Look at its tab. {how_to_resume}")
                raise
            (warn if reply.is_error else say)(reply.text)
        if reply.error_code == "routine_stopped":
            warn(how_to_resume)
            return EXIT_NEEDS_A_LOOK
        if not reply.is_error or arguments["action"] == "run":
            await client.release()
    return EXIT_FAILED if reply.is_error else 0


@asynccontextmanager
async def filming(client: Client, path: Path | None, browser: str | None) -> AsyncIterator[None]:
    """A video that cannot be saved is only warned of: the exit code has to say whether the task was done."""
    if path is None:
        yield
        return
    where = {"browser": browser, "path": str(path)}
    (await client.call("screenshot", {"video": "start", "follow": True, **where})).or_raise()
    try:
        yield
    finally:
        reply = await client.call("screenshot", {"video": "stop", **where})
        (warn if reply.is_error else say)(f"video: {reply.text}")
