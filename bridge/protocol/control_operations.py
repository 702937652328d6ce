"""The operations that set form controls. As with those in operations.py, only the background asks for them."""

from typing import Literal, NotRequired, TypedDict

from bridge.protocol.declaration import Operation
from bridge.protocol.notes import ControlNote
from bridge.protocol.operations import Settled, TargetArgs
from bridge.protocol.values import (
    FieldValue,
    Keystroke,
    NoArgs,
    OptionChoice,
    OptionKey,
    Point,
    Target,
)

ControlState = Literal["checked", "number"]
StateValue = bool | str | float


class Leaving(TypedDict):
    """`next` is the form's next field. `submits`: the form is sent after its last one."""

    next: NotRequired[Target]
    submits: bool


class FillOperationArgs(TargetArgs):
    """`watch`: a later result tells if the page takes the value back. `leave`: it is read once the focus is gone."""

    value: FieldValue
    trusted: bool
    watch: bool
    leave: NotRequired[Leaving]


class FillStep(TypedDict):
    """`next` is what the background is to do to `ref`, after which a fill that has a `fillId` is continued.

    `note` tells of a value that came out otherwise. `partial`: the step enters a part of the value, and not the last.
    `point` is where in the frame to click.
    """

    ref: int
    partial: NotRequired[bool]
    next: NotRequired[Literal["check", "choose", "suggest", "insert", "type", "click"]]
    checked: NotRequired[bool]
    choice: NotRequired[OptionChoice]
    strokes: NotRequired[list[Keystroke]]
    clickCount: NotRequired[int]
    point: NotRequired[Point]
    fillId: NotRequired[int]
    note: NotRequired[ControlNote]
    settled: NotRequired[Settled]


class ContinueFillArgs(TypedDict):
    """With `settle`, the last step also says what the action has changed."""

    fillId: int
    settle: bool


class FieldRefs(TypedDict):
    refs: list[int]


class ReviewFieldsArgs(FieldRefs):
    """`leave` first moves the focus as the press on the submit button will."""

    leave: bool


class UndoneField(TypedDict):
    ref: int
    message: str


class Submission(TypedDict, total=False):
    """A form is sent by a click on `button` or by Enter in `field`; with neither, it has been sent already."""

    button: int
    field: int
    leaving: bool


class SelectOperationArgs(TargetArgs):
    """`mayAdd` allows an option that offers to add the text as a new one."""

    choice: OptionChoice
    mayAdd: NotRequired[bool]


class SelectStep(TypedDict, total=False):
    """`custom` is what remains to be chosen in a control that is no native select."""

    custom: OptionChoice


class WantedOption(TypedDict):
    by: OptionKey
    wanted: str | int


class FindOptionArgs(WantedOption):
    way: Literal["look", "search", "scroll", "unfilter"]


class FoundOption(TypedDict, total=False):
    """`opener` is what to click, as the list is closed."""

    option: int
    chosen: bool
    opener: int


OptionOutcome = Literal["taken", "dropped", "ignored"]


class FindSurplusArgs(TypedDict):
    """`mayClear` allows taking out every option, where one alone cannot be.

    `missed`: what was to be pressed last had gone before the press.
    """

    missed: bool
    mayOpen: bool
    mayClear: bool


class Surplus(TypedDict, total=False):
    """What to click to see or to take out an option that was not asked for, or that all were taken out."""

    opener: int
    press: int
    cleared: bool


class AwaitSuggestionArgs(TypedDict):
    ms: float


class FinishChoiceArgs(TypedDict, total=False):
    leave: Leaving


class TextOutcome(TypedDict):
    choose: bool
    note: NotRequired[ControlNote]


class ReadStateArgs(TargetArgs):
    state: ControlState


class ControlReading(TypedDict):
    """`face` is what to click for a checkbox, which may itself be tiny or covered."""

    ref: int
    face: NotRequired[int]
    value: StateValue
    role: str


class Expandable(TypedDict):
    """`label` is its own text, as opposed to that of its children. `caret` is the icon that may be its toggle."""

    ref: int
    line: str
    expanded: bool
    label: int
    caret: NotRequired[int]
    takesArrows: bool


class AwaitExpandedArgs(TypedDict):
    expanded: bool
    ms: float


ConfirmStateArgs = TypedDict("ConfirmStateArgs", {"ref": int, "state": ControlState, "from": StateValue})


FILL = Operation[FillOperationArgs, FillStep]("fill")
CONTINUE_FILL = Operation[ContinueFillArgs, FillStep]("continueFill")
FOLLOW_REDRAWN_FIELDS = Operation[FieldRefs, None]("followRedrawnFields")
REVIEW_FIELDS = Operation[ReviewFieldsArgs, list[UndoneField]]("reviewFields")
PREPARE_SUBMIT = Operation[FieldRefs, Submission]("prepareSubmit")
SELECT = Operation[SelectOperationArgs, SelectStep]("select")
FIND_OPTION = Operation[FindOptionArgs, FoundOption]("findOption")
EXPLAIN_MISSING_OPTION = Operation[WantedOption, None]("explainMissingOption", "Always fails.")
FIND_EXPANDABLE = Operation[TargetArgs, Expandable]("findExpandable")
AWAIT_EXPANDED = Operation[AwaitExpandedArgs, bool]("awaitExpanded", "Of what `findExpandable` last found.")
CONFIRM_OPTION = Operation[NoArgs, OptionOutcome]("confirmOption")
ABANDON_CHOICE = Operation[NoArgs, None]("abandonChoice")
AWAIT_LIST = Operation[NoArgs, None]("awaitList")
HIGHLIGHT_OPTION = Operation[NoArgs, bool]("highlightOption")
REJECT_OPTION = Operation[NoArgs, None]("rejectOption", "Always fails.")
FIND_SURPLUS = Operation[FindSurplusArgs, Surplus]("findSurplus")
FINISH_CHOICE = Operation[FinishChoiceArgs, ControlNote | None]("finishChoice")
AWAIT_SUGGESTION = Operation[AwaitSuggestionArgs, bool]("awaitSuggestion")
TEXT_OUTCOME = Operation[NoArgs, TextOutcome]("textOutcome")
READ_STATE = Operation[ReadStateArgs, ControlReading]("readState")
CONFIRM_STATE_CHANGE = Operation[ConfirmStateArgs, StateValue | None](
    "confirmStateChange", "The new state; null if the page has replaced the control."
)


class FindSecretFieldArgs(TargetArgs):
    isCode: bool


class SecretField(TypedDict):
    ref: int
    isSecureContext: bool


class EnterSecretArgs(TypedDict):
    """Without `clear`, it goes after what the field holds."""

    ref: int
    value: str
    isCode: bool
    byKeys: bool
    clear: bool
    delayMs: int
    leave: NotRequired[Leaving]


class ConcealSecretsArgs(TypedDict):
    values: list[str]


FIND_SECRET_FIELD = Operation[FindSecretFieldArgs, SecretField]("findSecretField", "Fails for any other kind of field.")
ENTER_SECRET = Operation[EnterSecretArgs, None]("enterSecret")
CONCEAL_SECRETS = Operation[ConcealSecretsArgs, None]("concealSecrets", "The frame keeps the values that it had.")
