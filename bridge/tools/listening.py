"""The tools behind a script's event handlers. None waits for the tab's turn: the call there may wait for a handler."""

from pydantic import Field

from bridge.protocol import diagnostics, listening
from bridge.shared.reply import Reply
from bridge.tools.arguments import TabArgs
from bridge.tools.registry import page_tool
from bridge.tools.tab import Tab


class ListenArgs(TabArgs):
    listener: str = Field(max_length=100)
    topics: list[listening.Topic]


@page_tool("listen", "Choose what a tab sends as events.", max_wait=0, read_only=True, json=True, listed=False)
async def listen(tab: Tab, args: ListenArgs) -> Reply:
    tab.becomes_current = False
    await tab.send(listening.SET_LISTENER({"listener": args.listener, "topics": args.topics}))
    return Reply.of_json(None)


class HandleDialogArgs(TabArgs):
    id: int
    accept: bool
    text: str | None = None


@page_tool("handle_dialog", "Answer the dialog of an event.", max_wait=0, destructive=True, json=True, listed=False)
async def handle_dialog(tab: Tab, args: HandleDialogArgs) -> Reply:
    tab.becomes_current = False
    answer = listening.HandleDialogArgs(id=args.id, accept=args.accept, text=args.text)
    await tab.send(listening.HANDLE_DIALOG(answer))
    return Reply.of_json(None)


class RequestDetailsArgs(TabArgs):
    id: int


@page_tool("request_details", "The request of an event, in full.", max_wait=0, read_only=True, json=True, listed=False)
async def request_details(tab: Tab, args: RequestDetailsArgs) -> Reply:
    tab.becomes_current = False
    return Reply.of_json(await tab.send(diagnostics.REQUEST_OF_TAB({"id": args.id})))
