"""Turns what frames report as changed into `+`, `~` and `-` lines."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby

from bridge.protocol.values import FrameChanges

_NOTE_ROOM = 60
_LONGEST_EXACT_DIFF = 2_000
_LONGEST_REMOVED_RUN = 10
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_STATE = re.compile(r" (checked|pressed)\b")


def _marked(changes: FrameChanges, brief: bool) -> Iterator[str]:
    before, after = changes["before"], changes["after"]
    old, new = ([text for _, text in side] for side in (before, after))
    # Setting common lines aside keeps a long comparison from taking quadratic time.
    matcher = SequenceMatcher(None, old, new, autojunk=len(after) > _LONGEST_EXACT_DIFF)
    opcodes = matcher.get_opcodes()
    changed = [block for block in opcodes if block[0] != "equal"]
    redrawn = [block for block in opcodes if block[0] == "equal" and before[block[1]][0] != after[block[3]][0]]
    # Where nearly all is new, a text that the old content had too is part of the new, as under "Delete these?".
    is_new_content = _new_lines(redrawn) * 3 <= _new_lines(changed)
    blocks = sorted(changed + redrawn, key=lambda block: block[1:]) if is_new_content else changed
    gone: dict[int, list[int]] = {}
    for _, start, end, _, _ in blocks:
        for index in range(start, end):
            gone.setdefault(before[index][0], []).append(index)
    for _, _, _, start, end in blocks:
        for key, text in after[start:end]:
            # Another ref on the same element is another row of a virtual list, not a new state of the old one.
            if gone.get(key) and _ref(before[gone[key][0]][1]) == _ref(text):
                yield f"~ {text}{_lost_state(old[gone[key].pop(0)], text)}"
            else:
                yield f"+ {text}"
    yield from (f"~ {text}" for text in changes["altered"])
    removed = sorted(index for left in gone.values() for index in left)
    for _, run in groupby(enumerate(removed), key=lambda pair: pair[1] - pair[0]):
        lines = [f"- {old[index]}" for _, index in run]
        if brief and len(lines) > _LONGEST_REMOVED_RUN:
            lines[2:-1] = [f"- (the {len(lines) - 3} lines between these)"]
        yield from lines


def _lost_state(old: str, new: str) -> str:
    """A line has no word for a box that is off, so without this it would not say what changed."""
    was, now = (_STATE.findall(_JSON_STRING.sub("", line)) for line in (old, new))
    return f" (no longer {was[0]})" if was and not now and _ref(new) else ""


def _new_lines(blocks: Iterable[tuple[str, int, int, int, int]]) -> int:
    return sum(end - start for _, _, _, start, end in blocks)


def _ref(line: str) -> str:
    return line.partition("]")[0] if line.startswith("[") else ""


def changed_lines(changes: Iterable[FrameChanges | None], max_chars: int, *, brief: bool = False) -> list[str]:
    """The changed lines of all frames within `max_chars`. What went away comes last, so it is the first to be cut.

    `brief`: a long stretch that went away, such as a closed menu or panel, is given by its ends.
    """
    frames = [frame for frame in changes if frame]
    lines = sorted((line for frame in frames for line in _marked(frame, brief)), key=lambda line: line.startswith("-"))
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
