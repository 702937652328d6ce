"""A list or grid as one Markdown table, collected as far as it is read."""

import re

from bridge.protocol import reads
from bridge.protocol.values import Target
from bridge.results.paging import Pager
from bridge.tools.tab import Tab, require_current

# Characters that end a line for some readers, or drive a terminal.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def _line(cells: list[str]) -> str:
    return "| " + " | ".join(_CONTROL.sub(" ", cell).replace("|", r"\|") for cell in cells) + " |"


class _RowSource:
    """A pager's source."""

    def __init__(self, frame_id: int, width: int) -> None:
        self._frame_id, self._width = frame_id, width
        self._walk: int | None = None
        self._count = 0

    def lines(self, batch: reads.Rows) -> list[str]:
        self._walk = batch["walk"]
        self._count += len(batch["rows"])
        lines = [_line(row + [""] * (self._width - len(row))) for row in batch["rows"]]
        if self._walk is not None:
            return lines
        missing = f"; the page says that there are {total}" if (total := batch["total"] or 0) > self._count else ""
        return [*lines, "", f"({self._count} row{'s' * (self._count != 1)}{missing})"]

    async def __call__(self, tab: Tab, chars: int) -> str | None:
        if self._walk is None:
            return None
        tab.acts = True
        request: reads.CollectRowsArgs = {"walk": self._walk, "chars": chars}
        return "\n".join(self.lines(await tab.page(reads.COLLECT_ROWS(request), frame_id=self._frame_id, refs=False)))


async def read_rows(tab: Tab, target: Target | None, frame_id: int | None, max_chars: int) -> str:
    require_current(tab.browser, ["rows"])
    # It scrolls the page, which another session must not do meanwhile.
    tab.acts = True
    batch = await tab.page(reads.COLLECT_ROWS({"chars": max_chars}), frame_id=frame_id, target=target)
    header = batch["header"] or []
    if not (width := max(map(len, [header, *batch["rows"]]))):
        return "(no rows are shown; pass the list or grid as the target)"
    frame_id = batch.get("frameId", frame_id) or 0
    source = _RowSource(frame_id, width)
    lines = [_line(header + [""] * (width - len(header))), _line(["---"] * width), *source.lines(batch)]
    pager = Pager(frame_id, batch["document"], "\n".join(lines), source=source, quoted=False)
    return await pager.page(tab, max_chars)
