"""`dom`: facts about every element that a target matches."""

from typing import Annotated, Any

from pydantic import Field

from bridge.protocol import reads
from bridge.results.truncation import count_fitting, fit
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply, to_json
from bridge.tools.arguments import Id, MaxChars, TargetArgs
from bridge.tools.registry import page_tool
from bridge.tools.tab import Tab

_CUT_ROOM = len(',{"cut":1000000}')


class DomArgs(TargetArgs):
    action: reads.InspectAction = "query"
    properties: list[str] | None = Field(None, description="Which styles or attributes")
    limit: Annotated[Id, Field(ge=1)] | None = None
    max_chars: MaxChars = 20_000


def _within(items: list[dict[str, Any]], count: int, max_chars: int) -> list[dict[str, Any]]:
    """The items that fit, then how many matches are left out. One that is too long by itself is cut inside."""
    if len(items) == count and len(to_json(items)) <= max_chars:
        return items
    kept = items[: count_fitting(map(to_json, items), max_chars - _CUT_ROOM - 1)]
    kept = kept or [fit(item, max_chars - _CUT_ROOM - 2) for item in items[:1]]
    return kept + [{"cut": count - len(kept)}] * (len(kept) < count)


@page_tool("dom", "Inspect every element that a target matches, hidden ones too. JSON.", read_only=True, json=True)
async def dom(tab: Tab, args: DomArgs) -> Reply:
    target = args.required_target() if args.action in ("query", "count") else args.target()
    request: reads.InspectArgs = {
        "action": args.action,
        "properties": args.properties,
        "limit": args.limit,
        "chars": args.max_chars,
    }
    try:
        answer = await tab.page(reads.INSPECT(request), frame_id=args.frame_id, target=target)
    except BridgeError as error:
        searched_all_frames = target is not None and target.keys() <= {"name", "role"}
        if error.code != "not_found" or not searched_all_frames:
            raise
        answer = {"count": 0, "items": []}
    if args.action == "count":
        return Reply.of_json(answer["count"])
    return Reply.of_json(_within(answer["items"], min(answer["count"], args.limit or answer["count"]), args.max_chars))
