"""Why an element cannot be a step's target, whatever else the two share."""

import re
from collections.abc import Sequence

from bridge.protocol.fingerprints import Fingerprint
from mcp_client.routines import names

_KINDS = {
    **dict.fromkeys(("textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider"), "field"),
    **dict.fromkeys(("checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"), "toggle"),
}
CONTROLS = frozenset({"button", "menuitem", "tab", "option", "treeitem", *_KINDS})
_OTHER_MEANING = "its name says something else"


def objection(target: Fingerprint, candidate: Fingerprint, exact: Sequence[str] = ()) -> str:
    """The reason, or nothing."""
    if _KINDS.get(target["role"]) != _KINDS.get(candidate["role"]):
        return "it is another kind of control"
    return (
        _name_objection(target, candidate)
        or _argument_objection(target, candidate, exact)
        or _row_objection(target, candidate)
        or _ancestor_objection(target, candidate)
    )


def shares_identifier(target: Fingerprint, candidate: Fingerprint) -> bool:
    """A `name` identifies only a field: on a link it is for statistics, and buttons and radios share one."""
    keys = ("data-testid", "id", "name") if _KINDS.get(target["role"]) == "field" else ("data-testid", "id")
    values = ((_attribute(target, key), _attribute(candidate, key)) for key in keys)
    return any(value and value == other and not names.is_generated(value) for value, other in values)


def address(element: Fingerprint) -> str:
    """Where a link leads, without what differs between two ways to write that. Nothing if it only runs a script."""
    href = _attribute(element, "href")
    if not href or href.endswith("#") or href.startswith("javascript:"):
        return ""
    return re.sub(r"^https?://(www\.)?|(\.html?)?/?(\?.*)?$", "", href) or "/"


def _name_objection(target: Fingerprint, candidate: Fingerprint) -> str:
    old, new = target["name"], candidate["name"]
    if old and names.words(old) == names.words(new):
        # Among "Book 10:30" and "Book 11:00", the time is what names each.
        is_one_of_several = (target.get("place") or candidate.get("place")) and not any(target.get("row", []))
        return _OTHER_MEANING if is_one_of_several and re.findall(r"\d+", old) != re.findall(r"\d+", new) else ""
    has_same_address = bool(address(target)) and address(target) == address(candidate)
    is_identified = has_same_address or shares_identifier(target, candidate)
    if not old and not new:
        return "" if is_identified or _looks_the_same(target, candidate) else "nothing identifies it"
    if not old or not new:
        return "" if is_identified else "only one of them has a name"
    before, after = names.stems(old), names.stems(new)
    is_extended = before <= after or after <= before
    if not is_extended and not is_identified:
        return "it has another name"
    if any(names.words(new) == names.words(neighbour) for neighbour in target.get("neighbours", [])):
        return "it stood beside the target"
    if names.numbers(old) != names.numbers(new) or names.are_opposites(old, new):
        return _OTHER_MEANING
    if _KINDS.get(target["role"]) == "field":
        is_sent_otherwise = _attribute(target, "name") and _attribute(candidate, "name") and not is_identified
        is_repeat = names.actions(old) != names.actions(new) and not is_identified
        return "it is another field" if is_sent_otherwise or is_repeat else ""
    actions = names.actions(old)
    is_drastic = bool((actions | names.actions(new)) & names.DRASTIC)
    # A button keeps its id when "Close" becomes "Reopen", so only a link's address outweighs its name.
    if target["role"] == candidate["role"] == "link" and not is_drastic:
        return "" if actions == names.actions(new) or has_same_address else _OTHER_MEANING
    if actions != names.actions(new) or names.qualifiers(old) != names.qualifiers(new):
        return _OTHER_MEANING
    if is_drastic:
        return "" if before == after or (is_extended and is_identified) else _OTHER_MEANING
    return "" if is_extended else "it has another name"


def _looks_the_same(target: Fingerprint, candidate: Fingerprint) -> bool:
    """Of two without names. An icon button's class is all that says what it does; a field has a text beside it."""
    if _KINDS.get(target["role"]):
        nearest = [[names.words(text) for text in one.get("neighbours", [])[:1]] for one in (target, candidate)]
        return nearest[0] == nearest[1] and bool(nearest[0] or target.get("row"))
    return bool(_classes(target)) and _classes(target) == _classes(candidate)


def _argument_objection(target: Fingerprint, candidate: Fingerprint, exact: Sequence[str]) -> str:
    """So "Ann" is neither "Anna" nor "Ann Lee"."""
    for value in exact:
        for wanted, shown in zip(_naming_texts(target), _naming_texts(candidate), strict=True):
            for text in wanted:
                if names.holds(text, value) and not any(names.holds_alike(text, other, value) for other in shown):
                    return "it does not show the argument exactly"
    return ""


def _naming_texts(element: Fingerprint) -> list[list[str]]:
    return [[element["name"]], element.get("row", []), ancestor_names(element), [element.get("value", "")]]


def _row_objection(target: Fingerprint, candidate: Fingerprint) -> str:
    cells = {names.words(cell) for cell in candidate.get("row", [])}
    given = [cell for cell in target.get("row", []) if cell]
    wanted = [cell for cell in given if not names.is_changing(cell)] or given
    return "" if cells.issuperset(map(names.words, wanted)) else "it is in another row"


def _ancestor_objection(target: Fingerprint, candidate: Fingerprint) -> str:
    if _is_in_dialog(target) != _is_in_dialog(candidate):
        return "only one of them is in a dialog"
    own, others = ancestor_names(target), ancestor_names(candidate)
    if not own or not others:
        return ""
    # The groups that both are in say nothing: "Billing" and "Shipping" may both be in "Checkout".
    lost = [names.stems(name) for name in own if names.stems(name) not in map(names.stems, others)]
    gained = [names.stems(name) for name in others if names.stems(name) not in map(names.stems, own)]
    is_reworded = any(
        (old < new or new < old) and not names.numbers(" ".join(old ^ new)) for old in lost for new in gained
    )
    if lost and gained and not is_reworded and (_is_in_dialog(target) or not shares_identifier(target, candidate)):
        return "it is in another part of the page"
    return ""


def ancestor_names(element: Fingerprint) -> list[str]:
    return [name for ancestor in element.get("ancestors", []) if (name := ancestor.partition(": ")[2])]


def _is_in_dialog(element: Fingerprint) -> bool:
    return any(ancestor.partition(":")[0] == "dialog" for ancestor in element.get("ancestors", []))


def _attribute(element: Fingerprint, name: str) -> str:
    return element.get("attributes", {}).get(name, "")


def _classes(element: Fingerprint) -> set[str]:
    return {name for name in _attribute(element, "class").split() if not names.is_generated(name)}
