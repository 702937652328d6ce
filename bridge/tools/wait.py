"""`wait`: until the page reaches a state."""

from typing import Literal

from pydantic import Field

from bridge.errors import BridgeError
from bridge.javascript import function_body, is_function
from bridge.notices import shorten
from bridge.reply import to_json
from bridge.tab import Tab
from bridge.tools.arguments import Id, TabArgs
from bridge.tools.registry import page_tool


class WaitArgs(TabArgs):
    text: str | None = None
    selector: str | None = None
    state: Literal["visible", "hidden", "attached", "detached"] = Field("visible", description="Of text or selector")
    url: str | None = Field(None, description="Part of it, or a pattern with *")
    js: str | None = Field(None, description="An expression that turns truthy")
    load_state: Literal["domcontentloaded", "load", "networkidle"] | None = None
    frame_id: Id | None = None


def _condition(args: WaitArgs) -> tuple[str, str]:
    """What is waited for, and what it is to be."""
    given = args.model_dump(by_alias=True, exclude_none=True, include={"text", "selector", "url", "js", "load_state"})
    if not given or not all(value.strip() for value in given.values()):
        raise BridgeError(
            "invalid_argument", "no condition was given. Pass `text`, `selector`, `url`, `js` or `loadState`."
        )
    subject = " with ".join(f"{name} {to_json(shorten(value, 200))}" for name, value in reversed(given.items()))
    if given.keys() <= {"text", "selector"}:
        return subject, args.state
    if len(given) > 1:
        raise BridgeError("invalid_argument", f"{' and '.join(given)} were given. Wait for one at a time.")
    if args.state != "visible":
        raise BridgeError("invalid_argument", "`state` goes with `text` or `selector`. Leave it out.")
    return subject, "true" if args.js else "reached"


# Not marked read-only, because `js` can do anything.
@page_tool("wait", "Wait for a text, an element, a URL, an expression or a load state.")
async def wait(tab: Tab, args: WaitArgs) -> str:
    subject, goal = _condition(args)
    tab.acts = args.js is not None
    command = args.model_dump(by_alias=True, exclude_none=True, exclude={"js"})
    command["failure"] = f"{subject} was not {goal} within {tab.call.timeout_ms} ms."
    if args.js:
        # A function of the page's own is what is waited for, and must not be called.
        command |= {"body": function_body(args.js), "isFunction": is_function(args.js)}
    await tab.send("wait", command)
    return f"{subject} is {goal}"
