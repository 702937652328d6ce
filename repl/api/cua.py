"""`cua`: browsers, tabs and any tool."""

import json
from typing import Any

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.api.caller import TabCaller, ToolCaller
from repl.api.location import UNREADABLE
from repl.api.secret import Secret
from repl.api.tab import Tab
from repl.api.validation import api_class

Row = dict[str, Any]

JSON_TOOLS = {"list", "tabs", "dom", "evaluate", "cookies", "downloads"}


@api_class
class Cua:
    """`browser` is a profile's id or name, `chrome` or `firefox`. It may be left out where only one is connected."""

    def __init__(self, caller: ToolCaller) -> None:
        self._caller = caller

    async def list_browsers(self, *, emit: bool = True) -> list[Row]:
        """`{id, name, family, version, capabilities, paused}` for each connected profile."""
        browsers: list[Row] = await self._caller.json("list", {})
        return self._caller.emit(browsers, emit)

    async def list_tabs(self, *, browser: str | None = None, emit: bool = True) -> list[Row]:
        """`{id, browser, title, url, active, owner}` for each tab; of every profile unless one is named.

        A paused profile is left out with a warning. If no other is left, the error is `paused`.
        """
        browsers = [browser] if browser else [row["id"] for row in await self._usable_browsers()]
        return self._caller.emit([row for each in browsers for row in await self._tabs_of(each)], emit)

    async def _tabs_of(self, browser: str | None) -> list[Row]:
        return [{"id": str(row.pop("tabId")), **row} for row in await self._caller.json("tabs", {"browser": browser})]

    async def _usable_browsers(self) -> list[Row]:
        browsers = await self.list_browsers(emit=False)
        usable = [row for row in browsers if not row["paused"]]
        if browsers and not usable:
            raise BridgeError("paused", "the user has paused agents, so no tab can be listed. Ask them to resume.")
        for row in browsers:
            if row["paused"]:
                text = f"the user has paused agents in {to_json(row['name'])}, so its tabs are left out"
                self._caller.warn({"browser": row["id"], "tabId": None, "notice": {"kind": "paused"}, "text": text})
        return usable

    async def get_state(self, *, emit: bool = True) -> Row:
        """`{browsers}`, each with its `tabs`."""
        browsers = await self.list_browsers(emit=False)
        for row in browsers:
            row["tabs"] = [] if row["paused"] else await self.list_tabs(browser=row["id"], emit=False)
        return self._caller.emit({"browsers": browsers}, emit)

    async def get_browser(self, id: str | None = None, *, url: str | None = None) -> Row:
        """The profile with this id, name or family; given a `url`, the one that has it open, if only one has."""
        browsers = await self.list_browsers(emit=False)
        found = [row for row in browsers if id in (None, row["id"], row["name"], row["family"])]
        if url and len(found) > 1:
            browser_ids = {tab["browser"] for tab in _tabs_at_url(await self.list_tabs(emit=False), url)}
            found = [row for row in found if row["id"] in browser_ids] or found
        if len(found) == 1:
            return found[0]
        choices = to_json([{key: row[key] for key in ("id", "name", "family")} for row in found or browsers])
        if found:
            raise BridgeError("ambiguous_browser", f"several browsers match: {choices}. Pass one's id.")
        raise BridgeError("no_browser", f"no such browser is connected. Choose from {choices}, or start one.")

    async def create_browser_tab(
        self,
        browser: str | dict[str, Any] | None = None,
        url: str = "about:blank",
        *,
        session_name: str | None = None,
        visible: bool = False,
        emit: bool = True,
    ) -> Tab:
        """Opens a tab, in the background unless `visible`, and prints its state."""
        chosen = browser.get("id") if isinstance(browser, dict) else browser
        args = {"browser": chosen, "url": url, "sessionName": session_name, "active": visible}
        reply = await self._caller.reply("open", args, emit=emit)
        tab_id = int(reply.text.split(maxsplit=2)[1])
        # A family's name stops meaning this profile as soon as another connects; its id does not.
        rows = await self._caller.json("tabs", {"browser": chosen})
        if not any(row["tabId"] == tab_id for row in rows):
            raise BridgeError("no_tab", f"tab {tab_id} closed as soon as it had opened. Open another.")
        return self._caller.emit(Tab(TabCaller(self._caller, rows[0]["browser"], tab_id)), emit, reply.content)

    async def get_tab(
        self, id: str | int | None = None, *, url: str | None = None, browser: str | None = None, emit: bool = True
    ) -> Tab:
        """The tab with this id, or the one whose URL is or else contains `url`; with neither, the current tab."""
        if id is not None:
            rows = [row for row in await self.list_tabs(browser=browser, emit=False) if row["id"] == str(id)]
        elif url is not None:
            rows = _tabs_at_url(await self.list_tabs(browser=browser, emit=False), url)
        else:
            # Each browser has a current tab, and the one meant is in the browser that the session used last.
            rows = [row for row in await self._tabs_of(browser) if row.get("current")]
        if not rows and str(id).isdecimal():
            # Another session's tab is not listed, so ask for it by id to get `tab_owned` rather than `no_tab`.
            await self._caller.json("tabs", {"action": "frames", "browser": browser, "tabId": int(str(id))})
        if not rows:
            raise BridgeError("no_tab", "no tab matches. List the tabs and pass an id.")
        if len(rows) > 1:
            choices = to_json([{key: row[key] for key in ("id", "browser", "url")} for row in rows[:10]])
            raise BridgeError("ambiguous_target", f"{len(rows)} tabs match: {choices}. Pass an id and a browser.")
        tab = TabCaller(self._caller, rows[0]["browser"], int(rows[0]["id"]))
        try:
            state = (await tab.reply("snapshot", emit=emit)).content
        except BridgeError as error:
            if error.code not in UNREADABLE:  # The script needs the tab to answer the dialog or to navigate away.
                raise
            state = [{"type": "text", "text": str(error)}]
        return self._caller.emit(Tab(tab), emit, state)

    def secret(self, name: str) -> Secret:
        """A stored password or one-time code, in place of the text to fill or type. A script never has its value."""
        return Secret(name)

    async def list_secrets(self, *, emit: bool = True) -> list[Row]:
        """`{name, sites, kind}` for each."""
        secrets: list[Row] = await self._caller.json("list", {"secrets": True})
        return self._caller.emit(secrets, emit)

    async def run_routine(
        self, name: str, args: dict[str, str | int | float | bool] | None = None, *, browser: str | None = None
    ) -> Row:
        """`{outputs, notes, url, tabId}`. The run's tab becomes the current one. A stop throws `routine_stopped`."""
        call = {"action": "run", "name": name, "args": args, "browser": browser, "json": True}
        result: Row = await self._caller.json("routine", call)
        for note in result["notes"]:
            self._caller.warn({"browser": browser or "", "tabId": None, "notice": {"kind": "routine"}, "text": note})
        return result | {"tabId": None if result["tabId"] is None else str(result["tabId"])}

    async def call(self, tool: str, args: dict[str, Any] | None = None, **more: Any) -> Any:
        """Any tool. Returns its text, parsed if the tool answers in JSON, and prints its images."""
        from pydantic.alias_generators import to_camel  # Slow to import, and a kernel starts without it.

        tool = tool.removeprefix("browser_")
        args = {**(args or {}), **{to_camel(name): value for name, value in more.items()}}
        reply = await self._caller.reply(tool, args)
        self._caller.emit(None, True, [part for part in reply.content if part["type"] == "image"])
        return json.loads(reply.text) if tool in JSON_TOOLS else reply.text


def _tabs_at_url(tabs: list[Row], url: str) -> list[Row]:
    return [tab for tab in tabs if tab["url"] == url] or [tab for tab in tabs if url in tab["url"]]
