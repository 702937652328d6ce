"""What the handlers of dialogs, console messages and page errors are given."""

import re

from bridge.protocol.diagnostics import ConsoleRow
from bridge.protocol.events import DialogDetails
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.api.callbacks import EventObject
from repl.api.caller import TabCaller
from repl.api.validation import api_class

_UNCAUGHT = re.compile(
    r"(?:Uncaught(?: \(in promise\))? ?)?(?P<stack>(?:(?P<name>\w*(?:Error|Exception))(?:: |(?=\n)|$))?(?P<rest>.*))",
    re.DOTALL,
)


@api_class
class PageDialog(EventObject):
    def __init__(self, tab: TabCaller, details: DialogDetails) -> None:
        self._tab = tab
        self._details = details

    def __repr__(self) -> str:
        return f"Dialog({self.type}, {to_json(self.message)})"

    @property
    def type(self) -> str:
        return self._details["type"]

    @property
    def message(self) -> str:
        return self._details["message"]

    @property
    def default_value(self) -> str:
        return self._details["defaultValue"]

    async def accept(self, prompt_text: str | None = None) -> None:
        # To an alert both answers are the same, and a read-only site allows only dismissing.
        await self._answer(self.type != "alert", prompt_text)

    async def dismiss(self) -> None:
        await self._answer(False, None)

    async def _answer(self, accept: bool, text: str | None) -> None:
        state = self._details["state"]
        if state == "open":
            await self._tab.reply("handle_dialog", id=self._details["id"], accept=accept, text=text)
        elif self.type != "alert" and (accept != (state == "accepted") or text is not None):
            remedy = 'Call cua.call("dialog", {action: "accept"}) or "dismiss" first, and repeat the action.'
            cause = "the browser could not keep it open" if state == "unheld" else f"it was {state} already"
            raise BridgeError("unsupported", f"the page did not get this answer to its dialog: {cause}. {remedy}")


@api_class
class ConsoleMessage(EventObject):
    def __init__(self, row: ConsoleRow) -> None:
        self._row = row

    def __repr__(self) -> str:
        return f"ConsoleMessage({self.type}, {to_json(self.text)})"

    def __str__(self) -> str:
        return self.text

    @property
    def type(self) -> str:
        return self._row["level"]

    @property
    def text(self) -> str:
        return self._row["message"]

    @property
    def location(self) -> dict[str, str | int]:
        """Lines are counted from 0, as in Playwright."""
        return {"url": self._row["url"] or "", "lineNumber": (self._row["line"] or 1) - 1}

    @property
    def timestamp(self) -> int:
        return self._row["timestamp"]


class PageError(Exception):
    """What the page threw and did not catch. JavaScript gets an `Error`."""

    def __init__(self, logged: str) -> None:
        parts = _UNCAUGHT.fullmatch(logged)
        assert parts
        self.name = parts["name"] or ""
        self.message = re.split(r"\n {4}\S", parts["rest"], maxsplit=1)[0]
        self.stack = parts["stack"]
        super().__init__(self.message)
