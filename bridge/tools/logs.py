"""`console`, and what it shares with `network`: reading what a tab has recorded while this session has had it."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from bridge.protocol import diagnostics
from bridge.protocol.declaration import Message, Result
from bridge.results.notices import shorten, show_url
from bridge.results.paging import DEFAULT_CHARS
from bridge.results.truncation import count_fitting
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply, to_json
from bridge.tools.arguments import HIDDEN, MaxChars, TabArgs
from bridge.tools.registry import page_tool
from bridge.tools.tab import Tab

MESSAGE_CHARS = 2000
_LEVEL_SPELLINGS = {"warn": "warning", "log": "info", "all": "debug"}

Level = Annotated[diagnostics.ConsoleLevel, BeforeValidator(lambda name: _LEVEL_SPELLINGS.get(str(name), name))]


class LogArgs(TabArgs):
    filter: str | None = Field(None, description="Text to match")
    limit: int = Field(50, ge=1, le=100_000, description="The latest so many")
    clear: bool = Field(False, description="Empty the log after reading")
    max_chars: MaxChars = Field(DEFAULT_CHARS, json_schema_extra=HIDDEN)

    def selection(self) -> diagnostics.LogSelection:
        return {"filter": self.filter, "limit": self.limit, "clear": self.clear}


class ConsoleArgs(LogArgs):
    level: Level = Field("debug", description="This and worse")
    as_json: bool = Field(False, alias="json", json_schema_extra=HIDDEN)


async def read_log(tab: Tab, command: Message[Result]) -> Result:
    try:
        if not await tab.send(diagnostics.START_CAPTURE({})):
            # An extension of the first release records only a tab that the session has leased.
            tab.acts = True
            await tab.send(diagnostics.START_CAPTURE({}))
    except BridgeError as error:
        # A crashed tab, or one on the browser's error page, still has what was recorded before.
        if error.code not in ("disconnected", "restricted_page"):
            raise
    tab.acts = False
    return await tab.send(command)


def log_listing(lines: list[str], excerpt: diagnostics.Excerpt[Any], args: LogArgs, noun: str, notes: list[str]) -> str:
    """The latest lines that fit, after notes on everything that is left out."""
    only_limit = args.model_fields_set & {"limit", "max_chars"} == {"limit"}
    room = max(args.max_chars, args.limit * 200) if only_limit else args.max_chars
    kept = lines[-max(count_fitting(reversed(lines), room), 1) :]
    if left_out := excerpt["matching"] - len(kept):
        notes.append(f"{left_out} earlier {noun} are not shown; use `filter`, `limit` or `maxChars`")
    if excerpt["dropped"]:
        notes.append(f"the {excerpt['dropped']} oldest {noun} were dropped from the buffer")
    if args.clear:
        notes.append("the log is now cleared")
    return "\n".join([*(f"note: {note}" for note in [*excerpt["gaps"], *notes]), *(kept or [f"no {noun}"])])


def _message_line(row: diagnostics.ConsoleRow) -> str:
    source = ":".join(show_url(str(part)) for part in (row["url"], row["line"]) if part)
    return f"{row['level']} {to_json(shorten(row['message'], MESSAGE_CHARS))} {source}".rstrip()


@page_tool("console", "The tab's console messages and uncaught errors, with source lines.", read_only=True)
async def console(tab: Tab, args: ConsoleArgs) -> str | Reply:
    excerpt = await read_log(tab, diagnostics.CONSOLE_OF_TAB({"level": args.level, **args.selection()}))
    tab.call.state.notices.clear(tab.key, "errors")
    if args.as_json:
        return Reply.of_json(excerpt["rows"])
    return log_listing([_message_line(row) for row in excerpt["rows"]], excerpt, args, "messages", [])
