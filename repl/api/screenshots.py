"""`screenshot` of a page or a locator."""

import asyncio
import base64
from pathlib import Path
from typing import Any

from repl.api.caller import TabCaller
from repl.api.options import ScreenshotOptions, limit_of
from repl.api.paths import absolute_path


async def take_screenshot(tab: TabCaller, options: ScreenshotOptions, **area: Any) -> bytes:
    given = options.get("path")
    path = None if given is None else absolute_path(given)
    is_jpeg = path is not None and path.lower().endswith((".jpg", ".jpeg"))
    reply = await tab.reply(
        "screenshot",
        format=options.get("type") or ("jpeg" if is_jpeg else "png"),
        quality=options.get("quality"),
        path=path,
        timeoutMs=limit_of(tab, options),
        **area,
    )
    if path is None:
        return base64.b64decode(reply.content[-1]["data"])
    return await asyncio.to_thread(Path(await tab.caller.check_path(path)).read_bytes)
