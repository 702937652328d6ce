"""Asking the person for what only they can do."""

from pydantic import Field

from bridge.call import Call
from bridge.reply import Reply
from bridge.tools.arguments import HIDDEN, TabArgs
from bridge.tools.registry import tool

STILL_WAITING = "still waiting for the user; your actions are held. Call again with the same message to keep waiting"
_OUTCOMES = {
    "done": "the user is done; take a snapshot to see what changed",
    "declined": "the user declined; ask them how to go on",
    "waiting": STILL_WAITING,
}
# An action that is being held keeps its place in the tab's queue, and must not keep this call out.
_QUEUE_SECONDS = 0.5


class RequestArgs(TabArgs):
    message: str = Field(min_length=1, max_length=2000, description="What the user should do")
    # The MCP server first only asks, so that it can put the question to the host as well.
    wait: bool = Field(True, json_schema_extra=HIDDEN)


@tool("request_human", "Show the tab to the user for a login, CAPTCHA or decision, and wait until they press Done.")
async def request_human(call: Call, args: RequestArgs) -> Reply:
    from bridge.managed.spec import saved_specs

    async with call.tab(args.browser, args.tab_id, min(_QUEUE_SECONDS, call.seconds_left() / 4)) as tab:
        headless = any(spec.headless and spec.id == tab.browser.id for spec in saved_specs())
        answered = await tab.send("askInTab", {"message": args.message, "headless": headless})
    # Outside the tab's turn, so that the session can still read the page.
    answer = await call.send(tab.browser, "awaitAnswer", {"tabId": tab.id}) if args.wait or answered else "waiting"
    return tab.reply(_OUTCOMES[answer])
