"""`console` and `network`: what a tab has logged and requested while this session has had it."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from bridge.errors import BridgeError
from bridge.fitting import count_fitting
from bridge.notices import shorten, show_url
from bridge.paging import DEFAULT_CHARS
from bridge.reply import Reply, to_json
from bridge.tab import Tab
from bridge.tools.arguments import HIDDEN, Id, MaxChars, TabArgs
from bridge.tools.registry import page_tool

HEADER_CHARS = 1000
HEADERS = 100
MESSAGE_CHARS = 2000
_LEVEL_SPELLINGS = {"warn": "warning", "log": "info", "all": "debug"}

Level = Annotated[
    Literal["debug", "info", "warning", "error"], BeforeValidator(lambda name: _LEVEL_SPELLINGS.get(str(name), name))
]
Row = dict[str, Any]


class LogArgs(TabArgs):
    filter: str | None = Field(None, description="Text to match")
    limit: int = Field(50, ge=1, le=100_000, description="The latest so many")
    clear: bool = Field(False, description="Empty the log after reading")
    max_chars: MaxChars = Field(DEFAULT_CHARS, json_schema_extra=HIDDEN)

    def selection(self) -> Row:
        return {"filter": self.filter, "limit": self.limit, "clear": self.clear}


class ConsoleArgs(LogArgs):
    level: Level = Field("debug", description="This and worse")
    as_json: bool = Field(False, alias="json", json_schema_extra=HIDDEN)


class NetworkArgs(LogArgs):
    include_static: bool = False
    request_id: Annotated[Id, BeforeValidator(lambda given: str(given).strip("[]"))] | None = Field(
        None, description="An [id] from the list, for its headers and bodies"
    )


async def _read(tab: Tab, command: str, args: Row) -> Row:
    # Only a tab that a session has taken is recorded, so reading a user's tab is what starts that.
    tab.acts = True
    try:
        await tab.send("startCapture")
    except BridgeError as error:
        # A crashed tab, or one on the browser's error page, still has what was recorded before.
        if error.code not in ("disconnected", "restricted_page"):
            raise
    tab.acts = False
    return dict(await tab.send(command, args))


def _listing(lines: list[str], excerpt: Row, args: LogArgs, noun: str, notes: list[str]) -> str:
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


def _message_line(row: Row) -> str:
    source = ":".join(show_url(str(part)) for part in (row["url"], row["line"]) if part)
    return f"{row['level']} {to_json(shorten(row['message'], MESSAGE_CHARS))} {source}".rstrip()


@page_tool("console", "The tab's console messages and uncaught errors, with source lines.", read_only=True)
async def console(tab: Tab, args: ConsoleArgs) -> str | Reply:
    excerpt = await _read(tab, "consoleOfTab", {"level": args.level, **args.selection()})
    if args.as_json:
        return Reply.of_json(excerpt["rows"])
    tab.notices = [notice for notice in tab.notices if notice["kind"] != "errors"]
    return _listing([_message_line(row) for row in excerpt["rows"]], excerpt, args, "messages", [])


def _request_line(row: Row) -> str:
    words = [f"[{row['id']}]", show_url(row["method"]), show_url(row["url"])]
    words += [str(row["status"])] if row.get("status") else []
    words.append(row["type"])
    if row.get("bytes") is not None:
        words.append(f"{row['bytes']} B")
    words.append(f"{max(row['ms'], 0):.0f} ms" if "ms" in row else "pending")
    if row.get("cached"):
        words.append("cached")
    if "redirect" in row:
        words.append(f"-> {show_url(row['redirect']) or 'a blocked site'}")
    if row.get("error"):
        words.append(f"failed {to_json(row['error'])}")
    return " ".join(words)


def _body_line(body: Row, max_chars: int) -> str:
    if "binary" in body:
        size = "" if body.get("bytes") is None else f", {body['bytes']} bytes"
        return f"binary {to_json(shorten(body['binary'], 100))}{size}"
    if "missing" in body:
        return f"not available: {body['missing']}"
    text = body["text"]
    if len(text) > max_chars:
        return f"{to_json(text[:max_chars])} cut at {max_chars} characters; `maxChars` gives more"
    return to_json(text) + (" cut here; the rest was not kept" if body.get("cut") else "")


def _details(row: Row, max_chars: int) -> str:
    lines = [_request_line(row)]
    for side in ("request", "response"):
        if headers := row[side]["headers"][:HEADERS]:
            lines.append(f"{side} headers")
            lines += [f" {show_url(name)}: {to_json(shorten(value, HEADER_CHARS))}" for name, value in headers]
        if body := row[side].get("body"):
            lines.append(f"{side} body {_body_line(body, max_chars)}")
    return "\n".join(lines)


@page_tool("network", "The tab's requests, or one in full. Credentials are redacted.", read_only=True)
async def network(tab: Tab, args: NetworkArgs) -> str:
    if args.request_id is not None:
        return _details(await _read(tab, "requestOfTab", {"id": args.request_id}), args.max_chars)
    excerpt = await _read(tab, "requestsOfTab", {"includeStatic": args.include_static, **args.selection()})
    hidden = {"static": "for static files are hidden; see `includeStatic`", "blocked": "concern blocked sites"}
    notes = [f"{excerpt[kind]} requests {why}" for kind, why in hidden.items() if excerpt[kind]]
    return _listing([_request_line(row) for row in excerpt["rows"]], excerpt, args, "requests", notes)
