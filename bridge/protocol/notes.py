"""Remarks on how a call went, as data. bridge/results/notes.py words them. Page text in them is not quoted."""

from typing import Literal, NotRequired, TypedDict

PlainNoteCode = Literal[
    "browserRestarted",
    "busyIndicator",
    "cellUnchanged",
    "choiceAwaitsButton",
    "choiceStillShown",
    "clickLost",
    "clickSynthesized",
    "collapsedButShown",
    "controlClickAsMeta",
    "dialogHasButtons",
    "dragUnnoticed",
    "dropBesideSingleInput",
    "dropOnWholePage",
    "editNotDrawn",
    "emulationEnded",
    "eventsDropped",
    "fieldUnseen",
    "filePickerAsked",
    "fileTypeUnlisted",
    "formNeedsPopups",
    "frameHasNewPage",
    "frameNavigatedInstead",
    "heldDragUnnoticed",
    "hiddenFieldUnchanged",
    "linkFollowed",
    "linkNeedsPopups",
    "noFieldFocused",
    "noOptionChosen",
    "optionAdded",
    "optionsAlike",
    "optionsOnlyHighlighted",
    "pageClosedTab",
    "pageEmpty",
    "pageLoading",
    "pageRequestsPending",
    "pageStillEmpty",
    "popupNotPrinted",
    "popupNotReadable",
    "popupSiteBlocked",
    "requestsPending",
    "routeUndecided",
    "rowsMayBeMissing",
    "searchPending",
    "selectReplaced",
    "sentWithEnter",
    "socketPending",
    "tabReloaded",
    "traceIncomplete",
    "traceLost",
    "unsavedWarningSkipped",
    "valueInvalid",
    "valuePartlyTaken",
    "valueShownElsewhere",
]


class PlainNote(TypedDict):
    code: PlainNoteCode


class ValueNote(TypedDict):
    """A control holds `value`, and not what it was filled with or what was typed. A secret one is left out."""

    code: Literal["valueDiffers", "typedTextDiffers", "typedLinesDiffer"]
    value: NotRequired[str]


class ValueLostNote(TypedDict):
    """`control` is described as in a snapshot."""

    code: Literal["valueLost"]
    control: str
    empty: bool


class ChoiceUnconfirmedNote(TypedDict):
    code: Literal["choiceUnconfirmed"]
    option: str


class DefaultButtonNote(TypedDict):
    """A form is sent by `button`, its first, and `other` is the next."""

    code: Literal["defaultButtonUsed"]
    button: str
    other: str


class ElementNote(TypedDict):
    """`control` is described as in a snapshot."""

    code: Literal[
        "fieldBehindModal",
        "fieldOutsideForm",
        "formMayBeInvalid",
        "nameInLonger",
        "nameInWord",
        "targetOutsideRow",
        "withinInWord",
    ]
    control: str


class ReasonNote(TypedDict):
    """`reason` tells of an error that did not fail the call."""

    code: Literal[
        "changesUnread",
        "classesChanged",
        "domInputUsed",
        "firstButtonPressed",
        "formNotSent",
        "mockRefused",
        "mocksEnded",
        "popupStopped",
        "requestFailed",
        "routeRefused",
        "routesEnded",
        "undoTimerPending",
    ]
    reason: str


class TabRefusedNote(TypedDict):
    """The page tried to open a tab. The address of a blocked site is left out."""

    code: Literal["tabRefused"]
    url: NotRequired[str]
    reason: str


class HeldBeforeNote(TypedDict):
    """The condition of `until` held before the action."""

    code: Literal["heldBefore"]
    subject: str
    goal: str


class RenumberedNote(TypedDict):
    code: Literal["tabRenumbered"]
    tabId: int


PromptKind = Literal[
    "appLink", "followedAppLink", "authentication", "fullscreen", "location", "passkey", "permission", "print",
    "resubmission", "window",
]  # fmt: skip


class Prompt(TypedDict):
    """One of the browser's own prompts. `detail` is an address, a permission or a call.

    All but `followedAppLink` were kept from showing.
    """

    kind: PromptKind
    detail: NotRequired[str]


class PromptNote(Prompt):
    code: Literal["browserPrompt"]


# What setting one control can have to say.
ControlNote = PlainNote | ValueNote | ChoiceUnconfirmedNote


class SetField(TypedDict):
    """`number` counts from 1. Without a `note`, the field holds what it was given."""

    number: int
    note: NotRequired[ControlNote]


class FieldsSetNote(TypedDict):
    """The fields that a `fill_form` has set. Its error names the others."""

    code: Literal["fieldsSet"]
    fields: list[SetField]


Note = (
    ControlNote
    | ValueLostNote
    | DefaultButtonNote
    | ElementNote
    | ReasonNote
    | TabRefusedNote
    | HeldBeforeNote
    | RenumberedNote
    | FieldsSetNote
    | PromptNote
)
