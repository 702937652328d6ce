"""Widgets of npm libraries, each set by one `fill_form` with its name, and judged by the library's own state."""

from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.waiting import wait_until

SOURCES = Path(__file__).parent / "gallery"
CHECKS = [("Alerts", True, True), ("Gift", True, True), ("Payment", "Cash", "cash")]
VOLUME = ("Volume", "55", 55)
ARRIVAL = ("Arrival", "2031-02-28", "2031-02-28")
PHONE = ("Phone", "5551234567", "5551234567")
# By page: each widget's name, the value that it is given, and what the library must then hold.
GALLERY = {
    "antd.jsx": [
        ("City", "Oslo", "oslo"),
        ("Room", "Room 120", "room 120"),
        ("Suite", "Room 250", "room 250"),
        ("Stops", ["Oslo", "Rome"], ["oslo", "rome"]),
        ("Note", "Osl", "Osl"),
        ("Alerts", True, True),
        ("Gift", True, True),
        ("Payment", "Cash", "Cash"),
        ("Guests", "12", 12),
        VOLUME,
        ARRIVAL,
    ],
    "mui.jsx": [
        ("City", "Oslo", "Oslo"),
        ("Tours", ["Oslo", "Rome"], ["Oslo", "Rome"]),
        ("Origin", "Oslo", "Oslo"),
        ("Stops", ["Oslo", "Rome"], ["Oslo", "Rome"]),
        ("Note", "Osl", "Osl"),
        *CHECKS,
        VOLUME,
    ],
    "react-select.jsx": [
        ("City", "Oslo", "oslo"),
        ("Origin", "Rome", "rome"),
        ("Stops", ["Rome", "Oslo"], ["rome", "oslo"]),
        ("Port", "Bergen", "bergen"),
        ("Tag", "Quito", "Quito"),
    ],
    "react-aria.jsx": [
        ("Room", "Room 120", "Room 120"),
        ("Stops", ["Oslo", "Rome"], ["Oslo", "Rome"]),
        ("Origin", "Oslo", "Oslo"),
        ("Note", "Osl", "Osl"),
        *CHECKS,
        ("Price", "1234.5", 1234.5),
        VOLUME,
        ARRIVAL,
    ],
    "radix.jsx": [("City", "Oslo", "oslo"), *CHECKS, VOLUME],
    "headless-ui.jsx": [
        ("City", "Oslo", "Oslo"),
        ("Stops", ["Rome", "Oslo"], ["Rome", "Oslo"]),
        ("Origin", "Oslo", "Oslo"),
        ("Alerts", True, True),
    ],
    "tom-select.js": [
        ("City", "Oslo", "oslo"),
        ("Stops", ["Oslo", "Rome"], ["oslo", "rome"]),
        ("Tours", ["Oslo", "Rome"], ["oslo", "rome"]),
    ],
    "choices.js": [("City", "Oslo", "oslo"), ("Stops", ["Oslo", "Rome"], ["oslo", "rome"])],
    "select2.js": [("City", "Oslo", ["oslo"]), ("Stops", ["Oslo", "Rome"], ["oslo", "rome"])],
    "nouislider.js": [VOLUME, ("Highest", "70", 70)],
    "imask.js": [PHONE, ("Price", "1234.5", 1234.5)],
    "number-format.jsx": [PHONE, ("Price", "1234.5", "1234.5")],
    "flatpickr.js": [ARRIVAL],
    "editors.js": [("Letter", "Dear Zoë,\nthanks", "Dear Zoë,\nthanks"), ("Code", "f(\n  1)", "f(\n  1)")],
    "ag-grid.js": [("Plums", "Pears", "Pears"), ("17", "40", 40)],
}


def fault_in_setting(agent, name, value, expected):
    try:
        result = agent.call("fill_form", fields=[{"name": name, "value": value}])
    except AssertionError as error:
        return str(error)
    with suppress(AssertionError):
        wait_until(lambda: agent.evaluate("readState()").get(name) == expected, seconds=2)
    if (held := agent.evaluate("readState()").get(name)) != expected:
        return f"holds {held!r} after: {result}"
    if agent.evaluate("document.querySelector('[aria-expanded=true]') !== null"):
        return f"left its list open: {result}"
    return None


@pytest.mark.parametrize("page", GALLERY)
def test_gallery(agent, site, bundle, page):
    agent.open(site.page(bundle(SOURCES / page)))
    widgets = GALLERY[page]
    faults = [f"{widget[0]}: {fault}" for widget in widgets if (fault := fault_in_setting(agent, *widget))]
    assert not faults, "\n".join(faults)
    state = agent.evaluate("readState()")
    assert {name: state[name] for name, _, _ in widgets} == {name: expected for name, _, expected in widgets}


def later_values(name, first, expected):
    """Other values for a widget, one after the other, with what it must hold after each."""
    spelt = str.lower if name == "Tag" or str(expected) == str(expected).lower() else str
    if isinstance(first, bool):
        return [(False, False), (False, False), (True, True)]
    if isinstance(first, list):
        sets = (["Oslo"], ["Oslo", "Oslo Airport"], ["Oslo Airport"], ["Bergen", "Lima", "Rome"], ["Lima"])
        return [(labels, [*map(spelt, labels)]) for labels in sets]
    if name in ("City", "Origin", "Port", "Tag", "Room", "Suite", "Payment"):
        labels = ["Oslo Airport", "Oslo", "Oslo", "Bergen"]
        labels = (
            ["Room 299", "Room 12", "Room 1"] if "Room" in first else ["Card", "Cash"] if first == "Cash" else labels
        )
        return [(label, [spelt(label)] if isinstance(expected, list) else spelt(label)) for label in labels]
    texts = {
        "Note": ["Oslo", "Oslo A", "Zoë's"],
        "Guests": ["0", "-3", "120"],
        "Volume": ["100", "0", "5"],
        "Highest": ["100", "25"],
        "Arrival": ["2024-02-29", "1999-12-01", "2031-01-31"],
        "Phone": ["0012223333", "5550000005"],
        "Price": ["7", "1000000", "0.25"],
        "Letter": ["One line", "- a\n- b"],
        "Code": ['["(', "if (a) {\n  b\n}"],
    }.get(name, [])
    return [(text, text if isinstance(expected, str) else float(text)) for text in texts]


@pytest.mark.long
@pytest.mark.timeout(600)
@pytest.mark.parametrize("page", [page for page in GALLERY if page != "ag-grid.js"])
def test_a_widget_that_holds_a_value_takes_others(agent, site, bundle, page):
    agent.open(site.page(bundle(SOURCES / page)))
    faults = [
        f"{name} = {value!r}: {fault}"
        for name, first, expected in GALLERY[page]
        for value, held in [(first, expected), *later_values(name, first, expected)]
        if (fault := fault_in_setting(agent, name, value, held))
    ]
    assert not faults, "\n".join(faults)
