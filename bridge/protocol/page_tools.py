"""The tools that a page offers through WebMCP."""

from typing import Literal, NotRequired, TypedDict

from bridge.protocol.commands import ActionResult
from bridge.protocol.declaration import Command, Operation
from bridge.protocol.values import NoArgs, Until


class PageTool(TypedDict):
    """The last two are the page's own word."""

    name: str
    description: str
    inputSchema: NotRequired[object]
    readOnly: bool
    consequential: bool


class PageToolCall(TypedDict):
    name: str
    input: dict[str, object]


class CallPageToolArgs(PageToolCall):
    frameId: int
    quiet: bool
    until: Until | None


class PageToolResult(TypedDict):
    """`filled`: the tool is a form that waits to be submitted."""

    status: Literal["returned", "failed", "filled"]
    text: NotRequired[str]


LIST_PAGE_TOOLS = Operation[NoArgs, list[PageTool]]("listPageTools")
CALL_IN_FRAME = Operation[PageToolCall, PageToolResult]("callPageTool")
CALL_PAGE_TOOL = Command[CallPageToolArgs, ActionResult[PageToolResult]]("callPageTool")
