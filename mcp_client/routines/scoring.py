"""Finds a step's recorded target among a page's elements, or refuses to.

An element that would do something else is ruled out (objections.py). The others get a weighted sum of what they share
with the target, and the best is chosen only if it is good enough and well ahead.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from bridge.protocol.fingerprints import Fingerprint
from mcp_client.routines import names
from mcp_client.routines.format import RoutineTarget
from mcp_client.routines.objections import CONTROLS, address, ancestor_names, objection, shares_identifier

# Log-odds that an element is the target. `bench/run mending FOLDER --fit` fits them; docs/mending.md has the method.
WEIGHTS = {
    "base": -12.9,
    "name": 3.5,
    "same name": 1.0,
    "role": 2.1,
    "same control": 3.0,
    "identifier": 3.2,
    "address": 1.2,
    "other address": -0.3,
    "neighbours": 2.6,
    "column": 2.3,
    "line": 4.4,
    "width": 1.6,
    "height": 1.4,
}
# The public records have no rows or named ancestors, so this weight is set and not fitted.
CONTEXT_WEIGHT = 3.0
LEAD = 1.0
LISTED = 5


@dataclass(frozen=True)
class Scored:
    """`index` is into the candidates. `objection` says why that one cannot be the target, if so."""

    index: int
    score: float
    objection: str


@dataclass(frozen=True)
class Choice:
    """`winner` is an index into the candidates. Without one, `reason` says why. `best` is to show, best first."""

    winner: int | None
    best: list[Scored]
    reason: str = ""


def choose(
    target: RoutineTarget | Fingerprint,
    candidates: Sequence[Fingerprint],
    exact: Sequence[str] = (),
    weights: Mapping[str, float] = WEIGHTS,
) -> Choice:
    """`target` has its arguments filled in, and `exact` are their values: a winner shows each where the target does."""
    recorded = cast(Fingerprint, target.model_dump(exclude_none=True)) if isinstance(target, RoutineTarget) else target
    scored = [
        Scored(index, score(recorded, one, weights), objection(recorded, one, exact))
        for index, one in enumerate(candidates)
    ]
    scored.sort(key=lambda one: (bool(one.objection), -one.score))
    best, possible = scored[:LISTED], [one for one in scored if not one.objection]
    if not possible or possible[0].score < 0:
        return Choice(None, best, "nothing on the page is enough like it")
    first = candidates[possible[0].index]
    rivals = [one for one in possible[1:] if not _are_one_control(first, candidates[one.index])]
    if rivals and possible[0].score - rivals[0].score < LEAD:
        return Choice(None, best, "several elements are about equally like it")
    if not _is_told_apart(recorded, first, [candidates[one.index] for one in rivals], exact):
        return Choice(None, best, "it is one of several that look the same")
    return Choice(possible[0].index, best)


def score(target: Fingerprint, candidate: Fingerprint, weights: Mapping[str, float] = WEIGHTS) -> float:
    shared = sum(weights[name] * amount for name, amount in evidence(target, candidate).items())
    is_in_row = any(target.get("row", [])) and _overlap(target["row"], candidate.get("row", [])) > 0
    return shared + CONTEXT_WEIGHT * max(is_in_row, _overlap(ancestor_names(target), ancestor_names(candidate)))


def evidence(target: Fingerprint, candidate: Fingerprint) -> dict[str, float]:
    """How much of each property they share, from 0 to 1."""
    name = names.overlap(names.stems(target["name"]), names.stems(candidate["name"]))
    roles = {target["role"], candidate["role"]}
    is_identified = shares_identifier(target, candidate)
    here, there = address(target), address(candidate)
    x, y, width, height = target.get("box") or (0, 0, 0, 0)
    other_x, other_y, other_width, other_height = candidate.get("box") or (0, 0, 0, 0)
    return {
        "base": 1,
        "name": name if target["name"] or candidate["name"] else 0.5,
        "same name": bool(name) and names.words(target["name"]) == names.words(candidate["name"]),
        "role": len(roles) == 1 and (roles != {"generic"} or target["tag"] == candidate["tag"]),
        # Pages repeat a link in their header and footer far more often than a button or a field.
        "same control": max(name, is_identified) if roles <= CONTROLS else 0,
        "identifier": is_identified,
        "address": bool(here) and here == there,
        "other address": bool(here and there) and here != there,
        "neighbours": _overlap(target.get("neighbours", []), candidate.get("neighbours", [])),
        "column": math.exp(-abs(x - other_x) / 200),
        # What is far down a page moves with all that is above it.
        "line": _ratio(max(y, 0) + 200, max(other_y, 0) + 200),
        "width": _ratio(width, other_width),
        "height": _ratio(height, other_height),
    }


def _overlap(one: Sequence[str], other: Sequence[str]) -> float:
    return names.overlap(names.stems(" | ".join(one)), names.stems(" | ".join(other))) if one and other else 0


def _ratio(one: float, other: float) -> float:
    return min(one, other) / max(one, other, 1)


def _is_told_apart(
    target: Fingerprint, first: Fingerprint, rivals: Sequence[Fingerprint], exact: Sequence[str]
) -> bool:
    """Where a row stands says nothing of it, and when one look-alike has gone, the next may take its place."""
    twins = [one for one in rivals if one["role"] == first["role"] and one["name"] == first["name"]]
    if any(target.get("row", [])) or any(names.holds(target["name"], value) for value in exact):
        return not twins
    if "place" not in target or tuple(first.get("place", ())) == tuple(target["place"]):
        return True

    def has_own_mark(one: Fingerprint) -> bool:
        groups = ancestor_names(target)
        return shares_identifier(target, one) or (bool(groups) and groups == ancestor_names(one))

    return has_own_mark(first) and not any(map(has_own_mark, twins))


def _are_one_control(one: Fingerprint, other: Fingerprint) -> bool:
    """As a link is with the list item around it, and with the text inside it."""
    if "box" not in one or "box" not in other or one["role"] == other["role"] != "generic":
        return False
    (x, y, width, height), (other_x, other_y, other_width, other_height) = one["box"], other["box"]
    overlaps = x < other_x + other_width and other_x < x + width and y < other_y + other_height and other_y < y + height
    return overlaps and names.words(one["name"]) == names.words(other["name"])
