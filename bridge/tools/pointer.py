"""Clicking, hovering, and the single steps of a mouse."""

from typing import Literal

from pydantic import Field

from bridge.protocol import commands, values
from bridge.shared.errors import BridgeError
from bridge.tools.arguments import (
    HIDDEN,
    PLAYWRIGHT,
    AimFields,
    Coordinate,
    HoldFields,
    InputFields,
    PointerArgs,
    TabArgs,
)
from bridge.tools.registry import page_tool
from bridge.tools.support.actions import run_action
from bridge.tools.support.keys import Modifier
from bridge.tools.tab import Tab


class ClickArgs(AimFields, HoldFields, PointerArgs):
    button: values.MouseButton = "left"
    click_count: int = Field(1, ge=1, le=3)
    modifiers: list[Modifier] = Field([], max_length=4)
    expand: bool | None = Field(None, description="Bring a tree item or section to this state")


@page_tool("click", "Click a target. Returns what followed.", destructive=True)
async def click(tab: Tab, args: ClickArgs) -> str:
    if args.expand is not None:
        if args.button != "left" or args.click_count > 1 or args.modifiers or args.hold_ms or args.aim() or args.trial:
            raise BridgeError("invalid_argument", "`expand` chooses its own way to press. Pass only a target with it.")
        expansion: commands.ExpandArgs = {**args.options(), "target": args.required_target(), "expanded": args.expand}
        return await run_action(tab, commands.EXPAND(expansion))
    command: commands.ClickArgs = {
        **args.options(),
        "target": args.required_target(),
        "button": args.button,
        "clickCount": args.click_count,
        "modifiers": args.modifiers,
        "holdMs": args.hold(tab.call.seconds_left()),
        "aim": args.aim(),
        "trial": args.trial,
    }
    return await run_action(tab, commands.CLICK(command))


class HoverArgs(AimFields, PointerArgs):
    held: list[Modifier] = Field([], max_length=4, json_schema_extra=HIDDEN)


@page_tool("hover", "Move the pointer over a target.")
async def hover(tab: Tab, args: HoverArgs) -> str:
    command: commands.HoverArgs = {
        **args.options(),
        "target": args.required_target(),
        "modifiers": args.held,
        "aim": args.aim(),
        "trial": args.trial,
    }
    return await run_action(tab, commands.HOVER(command))


class MouseArgs(InputFields, TabArgs):
    type: values.MouseEventType | Literal["mouseWheel"]
    x: Coordinate = Field(0, description="Where a move goes")
    y: Coordinate = 0
    steps: int = Field(1, ge=1, le=1000)
    delta_x: Coordinate = 0
    delta_y: Coordinate = 0
    button: values.MouseButton | None = Field(None, description="In a move, the one that is down")
    click_count: int = Field(1, ge=1, le=3)
    modifiers: list[Modifier] = Field([], max_length=4)

    def capabilities(self) -> list[str]:
        return [*super().capabilities(), PLAYWRIGHT]


@page_tool("mouse", "Move the mouse, or use a button or the wheel where it is.", destructive=True, listed=False)
async def mouse(tab: Tab, args: MouseArgs) -> str:
    state: values.MouseState = {"clickCount": args.click_count, "modifiers": args.modifiers}
    if args.button:
        state["button"] = args.button
    command: commands.MouseArgs = {
        **args.options(),
        "type": args.type,
        "to": {"x": args.x, "y": args.y},
        "steps": args.steps,
        "delta": {"x": args.delta_x, "y": args.delta_y},
        "state": state,
    }
    return await run_action(tab, commands.MOUSE(command))
