"""Setting the values of form controls."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from bridge.protocol import commands
from bridge.protocol.values import OptionChoice, OptionKey, Target
from bridge.shared.errors import BridgeError
from bridge.tools.arguments import ActionArgs, Id, InputFields, TabArgs, TargetFields
from bridge.tools.registry import page_tool
from bridge.tools.support.actions import run_action, set_control
from bridge.tools.support.named_secrets import check_one_given, secret_to_enter
from bridge.tools.tab import Tab

MOST_FIELDS = 200

Text = Annotated[str, BeforeValidator(lambda value: str(value).lower() if isinstance(value, bool) else value)]


class FillArgs(ActionArgs):
    text: Text | None = None
    secret: str | None = Field(None, description="In place of text: a stored password's or TOTP's name, from `list`")

    @model_validator(mode="after")
    def _check_text(self) -> Self:
        check_one_given("text", self.text, self.secret)
        return self


@page_tool("fill", 'Replace the value of a field, editor, select or slider; "" clears. Reads it back.')
async def fill(tab: Tab, args: FillArgs) -> str:
    target, secret = args.required_target(), await secret_to_enter(args.secret, args)
    return await set_control(
        tab, commands.FILL({**args.options(), "target": target, "value": args.text or "", "secret": secret})
    )


class FormField(TargetFields):
    value: str | bool | list[str] | None = Field(None, description='Text, option label, or "true"/"false"')
    # The schema shows `value` as a string, and some hosts refuse a call that departs from the schema.
    values: list[str] | None = Field(None, description="Several labels")
    secret: str | None = None

    @model_validator(mode="after")
    def _check_value(self) -> Self:
        if self.values is not None:
            if self.value is not None:
                raise ValueError('it takes "value" or "values", not both')
            self.value, self.values = self.values, None
        check_one_given("value", self.value, self.secret)
        return self


class FillFormArgs(InputFields, TabArgs):
    frame_id: Id | None = None
    fields: list[FormField] = Field(min_length=1, max_length=MOST_FIELDS)
    submit: bool = Field(False, description="Submit if every field was set")

    def capabilities(self) -> list[str]:
        return [*super().capabilities(), *(name for field in self.fields for name in field.capabilities())]


@page_tool("fill_form", "Set several fields in order, and report each.", destructive=True)
async def fill_form(tab: Tab, args: FillFormArgs) -> str:
    in_frame: Target = {} if args.frame_id is None else {"frameId": args.frame_id}
    fields: list[commands.FormField] = [
        {
            "target": (in_frame if field.ref is None else Target()) | field.required_target(),
            "value": "" if field.value is None else field.value,
            "secret": await secret_to_enter(field.secret, args),
        }
        for field in args.fields
    ]
    return await run_action(tab, commands.FILL_FORM({**args.options(), "fields": fields, "submit": args.submit}))


class SelectArgs(ActionArgs):
    values: list[str] | None = None
    labels: list[str] | None = None
    indexes: list[Id] | None = Field(None, description="From 0")


@page_tool(
    "select",
    "Choose options in a select, listbox or custom combobox, by one of values, labels, indexes. "
    "They replace what it holds.",
)
async def select(tab: Tab, args: SelectArgs) -> str:
    ways: dict[OptionKey, Sequence[str | int] | None] = {
        "value": args.values,
        "label": args.labels,
        "index": args.indexes,
    }
    choices = [OptionChoice(by=by, wanted=[*wanted]) for by, wanted in ways.items() if wanted is not None]
    if len(choices) != 1:
        raise BridgeError("invalid_argument", "options are named in one way. Pass `values`, `labels` or `indexes`.")
    return await set_control(
        tab, commands.SELECT({**args.options(), "target": args.required_target(), "choice": choices[0]})
    )


class SetCheckedArgs(ActionArgs):
    checked: bool


@page_tool("set_checked", "Check or uncheck a checkbox, switch or radio button.", listed=False)
async def set_checked(tab: Tab, args: SetCheckedArgs) -> str:
    return await run_action(
        tab, commands.SET_CHECKED({**args.options(), "target": args.required_target(), "checked": args.checked})
    )


class SecondaryActionArgs(ActionArgs):
    action: Annotated[
        Literal["Expand", "Collapse", "Increment", "Decrement"], BeforeValidator(lambda name: str(name).capitalize())
    ]


@page_tool("secondary_action", "Expand or collapse a target, or step its value.", listed=False)
async def secondary_action(tab: Tab, args: SecondaryActionArgs) -> str:
    return await run_action(
        tab, commands.SECONDARY_ACTION({**args.options(), "target": args.required_target(), "action": args.action})
    )
