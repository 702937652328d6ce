"""What a script's `route` is made of. bridge/protocol/routing.py describes the steps."""

from typing import Annotated, Literal, cast

from pydantic import Field

from bridge.protocol import routing
from bridge.shared.reply import Reply
from bridge.tools.arguments import BrowserArgs, Model, TabArgs
from bridge.tools.call import Call
from bridge.tools.registry import page_tool, tool
from bridge.tools.support.mocks import Token
from bridge.tools.tab import Tab

RouterId = Annotated[str, Field(max_length=64)]
Headers = list[tuple[Token, Annotated[str, Field(pattern=r"^[^\r\n\x00]*$")]]]
Base64 = Annotated[str, Field(pattern=r"^[A-Za-z0-9+/]*={0,2}$")]


class SetRoutesArgs(TabArgs):
    router: RouterId
    url_parts: list[str]


# It does not wait for its turn: a handler may change the routes while a navigation waits for that handler.
@page_tool("set_routes", "Hold a tab's requests for a script.", max_wait=0, json=True, listed=False)
async def set_routes(tab: Tab, args: SetRoutesArgs) -> Reply:
    await tab.send(routing.SET_ROUTES({"router": args.router, "urlParts": args.url_parts}))
    return Reply.of_json(None)


class RouterArgs(BrowserArgs):
    router: RouterId


@tool("take_requests", "Wait for the requests that are held for a script.", read_only=True, json=True, listed=False)
async def take_requests(call: Call, args: RouterArgs) -> Reply:
    browser = await call.browser(args.browser)
    return Reply.of_json(await call.send(browser, routing.TAKE_REQUESTS({"router": args.router})))


class Continuation(Model):
    action: Literal["continue", "fallback"]
    url: str | None = None
    method: Token | None = None
    headers: Headers | None = None
    body: Base64 | None = None


class Fulfilment(Model):
    action: Literal["fulfill"]
    status: int = Field(200, ge=200, le=599)
    headers: Headers = Field(default_factory=list)
    body: Base64 = ""


class Abortion(Model):
    action: Literal["abort"]
    reason: routing.AbortReason = "failed"


class DecideRequestArgs(RouterArgs):
    hold: int
    decision: Continuation | Fulfilment | Abortion = Field(discriminator="action")


@tool("decide_request", "Send, answer or fail a held request.", destructive=True, json=True, listed=False)
async def decide_request(call: Call, args: DecideRequestArgs) -> Reply:
    decision = cast(routing.RequestDecision, args.decision.model_dump(exclude_none=True))
    command = routing.DECIDE_REQUEST({"router": args.router, "hold": args.hold, "decision": decision})
    await call.send(await call.browser(args.browser), command)
    return Reply.of_json(None)
