"""Turns what frames report as changed into `+`, `~` and `-` lines."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import TypedDict

KeyedLine = tuple[int, str]
_NOTE_ROOM = 60
_LONGEST_EXACT_DIFF = 2_000


class FrameChanges(TypedDict):
    """What `changes()` gives in a page. Lines of one element have one key."""

    before: list[KeyedLine]
    after: list[KeyedLine]
    altered: list[str]
    more: bool


def _marked(changes: FrameChanges) -> Iterator[str]:
    before, after = changes["before"], changes["after"]
    old, new = ([text for _, text in side] for side in (before, after))
    # Setting common lines aside keeps a long comparison from taking quadratic time.
    matcher = SequenceMatcher(None, old, new, autojunk=len(after) > _LONGEST_EXACT_DIFF)
    blocks = [block for block in matcher.get_opcodes() if block[0] != "equal"]
    gone: dict[int, list[int]] = {}
    for _, start, end, _, _ in blocks:
        for index in range(start, end):
            gone.setdefault(before[index][0], []).append(index)
    for _, _, _, start, end in blocks:
        for key, text in after[start:end]:
            # Another ref on the same element is another row of a virtual list, not a new state of the old one.
            if gone.get(key) and _ref(before[gone[key][0]][1]) == _ref(text):
                gone[key].pop(0)
                yield f"~ {text}"
            else:
                yield f"+ {text}"
    yield from (f"~ {text}" for text in changes["altered"])
    yield from (f"- {before[index][1]}" for index in sorted(index for left in gone.values() for index in left))


def _ref(line: str) -> str:
    return line.partition("]")[0] if line.startswith("[") else ""


def changed_lines(changes: Iterable[FrameChanges | None], max_chars: int) -> list[str]:
    """The changed lines of all frames within `max_chars`. What went away comes last, so it is the first to be cut."""
    frames = [frame for frame in changes if frame]
    lines = sorted((line for frame in frames for line in _marked(frame)), key=lambda line: line.startswith("-"))
    more = any(frame["more"] for frame in frames)
    if not more and sum(len(line) + 1 for line in lines) <= max_chars:
        return lines
    room = max_chars - _NOTE_ROOM
    kept = []
    for line in lines:
        if len(line) < room:
            kept.append(line)
            room -= len(line) + 1
        elif len(line) < max_chars // 4:
            break
    left = "more" if more else f"{len(lines) - len(kept)} more lines"
    return [*kept, f"{left} changed: take a snapshot"]
