"""The arguments that tools share. The server's instructions explain them once, to keep each schema small."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel
from pydantic.config import JsonDict

from bridge import limits
from bridge.errors import BridgeError

# Accepted, but left out of the schemas.
HIDDEN: JsonDict = {"hidden": True}


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value


Id = Annotated[int, Field(ge=0, lt=2**53), BeforeValidator(_not_boolean)]
TabId = Annotated[int, Field(ge=0, lt=2**31), BeforeValidator(_not_boolean)]
Milliseconds = Annotated[int, Field(ge=1, le=limits.TIMEOUT_MS), BeforeValidator(_not_boolean)]
MaxChars = Annotated[int, Field(ge=1, le=limits.RESULT_CHARS), BeforeValidator(_not_boolean)]
Coordinate = Annotated[float, Field(ge=-1e7, le=1e7), BeforeValidator(_not_boolean)]
Target = dict[str, Any]


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )


class Args(Model):
    # Every tool takes it; those that may wait list it.
    timeout_ms: Milliseconds | None = Field(None, json_schema_extra=HIDDEN)
    # What is left of a script's time. Unlike `timeoutMs` it does not lengthen the wait for a target.
    deadline_ms: Milliseconds | None = Field(None, json_schema_extra=HIDDEN)


class BrowserArgs(Args):
    browser: str | None = None
    timeout_ms: Milliseconds | None = None


class TabArgs(BrowserArgs):
    tab_id: TabId | None = None


class TargetFields(Model):
    ref: Id | None = None
    selector: str | None = None
    name: str | None = None
    role: str | None = None
    frame_id: Id | None = None
    locator: list[dict[str, Any]] | None = Field(None, json_schema_extra=HIDDEN)

    def _ways(self) -> dict[str, Target]:
        """Each way in which the caller named a target."""
        ways = {way: {way: getattr(self, way)} for way in ("ref", "selector", "locator", "name")}
        ways = {way: target for way, target in ways.items() if target[way] is not None}
        if self.role is not None:
            ways.setdefault("name", {})["role"] = self.role
        return ways

    def target(self) -> Target | None:
        ways = self._ways()
        if len(ways) > 1:
            raise BridgeError("invalid_argument", f"the target is given as {' and '.join(ways)}. Pass only one.")
        if not ways:
            return None
        ((way, target),) = ways.items()
        if isinstance(text := target.get(way), str) and not text.strip():
            raise BridgeError("invalid_argument", f"`{way}` is empty. Pass a value, or leave it out.")
        return target if self.frame_id is None or way == "ref" else {**target, "frameId": self.frame_id}

    def required_target(self) -> Target:
        if target := self.target():
            return target
        raise BridgeError("invalid_argument", "no target was given. Pass `ref` from a snapshot, `selector` or `name`.")


class TargetArgs(TargetFields, TabArgs):
    pass


class InputFields(Model):
    input_mode: Literal["auto", "trusted", "dom"] = "auto"
    # Scripts print nothing for an action, so its changed lines need not be worked out.
    quiet: bool = Field(False, json_schema_extra=HIDDEN)


class ActionArgs(InputFields, TargetArgs):
    pass


class PointerArgs(ActionArgs):
    x: Coordinate | None = None
    y: Coordinate | None = None

    def _ways(self) -> dict[str, Target]:
        if (self.x is None) != (self.y is None):
            raise BridgeError("invalid_argument", "`x` and `y` go together. Pass both.")
        return super()._ways() | ({} if self.x is None else {"x,y": {"x": self.x, "y": self.y}})
