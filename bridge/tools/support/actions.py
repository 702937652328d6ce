"""What every action tool shares: sending the action, and saying what it caused."""

import re
from typing import Any

from bridge.protocol.commands import ActionResult, Outcome
from bridge.protocol.declaration import Message
from bridge.protocol.events import Notice
from bridge.protocol.notes import ControlNote
from bridge.results.changes import changed_lines
from bridge.results.notices import notice_text
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from bridge.tools.support.page_snapshot import page_snapshot
from bridge.tools.tab import Tab

CHANGE_CHARS = 2000
NO_CHANGE = "no change yet"
_COMPARED_WORDS = 4
# A released extension answers as if it were done when a dialog or a navigation stops its typing, and adds this note.
_TYPING_STOPPED = re.compile(r"typing stopped after \d+ of \d+ keys")


async def send_action(tab: Tab, command: Message[ActionResult[Outcome]]) -> tuple[Outcome | None, str]:
    """Returns the action's outcome, and the lines for what followed."""
    result = await _send(tab, command)
    return result.get("outcome"), await _followed(tab, result)


async def set_control(tab: Tab, command: Message[ActionResult[ControlNote | str | None]]) -> str:
    """Runs an action whose outcome is a note on how the value came out, or nothing."""
    result = await _send(tab, command)
    if note := result.get("outcome"):
        tab.note(note)
    followed = await _followed(tab, result)
    return "" if note and followed == NO_CHANGE else followed


async def _send(tab: Tab, command: Message[ActionResult[Outcome]]) -> ActionResult[Outcome]:
    pending = tab.call.state.notices
    try:
        result = await tab.send(command)
    except BridgeError as error:
        raise _typing_stopped(pending.take(tab.key, _says_typing_stopped), error) from None
    if stopped := pending.take(tab.key, _says_typing_stopped):
        if any(notice["kind"] == "dialog" and notice["state"] == "open" for notice in pending.of(tab.key)):
            raise _typing_stopped(stopped, BridgeError("dialog_open", "a dialog opened. Answer it, then look."))
        raise _typing_stopped(stopped, BridgeError("disconnected", "the page navigated. Take a snapshot."))
    return result


def _says_typing_stopped(notice: Notice) -> bool:
    return bool(_TYPING_STOPPED.fullmatch(notice_text(notice)))


def _typing_stopped(notices: list[Notice], cause: BridgeError) -> BridgeError:
    return BridgeError(cause.code, f"{notice_text(notices[-1])}: {cause.message}") if notices else cause


async def _followed(tab: Tab, result: ActionResult[Any]) -> str:
    followed = "" if tab.call.bare else await effects(tab, result)
    if unmet := result.get("unmet"):
        raise outcome_missing("the action was done", unmet, followed)
    return followed


def outcome_missing(done: str, unmet: str, page: str) -> BridgeError:
    """The error for an `until` that did not come. `page` is what the result would have shown."""
    return BridgeError(
        "timeout", f"{done}, but {unmet} Do not just repeat it: look, or `wait` longer.\n{page}".rstrip()
    )


async def run_action(tab: Tab, command: Message[ActionResult[Outcome]]) -> str:
    """Runs an action whose outcome is text for the result, or nothing."""
    outcome, followed = await send_action(tab, command)
    if not outcome:
        return followed
    return str(outcome) if followed in ("", NO_CHANGE) else f"{outcome}\n{followed}"


def _with_message(page: str, message: str) -> str:
    """A form that was refused looks like one that was saved if the page is cut before its error."""
    start = re.findall(r"\w+", message)[:_COMPARED_WORDS]
    if not start or "\ncut: " not in page or re.search(r"\W+".join(map(re.escape, start)), page):
        return page
    return f"further on, the page says {to_json(message)}\n{page}"


async def effects(tab: Tab, result: ActionResult[Any]) -> str:
    if result["navigated"]:
        try:
            return _with_message(await page_snapshot(tab, CHANGE_CHARS), result.get("message", ""))
        except BridgeError as error:
            # The action is done all the same. A popup's last page, for one, often closes it.
            if error.code == "no_tab":
                return "the page closed its tab"
            return f"the action was done, but the new page could not be read ({error.code}); take a snapshot"
    lines = tab.call.step.changed_lines = changed_lines(result["changes"], CHANGE_CHARS, brief=True)
    return "\n".join(lines) if lines or result["eventful"] else NO_CHANGE
