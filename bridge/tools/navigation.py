"""Opening tabs and moving them between pages."""

from typing import Any, Literal

from pydantic import Field

from bridge.browser import Browser
from bridge.call import Call
from bridge.errors import BridgeError
from bridge.reply import Reply
from bridge.stitching import page_snapshot
from bridge.tab import Tab
from bridge.tools.arguments import HIDDEN, BrowserArgs, Model, TabArgs
from bridge.tools.registry import answer, page_tool, tool
from bridge.urls import complete_url


class LoadFields(Model):
    wait_until: Literal["none", "commit", "domcontentloaded", "load", "networkidle"] | None = None
    quiet: bool = Field(False, json_schema_extra=HIDDEN)


class OpenArgs(LoadFields, BrowserArgs):
    url: str = "about:blank"
    session_name: str | None = Field(None, max_length=200, description="Tab group title")
    active: bool = Field(False, description="Select the tab, interrupting the user")


class NavigateArgs(LoadFields, TabArgs):
    url: str | None = None
    action: Literal["back", "forward", "reload", "stop"] | None = None


@tool("open", "Open a background tab, make it the current tab, and return its snapshot.")
async def open_tab(call: Call, args: OpenArgs) -> Reply:
    url = complete_url(args.url)
    browser, restarted = await _browser_to_open_in(call, args.browser)
    tab_id = await call.send(browser, "open", {"url": url, "sessionName": args.session_name, "active": args.active})
    call.hub.sessions.make_current(call.session, browser.id, browser.profile.run, tab_id)
    async with call.tab(browser.id, tab_id) as tab:
        if restarted:
            tab.notices.append({"text": "the browser was started again, so its old tabs are gone"})
        try:
            return await answer(tab, _load(tab, args, {"url": url, "fresh": True}))
        except BridgeError as error:
            raise BridgeError(error.code, f"{error.message} (Tab {tab_id} is open and current.)") from None


@page_tool("navigate", "Go to a URL, or back, forward, reload or stop. Returns the snapshot.")
async def navigate(tab: Tab, args: NavigateArgs) -> str:
    if (args.url is None) == (args.action is None):
        raise BridgeError("invalid_argument", "navigate takes either `url` or `action`. Pass exactly one.")
    return await _load(tab, args, {"action": args.action} if args.url is None else {"url": complete_url(args.url)})


async def _browser_to_open_in(call: Call, wanted: str | None) -> tuple[Browser, bool]:
    """The browser, relaunched if it is a managed one that has exited, and whether earlier tabs are gone."""
    try:
        browser = await call.browser(wanted)
    except BridgeError as error:
        if error.code == "no_browser" and (again := await call.hub.browsers.relaunch(wanted or call.session.browser)):
            return again, True
        raise
    place = call.session.places.get(browser.id)
    return browser, place is not None and place.run != browser.profile.run


async def _load(tab: Tab, args: LoadFields, where: dict[str, Any]) -> str:
    readable = await tab.send("navigate", {**where, "waitUntil": args.wait_until})
    return await page_snapshot(tab) if readable and not args.quiet else ""
