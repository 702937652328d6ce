"""Leaves out of a new page's snapshot the navigation bars that the last page had."""

import re

_BAR = re.compile(r" *(?:\[\d+\] )?(?:navigation|banner|complementary|contentinfo)\b(?! continued)")
_REF = re.compile(r"^ *(?:\[\d+\] )?")
# A short bar, such as that of a pagination, costs less than asking for it.
_SHORTEST_CHARS = 300
_SHARE_REPEATED = 0.7


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


class BarFilter:
    """Takes a snapshot's lines piece by piece. `lines` gathers those of its bars, for the next page's filter."""

    def __init__(self, known: frozenset[str]) -> None:
        self._known = known
        self.lines: set[str] = set()
        self._bar: list[str] = []

    def feed(self, text: str) -> str:
        """The lines that are final. Those of a bar are held back until it ends."""
        done = []
        for line in text.split("\n") if text else ():
            if self._bar and _indent(line) <= _indent(self._bar[0]):
                done.append(self.flush())
            (self._bar if self._bar or _BAR.match(line) else done).append(line)
        return "\n".join(done)

    @property
    def held_chars(self) -> int:
        return sum(map(len, self._bar))

    def flush(self) -> str:
        bar, self._bar = self._bar, []
        if not bar:
            return ""
        head, *items = bar
        self.lines.update(_REF.sub("", line) for line in items)
        new = [line for line in items if _REF.sub("", line) not in self._known]
        repeated = len(items) - len(new)
        if sum(map(len, items)) - sum(map(len, new)) < _SHORTEST_CHARS or repeated < _SHARE_REPEATED * len(items):
            return "\n".join(bar)
        margin = " " * (_indent(head) + 1)
        note = f"({repeated} lines as on the last page: act by name, or take a snapshot)"
        return "\n".join([f"{head} {note}", *(margin + line.lstrip(" ") for line in new)])
