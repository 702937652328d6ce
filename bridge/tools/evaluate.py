"""Running JavaScript in the page."""

from typing import Any, Literal, cast

from pydantic import Field

from bridge.protocol import commands
from bridge.results.truncation import fit
from bridge.shared.javascript import function_body
from bridge.shared.reply import Reply, to_json
from bridge.tools.arguments import HIDDEN, MaxChars, OvertakeFields, TargetArgs
from bridge.tools.registry import page_tool
from bridge.tools.tab import Tab

# The code is written outside the functions here, so that their variables hide none of the page's.
_LISTED = """return ((code) => async function () {
  let value = await code();
  if (typeof value === "function") value = await value.apply(undefined, arguments);
  return [window === window.top ? window.location.href : "", %s ? [value] : []];
})(async () => {%s
})"""
_TESTS = {"defined": "value !== undefined", "truthy": "value"}


class EvaluateArgs(OvertakeFields, TargetArgs):
    expression: str = Field(description="A function is called, with the target's element if one is given")
    max_chars: MaxChars = 10_000
    arg: Any = Field(None, json_schema_extra=HIDDEN)
    # The answer is a list: of the value if it is this, and else empty. JSON has no `undefined`, and `[]` is truthy.
    value_if: Literal["defined", "truthy"] | None = Field(None, json_schema_extra=HIDDEN)
    all_matches: bool = Field(False, json_schema_extra=HIDDEN)


@page_tool("evaluate", "Run JavaScript in the page and return its awaited value as JSON.", destructive=True, json=True)
async def evaluate(tab: Tab, args: EvaluateArgs) -> Reply:
    body = function_body(args.expression)
    command: commands.EvaluateArgs = {
        "body": _LISTED % (_TESTS[args.value_if], body) if args.value_if else body,
        "arg": None if args.arg is None else to_json(args.arg),
        "frameId": args.frame_id or 0,
        "target": args.target(),
        "maxChars": args.max_chars,
        "allMatches": args.all_matches,
    }
    value = await tab.send(commands.EVALUATE(command))
    if args.value_if:
        # The browser tells of a `pushState` only some time after the code has returned.
        url, *rest = cast(list[Any], value)
        tab.call.url, value = url or tab.call.url, rest[0] if rest else []
    return Reply.of_json(fit(value, args.max_chars))
