"""Cuts results to size: a list to its first entries, and a value so that it is still JSON."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from bridge.shared.reply import to_json

CUT = "…(cut)"


def count_fitting(texts: Iterable[str], room: int) -> int:
    """How many of the first texts fit in `room` characters, each with one separator."""
    return bisect_right(list(accumulate(len(text) + 1 for text in texts)), room)


def fit(value: Any, room: int) -> Any:
    """`value`, or as much of its start as is still JSON within `room` characters, with the cut marked inside."""
    if len(to_json(value)) <= room or not isinstance(value, str | list | dict):
        return value
    if isinstance(value, str):
        keep = max(room - len(CUT) - 2, 0)
        while keep and (excess := len(to_json(value[:keep] + CUT)) - room) > 0:
            keep = max(keep - excess // 6 - 1, 0)
        return value[:keep] + CUT
    keyed = isinstance(value, dict)
    kept: dict[Any, Any] = {}
    room -= len(to_json({CUT: True} if keyed else [CUT]))
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        room -= len(to_json(key)) + 2 if keyed else 1
        if (size := len(to_json(item))) > room:
            if len(to_json(part := fit(item, room))) <= room:
                kept[key] = part
            break
        kept[key] = item
        room -= size
    return {**kept, CUT: True} if keyed else [*kept.values(), CUT]
