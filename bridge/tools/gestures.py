"""Scrolling and dragging."""

from typing import Literal

from pydantic import Field

from bridge.actions import run_action
from bridge.errors import BridgeError
from bridge.tab import Tab
from bridge.tools.arguments import HIDDEN, Coordinate, Id, PointerArgs, Target
from bridge.tools.registry import page_tool

# Less than a whole view, so that a line cut by the edge is seen whole in one of the two.
DEFAULT_PAGES = 0.85


class ScrollArgs(PointerArgs):
    direction: Literal["up", "down", "left", "right"] | None = None
    amount: float | None = Field(None, gt=0, le=1e7, description="Pixels; default most of a view")
    pages: float | None = Field(None, gt=0, le=1000, json_schema_extra=HIDDEN)
    to: Literal["top", "bottom", "element"] | None = None


@page_tool("scroll", "Turn the wheel over the page or a target, or jump with `to`. Reports the position.")
async def scroll(tab: Tab, args: ScrollArgs) -> str:
    distances = [distance for distance in (args.amount, args.pages) if distance]
    if len(distances) > 1 or (args.to and distances):
        raise BridgeError("invalid_argument", "the distance is given in two ways. Pass `amount` or `to`.")
    if args.to == "element":
        args.required_target()
    direction = {"top": "up", "bottom": "down"}.get(args.to or "") or args.direction or "down"
    motion = {"direction": direction, "pixels": args.amount, "pages": args.pages or DEFAULT_PAGES, "to": args.to}
    return await run_action(tab, "scroll", args, {"motion": motion, "frameId": args.frame_id})


class DragArgs(PointerArgs):
    to_ref: Id | None = None
    to_selector: str | None = Field(None, min_length=1)
    to_x: Coordinate | None = None
    to_y: Coordinate | None = None

    def destination(self) -> Target:
        ways = {"ref": self.to_ref, "selector": self.to_selector, "x": self.to_x, "y": self.to_y}
        given: Target = {way: value for way, value in ways.items() if value is not None}
        if list(given) not in (["ref"], ["selector"], ["x", "y"]):
            raise BridgeError(
                "invalid_argument", "a drag needs one destination. Pass `toRef`, `toSelector`, or `toX` and `toY`."
            )
        return given if self.frame_id is None or "ref" in given else {**given, "frameId": self.frame_id}


@page_tool("drag", "Drag a target to toRef, toSelector or toX,toY.", destructive=True)
async def drag(tab: Tab, args: DragArgs) -> str:
    return await run_action(tab, "drag", args, {"target": args.required_target(), "destination": args.destination()})
