"""A routine's file. Its texts are templates (templates.py); docs/routines.md describes it for people."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from bridge.protocol.fingerprints import ACTIONS, READS
from mcp_client.routines import templates

VERSION = 1

TOOLS = ACTIONS | READS | {"wait"}
# These hold for one page or one session only.
_RUN_ARGUMENTS = ("ref", "toRef", "tabId", "frameId", "browser", "fields")


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    def data(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


class RoutineTarget(Model):
    """A recorded one has the fields of a `Fingerprint` (bridge/protocol/fingerprints.py), and so a `tag`.

    One that was written by hand needs only a `selector`, or a `name` or `role`, and is then found as the tools find it.
    In `row`, each text has to be there; an empty one stands for a cell that may hold anything.
    """

    role: str = ""
    name: str = ""
    selector: str = ""
    row: list[str] = []
    value: str = ""
    ancestors: list[str] = []
    frame: str = ""
    place: tuple[int, int] | None = None
    tag: str = ""
    attributes: dict[str, str] = {}
    neighbours: list[str] = []
    box: tuple[int, int, int, int] | None = None

    @model_validator(mode="after")
    def _check_named(self) -> Self:
        if not (self.role or self.name or self.selector):
            raise ValueError("a target needs a `selector`, a `name` or a `role`")
        return self


class Dialog(Model):
    """A JavaScript dialog that the step raises, and its answer. Only one that starts with `message` gets it."""

    message: str = ""
    accept: bool = True
    text: str | None = None


class Outcome(Model):
    """What has to follow a step. In `url` and `request` ("POST /orders/*"), `*` is any one path segment.

    `tab` is the number of the tab that the step opens. `status` is an HTTP error with which the page is to be expected.
    """

    url: str = ""
    status: int | None = None
    request: str = ""
    text: str = ""
    dialog: Dialog | None = None
    tab: int | None = Field(None, ge=1)
    download: bool = False


class RoutineStep(Model):
    """A tool call. `args` are the tool's own, such as `text`, `secret`, `until` or a `message` for the person.

    `fill_form` sets one field, its target, to `args.value`. `to` is a drag's destination.
    Tabs are numbered from 0 as they are opened. An `optional` step is skipped if only the next one's target is there.
    """

    tool: str
    target: RoutineTarget | None = None
    to: RoutineTarget | None = None
    args: dict[str, Any] = {}
    outcome: Outcome = Field(default_factory=Outcome)
    tab: int = Field(0, ge=0)
    optional: bool = False

    @model_validator(mode="after")
    def _check_tool(self) -> Self:
        if self.tool not in TOOLS:
            raise ValueError(f"its tool should be one of {', '.join(sorted(TOOLS))}")
        if given := [name for name in _RUN_ARGUMENTS if name in self.args]:
            raise ValueError(f"`{given[0]}` cannot be in a routine's `args`")
        return self


class Routine(Model):
    version: Literal[1]
    description: str = ""
    params: list[Annotated[str, Field(pattern=f"^{templates.PARAMETER}$")]] = []
    steps: list[RoutineStep] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_steps(self) -> Self:
        if self.steps[0].tool != "open":
            raise ValueError("the first step should be `open`, as a run has a tab of its own")
        tabs: set[int | None] = set()
        known = {name + end for name in self.params for end in ("", templates.FILE_NAME)}
        for number, step in enumerate(self.steps, 1):
            if unknown := templates.parameters_of(step.data()) - known:
                raise ValueError(f"step {number} uses {{{min(unknown)}}}, which is not in `params`")
            if step.tool != "open" and step.tab not in tabs:
                raise ValueError(f"step {number} is in tab {step.tab}, which no earlier step opens")
            tabs |= {step.tab, step.outcome.tab}
        return self
