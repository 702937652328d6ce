"""Whether an element is exactly a step's target. What is not is left to scoring.py."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import cast
from urllib.parse import quote

from bridge.protocol.fingerprints import Candidate, CandidateQuery, Fingerprint
from bridge.protocol.values import Target
from mcp_client.routines import names
from mcp_client.routines.addresses import url_matches
from mcp_client.routines.format import RoutineTarget
from mcp_client.routines.parameters import single_spaced, whole
from mcp_client.routines.templates import fill, fill_all, parameters_in, parameters_of

Args = Mapping[str, str]

_CHANGING = re.compile(r"\d|\bago\b|\bnow\b")
_SIGNS = re.compile(r"[^\w\s.,:()\[\]$€£¥%-]")


def query_for(target: RoutineTarget, args: Args) -> CandidateQuery:
    """It lets through at least all that `is_exact` accepts."""
    name = single_spaced(fill(target.name, args))
    query: CandidateQuery = {"texts": [single_spaced(args[one]) for one in sorted(parameters_of(target.row))]}
    query["texts"] = query["texts"] or [fill(text, args) for text in target.row if text and not _CHANGING.search(text)]
    if not target.tag:
        asked = {"selector": target.selector} if target.selector else {"name": name, "role": target.role}
        return {**query, "target": cast(Target, {key: value for key, value in asked.items() if value})}
    words = [word for word in names.words(name) if word.isalpha() and word in name.lower()]
    query |= {"role": target.role, "tag": target.tag, "words": words}
    if classes := target.attributes.get("class"):
        query["className"] = fill(classes, args).split()[0]
    return query


def same_text(template: str, args: Args, shown: str, *, loosely: bool = True) -> bool:
    """`loosely`: counts and times may differ, but never in an argument."""
    wanted = single_spaced(fill(template, args))
    if wanted == shown or not loosely:
        return wanted == shown
    if used := parameters_in(template):
        # "report (2)" is another file than "report".
        if not _CHANGING.search(fill(template, dict.fromkeys(used, ""))):
            return False
        marks = {name: f" argument{'x' * index} " for index, name in enumerate(used)}
        for name, mark in marks.items():
            shown = re.sub(whole(single_spaced(args[name]) or " "), mark, shown)
        wanted = fill(template, marks)
    is_changing = bool(_CHANGING.search(wanted + " " + shown)) and _SIGNS.findall(wanted) == _SIGNS.findall(shown)
    return is_changing and names.words(wanted) == names.words(shown)


def is_exact(target: RoutineTarget, args: Args, element: Fingerprint, *, is_read: bool = False) -> bool:
    if not (shows_arguments(target, args, element) and is_in_frame(target, args, element)):
        return False
    if not all(_is_in_row(target, args, element, index) for index, text in enumerate(target.row) if text):
        return False
    if target.value and not same_text(target.value, args, element.get("value", ""), loosely=False):
        return False
    if not target.tag:
        return _has_written_name(target, args, element)
    if "column" in target.attributes and not target.name:
        column = element.get("attributes", {}).get("column", "")
        if not same_text(target.attributes["column"], args, column, loosely=False):
            return False
        if any(target.row):
            return _is_in_group(target, args, element)
    # Among "Book 10:30" and "Book 11:00", the time is what names each.
    is_one_of_several = bool(target.place or element.get("place")) and not any(target.row)
    is_named = same_text(target.name, args, element["name"], loosely=not is_one_of_several)
    if not _has_role(target, element) or not (is_named or (is_read and not target.name)):
        return False
    return _is_in_group(target, args, element) and bool(
        target.name or is_read or _is_same_unnamed(target, args, element)
    )


def shows_arguments(target: RoutineTarget, args: Args, element: Fingerprint) -> bool:
    """No mend may do without these either."""
    href = element.get("attributes", {}).get("href")
    if href and not parameters_of([target.name, target.row]):
        for name in parameters_in(target.attributes.get("href", "")):
            if "://" not in args[name] and not {args[name], quote(args[name], safe="")} & set(re.split("[/#]", href)):
                return False
    columns = (index for index, text in enumerate(target.row) if parameters_in(text))
    if parameters_in(target.name) and not names.holds(
        element["name"], single_spaced(args[parameters_in(target.name)[0]])
    ):
        return not target.tag and _has_written_name(target, args, element)
    return all(_is_in_row(target, args, element, index) for index in columns)


def is_in_frame(target: RoutineTarget, args: Args, element: Fingerprint) -> bool:
    if not target.frame:
        return "frame" not in element or not target.tag
    return "frame" in element and url_matches(target.frame, args, element["frame"])


def _has_role(target: RoutineTarget, element: Fingerprint) -> bool:
    """A list may give a role only to its selected item, and an argument may name any of the items."""
    if element["role"] == target.role:
        return True
    classes = set(target.attributes.get("class", "").split())
    is_same_kind = element["tag"] == target.tag and classes <= set(
        element.get("attributes", {}).get("class", "").split()
    )
    return bool(classes and is_same_kind and parameters_in(target.name)) and "generic" in (target.role, element["role"])


def _has_written_name(target: RoutineTarget, args: Args, element: Fingerprint) -> bool:
    """The tools also accept a part of a name, which a routine must not."""
    shown = [element["name"], element.get("attributes", {}).get("placeholder", "")]
    if not parameters_in(target.name):
        shown += [fill(target.name, args) for text in shown if text.casefold() == fill(target.name, args).casefold()]
    return not target.name or any(same_text(target.name, args, text) for text in shown)


def _is_in_row(target: RoutineTarget, args: Args, element: Fingerprint, index: int) -> bool:
    """In another column, the same text may only refer to the item. Columns may have been added at one end."""
    cells = element.get("row") or element.get("neighbours", [])
    columns = {index, index + len(cells) - len(target.row)}
    is_tabular = target.tag and "row" in element and parameters_in(target.row[index])
    is_all = not any((text and not _CHANGING.search(text)) or parameters_in(text) for text in target.row)
    return any(
        same_text(target.row[index], args, cell, loosely=not is_all)
        for column, cell in enumerate(cells)
        if column in columns or not is_tabular
    )


def _is_in_group(target: RoutineTarget, args: Args, element: Fingerprint) -> bool:
    """A page's "Delete" must not pass for that of the dialog which it is about to open."""
    around = element.get("ancestors", [])
    if any(one.startswith("dialog") for one in target.ancestors) != any(one.startswith("dialog") for one in around):
        return False
    needed = [one for index, one in enumerate(target.ancestors) if (index == 0 or parameters_in(one)) and ": " in one]
    return all(any(same_text(template, args, one) for one in around) for template in needed)


