"""Browsers and tabs: listing, closing, selecting and marking them."""

import asyncio
from contextlib import suppress
from typing import Literal

from pydantic import Field

from bridge.protocol import commands
from bridge.results.notices import TITLE_CHARS, shorten
from bridge.results.profiles import profile_row
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from bridge.tools.arguments import Args, DiscardFields, TabArgs
from bridge.tools.call import Browser, Call
from bridge.tools.registry import page_tool, tool
from bridge.tools.support.named_secrets import secret_rows
from bridge.tools.tab import Tab, use_tab

LISTED_URL_CHARS = 2000
# A stuck call ahead must not keep a tab from being closed or released.
STUCK_SECONDS = 1.5
PICKED_SECONDS = 3
_TAB_COMMANDS = {
    "duplicate": commands.DUPLICATE_TAB,
    "pin": commands.PIN_TAB,
    "unpin": commands.UNPIN_TAB,
    "mute": commands.MUTE_TAB,
    "unmute": commands.UNMUTE_TAB,
    "release": commands.RELEASE_TAB,
}


class ListArgs(Args):
    secrets: bool = Field(False, description="List stored secrets' names and sites instead")


class TabsArgs(TabArgs):
    action: Literal["list", "windows", "frames", "duplicate", "pin", "unpin", "mute", "unmute", "release"] = "list"


class CloseArgs(DiscardFields, TabArgs):
    pass


class MarkArgs(TabArgs):
    mark: commands.TabMark = Field(description="A result to keep, or work for the user")


@tool("list", "List the connected browser profiles and their capabilities.", read_only=True, json=True)
async def list_browsers(call: Call, args: ListArgs) -> Reply:
    if args.secrets:
        return Reply.of_json(secret_rows())
    return Reply.of_json([profile_row(browser.profile) for browser in await call.browsers()])


@tool(
    "tabs",
    "List your tabs and the user's (`shown`: they point at it), windows or a tab's frames; or change or release a tab.",
    json=True,
)
async def tabs(call: Call, args: TabsArgs) -> Reply:
    if args.action == "list":
        return Reply.of_json(await _list_tabs(call, args))
    if args.action == "windows":
        return Reply.of_json(await call.send(await call.browser(args.browser), commands.LIST_WINDOWS({})))
    async with use_tab(call, args.browser, args.tab_id, STUCK_SECONDS if args.action == "release" else None) as tab:
        tab.acts = args.action not in ("frames", "release")
        tab.becomes_current = args.action != "release"
        if args.action == "frames":
            return Reply.of_json(await tab.send(commands.LIST_FRAMES({})))
        result = await tab.send(_TAB_COMMANDS[args.action]({}))
        if args.action == "release":
            tab.forget()
        elif args.action == "duplicate":
            call.make_current(tab.browser, result["tabId"])
        return Reply.of_json(result)


async def _list_tabs(call: Call, args: TabsArgs) -> list[dict[str, object]]:
    browser = await call.browser(args.browser)
    # The caller is about to learn this run's tab ids, so the last run's no longer mislead.
    call.forget_earlier_run(browser)
    return [
        {
            **row,
            "title": shorten(row["title"], TITLE_CHARS),
            "url": shorten(row["url"], LISTED_URL_CHARS),
            "browser": browser.id,
            **({"current": True} if call.current_tab(browser) == row["tabId"] else {}),
            **(await _picked_in(call, browser, row) if row.get("shown") else {}),
        }
        for row in await call.send(browser, commands.LIST_TABS({}))
    ]


async def _picked_in(call: Call, browser: Browser, row: commands.TabRow) -> dict[str, object]:
    """The element that the person pointed at. A tab that is busy or closed to the session is listed without it."""
    # A listing must not ask the person for approval.
    if row.get("needsApproval"):
        return {}
    with suppress(BridgeError, TimeoutError):
        async with (
            asyncio.timeout(min(PICKED_SECONDS, call.seconds_left() / 2)),
            use_tab(call, browser.id, row["tabId"]) as tab,
        ):
            tab.acts = tab.becomes_current = False
            if picked := await tab.send(commands.PICKED_ELEMENT({})):
                return {"ref": picked["ref"], "element": picked["line"]}
    return {}


@page_tool("close", "Close a tab.", destructive=True, max_wait=STUCK_SECONDS)
async def close(tab: Tab, args: CloseArgs) -> str:
    await tab.send(commands.CLOSE_TAB({"discard": args.discard}))
    tab.forget()
    return "closed"


@page_tool("focus", "Select a tab and raise its window. This interrupts the user; other tools do not need it.")
async def focus(tab: Tab, args: TabArgs) -> str:
    await tab.send(commands.FOCUS_TAB({}))
    return "selected"


@page_tool("mark", "Keep a tab open after your session and through idle cleanup.")
async def mark(tab: Tab, args: MarkArgs) -> str:
    await tab.send(commands.MARK_TAB({"mark": args.mark}))
    return f"marked {args.mark}"
