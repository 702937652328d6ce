"""One snapshot from those of a page's frames."""

from collections import deque
from dataclasses import dataclass

from bridge.protocol import reads
from bridge.protocol.reads import FramePlace, SnapshotBatch, SnapshotOptions
from bridge.protocol.values import Target
from bridge.results.navigation_bars import BarFilter
from bridge.results.paging import DEFAULT_CHARS, Pager
from bridge.shared.errors import BridgeError
from bridge.tools.support.frames import LOADING, reason_for, unreadable_frames
from bridge.tools.support.pdfs import shown_pdf_url
from bridge.tools.tab import Tab

_TABS_WITH_BARS = 50
# A bar is read to its end before any of it is shown, up to this length.
_LONGEST_BAR_CHARS = 50_000
_LEAST_BATCH_CHARS = 1000


@dataclass
class _Frame:
    """A frame whose lines belong here."""

    line: str
    frame_id: int
    indent: int
    place: FramePlace | None


@dataclass
class _Rest:
    """The part of a frame that has not been walked yet."""

    frame_id: int
    indent: int
    walk: int
    document: str


class SnapshotSource:
    """A pager's source: the lines of one frame, with those of each inner frame under its line."""

    def __init__(self, options: SnapshotOptions) -> None:
        self._options = options
        self._pending: deque[str | _Frame | _Rest] = deque()
        # What a search could not look through, in the frames that it has been to.
        self.unsearched: list[str] = []
        self.is_loading = False

    async def start(self, tab: Tab, max_chars: int, frame_id: int | None, target: Target | None = None) -> Pager[Tab]:
        batch = await tab.page(
            reads.SNAPSHOT({**self._options, "chars": max_chars, "place": None}), frame_id=frame_id, target=target
        )
        frame_id = batch.get("frameId", frame_id) or 0
        self.is_loading = bool(batch.get("loading"))
        await self._queue(tab, batch, frame_id, 0)
        return Pager(frame_id, batch["document"], source=self)

    async def __call__(self, tab: Tab, chars: int) -> str | None:
        match self._pending.popleft() if self._pending else None:
            case _Frame() as frame:
                return await self._enter(tab, frame, chars)
            case _Rest(frame_id, indent, walk, document):
                rest: reads.ContinueSnapshotArgs = {"walk": walk, "document": document, "chars": chars}
                batch = await tab.page(reads.CONTINUE_SNAPSHOT(rest), frame_id=frame_id)
                await self._queue(tab, batch, frame_id, indent)
                return ""
            case text:
                return text

    async def _enter(self, tab: Tab, frame: _Frame, chars: int) -> str:
        try:
            request: reads.SnapshotArgs = {**self._options, "chars": chars, "place": frame.place}
            batch = await tab.page(reads.SNAPSHOT(request), frame_id=frame.frame_id)
        except BridgeError as error:
            return f"{frame.line} ({reason_for(error, tab)})"
        if not (query := self._options.get("find")):
            is_loading = batch.get("loading") or frame.frame_id in tab.loading_frames
            await self._queue(tab, batch, frame.frame_id, frame.indent)
            return f"{frame.line} ({LOADING})" if is_loading else frame.line
        # A search shows a frame only if it, or one inside it, has a match.
        inner = SnapshotSource(self._options)
        inner.unsearched = self.unsearched
        await inner._queue(tab, batch, frame.frame_id, frame.indent)
        matches = ""
        while not matches and inner._pending:
            matches = await inner(tab, chars) or ""
        self._pending.extendleft(reversed([matches, *inner._pending]))
        return frame.line if matches or query.lower() in frame.line.lower() else ""

    async def _queue(self, tab: Tab, batch: SnapshotBatch, frame_id: int, indent: int) -> None:
        unreadable = await unreadable_frames(
            tab, (part["frameId"] for part in batch["parts"] if not isinstance(part, str))
        )
        self.unsearched += batch.get("unsearched", [])
        margin = " " * indent
        items: list[str | _Frame | _Rest] = []
        if count := batch.get("pageTools"):
            where = f" with `frameId` {frame_id}" if frame_id else ""
            items.append(
                f"{margin}the page offers {count} tool{'s' * (count != 1)} of its own; see `page_tools`{where}"
            )
        for part in batch["parts"]:
            if isinstance(part, str):
                items.append(margin + part.replace("\n", "\n" + margin) if indent else part)
            elif part["frameId"] is None or part["frameId"] in unreadable:
                items.append(f"{margin}{part['line']} ({unreadable[part['frameId']]})")
            else:
                items.append(_Frame(margin + part["line"], part["frameId"], indent + part["indent"], part.get("place")))
        if batch["walk"] is not None:
            items.append(_Rest(frame_id, indent, batch["walk"], batch["document"]))
        self._pending.extendleft(reversed(items))


class _WithoutRepeatedBars:
    """A pager's source."""

    def __init__(self, source: SnapshotSource, bars: BarFilter) -> None:
        self._source, self._bars = source, bars

    async def __call__(self, tab: Tab, chars: int) -> str | None:
        text = await self._source(tab, max(chars, _LEAST_BATCH_CHARS))
        if text is None:
            return self._bars.flush() or None
        done = self._bars.feed(text)
        return f"{done}\n{self._bars.flush()}".lstrip("\n") if self._bars.held_chars > _LONGEST_BAR_CHARS else done


async def page_snapshot(tab: Tab, max_chars: int = DEFAULT_CHARS) -> str:
    """The snapshot in the result of a navigation, without the line that names the tab."""
    by_tab = tab.call.state.bars
    bars = BarFilter(frozenset(by_tab.pop(tab.key, ())))
    by_tab[tab.key] = bars.lines
    if len(by_tab) > _TABS_WITH_BARS:
        del by_tab[next(iter(by_tab))]
    source = SnapshotSource({"mode": "full", "baseline": True})
    try:
        pager = await source.start(tab, max_chars, 0)
    except BridgeError as error:
        if error.code == "restricted_page" and await shown_pdf_url(tab, 0):
            return "the tab shows a PDF; `read` gives its text"
        raise
    pager.source = _WithoutRepeatedBars(source, bars)
    return await pager.page(tab, max_chars)
