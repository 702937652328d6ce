"""Chooses, from all that followed a step, what has to follow it in every run."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from urllib.parse import urlsplit

from bridge.protocol.fingerprints import ACTIONS, RecordedStep
from mcp_client.routines import templates
from mcp_client.routines.addresses import is_same_site, path_pattern, url_pattern
from mcp_client.routines.format import Dialog, Outcome, RoutineStep
from mcp_client.routines.parameters import Parameters
from mcp_client.routines.targets import MASK

LONGEST_TEXT = 80
SHORTEST_TEXT = 4
# A word with a digit in it, which may be a count, a time or an id.
_NUMBER = r"\S*\d\S*"


def sets_something_off(step: RoutineStep) -> bool:
    """A field's value is read back, but of these only what follows shows that they worked."""
    if step.tool == "click" and step.target and step.target.role in ("textbox", "searchbox"):
        return False
    return step.tool in ("click", "press", "drag", "upload") or bool(step.args.keys() & {"submit", "pressEnter"})


def without_background_requests(steps: Sequence[RecordedStep]) -> list[RecordedStep]:
    """A request that follows steps of different sorts, as one that stores the layout, is the outcome of none of them.

    The last action keeps it if it has no other: no later step would show that it had failed.
    """
    sorts = defaultdict(set)
    for step in steps:
        sort = (step["tool"], step["args"].get("key"), *(one["name"] for one in step.get("targets", [])))
        for request in step.get("requests", []):
            sorts[request["method"], request["url"]].add(sort)
    last = next((step for step in reversed(steps) if step["tool"] in ACTIONS), None)

    def cleared(step: RecordedStep) -> RecordedStep:
        own = [one for one in step.get("requests", []) if len(sorts[one["method"], one["url"]]) == 1]
        return step if "requests" not in step or (step is last and not own) else {**step, "requests": own}

    return [*map(cleared, steps)]


def make_outcome(
    recorded: RecordedStep, step: RoutineStep, params: Parameters, typed: Collection[str], item_texts: Collection[str]
) -> Outcome:
    outcome = Outcome(download=recorded.get("download", False))
    if step.tool == "read" and "texts" in recorded:
        return Outcome(text=_longest_steady_part(recorded["texts"][0], params, item_texts))
    if step.tool not in ACTIONS or step.tool in ("request_human", "close"):
        return Outcome()
    if recorded.get("status", 0) >= 400:
        outcome.status = recorded["status"]
    if (dialog := recorded.get("dialog")) and dialog["type"] != "beforeunload":
        answer = params.typed(dialog["text"]) if dialog.get("text") else None
        start = _steady_parts(dialog["message"], params, item_texts)[0]
        outcome.dialog = Dialog(message=start, accept=dialog["accept"] or dialog["type"] == "alert", text=answer)
    page, entered = recorded.get("urlBefore") or recorded.get("url", ""), [*typed, *item_texts]
    own = [one for one in recorded.get("requests", []) if is_same_site(one["url"], page)]
    if sets_something_off(step) and (accepted := [one for one in own if 0 < one.get("status", 200) < 400]):
        outcome.request = f"{accepted[0]['method']} {path_pattern(accepted[0]['url'], params, entered)}"
    if "until" in step.args:
        return outcome
    url = recorded.get("url", "")
    if url.startswith("http") and ("status" in recorded or urlsplit(url).path != urlsplit(page).path):
        is_as_asked = url.rstrip("/") == str(recorded["args"].get("url")).rstrip("/")
        outcome.url = step.args["url"].partition("?")[0] if is_as_asked else url_pattern(url, params, entered)
    elif sets_something_off(step):
        outcome.text = _new_text(recorded, step, params, item_texts)
    return outcome


def _new_text(recorded: RecordedStep, step: RoutineStep, params: Parameters, item_texts: Collection[str]) -> str:
    """Outside an alert, a text that comes up for one item may well be about that item."""
    is_for_one_item = bool(item_texts or (step.target and templates.parameters_of(step.target.data())))
    alerts = recorded.get("alerts", [])
    for text in [*alerts, *recorded.get("texts", [])]:
        part = _longest_steady_part(text, params, item_texts)
        is_general = text in alerts or not params.values or templates.parameters_in(part)
        if len(part) >= SHORTEST_TEXT and (is_general or (recorded.get("requests") and not is_for_one_item)):
            return part if len(part) <= LONGEST_TEXT else ""
    return ""


def _longest_steady_part(text: str, params: Parameters, item_texts: Collection[str]) -> str:
    return max(_steady_parts(text, params, item_texts), key=len)


def _steady_parts(text: str, params: Parameters, item_texts: Collection[str]) -> list[str]:
    """The text as templates, cut at whatever may differ in another run."""
    changing = "|".join([*map(re.escape, [MASK, "…", *item_texts]), _NUMBER])
    parts = [""]
    for index, piece in enumerate(templates.split(params.shown(" ".join(text.split())))):
        if index % 2:
            parts[-1] += f"{{{piece}}}"
        else:
            first, *others = map(templates.escape, re.split(changing, piece))
            parts[-1:] = [parts[-1] + first, *others]
    return [part.strip() for part in parts]
