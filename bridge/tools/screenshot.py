"""Pictures of a tab, in which one pixel is one CSS pixel."""

import asyncio
import base64
from typing import Literal

from pydantic import Field

from bridge.protocol import commands
from bridge.results.truncation import count_fitting
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply, image_part
from bridge.tools.arguments import HIDDEN, TargetArgs
from bridge.tools.call import Call
from bridge.tools.registry import answer, tool
from bridge.tools.tab import Tab, require_current, use_tab
from bridge.tools.video import start_video, stop_video

MAX_SIDE = 2000
# Beyond this a page shrinks to an unreadable strip, and browsers fail to draw it.
MAX_PAGE_HEIGHT = 30_000
MARK_CHARS = 10_000
VIDEO_WIDTH = 1280


class ScreenshotArgs(TargetArgs):
    full_page: bool = False
    annotate: bool = Field(False, description="Draw refs and list them")
    grid: bool = Field(False, description="Draw a 100 px grid")
    format: Literal["jpeg", "png"] = "jpeg"
    quality: int = Field(75, ge=1, le=100)
    max_width: int = Field(MAX_SIDE, ge=16)
    path: str | None = Field(None, description="Save here instead")
    video: Literal["start", "stop"] | None = Field(None, description="Film the tab; stop saves a .webm")
    # The video shows whichever tab the session has last acted in, so it can start before there is one.
    follow: bool = Field(False, json_schema_extra=HIDDEN)
    # A path that was given at the video's start, which the bridge only hands back at the stop.
    save_to: str | None = Field(None, json_schema_extra=HIDDEN)


@tool("screenshot", "Picture the viewport, a target or the full page. 1 px is 1 unit of x,y.", read_only=True)
async def screenshot(call: Call, args: ScreenshotArgs) -> Reply:
    if args.path is not None:
        raise BridgeError("invalid_argument", "the bridge opens no path for a caller. Save the image in the result.")
    if args.video and (args.target() or args.full_page or args.annotate or args.grid):
        remedy = "Leave out the target, `fullPage`, `annotate` and `grid`."
        raise BridgeError("invalid_argument", f"a video shows the plain viewport. {remedy}")
    if args.video == "stop":
        return await stop_video(call, args)
    if args.video == "start":
        width = min(args.max_width, MAX_SIDE) if "max_width" in args.model_fields_set else VIDEO_WIDTH
        return await start_video(call, args, {"saveTo": args.save_to, "maxWidth": width}, follow=args.follow)
    async with use_tab(call, args.browser, args.tab_id) as tab:
        require_current(tab.browser, args.capabilities())
        return await answer(tab, _picture(tab, args))


async def _picture(tab: Tab, args: ScreenshotArgs) -> Reply:
    from bridge.results.pictures import Box, Picture

    target = args.target()
    if target and args.full_page:
        raise BridgeError("invalid_argument", "`fullPage` and a target exclude each other. Pass one.")
    command: commands.ScreenshotArgs = {
        "target": target,
        "fullPage": args.full_page,
        "annotate": args.annotate,
        "format": args.format,
        "quality": args.quality,
        "maxSide": MAX_SIDE,
        "maxHeight": MAX_PAGE_HEIGHT,
    }
    shot = await tab.send(commands.SCREENSHOT(command))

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
