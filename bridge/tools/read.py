"""`read`: the rendered page as Markdown."""

import asyncio
from typing import Any, Literal

from pydantic import Field

from bridge.errors import BridgeError
from bridge.frames import frames_among, reason_for, silent_frames
from bridge.paging import DEFAULT_CHARS, Pager, resume
from bridge.tab import Tab
from bridge.tools.arguments import MaxChars, TargetArgs
from bridge.tools.registry import page_tool


class ReadArgs(TargetArgs):
    mode: Literal["main", "all"] = Field("main", description="main leaves out navigation and sidebars")
    max_chars: MaxChars = DEFAULT_CHARS
    cursor: str | None = None


async def _with_frames(tab: Tab, parts: list[Any], main: bool) -> str:
    silent = await silent_frames(tab, frames_among(parts))

    async def frame_html(frame_id: int | None) -> str:
        if frame_id in silent:
            return f"<p>(frame: {silent[frame_id]})</p>"
        try:
            answer = await tab.page("renderedHtml", {"main": main}, frame_id=frame_id, refs=False)
        except BridgeError as error:
            return f"<p>(frame: {reason_for(error, tab)})</p>"
        return f"<div>{await _with_frames(tab, answer['parts'], main)}</div>"

    return "".join([part if isinstance(part, str) else await frame_html(part["frameId"]) for part in parts])


def _convert(html: str, extract: bool) -> str:
    # Its libraries are slow to import, and most sessions never need them.
    from bridge.markdown import to_markdown

    return to_markdown(html, extract=extract)


@page_tool("read", "The page's text as Markdown, for reading rather than acting. A target scopes it.", read_only=True)
async def read(tab: Tab, args: ReadArgs) -> str:
    if args.cursor:
        return await resume(tab, args.cursor, args.max_chars)
    target = args.target()
    main = args.mode == "main" and not target
    answer = await tab.page("renderedHtml", {"main": main}, frame_id=args.frame_id, target=target)
    extract = main and not answer["marked"] and not frames_among(answer["parts"])
    text = await asyncio.to_thread(_convert, await _with_frames(tab, answer["parts"], main), extract)
    pager = Pager(answer.get("frameId", args.frame_id) or 0, answer["document"], text, quoted=False)
    return await pager.page(tab, args.max_chars) or "(no text is shown)"
