"""`routine`, which the client process runs as routines are the user's files, and what that asks of the bridge."""

from typing import Any, Literal, cast

from pydantic import Field

from bridge.protocol import commands, fingerprints
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from bridge.tools.arguments import HIDDEN, Args, TabArgs
from bridge.tools.call import Call
from bridge.tools.forms import Text
from bridge.tools.registry import page_tool, tool
from bridge.tools.support.frames import reason_for
from bridge.tools.tab import Tab

FRAME_SECONDS = 1.0
MOST_FRAMES = 20


class RoutineArgs(Args):
    action: Literal["list", "show", "save", "run", "resume", "delete"] = "list"
    name: str | None = None
    params: dict[str, Text] = Field({}, description="save: {parameter: the value you used}")
    steps: int | None = Field(None, ge=1, description="save: the last N actions; default all since open")
    args: dict[str, Text] = Field({}, description="run: {parameter: value}")
    retry: bool | None = Field(None, description="resume: the step is still to do")
    browser: str | None = None
    as_json: bool = Field(False, alias="json", json_schema_extra=HIDDEN)


@tool(
    "routine",
    "Save the task you just did, then run it again in one call, in a new tab. Reads after the last action are its "
    "output. If a run stops, do that one step, then resume.",
    destructive=True,
)
async def routine(call: Call, args: RoutineArgs) -> Reply:
    remedy = "Use `browser-bridge mcp`, `call` or `routine`."
    raise BridgeError("unsupported", f"the bridge opens no file, so `routine` is not served over HTTP. {remedy}")


@tool("steps", "The session's latest steps, as a routine is saved from them.", read_only=True, json=True, listed=False)
async def steps(call: Call, args: Args) -> Reply:
    state, current = call.state, None
    if recorded := state.history.steps(state.secrets):
        current = call.current_tab(await call.browser(None))
    return Reply.of_json({"steps": recorded, "currentTab": current})


class RoutineTabArgs(TabArgs):
    def capabilities(self) -> list[str]:
        return ["routine"]


class CandidatesArgs(RoutineTabArgs):
    queries: list[dict[str, Any]] = Field(max_length=200)
    frames: bool = Field(False, description="Those in inner frames too")


@page_tool("candidates", "The elements that a routine's target could be.", read_only=True, json=True, listed=False)
async def candidates(tab: Tab, args: CandidatesArgs) -> Reply:
    question = fingerprints.CANDIDATES({"queries": cast(list[fingerprints.CandidateQuery], args.queries)})
    answers = await tab.page(question)
    for frame in (await tab.send(commands.LIST_FRAMES({})))[1 : MOST_FRAMES + 1] if args.frames else ():
        try:
            inner = await tab.page(question, frame_id=frame["frameId"], timeout=FRAME_SECONDS)
        except BridgeError as error:
            reason_for(error, tab)
            continue
        for answer, more in zip(answers, inner, strict=True):
            answer["candidates"] += more["candidates"]
            answer["more"] |= more["more"]
    return Reply.of_json(answers)


class SentRequestsArgs(RoutineTabArgs):
    since: float = Field(description="Seconds on the wall clock")


@page_tool("sent_requests", "The requests that may have changed something.", read_only=True, json=True, listed=False)
async def sent_requests(tab: Tab, args: SentRequestsArgs) -> Reply:
    return Reply.of_json(await tab.send(fingerprints.SENT_REQUESTS({"since": args.since * 1000})))
