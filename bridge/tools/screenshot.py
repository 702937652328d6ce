"""Pictures of a tab, in which one pixel is one CSS pixel."""

import asyncio
import base64
from typing import Literal

from pydantic import Field

from bridge.errors import BridgeError
from bridge.fitting import count_fitting
from bridge.reply import Reply, image_part
from bridge.tab import Tab
from bridge.tools.arguments import TargetArgs
from bridge.tools.registry import page_tool

MAX_SIDE = 2000
# Beyond this a page shrinks to an unreadable strip, and browsers fail to draw it.
MAX_PAGE_HEIGHT = 30_000
MARK_CHARS = 10_000


class ScreenshotArgs(TargetArgs):
    full_page: bool = False
    annotate: bool = Field(False, description="Draw refs and list them")
    grid: bool = Field(False, description="Draw a 100 px grid")
    format: Literal["jpeg", "png"] = "jpeg"
    quality: int = Field(75, ge=1, le=100)
    max_width: int = Field(MAX_SIDE, ge=16)
    path: str | None = Field(None, description="Save here instead")


@page_tool("screenshot", "Picture the viewport, a target or the full page. 1 px is 1 unit of x,y.", read_only=True)
async def screenshot(tab: Tab, args: ScreenshotArgs) -> Reply:
    from bridge.pictures import Box, Picture

    if args.path is not None:
        raise BridgeError("invalid_argument", "the bridge opens no path for a caller. Save the image in the result.")
    target = args.target()
    if target and args.full_page:
        raise BridgeError("invalid_argument", "`fullPage` and a target exclude each other. Pass one.")
    command = {"target": target, "fullPage": args.full_page, "annotate": args.annotate}
    encoding = {"format": args.format, "quality": args.quality, "maxSide": MAX_SIDE, "maxHeight": MAX_PAGE_HEIGHT}
    shot = await tab.send("screenshot", command | encoding)

    picture = Picture(base64.b64decode(shot["data"]), shot.get("area"), shot.get("keep"))
    keep = picture.keep
    picture.shrink_to(min(args.max_width, MAX_SIDE), MAX_SIDE)
    marks = [mark for mark in shot["marks"] if Box(**mark["box"]).meets(keep)]
    picture.marks = [(mark["ref"], Box(**mark["box"])) for mark in marks]
    picture.grid = args.grid
    data = picture.untouched() or await asyncio.to_thread(picture.render, args.format, args.quality)

    width, height = picture.size
    lines = [f"{width}x{height} px"]
    if picture.scale < 1:
        lines[0] += f", shrunk by {picture.scale:.4g}: multiply image pixels by {1 / picture.scale:.4g} for CSS pixels"
    if round(keep.x) or round(keep.y):
        lines[0] += f"; its top left corner is at x={keep.x:.0f}, y={keep.y:.0f} of the viewport"
    if shot.get("fullHeight", 0) > MAX_PAGE_HEIGHT:
        lines.append(f"only the first {MAX_PAGE_HEIGHT} of {shot['fullHeight']:.0f} px; scroll to take the rest")
    reply = tab.reply("\n".join(lines + _listed([mark["line"] for mark in marks])))
    reply.content.append(image_part(data, f"image/{args.format}"))
    return reply


def _listed(lines: list[str]) -> list[str]:
    if (count := count_fitting(lines, MARK_CHARS)) < len(lines):
        return [*lines[:count], f"{len(lines) - count} more refs are drawn; a snapshot lists them"]
    return lines
