"""`call`: one tool from the shell."""

import asyncio
import json
import sys
from typing import Any

from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from bridge.shared.settings import load_settings
from bridge.tools.registry import PREFIX
from mcp_client.cli.output import save_image, say, warn
from mcp_client.client import Client


def call_tool(tool: str, arguments: str, session: str | None) -> int:
    if session == "":
        raise BridgeError("invalid_argument", "--session is empty. Give it a name, or leave it out.")
    reply = asyncio.run(_call(tool.removeprefix(PREFIX), _parse(arguments), session))
    write = warn if reply.is_error else say
    for part in reply.content:
        write(part["text"] if part["type"] == "text" else f"image: {save_image(part)}")
    return int(reply.is_error)


def _parse(arguments: str) -> dict[str, Any]:
    remedy = """Quote an object for your shell, like '{"url": "https://example.com"}', or pass - and use stdin."""
    try:
        parsed = json.loads(sys.stdin.buffer.read() if arguments == "-" else arguments)
    except (ValueError, RecursionError) as error:
        raise BridgeError("invalid_argument", f"The arguments are not JSON ({error}). {remedy}") from None
    if not isinstance(parsed, dict):
        raise BridgeError("invalid_argument", f"The arguments are not a JSON object. {remedy}")
    return parsed


async def _call(tool: str, arguments: dict[str, Any], session: str | None) -> Reply:
    async with Client(load_settings(), session=session, label=session or "shell") as client:
        return await client.call(tool, arguments)
