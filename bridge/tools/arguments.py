"""The arguments that tools share. The server's instructions explain them once, to keep each schema small."""

from typing import Annotated, Any, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema
from pydantic.alias_generators import to_camel
from pydantic.config import JsonDict

from bridge.protocol.commands import ActionOptions
from bridge.protocol.values import Aim, Condition, ElementState, InputMode, LoadState, LocatorStep, Point, Target, Until
from bridge.results.notices import shorten
from bridge.shared import limits
from bridge.shared.errors import BridgeError
from bridge.shared.javascript import function_body, is_function
from bridge.shared.reply import to_json

# Accepted, but left out of the schemas.
HIDDEN: JsonDict = {"hidden": True}
# An extension that knows one of these arguments has a capability of its name. An older one would ignore the argument.
_CAPABILITIES = ("until", "settled", "within", "to_name", "hold_ms", "expand", "secret")
# One capability stands for the commands and the hidden arguments behind Playwright's methods.
PLAYWRIGHT = "playwright"
_PLAYWRIGHT_ARGUMENTS = (
    "position",
    "force",
    "trial",
    "to_locator",
    "to_position",
    "held",
    "only",
    "repeat",
    "all_matches",
)


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value


Id = Annotated[int, Field(ge=0, lt=2**53), BeforeValidator(_not_boolean)]
TabId = Annotated[int, Field(ge=0, lt=2**31), BeforeValidator(_not_boolean)]
Milliseconds = Annotated[int, Field(ge=1, le=limits.TIMEOUT_MS), BeforeValidator(_not_boolean)]
MaxChars = Annotated[int, Field(ge=1, le=limits.RESULT_CHARS), BeforeValidator(_not_boolean)]
Coordinate = Annotated[float, Field(ge=-1e7, le=1e7), BeforeValidator(_not_boolean)]


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    def capabilities(self) -> list[str]:
        """Those that the extension needs for the arguments that were given."""
        own = [to_camel(name) for name in _CAPABILITIES if vars(self).get(name) is not None]
        return own + [PLAYWRIGHT] * any(vars(self).get(name) for name in _PLAYWRIGHT_ARGUMENTS)


class DiscardFields(Model):
    discard: bool = Field(False, description="Lose unsaved work")

    def capabilities(self) -> list[str]:
        return super().capabilities() + ["discard"] * self.discard


class QuietFields(Model):
    # Scripts print nothing for an action, so its changed lines need not be worked out.
    quiet: bool = Field(False, json_schema_extra=HIDDEN)


class OvertakeFields(Model):
    # While an earlier action of the same script still waits for its target, the call need not wait behind it.
    may_overtake: bool = Field(False, json_schema_extra=HIDDEN)
    # The code may await what the script does next, so later calls wait only until it has begun.
    yields_turn: bool = Field(False, json_schema_extra=HIDDEN)


class Args(Model):
    # Every tool takes it; those that may wait list it.
    timeout_ms: Milliseconds | None = Field(None, json_schema_extra=HIDDEN)
    # What is left of a script's time. Unlike `timeoutMs` it does not lengthen the wait for a target.
    deadline_ms: Milliseconds | None = Field(None, json_schema_extra=HIDDEN)
    # For a program, which does not read the result's text: the reply lists its warnings as data.
    warnings: bool = Field(False, json_schema_extra=HIDDEN)
    # For a script, whose `page.url()` answers without a call: the reply gives the tab's URL as data.
    with_url: bool = Field(False, json_schema_extra=HIDDEN)
    # For a routine, which checks what followed: the reply gives the call as a `RecordedStep`.
    with_step: bool = Field(False, json_schema_extra=HIDDEN)

    @property
    def is_quiet(self) -> bool:
        return isinstance(self, QuietFields) and self.quiet


class BrowserArgs(Args):
    browser: str | None = None
    timeout_ms: Milliseconds | None = None


class TabArgs(BrowserArgs):
    tab_id: TabId | None = None


class ConditionFields(Model):
    text: str | None = None
    selector: str | None = None
    state: ElementState = Field("visible", description="Of text or selector")
    url: str | None = Field(None, description="Part of it, or a pattern with *")
    js: str | None = Field(None, description="An expression that turns truthy")
    load_state: LoadState | None = None
    settled: bool | None = Field(None, description="No work is pending, and the page is still")
    frame_id: Id | None = None

    def wording(self) -> tuple[str, str]:
        """What is waited for, and what it is to be."""
        texts = self.model_dump(
            by_alias=True, exclude_none=True, include={"text", "selector", "url", "js", "load_state"}
        )
        given = [*texts, *["settled"] * bool(self.settled)]
        if not given or not all(value.strip() for value in texts.values()):
            raise BridgeError(
                "invalid_argument",
                "no condition was given. Pass `text`, `selector`, `url`, `js`, `loadState` or `settled`.",
            )
        subject = " with ".join(f"{name} {to_json(shorten(value, 200))}" for name, value in reversed(texts.items()))
        if set(given) <= {"text", "selector"}:
            return subject, self.state
        if len(given) > 1:
            raise BridgeError("invalid_argument", f"{' and '.join(given)} were given. Wait for one at a time.")
        if self.state != "visible":
            raise BridgeError("invalid_argument", "`state` goes with `text` or `selector`. Leave it out.")
        return ("the page", "settled") if self.settled else (subject, "true" if self.js else "reached")

    def condition(self) -> Condition:
        fields = ConditionFields.model_fields.keys() - {"js"}
        condition = cast(Condition, self.model_dump(by_alias=True, exclude_none=True, include=fields))
        if self.js:
            # A function of the page's own is what is waited for, and must not be called.
            condition |= {"body": function_body(self.js), "isFunction": is_function(self.js)}
        return condition


