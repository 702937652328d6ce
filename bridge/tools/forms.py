"""Setting the values of form controls."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from bridge.actions import run_action
from bridge.errors import BridgeError
from bridge.tab import Tab
from bridge.tools.arguments import ActionArgs, Id, InputFields, TabArgs, TargetFields
from bridge.tools.registry import page_tool

MOST_FIELDS = 200

Text = Annotated[str, BeforeValidator(lambda value: str(value).lower() if isinstance(value, bool) else value)]


class FillArgs(ActionArgs):
    text: Text


@page_tool("fill", 'Replace the value of a field, editor, select or slider; "" clears. Reads it back.')
async def fill(tab: Tab, args: FillArgs) -> str:
    return await run_action(tab, "fill", args, {"target": args.required_target(), "value": args.text})


class FormField(TargetFields):
    value: str | bool | list[str] = Field(description="Text, option label(s), or true/false for a checkbox or radio")


class FillFormArgs(InputFields, TabArgs):
    frame_id: Id | None = None
    fields: list[FormField] = Field(min_length=1, max_length=MOST_FIELDS)
    submit: bool = Field(False, description="Submit if every field was set")


@page_tool("fill_form", "Set several fields in order, and report each.", destructive=True)
async def fill_form(tab: Tab, args: FillFormArgs) -> str:
    in_frame = {} if args.frame_id is None else {"frameId": args.frame_id}
    fields = [
        {"target": (in_frame if field.ref is None else {}) | field.required_target(), "value": field.value}
        for field in args.fields
    ]
    return await run_action(tab, "fillForm", args, {"fields": fields, "submit": args.submit})


class SelectArgs(ActionArgs):
    values: list[str] | None = None
    labels: list[str] | None = None
    indexes: list[Id] | None = Field(None, description="From 0")


@page_tool("select", "Choose options in a select, listbox or custom combobox, by one of values, labels, indexes.")
async def select(tab: Tab, args: SelectArgs) -> str:
    ways = {"value": args.values, "label": args.labels, "index": args.indexes}
    choices = [{"by": by, "wanted": wanted} for by, wanted in ways.items() if wanted is not None]
    if len(choices) != 1:
        raise BridgeError("invalid_argument", "options are named in one way. Pass `values`, `labels` or `indexes`.")
    return await run_action(tab, "select", args, {"target": args.required_target(), "choice": choices[0]})


class SetCheckedArgs(ActionArgs):
    checked: bool


@page_tool("set_checked", "Check or uncheck a checkbox, switch or radio button.", listed=False)
async def set_checked(tab: Tab, args: SetCheckedArgs) -> str:
    return await run_action(tab, "setChecked", args, {"target": args.required_target(), "checked": args.checked})


class SecondaryActionArgs(ActionArgs):
    action: Annotated[
        Literal["Expand", "Collapse", "Increment", "Decrement"], BeforeValidator(lambda name: str(name).capitalize())
    ]


@page_tool("secondary_action", "Expand or collapse a target, or step its value.", listed=False)
async def secondary_action(tab: Tab, args: SecondaryActionArgs) -> str:
    return await run_action(tab, "secondaryAction", args, {"target": args.required_target(), "action": args.action})
