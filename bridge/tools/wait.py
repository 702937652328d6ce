"""`wait`: until the page reaches a state."""

from bridge.protocol import commands
from bridge.tools.arguments import ConditionFields, TabArgs
from bridge.tools.registry import page_tool
from bridge.tools.tab import Tab


class WaitArgs(ConditionFields, TabArgs):
    pass


# Not marked read-only, because `js` can do anything.
@page_tool("wait", "Wait for a text, an element, a URL, an expression or a load state.")
async def wait(tab: Tab, args: WaitArgs) -> str:
    subject, goal = args.wording()
    tab.acts = args.js is not None
    failure = f"{subject} was not {goal} within {tab.call.timeout_ms} ms."
    await tab.send(commands.WAIT({**args.condition(), "failure": failure}))
    return f"{subject} is {goal}"
