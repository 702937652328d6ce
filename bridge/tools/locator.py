"""The reads behind a script's locators. Their actions are the ordinary tools."""

import asyncio
from typing import Any, Literal

from pydantic import Field

from bridge.call import TARGET_WAIT_SECONDS
from bridge.errors import BridgeError
from bridge.reply import Reply
from bridge.tab import Tab
from bridge.tools.arguments import Model, TabArgs
from bridge.tools.registry import page_tool

PAUSE_SECONDS = 0.03
# Enough for one more attempt, so that its error is the one seen and not a timeout.
LAST_ATTEMPT_SECONDS = 0.15


class OptionChoice(Model):
    value: str | None = None
    label: str | None = None
    index: int | None = None


class LocatorArgs(TabArgs):
    locator: list[dict[str, Any]]
    read: Literal[
        "count", "allTextContents", "allInnerTexts",
        "visible", "hidden", "attached", "detached",
        "innerText", "textContent", "inputValue", "getAttribute", "isEnabled", "isChecked", "options",
    ]  # fmt: skip
    attribute: str = ""
    options: list[str | OptionChoice] = Field(default_factory=list)


@page_tool("locator", "Read what a script's locator matches.", read_only=True, json=True, listed=False)
async def locator(tab: Tab, args: LocatorArgs) -> Reply:
    question = args.model_dump(include={"read", "attribute", "options"}, exclude_none=True)
    spare = 0 if args.timeout_ms else max(0, tab.call.seconds_left() - TARGET_WAIT_SECONDS)
    while True:
        try:
            return Reply.of_json((await tab.page("readLocator", question, target={"locator": args.locator}))["value"])
        except BridgeError as error:
            if error.code != "not_found" or tab.call.seconds_left() - spare < LAST_ATTEMPT_SECONDS:
                raise
        await asyncio.sleep(PAUSE_SECONDS)


class Pattern(Model):
    source: str
    flags: str = ""


class LocationArgs(TabArgs):
    pattern: Pattern | None = None


@page_tool(
    "location", "The page's whole URL and title, and whether the URL matches.", read_only=True, json=True, listed=False
)
async def location(tab: Tab, args: LocationArgs) -> Reply:
    return Reply.of_json(await tab.page("readLocation", args.model_dump(include={"pattern"}), refs=False))
