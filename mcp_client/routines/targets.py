"""From an element's fingerprint to what a routine keeps of it: nothing that belongs only to the item of that day."""

import re
from collections.abc import Collection

from bridge.protocol.fingerprints import Fingerprint
from mcp_client.routines import names
from mcp_client.routines.addresses import url_pattern
from mcp_client.routines.format import RoutineTarget
from mcp_client.routines.parameters import SHORT_CHARS, Parameters
from mcp_client.routines.templates import escape, parameters_in

MOST_ROW_TEXTS = 3
MOST_NEIGHBOURS = 3
MOST_CLASSES = 4
MASK = "[redacted]"


def make_target(
    found: Fingerprint,
    params: Parameters,
    *,
    typed_later: Collection[str] = (),
    item_texts: Collection[str] = (),
    page: str = "",
) -> RoutineTarget:
    """`typed_later` are the parameters that this step or a later one is the first to type.

    `item_texts` stood beside a parameter's value in an earlier step's row, and so will differ with the argument.
    `page` is the URL at which it was found.
    """
    # The whole page is about a value that is in its path, so that value does not say which element is meant.
    in_path = params.in_path_of(page)
    by_chance = {name for name in in_path if len(params.values[name]) <= SHORT_CHARS}
    name = params.without_counts(found["name"], page).shown(found["name"])
    value = params.without(set(typed_later)).shown(found.get("value", ""))
    is_argument = [f"{{{one}}}" for one in parameters_in(value)] == [value]
    in_row = params.without(by_chance if "row" in found else in_path)
    row = _row(found, in_row, set(typed_later), is_named=bool(parameters_in(name)) or (is_argument and not name))
    if "column" in found.get("attributes", {}) and any(row) and not re.search(r"[^\W\d]", name):
        # A cell's number is what it holds today. Its row and its column say which one it is.
        name = ""
    is_told_by_value = ("place" in found and not any(row)) or (is_argument and (not name or "place" in found))
    ancestors = []
    for ancestor in found.get("ancestors", []):
        role, _, title = ancestor.partition(": ")
        template = params.shown(title)
        if title and (parameters_in(template) or not any(text in title for text in item_texts)):
            ancestors.append(f"{role}: {template}")
        elif role == "dialog":
            ancestors.append(role)
    neighbours = [text for text in found.get("neighbours", []) if text not in found.get("row", [])]
    return RoutineTarget(
        role=found["role"],
        name=name,
        row=row,
        value=value if is_told_by_value else "",
        ancestors=ancestors,
        frame=url_pattern(found["frame"], params) if "frame" in found else "",
        place=found.get("place"),
        tag=found["tag"],
        attributes=_attributes(found, params.without(set(typed_later))),
        neighbours=[params.shown(text) for text in neighbours[:MOST_NEIGHBOURS]],
        box=found.get("box"),
    )


def make_read_target(found: Fingerprint, params: Parameters) -> RoutineTarget:
    """What is read is named by its content, and that will differ."""
    target = make_target(found, params)
    is_labelled = parameters_in(target.name) or found["tag"] in ("input", "select", "textarea")
    return target.model_copy(update={"name": target.name if is_labelled else "", "value": ""})


def _row(found: Fingerprint, params: Parameters, typed_later: set[str], *, is_named: bool) -> list[str]:
    """The texts that say which row it is, each in its column."""
    texts = found.get("row") or found.get("neighbours", [])
    sure = [params.without(typed_later).shown(text) for text in texts]
    if any(map(parameters_in, sure)):
        return [template if parameters_in(template) else "" for template in sure]
    if is_named or "row" not in found:
        return []
    # A value that is yet to be typed may name the row, as when a deletion is confirmed, or be there by chance.
    # So it counts only together with the row's first text.
    short = {name for name in typed_later if len(params.values[name]) <= SHORT_CHARS}
    doubted = [params.without(short).shown(text) for text in texts]
    listed = found.get("distinct") or range(len(texts))
    usable = [index for index in listed if MASK not in texts[index] and not _is_age(texts[index])]
    steady = [index for index in usable if not names.is_changing(texts[index]) and not _is_ordinal(texts[index])]
    kept = (steady or usable)[: MOST_ROW_TEXTS if "distinct" in found else None]
    if with_parameter := [index for index, template in enumerate(doubted) if parameters_in(template)]:
        kept = with_parameter + kept[:1]
    return [template if index in kept else "" for index, template in enumerate(doubted)] if kept else []


def _is_age(text: str) -> bool:
    """A time of day may name a row, but "5 minutes ago" names another one a minute later."""
    return text.casefold() == "now" or (text.casefold().endswith(("ago", "now")) and names.is_changing(text))


def _is_ordinal(text: str) -> bool:
    return text.rstrip(".").isdecimal() and len(text) <= SHORT_CHARS


def _attributes(found: Fingerprint, params: Parameters) -> dict[str, str]:
    kept = {}
    for key, value in found.get("attributes", {}).items():
        if key == "class":
            template = escape(" ".join([one for one in value.split() if not names.is_generated(one)][:MOST_CLASSES]))
        else:
            template = params.url(value) if key == "href" else params.typed(value)
        is_generated = key in ("id", "name") and names.is_generated(value) and not parameters_in(template)
        if template and not is_generated:
            kept[key] = template
    return kept
