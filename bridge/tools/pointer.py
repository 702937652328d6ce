"""Clicking and hovering."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from bridge.actions import run_action
from bridge.keys import key_named
from bridge.tab import Tab
from bridge.tools.arguments import PointerArgs
from bridge.tools.registry import page_tool

Modifier = Annotated[Literal["Alt", "Control", "Meta", "Shift"], BeforeValidator(lambda name: key_named(str(name)))]


class ClickArgs(PointerArgs):
    button: Literal["left", "middle", "right"] = "left"
    click_count: int = Field(1, ge=1, le=3)
    modifiers: list[Modifier] = Field([], max_length=4)


@page_tool("click", "Click a target. Returns what followed.", destructive=True)
async def click(tab: Tab, args: ClickArgs) -> str:
    press = {"button": args.button, "clickCount": args.click_count, "modifiers": args.modifiers}
    return await run_action(tab, "click", args, {"target": args.required_target(), **press})


@page_tool("hover", "Move the pointer over a target.")
async def hover(tab: Tab, args: PointerArgs) -> str:
    return await run_action(tab, "hover", args, {"target": args.required_target()})
