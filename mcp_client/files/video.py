"""`screenshot` with `video`: saves a filmed tab to the user's file."""

import asyncio
import json
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply, to_json
from bridge.shared.settings import Settings
from bridge.tools.registry import find_tool
from bridge.tools.screenshot import ScreenshotArgs
from mcp_client.files.paths import permitted_path
from mcp_client.files.saving import default_path, save_screenshot, saved, writing
from mcp_client.files.transfer import Forwarder, Transfer

_ENDINGS = {
    "length": "note: filming ended at its limit of 10 minutes",
    "tab": "note: filming ended when the tab was closed or released",
}
_HIDDEN = "note: a part was not filmed, as it showed a page that is closed to agents, or the user had taken over"


async def save_screenshot_or_video(client: Forwarder, tool: str, arguments: dict[str, Any]) -> Reply:
    if arguments.get("video") is None:
        return await save_screenshot(client, tool, arguments)
    args = ScreenshotArgs.model_validate(find_tool(tool).parse(arguments))
    if not find_spec("av"):
        remedy = 'Install it beside browser-bridge with `pip install "browser-bridge[video]"` or `pip install av`.'
        raise BridgeError("unsupported", f"a video needs PyAV, which is not installed. {remedy}")
    path = None if args.path is None else video_path(client.settings, args.path)
    if args.video == "start":
        return await client.forward(tool, arguments | {"path": None, "saveTo": path and str(path)})

    from mcp_client.files.webm import WebmWriter

    transfer = Transfer(client, args)
    with ExitStack() as stack:
        file = stack.enter_context(writing(path, "video")) if path else None
        stopped = json.loads((await transfer.send(tool, arguments | {"path": None})).or_raise().text)
        path = path or video_path(client.settings, stopped["saveTo"] or default_path(client.settings, ".webm"))
        file = file or stack.enter_context(writing(path, "video"))
        writer = stack.enter_context(closing(WebmWriter(file, stopped["maxWidth"])))
        piece = {"browser": stopped["browser"], "video": stopped["video"], "offset": 0}
        while frames := await transfer.step("read_video", piece):
            await asyncio.to_thread(writer.add, frames)
            piece["offset"] += len(frames)
        if not writer.size:
            cause = "nothing was filmed, as no page that is open to agents was drawn. No file was written."
            raise BridgeError("not_found", f"{cause} Start again in a tab that `screenshot` can picture.")
    lines = [f"{saved(path)}: {writer.ms / 1000:.1f} s, {writer.size[0]}x{writer.size[1]} px"]
    lines += filter(None, [_ENDINGS.get(stopped["endedBy"]), stopped["hidden"] and _HIDDEN])
    return Reply.of_text("\n".join(lines))


def video_path(settings: Settings, given: str) -> Path:
    path = permitted_path(settings, given)
    if path.suffix.lower() != ".webm":
        raise BridgeError("invalid_argument", f"a video is WebM, and {to_json(given)} is not. End `path` in .webm.")
    return path
