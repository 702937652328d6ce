"""`accessibility`: the browser's own accessibility tree."""

from bridge.protocol import commands
from bridge.results.paging import DEFAULT_CHARS, Pager, resume
from bridge.shared.reply import to_json
from bridge.tools.arguments import MaxChars, TargetArgs
from bridge.tools.registry import page_tool
from bridge.tools.tab import Tab

# Each node is a request to the browser. This many are fetched for each page's worth of characters.
_CHARS_PER_NODE = 8
_FEWEST_NODES = 1500
_DEEPEST_INDENT = 24


class AccessibilityArgs(TargetArgs):
    max_chars: MaxChars = DEFAULT_CHARS
    cursor: str | None = None


def _line(row: commands.AccessibilityRow) -> str:
    words = [row["role"]] if row["role"] != "StaticText" else []
    if row["name"]:
        words.append(to_json(row["name"]))
    if row["value"] != "":
        words.append("value=hidden" if row["value"] is None else f"value={to_json(row['value'])}")
    return " " * min(row["depth"], _DEEPEST_INDENT) + " ".join(words + row["states"])


@page_tool("accessibility", "Chrome's native accessibility tree of one frame. To act, use snapshot.", read_only=True)
async def accessibility(tab: Tab, args: AccessibilityArgs) -> str:
    tab.require("accessibility", "Use `snapshot`, which has the same roles and names.")
    if args.cursor:
        return await resume(tab, args.cursor, args.max_chars)
    limit = max(args.max_chars // _CHARS_PER_NODE, _FEWEST_NODES)
    tree = await tab.send(
        commands.ACCESSIBILITY({"target": args.target(), "frameId": args.frame_id or 0, "limit": limit})
    )
    lines = [_line(row) for row in tree["rows"]]
    if tree["more"]:
        lines.append(f"note: these are the first {limit} nodes; for others pass a target or a larger `maxChars`")
    pager = Pager[Tab](tree["frameId"], tree["document"], "\n".join(lines))
    return await pager.page(tab, args.max_chars) or "the browser leaves this out of its tree"
