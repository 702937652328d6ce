"""One snapshot from those of a page's frames."""

from collections import deque
from dataclasses import dataclass
from typing import Any

from bridge.errors import BridgeError
from bridge.frames import frames_among, reason_for, silent_frames
from bridge.paging import DEFAULT_CHARS, Pager
from bridge.tab import Tab
from bridge.tools.arguments import Target


@dataclass
class _Frame:
    """A frame whose lines belong here."""

    line: str
    frame_id: int
    indent: int
    place: dict[str, Any] | None


@dataclass
class _Rest:
    """The part of a frame that has not been walked yet."""

    frame_id: int
    indent: int
    request: dict[str, Any]


class Stitcher:
    """A pager's source: the lines of one frame, with those of each inner frame under its line."""

    def __init__(self, request: dict[str, Any]) -> None:
        self._request = request
        self._pending: deque[str | _Frame | _Rest] = deque()

    async def start(self, tab: Tab, max_chars: int, frame_id: int | None, target: Target | None = None) -> Pager:
        batch = await tab.page("snapshot", self._request | {"chars": max_chars}, frame_id=frame_id, target=target)
        frame_id = batch.get("frameId", frame_id) or 0
        await self._queue(tab, batch, frame_id, 0)
        return Pager(frame_id, batch["document"], source=self)

    async def __call__(self, tab: Tab, chars: int) -> str | None:
        match self._pending.popleft() if self._pending else None:
            case _Frame() as frame:
                return await self._enter(tab, frame, chars)
            case _Rest(frame_id, indent, request):
                batch = await tab.page("continueSnapshot", request | {"chars": chars}, frame_id=frame_id)
                await self._queue(tab, batch, frame_id, indent)
                return ""
            case text:
                return text

    async def _enter(self, tab: Tab, frame: _Frame, chars: int) -> str:
        try:
            request = self._request | {"chars": chars, "place": frame.place}
            batch = await tab.page("snapshot", request, frame_id=frame.frame_id)
        except BridgeError as error:
            return f"{frame.line} ({reason_for(error, tab)})"
        if not (query := self._request.get("find")):
            await self._queue(tab, batch, frame.frame_id, frame.indent)
            return frame.line
        # A search shows a frame only if it, or one inside it, has a match.
        inner = Stitcher(self._request)
        await inner._queue(tab, batch, frame.frame_id, frame.indent)
        matches = ""
        while not matches and inner._pending:
            matches = await inner(tab, chars) or ""
        self._pending.extendleft(reversed([matches, *inner._pending]))
        return frame.line if matches or query.lower() in frame.line.lower() else ""

    async def _queue(self, tab: Tab, batch: dict[str, Any], frame_id: int, indent: int) -> None:
        silent = await silent_frames(tab, frames_among(batch["parts"]))
        margin = " " * indent
        items: list[str | _Frame | _Rest] = []
        for part in batch["parts"]:
            if isinstance(part, str):
                items.append(margin + part.replace("\n", "\n" + margin) if indent else part)
            elif part["frameId"] in silent:
                items.append(f"{margin}{part['line']} ({silent[part['frameId']]})")
            else:
                items.append(_Frame(margin + part["line"], part["frameId"], indent + part["indent"], part.get("place")))
        if batch["walk"] is not None:
            items.append(_Rest(frame_id, indent, {"walk": batch["walk"], "document": batch["document"]}))
        self._pending.extendleft(reversed(items))


async def page_snapshot(tab: Tab, max_chars: int = DEFAULT_CHARS) -> str:
    """The default snapshot, without the line that names the tab."""
    pager = await Stitcher({"mode": "full", "baseline": True}).start(tab, max_chars, 0)
    return await pager.page(tab, max_chars)
