"""What every action tool shares: sending the action, and saying what it caused."""

from typing import Any

from bridge.changes import changed_lines
from bridge.errors import BridgeError
from bridge.stitching import page_snapshot
from bridge.tab import Tab
from bridge.tools.arguments import InputFields, TargetFields

CHANGE_CHARS = 2000
NO_CHANGE = "no change yet"


async def send_action(tab: Tab, command: str, args: InputFields, payload: dict[str, Any]) -> tuple[Any, str]:
    """Run a command built on the extension's `perform`. Returns its outcome, and the lines for what followed."""
    target = args.target() if isinstance(args, TargetFields) else None
    options = {"target": target, "inputMode": args.input_mode, "quiet": args.quiet}
    result = await tab.send(command, options | payload)
    return result.get("outcome"), "" if args.quiet else await effects(tab, result)


async def run_action(tab: Tab, command: str, args: InputFields, payload: dict[str, Any]) -> str:
    """Runs an action whose outcome is text for the result, or nothing."""
    outcome, followed = await send_action(tab, command, args, payload)
    if not outcome:
        return followed
    return str(outcome) if followed in ("", NO_CHANGE) else f"{outcome}\n{followed}"


async def effects(tab: Tab, result: dict[str, Any]) -> str:
    if result["navigated"]:
        try:
            return await page_snapshot(tab, CHANGE_CHARS)
        except BridgeError as error:
            # The action is done all the same. A popup's last page, for one, often closes it.
            if error.code == "no_tab":
                return "the page closed its tab"
            return f"the action was done, but the new page could not be read ({error.code}); take a snapshot"
    lines = changed_lines(result["changes"], CHANGE_CHARS)
    return "\n".join(lines) if lines or result["eventful"] else NO_CHANGE