def _condition_object(value: object) -> object:
    """The schema of `until` lists no properties, so the error has to."""
    known = [to_camel(name) for name in ConditionFields.model_fields]
    if not isinstance(value, dict) or not value.keys() <= set(known):
        raise ValueError(f'it should be an object such as {{"text": "Saved"}}, with only {", ".join(known)}')
    return {key: item for key, item in value.items() if item is not None}


class UntilFields(QuietFields):
    until: Annotated[ConditionFields | None, BeforeValidator(_condition_object), WithJsonSchema({"type": "object"})] = (
        None
    )

    def outcome(self) -> Until | None:
        if self.until is None:
            return None
        subject, goal = self.until.wording()
        return {**self.until.condition(), "subject": subject, "goal": goal}


def locator_target(steps: list[dict[str, Any]]) -> Target:
    """The page checks the steps as it follows them."""
    return {"locator": cast(list[LocatorStep], steps)}


class TargetFields(Model):
    ref: Id | None = None
    selector: str | None = None
    name: str | None = None
    role: str | None = None
    within: str | None = None
    frame_id: Id | None = None
    locator: list[dict[str, Any]] | None = Field(None, json_schema_extra=HIDDEN)

    def _ways(self) -> dict[str, Target]:
        """Each way in which the caller named a target."""
        ways: dict[str, Target] = {}
        if self.ref is not None:
            ways["ref"] = {"ref": self.ref}
        if self.selector is not None:
            ways["selector"] = {"selector": self.selector}
        if self.locator is not None:
            ways["locator"] = locator_target(self.locator)
        if self.name is not None:
            ways["name"] = {"name": self.name}
        if self.role is not None:
            ways.setdefault("name", {})["role"] = self.role
        return ways

    def target(self) -> Target | None:
        ways = self._ways()
        if len(ways) > 1:
            raise BridgeError("invalid_argument", f"the target is given as {' and '.join(ways)}. Pass only one.")
        if self.within is not None and not (self.within.strip() and ways.keys() & {"name", "selector"}):
            remedy = "Pass it with `name`, `role` or `selector`, or leave it out."
            raise BridgeError("invalid_argument", f"`within` is a text of the row or group of a target. {remedy}")
        if not ways:
            return None
        ((way, target),) = ways.items()
        if isinstance(text := target.get(way), str) and not text.strip():
            raise BridgeError("invalid_argument", f"`{way}` is empty. Pass a value, or leave it out.")
        if self.within is not None:
            target["within"] = self.within
        return target if self.frame_id is None or way == "ref" else {**target, "frameId": self.frame_id}

    def required_target(self) -> Target:
        if target := self.target():
            return target
        raise BridgeError("invalid_argument", "no target was given. Pass `ref` from a snapshot, `selector` or `name`.")


class TargetArgs(TargetFields, TabArgs):
    pass


class InputFields(UntilFields):
    input_mode: InputMode = "auto"

    def options(self) -> ActionOptions:
        return {"inputMode": self.input_mode, "quiet": self.quiet, "until": self.outcome()}


class ActionArgs(InputFields, TargetArgs):
    pass


class HoldFields(Model):
    hold_ms: Annotated[int, BeforeValidator(_not_boolean)] | None = Field(
        None, ge=0, le=60_000, description="Hold the button down still"
    )

    def hold(self, seconds_left: float) -> int:
        if self.hold_ms and self.hold_ms >= seconds_left * 1000:
            raise BridgeError("invalid_argument", "`holdMs` outlasts the call. Pass a longer `timeoutMs`.")
        return self.hold_ms or 0


class Position(Model):
    x: Coordinate
    y: Coordinate

    def point(self) -> Point:
        return {"x": self.x, "y": self.y}


class AimFields(Model):
    """As in Playwright. `position` is counted from the corner of the target's padding box."""

    position: Position | None = Field(None, json_schema_extra=HIDDEN)
    force: bool = Field(False, json_schema_extra=HIDDEN)
    trial: bool = Field(False, json_schema_extra=HIDDEN)

    def aim(self) -> Aim:
        aim: Aim = {"position": self.position.point()} if self.position else {}
        return {**aim, "force": True} if self.force else aim


class PointerArgs(ActionArgs):
    x: Coordinate | None = None
    y: Coordinate | None = None

    def _ways(self) -> dict[str, Target]:
        if (self.x is None) != (self.y is None):
            raise BridgeError("invalid_argument", "`x` and `y` go together. Pass both.")
        ways = super()._ways()
        if self.x is not None and self.y is not None:
            ways["x,y"] = {"x": self.x, "y": self.y}
        return ways
