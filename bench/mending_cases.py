"""Elements that were recorded before and after their site's redesign, and how the product's scorer does on them."""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bridge.protocol.fingerprints import Fingerprint
from mcp_client.routines.scoring import WEIGHTS, choose

_ROLES = {"a": "link", "button": "button", "select": "combobox", "textarea": "textbox", "li": "listitem"}
_ROLES |= {f"h{level}": "heading" for level in range(1, 7)}


@dataclass(frozen=True)
class Case:
    """The scorer sees `target` and `candidates`. The rest is from the label, and only judges its choice."""

    site: str
    target: Fingerprint
    candidates: list[Fingerprint]
    right: frozenset[int]
    """The labelled element, its parent and its children."""
    removed: frozenset[int]
    """The labelled element, its ancestors and its descendants."""

    def without_target(self) -> list[Fingerprint]:
        return [one for index, one in enumerate(self.candidates) if index not in self.removed]


def fingerprint_of(record: dict[str, Any]) -> Fingerprint:
    tag, place = record["tag"].lower(), record["location"]
    attributes = {name: record.get(name) for name in ("id", "name", "href")}
    attributes["class"] = " ".join(record.get("classList") or [])
    return Fingerprint(
        role=("button" if record.get("isButton") else "textbox") if tag == "input" else _ROLES.get(tag, "generic"),
        name=" ".join(record.get("visibleText") or []).strip() or record.get("alt") or "",
        tag=tag,
        attributes={name: value for name, value in attributes.items() if value and isinstance(value, str)},
        neighbours=[" ".join(record.get("neighborText") or [])],
        box=(round(place["x"]), round(place["y"]), round(place["width"]), round(place["height"])),
    )


def read_cases(file: Path) -> list[Case]:
    site = json.loads(gzip.decompress(file.read_bytes()))
    candidates = [fingerprint_of(record) for record in site["newElements"]]
    paths = [record["xpath"].split("/") for record in site["newElements"]]
    cases = []
    for target in site["targets"]:
        label = target["newXpath"].split("/")
        removed = frozenset(i for i, path in enumerate(paths) if path[: len(label)] == label[: len(path)])
        right = frozenset(i for i in removed if abs(len(paths[i]) - len(label)) <= 1)
        cases.append(Case(site["site"], fingerprint_of(target["old"]), candidates, right, removed))
    return cases


def judge(cases: Iterable[Case], weights: Mapping[str, float] = WEIGHTS) -> Counter[str]:
    counts: Counter[str] = Counter()
    for case in cases:
        winner = choose(case.target, case.candidates, weights=weights).winner
        counts["all"] += 1
        counts["right"] += winner in case.right
        counts["wrong"] += winner is not None and winner not in case.right
        counts["absent"] += choose(case.target, case.without_target(), weights=weights).winner is not None
    return counts


def summary(counts: Counter[str]) -> str:
    return f"right {counts['right']} wrong {counts['wrong']} absent {counts['absent']} of {counts['all']}"
