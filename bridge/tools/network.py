"""`network`: a tab's requests and their messages, its mocks, and the entries that the client writes as a HAR."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from bridge.protocol import diagnostics, routing
from bridge.results.har import har_entry
from bridge.results.notices import shorten, show_url
from bridge.results.truncation import count_fitting
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply, text_part, to_json
from bridge.tools.arguments import HIDDEN, Id, TabArgs
from bridge.tools.logs import LogArgs, log_listing, read_log
from bridge.tools.registry import page_tool
from bridge.tools.support.mocks import MockFields
from bridge.tools.tab import Tab

HEADER_CHARS = 1000
HEADERS = 100
MOCKS = 100
HAR_ENTRIES = 10
_ALL = 100_000


class NetworkArgs(LogArgs):
    include_static: bool = False
    request_id: Annotated[Id, BeforeValidator(lambda given: str(given).strip("[]"))] | None = Field(
        None, description="An [id] from the list, for its headers, bodies or messages"
    )
    mock: list[MockFields] | None = Field(None, max_length=MOCKS, description="Answer, fail or delay; [] clears")
    path: str | None = Field(None, description="Save a HAR")
    # The result's last part lists the ids to pass to `har_entries`.
    har: bool = Field(False, json_schema_extra=HIDDEN)

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        saves = self.path is not None or self.har
        if sum((self.request_id is not None, self.mock is not None, saves)) > 1:
            raise ValueError("`requestId`, `mock` and `path` each need a call of their own")
        if self.clear and saves:
            raise ValueError("`clear` needs a call of its own once the HAR is saved")
        return self

    def capabilities(self) -> list[str]:
        return super().capabilities() + ["mock"] * (self.mock is not None) + ["har"] * self.har


class HarEntriesArgs(TabArgs):
    ids: list[Id] = Field(max_length=HAR_ENTRIES)

    def capabilities(self) -> list[str]:
        return ["har"]


def _request_line(row: diagnostics.RequestRow) -> str:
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
    if mock := row.get("mock"):
        words.append(mock)
    if count := row.get("messageCount"):
        words.append(f"{count} message{'s' * (count != 1)}")
    if "closed" in row:
        words.append(f"closed {to_json(row['closed'])}" if row["closed"] else "closed")
    if row.get("error"):
        words.append(f"failed {to_json(row['error'])}")
    return " ".join(words)


def _body_line(body: diagnostics.Body, max_chars: int) -> str:
    if "binary" in body:
        size = "" if body.get("bytes") is None else f", {body['bytes']} bytes"
        return f"binary {to_json(shorten(body['binary'], 100))}{size}"
    if "missing" in body:
        return f"not available: {body['missing']}"
    text = body["text"]
    if len(text) > max_chars:
        return f"{to_json(text[:max_chars])} cut at {max_chars} characters; `maxChars` gives more"
    return to_json(text) + (" cut here; the rest was not kept" if body.get("cut") else "")


def _message_line(message: diagnostics.StreamMessage, started_at: float, max_chars: int) -> str:
    words = [f" +{max(message['at'] - started_at, 0):.0f} ms", "sent" if message["sent"] else "received"]
    if message.get("event", "message") != "message":
        words.append(f"event={to_json(message['event'])}")
    if "text" not in message:
        return " ".join([*words, f"binary, {message['bytes']} bytes"])
    return " ".join([*words, _body_line({"text": message["text"], "cut": message.get("cut", False)}, max_chars)])


def _message_lines(row: diagnostics.RequestDetails, args: NetworkArgs) -> list[str]:
    """The latest that match and fit."""
    kept = row["messages"]
    wanted = (args.filter or "").lower()
    matching = [one for one in kept if wanted in f"{one.get('event', '')} {one.get('text', '')}".lower()]
    lines = [_message_line(one, row["startedAt"], args.max_chars // 10 or 1) for one in matching[-args.limit :]]
    shown = lines[-max(count_fitting(reversed(lines), args.max_chars), 1) :]
    notes = []
    if left_out := len(matching) - len(shown):
        notes.append(f"note: {left_out} earlier messages are not shown; use `filter`, `limit` or `maxChars`")
    if dropped := row["messageCount"] - len(kept):
        notes.append(f"note: the {dropped} oldest messages were dropped from the buffer")
    return [*notes, "messages" if shown else "no messages match", *shown]


def _details(row: diagnostics.RequestDetails, args: NetworkArgs) -> str:
    lines = [_request_line(row)]
    for side, message in (("request", row["request"]), ("response", row["response"])):
        if headers := message["headers"][:HEADERS]:
            lines.append(f"{side} headers")
            lines += [f" {show_url(name)}: {to_json(shorten(value, HEADER_CHARS))}" for name, value in headers]
        is_stream = side == "response" and (row.get("messageCount") or row["type"] == "websocket")
        if (body := message.get("body")) and not is_stream:
            lines.append(f"{side} body {_body_line(body, args.max_chars)}")
    if row.get("messageCount"):
        lines += _message_lines(row, args)
    return "\n".join(lines)


async def _set_mocks(tab: Tab, mocks: list[MockFields], *, clear: bool) -> str:
    tab.acts = bool(mocks)
    await tab.send(routing.SET_MOCKS({"mocks": [one.mock() for one in mocks]}))
    done = f"{len(mocks)} mock{'s' * (len(mocks) > 1)} in force, until `mock: []`" if mocks else "no mocks are in force"
    if not clear:
        return done
    await tab.send(diagnostics.REQUESTS_OF_TAB({"includeStatic": False, "filter": None, "limit": 1, "clear": True}))
    return f"note: the log is now cleared\n{done}"


async def _har_ids(tab: Tab, args: NetworkArgs) -> Reply:
    limit = args.limit if "limit" in args.model_fields_set else _ALL
    excerpt = await read_log(
        tab, diagnostics.REQUESTS_OF_TAB({**args.selection(), "includeStatic": True, "limit": limit})
    )
    left_out = {"were dropped from the buffer": excerpt["dropped"], "concern blocked sites": excerpt["blocked"]}
    notes = [*excerpt["gaps"], *(f"{count} requests {why}" for why, count in left_out.items() if count)]
    reply = tab.reply("\n".join(f"note: {note}" for note in notes))
    ids = [row["id"] for row in excerpt["rows"]]
    reply.content.append(text_part(to_json({"browser": tab.browser.id, "tabId": tab.id, "ids": ids})))
    return reply


# A mock can serve a script, so this is no more read-only than `evaluate` is.
@page_tool("network", "The tab's requests, or one in full. Credentials are redacted.")
async def network(tab: Tab, args: NetworkArgs) -> str | Reply:
    if args.mock is not None:
        return await _set_mocks(tab, args.mock, clear=args.clear)
    tab.acts = tab.call.acts = False
    if args.path is not None:
        remedy = "Pass `har: true`, and give the result's ids to `har_entries`."
        raise BridgeError("invalid_argument", f"the bridge opens no path for a caller. {remedy}")
    if args.har:
        return await _har_ids(tab, args)
    if args.request_id is not None:
        return _details(await read_log(tab, diagnostics.REQUEST_OF_TAB({"id": args.request_id})), args)
    excerpt = await read_log(
        tab, diagnostics.REQUESTS_OF_TAB({"includeStatic": args.include_static, **args.selection()})
    )
    hidden = {
        "for static files are hidden; see `includeStatic`": excerpt["static"],
        "concern blocked sites": excerpt["blocked"],
    }
    notes = [f"{count} requests {why}" for why, count in hidden.items() if count]
    if mocks := excerpt.get("mocks"):
        uses = ", ".join(f"{to_json(shorten(one['glob'], 100))} matched {one['matched']}" for one in mocks)
        notes.append(f"mocks are in force: {uses}")
    return log_listing([_request_line(row) for row in excerpt["rows"]], excerpt, args, "requests", notes)


@page_tool("har_entries", "Requests of the log, as the entries of a HAR.", read_only=True, json=True, listed=False)
async def har_entries(tab: Tab, args: HarEntriesArgs) -> Reply:
    return Reply.of_json([har_entry(row) for row in await tab.send(diagnostics.REQUESTS_IN_FULL({"ids": args.ids}))])