def _is_same_unnamed(target: RoutineTarget, args: Args, element: Fingerprint) -> bool:
    """A role alone does not say what an element is for."""
    attributes, kept = element.get("attributes", {}), fill_all(target.attributes, args)
    if element["tag"] != target.tag or attributes.get("type") != kept.get("type"):
        return False
    if any(key in kept and kept[key] == attributes.get(key) for key in ("id", "data-testid")):
        return True
    if "name" in kept and kept["name"] != attributes.get("name"):
        return False
    classes = kept.get("class", "").split()
    if classes and 2 * len(set(classes) & set(attributes.get("class", "").split())) <= len(classes):
        return False
    # An icon button's classes are all that says what it does.
    if target.role in ("button", "link") and not set(classes) <= set(attributes.get("class", "").split()):
        return False
    beside = [*element.get("neighbours", []), *element.get("row", [])]
    is_told_otherwise = any(target.row) or target.value or "name" in kept or not target.neighbours
    return bool(is_told_otherwise or any(same_text(target.neighbours[0], args, text) for text in beside))


def exact_matches(
    target: RoutineTarget, args: Args, candidates: Sequence[Candidate], *, is_read: bool = False
) -> list[Candidate]:
    """One if it is clear which is meant."""
    found = [one for one in candidates if is_exact(target, args, one, is_read=is_read)]
    kept = fill_all(target.data(), args)
    attributes = kept.get("attributes", {})

    def shares(*keys: str) -> Callable[[Candidate], bool]:
        return lambda one: any(
            key in attributes and attributes[key] == one.get("attributes", {}).get(key) for key in keys
        )

    tests: list[Callable[[Candidate], bool]] = [
        lambda one: one["name"] == kept.get("name", ""),
        lambda one: one["tag"] == target.tag,
        lambda one: one.get("ancestors", []) == kept.get("ancestors", []),
        lambda one: set(attributes.get("class", "").split()) <= set(one.get("attributes", {}).get("class", "").split()),
    ]
    is_one_of_twins = bool(target.place) and not (any(target.row) or target.value or parameters_in(target.name))
    if is_one_of_twins and not is_read:
        # Only its place told it from the others, and a place means nothing among more or fewer.
        identified = [one for one in found if shares("id")(one)]
        found = identified or [one for one in found if tuple(one.get("place", ())) == target.place]
    # Two rows that both show an argument are two items, and an id or a place must not choose between them.
    if not parameters_of([target.name, target.row, target.value]):
        tests += [shares("id", "data-testid"), shares("name", "href")]
        tests += [lambda one: one.get("neighbours", [])[:1] == kept.get("neighbours", [])[:1]] * (not any(target.row))
    for test in tests if target.tag else tests[:1]:
        if len(found) > 1:
            found = [one for one in found if test(one)] or found
    return found[-1:] if all(map(_is_wrapper_of, found, found[1:])) else found


def _is_wrapper_of(outer: Candidate, inner: Candidate) -> bool:
    """Elements without a role are named by their text, so each that wraps one text has its name."""
    if not (outer["role"] == "generic" and outer["name"] and "box" in outer and "box" in inner):
        return False
    (x, y, width, height), (inner_x, inner_y, inner_width, inner_height) = outer["box"], inner["box"]
    is_around = x < inner_x + inner_width / 2 < x + width and y < inner_y + inner_height / 2 < y + height
    return is_around and (outer["name"], outer.get("frame")) == (inner["name"], inner.get("frame"))
