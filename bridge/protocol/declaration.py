"""The kinds of message. Each ties a name to the types of what is sent and of what comes back."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Sent = TypeVar("Sent")
Result = TypeVar("Result")


@dataclass
class Message(Generic[Result]):
    """A command or an operation with its arguments, ready to be sent."""

    name: str
    args: object
    read_only: bool


@dataclass
class Declaration(Generic[Sent, Result]):
    name: str
    doc: str = ""
    # It changes nothing, whatever tool sends it.
    read_only: bool = False

    def __call__(self, args: Sent) -> Message[Result]:
        return Message(self.name, args, self.read_only)


class Command(Declaration[Sent, Result]):
    """From the bridge to the extension's background.

    There `dispatch` in background/connection/dispatch.js checks the rules, and then calls the function of this name in
    background/commands/index.js.
    """


class Operation(Declaration[Sent, Result]):
    """From the background to one frame, where the function of this name in content/operations.js runs it."""


class FrameEvent(Declaration[Sent, Result]):
    """From a frame's content script to the background. One with a result is answered."""
