"""Browsers and tabs: listing, closing, selecting and marking them."""

from typing import Literal

from pydantic import Field

from bridge.call import Call
from bridge.notices import TITLE_CHARS, shorten
from bridge.reply import Reply
from bridge.tab import Tab
from bridge.tools.arguments import Args, TabArgs
from bridge.tools.registry import page_tool, tool

LISTED_URL_CHARS = 2000
# A stuck call ahead must not keep a tab from being closed or released.
STUCK_SECONDS = 1.5


class TabsArgs(TabArgs):
    action: Literal["list", "windows", "frames", "duplicate", "pin", "unpin", "mute", "unmute", "release"] = "list"


class MarkArgs(TabArgs):
    mark: Literal["deliverable", "handoff", "none"] = Field(description="A result to keep, or work for the user")


@tool("list", "List the connected browser profiles and their capabilities.", read_only=True, json=True)
async def list_browsers(call: Call, args: Args) -> Reply:
    return Reply.of_json([browser.summary() for browser in await call.hub.browsers.all()])


@tool("tabs", "List your tabs and the user's, windows or a tab's frames; or change or release a tab.", json=True)
async def tabs(call: Call, args: TabsArgs) -> Reply:
    if args.action == "list":
        return Reply.of_json(await _list_tabs(call, args))
    if args.action == "windows":
        return Reply.of_json(await call.send(await call.browser(args.browser), "listWindows"))
    async with call.tab(args.browser, args.tab_id, STUCK_SECONDS if args.action == "release" else None) as tab:
        tab.acts = args.action not in ("frames", "release")
        tab.becomes_current = args.action != "release"
        result = await tab.send("listFrames" if args.action == "frames" else f"{args.action}Tab")
        if args.action == "release":
            tab.forget()
        elif args.action == "duplicate":
            call.hub.sessions.make_current(call.session, tab.browser.id, tab.browser.profile.run, result["tabId"])
        return Reply.of_json(result)


async def _list_tabs(call: Call, args: TabsArgs) -> list[dict[str, object]]:
    browser = await call.browser(args.browser)
    place = call.session.places.get(browser.id)
    if place and place.run != browser.profile.run:
        # The caller is about to learn this run's tab ids, so the last run's no longer mislead.
        del call.session.places[browser.id]
        place = None
    return [
        row
        | {"title": shorten(row["title"], TITLE_CHARS), "url": shorten(row["url"], LISTED_URL_CHARS)}
        | {"browser": browser.id}
        | ({"current": True} if place and place.current == row["tabId"] else {})
        for row in await call.send(browser, "listTabs")
    ]


@page_tool("close", "Close a tab.", destructive=True, patience=STUCK_SECONDS)
async def close(tab: Tab, args: TabArgs) -> str:
    await tab.send("closeTab")
    tab.forget()
    return "closed"


@page_tool("focus", "Select a tab and raise its window. This interrupts the user; other tools do not need it.")
async def focus(tab: Tab, args: TabArgs) -> str:
    await tab.send("focusTab")
    return "selected"


@page_tool("mark", "Keep a tab open after your session and through idle cleanup.")
async def mark(tab: Tab, args: MarkArgs) -> str:
    await tab.send("markTab", {"mark": args.mark})
    return f"marked {args.mark}"
