"""The reads behind a script's locators, and those of their actions that no ordinary tool has."""

import asyncio
from typing import Any, cast

from pydantic import Field

from bridge.protocol import commands, reads, values
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from bridge.tools.arguments import PLAYWRIGHT, ActionArgs, Model, OvertakeFields, TabArgs, locator_target
from bridge.tools.call import TARGET_WAIT_SECONDS
from bridge.tools.registry import page_tool
from bridge.tools.support.actions import run_action
from bridge.tools.tab import Tab

PAUSE_SECONDS = 0.03
# Enough for one more attempt, so that its error is the one seen and not a timeout.
LAST_ATTEMPT_SECONDS = 0.15


class OptionChoice(Model):
    value: str | None = None
    label: str | None = None
    index: int | None = None


class LocatorArgs(OvertakeFields, TabArgs):
    locator: list[dict[str, Any]]
    read: reads.LocatorRead
    attribute: str = ""
    options: list[OptionChoice | str] = Field(default_factory=list)

    def capabilities(self) -> list[str]:
        return [PLAYWRIGHT] * (self.read in ("innerHTML", "content", "isEditable", "boundingBox"))


@page_tool("locator", "Read what a script's locator matches.", read_only=True, json=True, listed=False)
async def locator(tab: Tab, args: LocatorArgs) -> Reply:
    question = cast(reads.ReadLocatorArgs, args.model_dump(include={"read", "attribute", "options"}, exclude_none=True))
    spare = 0 if args.timeout_ms else max(0, tab.call.seconds_left() - TARGET_WAIT_SECONDS)
    while True:
        try:
            if args.read == "boundingBox":
                return Reply.of_json(await tab.send(commands.BOUNDING_BOX({"target": locator_target(args.locator)})))
            answer = await tab.page(reads.READ_LOCATOR(question), target=locator_target(args.locator))
            return Reply.of_json(answer["value"])
        except BridgeError as error:
            if error.code != "not_found" or tab.call.seconds_left() - spare < LAST_ATTEMPT_SECONDS:
                raise
        await asyncio.sleep(PAUSE_SECONDS)


class AspectArgs(OvertakeFields, TabArgs):
    locator: list[dict[str, Any]]
    aspect: reads.Aspect
    name: str = ""
    strict: bool = True

    def capabilities(self) -> list[str]:
        return [PLAYWRIGHT]


@page_tool("aspect", "Read one thing of each match, for a script's expect.", read_only=True, json=True, listed=False)
async def aspect(tab: Tab, args: AspectArgs) -> Reply:
    question = reads.ReadAspectArgs(aspect=args.aspect, name=args.name, strict=args.strict)
    return Reply.of_json((await tab.page(reads.READ_ASPECT(question), target=locator_target(args.locator)))["value"])


class ElementActionArgs(ActionArgs):
    action: values.ElementAction
    type: str = Field("", description="Of the event")
    init: dict[str, Any] = Field(default_factory=dict, description="The event's properties")

    def capabilities(self) -> list[str]:
        return [*super().capabilities(), PLAYWRIGHT]


@page_tool(
    "element_action", "Focus, blur, select, reveal or dispatch an event on a target.", destructive=True, listed=False
)
async def element_action(tab: Tab, args: ElementActionArgs) -> str:
    if args.action == "dispatchEvent" and not args.type:
        raise BridgeError("invalid_argument", 'the event has no type. Pass one such as "click".')
    request = values.ElementRequest(action=args.action, type=args.type, init=args.init)
    return await run_action(
        tab, commands.ELEMENT_ACTION({**args.options(), "target": args.required_target(), "request": request})
    )


class Pattern(Model):
    source: str
    flags: str = ""


class LocationArgs(OvertakeFields, TabArgs):
    pattern: Pattern | None = None


@page_tool(
    "location", "The page's whole URL and title, and whether the URL matches.", read_only=True, json=True, listed=False
)
async def location(tab: Tab, args: LocationArgs) -> Reply:
    pattern = values.Pattern(source=args.pattern.source, flags=args.pattern.flags) if args.pattern else None
    return Reply.of_json(await tab.page(reads.READ_LOCATION({"pattern": pattern}), refs=False))
