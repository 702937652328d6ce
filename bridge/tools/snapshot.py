"""`snapshot`: the page as lines, stitched from its frames."""

import sys
from collections import deque
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from bridge.changes import FrameChanges, changed_lines
from bridge.errors import BridgeError
from bridge.frames import frames_among, reason_for, silent_frames
from bridge.paging import DEFAULT_CHARS, Pager, resume
from bridge.reply import to_json
from bridge.tab import Tab
from bridge.tools.arguments import MaxChars, Target, TargetArgs
from bridge.tools.registry import page_tool


class SnapshotArgs(TargetArgs):
    find: str | None = Field(None, description="Text to search the whole page for")
    mode: Literal["full", "interactive", "surface"] = Field("full", description="surface: what is in view, with boxes")
    diff: bool = Field(False, description="Only changes since the last snapshot")
    max_chars: MaxChars = DEFAULT_CHARS
    cursor: str | None = None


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


class _Stitcher:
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
        inner = _Stitcher(self._request)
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
    pager = await _Stitcher({"mode": "full", "baseline": True}).start(tab, max_chars, 0)
    return await pager.page(tab, max_chars)


async def _changes_within(tab: Tab, answer: dict[str, Any]) -> list[FrameChanges | None]:
    """The changes of one frame and of those inside it. A frame that is new, or on a new page, is all new."""
    changes = [answer["changes"]]
    silent = await silent_frames(tab, frames_among(answer["frames"]))
    for frame in answer["frames"]:
        frame_id = frame["frameId"]
        if frame_id in silent:
            note = f"{frame['line']} ({silent[frame_id]})"
            changes.append(FrameChanges(before=[], after=[], altered=[note], more=False))
        elif inner := await tab.page("snapshotChanges", frame_id=frame_id):
            changes += await _changes_within(tab, inner)
        else:
            pager = await _Stitcher({"mode": "full", "baseline": True}).start(tab, DEFAULT_CHARS, frame_id)
            await pager.fill(tab, DEFAULT_CHARS)
            lines = [(0, line.lstrip()) for line in pager.text.split("\n") if line]
            changes.append(FrameChanges(before=[], after=lines, altered=[], more=pager.source is not None))
    return changes


async def _diff(tab: Tab, args: SnapshotArgs) -> str | None:
    if args.target() or args.find or args.mode == "surface":
        raise BridgeError("invalid_argument", "`diff` covers the whole page. Leave out the target, `find` and surface.")
    answer = await tab.page("snapshotChanges", frame_id=args.frame_id)
    if answer is None:
        return None
    lines = changed_lines(await _changes_within(tab, answer), sys.maxsize)
    if args.mode == "interactive":
        lines = [line for line in lines if line[2] == "[" or line[1] != " "]
    pager = Pager(args.frame_id or 0, answer["document"], "\n".join(lines))
    return await pager.page(tab, args.max_chars) or "no change"


@page_tool(
    "snapshot",
    "The page as lines, with [refs] to act on, starting with what is in view. A target scopes it.",
    read_only=True,
)
async def snapshot(tab: Tab, args: SnapshotArgs) -> str:
    if args.cursor:
        return await resume(tab, args.cursor, args.max_chars)
    if args.diff and (changes := await _diff(tab, args)):
        return changes
    target, query = args.target(), (args.find or "").strip()
    stitcher = _Stitcher({"mode": args.mode, "find": query, "baseline": not (target or query)})
    pager = await stitcher.start(tab, args.max_chars, args.frame_id, target)
    if text := await pager.page(tab, args.max_chars):
        return text
    return f"no match for {to_json(query[:200])}" if query else "nothing is shown" + " in this target" * bool(target)
