"""Cuts a long result into pages. The text is kept, so a cursor can be used again and loses or repeats nothing."""

import re
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from bridge.results.notices import TabKey
from bridge.shared.errors import BridgeError

DEFAULT_CHARS = 10_000
_KEPT_PAGERS = 8
_KEPT_CHARS = 6_000_000
_CUT_LINE_ROOM = len('\ncut: cursor="12345678-123456789"')
# However small `maxChars` is, a page holds this much, so that paging always gets on.
_LEAST_ROOM = 40 + _CUT_LINE_ROOM
_CURSOR = re.compile(r"([0-9a-f]{8})-([0-9]{1,12})")
_ESCAPE = re.compile(r"\\(?:u[0-9a-f]{4}|.)")
_LIKE_OURS = re.compile(
    r"^(?=[ \t]*(?:tab \d|cut:|note:|new tab \d|navigated to |dialog \w+ \"|download \"|(?:[-+~] )?\[\d+\] \w))", re.M
)


class PagedTab(Protocol):
    """What paging needs of a tab. `pagers` are its session's."""

    key: TabKey
    pagers: dict[str, "Pager[Any]"]

    def heading(self) -> str: ...

    async def document_token(self, frame_id: int) -> str: ...


Tab = TypeVar("Tab", bound=PagedTab)


def escape_lookalikes(text: str) -> str:
    """Put a backslash before each line of unquoted page text that could pass for a line of a result."""
    return _LIKE_OURS.sub(r"\\", text)


@dataclass
class Pager(Generic[Tab]):
    frame_id: int
    document: str
    text: str = ""
    # Gives the next lines, about as many characters as asked for, or None at the end.
    source: Callable[[Tab, int], Awaitable[str | None]] | None = None
    # Whether page text is in JSON strings, which a cut inside a line must close and reopen.
    quoted: bool = True
    key: str = field(default_factory=lambda: secrets.token_hex(4))
    # How much text was let go from the start.
    dropped: int = 0
    tab: TabKey | None = None

    async def page(self, tab: Tab, max_chars: int, offset: int = 0) -> str:
        pagers = tab.pagers
        # If the source fails halfway some lines may be lost, and then no cursor must lead past them.
        pagers.pop(self.key, None)
        start = offset - self.dropped
        await self.fill(tab, start + max(max_chars, _LEAST_ROOM))
        room = max(max_chars - len(tab.heading()) - 1, _LEAST_ROOM)
        opening = self._opening(start)
        room -= len(opening)
        if self.source is None and len(self.text) - start <= room:
            text = opening + self.text[start:]
        else:
            piece, end = self._cut(start, room - _CUT_LINE_ROOM)
            text = f'{opening}{piece}\ncut: cursor="{self.key}-{end + self.dropped}"'
        if offset or len(opening) + len(self.text) - start != len(text) or self.source:
            self._keep(tab, start)
        return text

    async def is_current(self, tab: Tab) -> bool:
        return await tab.document_token(self.frame_id) == self.document

    async def fill(self, tab: Tab, length: int) -> None:
        blocks = [self.text] if self.text else []
        missing = length - len(self.text)
        while self.source and missing > 0:
            block = await self.source(tab, missing)
            if block is None:
                self.source = None
            elif block:
                blocks.append(block)
                missing -= len(block) + 1
        self.text = "\n".join(blocks)

    def _in_string(self, index: int) -> bool:
        before = self.text[self.text.rfind("\n", 0, index) + 1 : index]
        return self.quoted and _ESCAPE.sub("", before).count('"') % 2 == 1

    def _opening(self, start: int) -> str:
        if self.quoted:
            return '"' if self._in_string(start) else ""
        return "\\" if _LIKE_OURS.match(self.text[start : start + 200]) else ""

    def _cut(self, start: int, room: int) -> tuple[str, int]:
        """The text up to the last line break that fits, or part of a line that is too long; and where to go on."""
        end = self.text.rfind("\n", start, start + room + 1)
        if end > start:
            return self.text[start:end], end + 1
        end = start + room - 1
        space = self.text.rfind(" ", start + room // 2, end)
        if space > 0:
            end = space + 1
        elif self.quoted:
            escapes = _ESCAPE.finditer(self.text, start, end + 6)
            end = next((escape.start() for escape in escapes if escape.start() < end < escape.end()), end)
        return self.text[start:end] + '"' * self._in_string(end), end

    def _keep(self, tab: Tab, start: int) -> None:
        if len(self.text) > _KEPT_CHARS:
            spare = self.text.rfind("\n", 0, start) + 1
            self.text, self.dropped = self.text[spare:], self.dropped + spare
        self.tab = tab.key
        pagers = tab.pagers
        while pagers and (
            len(pagers) >= _KEPT_PAGERS or sum(len(one.text) for one in (self, *pagers.values())) > _KEPT_CHARS
        ):
            del pagers[next(iter(pagers))]
        pagers[self.key] = self


async def resume(tab: PagedTab, cursor: str, max_chars: int) -> str:
    """The page that `cursor` stands for."""
    match = _CURSOR.fullmatch(cursor)
    pager = tab.pagers.get(match[1]) if match else None
    if not match or not pager or not 0 <= int(match[2]) - pager.dropped <= len(pager.text):
        raise BridgeError("invalid_argument", "this cursor is unknown or has expired. Start again without one.")
    if pager.tab and pager.tab != tab.key:
        raise BridgeError("invalid_argument", f"this cursor belongs to tab {pager.tab[1]}. Pass that `tabId` with it.")
    if not await pager.is_current(tab):
        raise BridgeError("stale_ref", "the tab has left the page that this cursor was for. Start again without one.")
    return await pager.page(tab, max_chars, int(match[2]))
