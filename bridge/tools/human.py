"""Asking the person for what only they can do."""

from pydantic import Field

from bridge.protocol import commands
from bridge.shared.reply import Reply
from bridge.tools.arguments import HIDDEN, TabArgs
from bridge.tools.call import Call
from bridge.tools.registry import tool
from bridge.tools.tab import require_current, use_tab

STILL_WAITING = "still waiting for the user; your actions are held. Call again with the same message to keep waiting"
_OUTCOMES = {
    "done": "the user is done; take a snapshot to see what changed",
    "declined": "the user declined; ask them how to go on",
    "waiting": STILL_WAITING,
}
_NOTHING_PICKED = "the user finished without picking an element, or it has left the page; take a snapshot or ask again"
# An action that is being held keeps its place in the tab's queue, and must not keep this call out.
_QUEUE_SECONDS = 0.5


class RequestArgs(TabArgs):
    message: str = Field(min_length=1, max_length=2000, description="What the user should do")
    pick: bool = Field(False, description="They click an element; returns its ref")
    # The MCP server first only asks, so that it can put the question to the host as well.
    wait: bool = Field(True, json_schema_extra=HIDDEN)


@tool("request_human", "Show the tab to the user for a login, CAPTCHA or decision, and wait until they press Done.")
async def request_human(call: Call, args: RequestArgs) -> Reply:
    from bridge.managed.spec import saved_specs

    async with use_tab(call, args.browser, args.tab_id, min(_QUEUE_SECONDS, call.seconds_left() / 4)) as tab:
        require_current(tab.browser, ["pick"] * args.pick)
        headless = any(spec.headless and spec.id == tab.browser.id for spec in saved_specs())
        answered = await tab.send(
            commands.ASK_IN_TAB({"message": args.message, "headless": headless, "pick": args.pick})
        )
    # Outside the tab's turn, so that the session can still read the page.
    if not args.wait and not answered:
        return tab.reply(STILL_WAITING)
    answer = await call.send(tab.browser, commands.AWAIT_ANSWER({"tabId": tab.id}))
    if not (args.pick and answer == "done"):
        return tab.reply(_OUTCOMES[answer])
    async with use_tab(call, tab.browser.id, tab.id) as tab:
        tab.acts = False
        picked = await tab.send(commands.PICKED_ELEMENT({}))
    return tab.reply(f"the user picked {picked['line']}" if picked else _NOTHING_PICKED)
