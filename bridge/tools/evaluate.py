"""Running JavaScript in the page."""

from typing import Any

from pydantic import Field

from bridge.fitting import fit
from bridge.javascript import function_body
from bridge.reply import Reply, to_json
from bridge.tab import Tab
from bridge.tools.arguments import HIDDEN, MaxChars, TargetArgs
from bridge.tools.registry import page_tool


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
