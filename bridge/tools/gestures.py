"""Scrolling and dragging."""

from typing import Any, Literal, cast

from pydantic import Field

from bridge.protocol import commands
from bridge.protocol.values import ScrollDirection, ScrollMotion, Target
from bridge.shared.errors import BridgeError
from bridge.tools.arguments import HIDDEN, AimFields, Coordinate, HoldFields, Id, PointerArgs, Position
from bridge.tools.registry import page_tool
from bridge.tools.support.actions import run_action
from bridge.tools.tab import Tab

# Less than a whole view, so that a line cut by the edge is seen whole in one of the two.
DEFAULT_PAGES = 0.85
_TOWARDS: dict[str, ScrollDirection] = {"top": "up", "bottom": "down"}


class ScrollArgs(PointerArgs):
    direction: ScrollDirection | None = None
    amount: float | None = Field(None, gt=0, le=1e7, description="Pixels; default most of a view")
    pages: float | None = Field(None, gt=0, le=1000, json_schema_extra=HIDDEN)
    to: Literal["top", "bottom", "element"] | None = None


@page_tool("scroll", "Turn the wheel over the page or a target, jump with `to`, or go on `until` a text shows.")
async def scroll(tab: Tab, args: ScrollArgs) -> str:
    distances = [distance for distance in (args.amount, args.pages) if distance]
    if len(distances) > 1 or (args.to and distances):
        raise BridgeError("invalid_argument", "the distance is given in two ways. Pass `amount` or `to`.")
    if args.to == "element":
        args.required_target()
    direction = _TOWARDS.get(args.to or "") or args.direction or "down"
    motion: ScrollMotion = {
        "direction": direction,
        "pixels": args.amount,
        "pages": args.pages or DEFAULT_PAGES,
        "to": args.to,
    }
    return await run_action(
        tab, commands.SCROLL({**args.options(), "target": args.target(), "motion": motion, "frameId": args.frame_id})
    )


class DragArgs(AimFields, HoldFields, PointerArgs):
    to_ref: Id | None = None
    to_selector: str | None = Field(None, min_length=1)
    to_name: str | None = Field(None, pattern=r"\S")
    to_x: Coordinate | None = None
    to_y: Coordinate | None = None
    to_locator: list[dict[str, Any]] | None = Field(None, json_schema_extra=HIDDEN)
    to_position: Position | None = Field(None, json_schema_extra=HIDDEN)

    def destination(self) -> Target:
        ways = {"ref": self.to_ref, "selector": self.to_selector, "name": self.to_name, "x": self.to_x, "y": self.to_y}
        named = {**ways, "locator": self.to_locator}
        given = cast(Target, {way: value for way, value in named.items() if value is not None})
        if list(given) not in (["ref"], ["selector"], ["name"], ["x", "y"], ["locator"]):
            raise BridgeError(
                "invalid_argument",
                "a drag needs one destination. Pass `toRef`, `toName`, `toSelector`, or `toX` and `toY`.",
            )
        return given if self.frame_id is None or "ref" in given else {**given, "frameId": self.frame_id}


@page_tool("drag", "Drag a target to toRef, toName, toSelector or toX,toY.", destructive=True)
async def drag(tab: Tab, args: DragArgs) -> str:
    command: commands.DragArgs = {
        **args.options(),
        "target": args.required_target(),
        "destination": args.destination(),
        "holdMs": args.hold(tab.call.seconds_left()),
        "aim": args.aim(),
        "destinationAim": AimFields(position=args.to_position, force=args.force).aim(),
        "trial": args.trial,
    }
    return await run_action(tab, commands.DRAG(command))
