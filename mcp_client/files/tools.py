"""The tools that name a file, each with the function that handles the file and forwards the rest of the call."""

from collections.abc import Awaitable, Callable
from typing import Any

from bridge.shared.reply import Reply
from mcp_client.files.pdfs import read_pdf
from mcp_client.files.saving import save_har, save_recording
from mcp_client.files.transfer import Forwarder
from mcp_client.files.uploads import upload
from mcp_client.files.video import save_screenshot_or_video

FILE_TOOLS: dict[str, Callable[[Forwarder, str, dict[str, Any]], Awaitable[Reply]]] = {
    "screenshot": save_screenshot_or_video,
    "read": read_pdf,
    "upload": upload,
    "network": save_har,
    "pdf": save_recording,
    "performance": save_recording,
}
