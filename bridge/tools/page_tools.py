"""`page_tools`: lists and calls the tools that a page offers through WebMCP. All that they say is page text."""

import json
from typing import Any

from pydantic import Field

from bridge.protocol import page_tools as protocol
from bridge.results.notices import shorten
from bridge.results.paging import DEFAULT_CHARS
from bridge.results.truncation import count_fitting, fit
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from bridge.tools.arguments import HIDDEN, Id, MaxChars, TabArgs, UntilFields
from bridge.tools.registry import page_tool
from bridge.tools.support.actions import NO_CHANGE, send_action
from bridge.tools.tab import Tab


class PageToolsArgs(UntilFields, TabArgs):
    name: str | None = Field(None, min_length=1, max_length=200, description="The one to call")
    args: dict[str, Any] | None = None
    frame_id: Id | None = None
    max_chars: MaxChars = Field(DEFAULT_CHARS, json_schema_extra=HIDDEN)

    def capabilities(self) -> list[str]:
        return [*super().capabilities(), "pageTools"]


def _tool_line(tool: protocol.PageTool, max_chars: int) -> str:
    words = [to_json(tool["name"]), to_json(shorten(tool["description"], max_chars // 10 + 1))]
    words += ["read-only"] * tool["readOnly"] + ["consequential"] * tool["consequential"]
    if schema := tool.get("inputSchema"):
        words.append(f"args {to_json(fit(schema, max_chars // 3))}")
    return " ".join(words)


async def _list(tab: Tab, args: PageToolsArgs) -> str:
    tab.acts = tab.call.acts = False
    if args.args is not None or args.until:
        raise BridgeError("invalid_argument", "`args` and `until` are for a call. Pass the tool's `name` too.")
    tools = await tab.page(protocol.LIST_PAGE_TOOLS({}), frame_id=args.frame_id, refs=False)
    lines = [_tool_line(tool, args.max_chars) for tool in tools]
    shown = lines[: max(count_fitting(lines, args.max_chars), 1)]
    if left_out := len(lines) - len(shown):
        shown.append(f"cut: {left_out} more tools; `maxChars` gives more")
    return "\n".join(shown) or "the page offers no tools"


def _value(text: str) -> Any:
    """Chrome hands over a string as it is, and anything else as JSON."""
    try:
        return json.loads(text) if text.startswith(("{", "[")) else text
    except (ValueError, RecursionError):
        return text


@page_tool("page_tools", "List or call the page's own (WebMCP) tools.", destructive=True)
async def page_tools(tab: Tab, args: PageToolsArgs) -> str:
    if args.name is None:
        return await _list(tab, args)
    call: protocol.PageToolCall = {"name": args.name, "input": args.args or {}}
    command = protocol.CALL_PAGE_TOOL(
        {**call, "frameId": args.frame_id or 0, "quiet": args.quiet, "until": args.outcome()}
    )
    result, followed = await send_action(tab, command)
    after = "" if followed in ("", NO_CHANGE) else f"\n{followed}"
    if result is None:
        return f"the tool was called, but a navigation or a dialog came before its result{after}"
    if result["status"] == "filled":
        return f"the tool filled in its form, which is not submitted yet: click its button{after}"
    value = _value(result.get("text", "undefined"))
    shown = "nothing" if value == "undefined" else to_json(fit(value, args.max_chars))
    if result["status"] == "failed" or (isinstance(value, dict) and value.get("isError") is True):
        remedy = "It may have done a part: look, and see `console`."
        raise BridgeError("script_error", f"the page's tool failed with {shown}. {remedy}{after}")
    return f"returned {shown}{after}"
