"""The commands behind a script's `page.on`. The events that they switch on are in events.py."""

from typing import Literal, TypedDict

from bridge.protocol.declaration import Command

Topic = Literal["console", "dialog", "dialogClosed", "load", "network"]


class SetListenerArgs(TypedDict):
    """`listener` tells one script's topics from another's in the same session. With no topics it is removed."""

    listener: str
    topics: list[Topic]


class RemoveListenersArgs(TypedDict):
    tabId: int


class HandleDialogArgs(TypedDict):
    id: int
    accept: bool
    text: str | None


SET_LISTENER = Command[SetListenerArgs, None]("setListener", read_only=True)
REMOVE_LISTENERS = Command[RemoveListenersArgs, None]("removeListeners", "All that the session has.", read_only=True)
HANDLE_DIALOG = Command[HandleDialogArgs, None]("handleDialog", "Answers the dialog of a `DialogEvent`, and no other.")
