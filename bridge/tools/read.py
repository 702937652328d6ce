"""`read`: the rendered page as Markdown."""

import asyncio
import re
from collections import deque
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


class _Converter:
    """A pager's source: converts the next part of a page's HTML."""

    def __init__(self, parts: list[Any], main: bool, marked: bool) -> None:
        self._parts = deque(parts)
        self._main = main
        self._extract = main and not marked and len(parts) == 1

    async def __call__(self, tab: Tab, chars: int) -> str | None:
        if not self._parts:
            return None
        split = self._parts.popleft()["split"] if _is_split(self._parts[0]) else None
        parts = []
        while self._parts and not _is_split(self._parts[0]):
            parts.append(self._parts.popleft())
        text = await asyncio.to_thread(_convert, await _with_frames(tab, parts, self._main), self._extract)
        if split == "table":
            # The rest of a table was converted as a new one, with a rule under its first row.
            return re.sub(r"\n\|( --- \|)+", "", text, count=1)
        return f"\n{text}" if split == "" else text


def _is_split(part: str | dict[str, Any]) -> bool:
    return isinstance(part, dict) and "split" in part


@page_tool("read", "The page's text as Markdown, for reading rather than acting. A target scopes it.", read_only=True)
async def read(tab: Tab, args: ReadArgs) -> str:
    if args.cursor:
        return await resume(tab, args.cursor, args.max_chars)
    target = args.target()
    main = args.mode == "main" and not target
    answer = await tab.page("renderedHtml", {"main": main, "inParts": True}, frame_id=args.frame_id, target=target)
    source = _Converter(answer["parts"], main, bool(answer.get("marked")))
    pager = Pager(answer.get("frameId", args.frame_id) or 0, answer["document"], source=source, quoted=False)
    return await pager.page(tab, args.max_chars) or "(no text is shown)"
