"""A tab's URL and title, also while its page cannot be read."""

from typing import Any

from bridge.shared.errors import BridgeError
from repl.api.caller import TabCaller

UNREADABLE = ("dialog_open", "restricted_page")
"""The error codes of a tab whose page cannot be read now, though the session may still use the tab."""


async def current_location(tab: TabCaller) -> dict[str, Any]:
    try:
        return dict(await tab.query("location"))
    except BridgeError as error:
        if error.code not in UNREADABLE:
            raise
    # `tabs` works without the page. It is the second choice because it shortens titles and URLs.
    rows: list[dict[str, Any]] = await tab.caller.json("tabs", {"browser": tab.browser})
    for row in rows:
        if row["tabId"] == tab.tab_id:
            return row
    raise BridgeError("no_tab", f"tab {tab.tab_id} is gone. Open another.")
