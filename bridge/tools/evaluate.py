"""Running JavaScript in the page."""

from typing import Any

from pydantic import Field

from bridge.javascript import function_body
from bridge.reply import Reply, to_json
from bridge.tab import Tab
from bridge.tools.arguments import HIDDEN, MaxChars, TargetArgs
from bridge.tools.registry import page_tool

CUT = "…(cut)"


class EvaluateArgs(TargetArgs):
    expression: str = Field(description="A function is called, with the target's element if one is given")
    max_chars: MaxChars = 10_000
    arg: Any = Field(None, json_schema_extra=HIDDEN)


@page_tool("evaluate", "Run JavaScript in the page and return its awaited value as JSON.", destructive=True, json=True)
async def evaluate(tab: Tab, args: EvaluateArgs) -> Reply:
    command = {
        "body": function_body(args.expression),
        "arg": None if args.arg is None else to_json(args.arg),
        "frameId": args.frame_id or 0,
        "target": args.target(),
        "maxChars": args.max_chars,
    }
    return Reply.of_json(fit(await tab.send("evaluate", command), args.max_chars))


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
