"""Which element a step is mended into, and when it is refused."""

import gzip
import json
import re
import subprocess
import sys

import pytest

from mcp_client.routines.format import RoutineTarget
from mcp_client.routines.scoring import choose
from tests.support.home import ROOT
from tests.support.outside import outside_files

HERE, NEAR, FAR = (300, 400, 80, 30), (340, 470, 110, 34), (900, 60, 100, 36)


def element(name, role="button", box=HERE, **more):
    attributes = {key.rstrip("_"): more.pop(key) for key in ("id", "href", "name_", "class_") if key in more}
    return {
        "role": role,
        "name": name,
        "tag": "x",
        "box": box,
        "attributes": attributes,
        "neighbours": ["Profile", "Email"],
        **more,
    }


def winner(target, *candidates, exact=()):
    return choose(RoutineTarget(**target), candidates, exact).winner


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Save", "Save changes"),
        ("Save", "Submit"),
        ("Delete", "Remove"),
        ("Sign in", "Log In"),
        ("New issue", "Create issue"),
        ("Inbox (3)", "Inbox (12)"),
        ("Issues 3", "Issues 41"),
        ("3 comments", "12 comments"),
        ("Synced 2 minutes ago", "Synced just now"),
        ("Änderungen speichern", "Speichern"),
    ],
)
def test_a_reworded_button_is_found_beside_others(old, new):
    assert winner(element(old, id="btn-8f3a1"), element("Help", id="btn-8f3a1"), element(new, box=NEAR)) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Save", "Delete"),
        ("Save", "Save as draft"),
        ("Save", "Don't save"),
        ("Save", "Save and close"),
        ("Save as draft", "Save"),
        ("Save draft", "Send"),
        ("Delete", "Delete all"),
        ("Delete comment", "Delete account"),
        ("Close issue", "Reopen issue"),
        ("Comment", "Comment and close"),
        ("Follow", "Unfollow"),
        ("Follow", "Following"),
        ("Sign in", "Sign up"),
        ("Order 1041", "Order 1042"),
        ("Speichern", "Löschen"),
        ("Issue schließen", "Issue wieder öffnen"),
        ("Add member", "Add owner"),
    ],
)
def test_a_button_that_does_something_else_is_refused_in_the_same_place_with_the_same_id(old, new):
    choice = choose(element(old, id="primary"), [element(new, id="primary")])
    assert choice.winner is None
    assert choice.best[0].objection


def test_what_stood_beside_the_target_does_not_replace_it():
    assert winner(element("Save", neighbours=["Save template"]), element("Save template")) is None


def test_a_field_is_known_by_its_name_attribute_after_moving_and_being_relabelled():
    fields = element("Phone", "textbox", name_="phone"), element("Work address", "textbox", FAR, name_="email")
    assert winner(element("Email", "textbox", name_="email"), *fields) == 1


def test_a_field_is_not_mended_into_its_confirmation_or_a_button():
    target = element("Password", "textbox", name_="password")
    assert winner(target, element("Confirm password", "textbox", name_="again"), element("Password")) is None


def test_a_link_that_became_a_button_is_found():
    assert winner(element("Settings", "link", href="/settings"), element("Settings", box=NEAR)) == 0


def test_the_row_outweighs_the_place():
    rows = element("Remove", row=["Bob", "1 min ago"]), element("Remove", box=(300, 2400, 80, 30), row=["Ann", "now"])
    target = element("Delete", row=["Ann", "5 min ago"])
    assert winner(target, *rows) == 1
    assert winner(target, rows[0]) is None


def test_two_rows_that_fit_are_refused_wherever_they_are():
    rows = element("Remove", row=["Ann", "Oslo"]), element("Remove", box=FAR, row=["Ann", "Rome"])
    assert winner(element("Delete", row=["Ann", ""]), *rows, exact=["Ann"]) is None


@pytest.mark.parametrize(
    ("value", "shown"), [("Ann", "Anna"), ("Ann", "Ann Lee"), ("Ann", "ann"), ("A-1", "A-1-b"), ("3 items", "4 items")]
)
def test_an_argument_has_to_match_exactly(value, shown):
    for place in (lambda text: element(f"Edit {text}", id="edit"), lambda text: element("Edit", row=[text])):
        assert winner(place(value), place(shown), exact=[value]) is None
        assert winner(place(value), place(shown), place(value), exact=[value]) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["group: Billing", "form: Checkout"], ["group: Shipping", "form: Checkout"]),
        (["dialog: Delete Ann?"], []),
        (["dialog: Delete Ann?"], ["dialog: Delete Bob?"]),
        ([], ["dialog"]),
    ],
)
def test_the_same_button_in_another_group_is_refused(old, new):
    assert winner(element("OK", ancestors=old), element("OK", ancestors=new)) is None


def test_the_survivor_of_two_look_alikes_is_refused():
    assert winner(element("Save", place=(0, 2)), element("Save")) is None


def test_among_time_slots_the_time_is_the_name():
    assert winner(element("Book 10:30", place=(0, 4)), element("Book 11:00", place=(0, 4))) is None


def test_an_icon_without_a_name_needs_more_than_its_place():
    target = element("", class_="icon pencil")
    assert winner(target, element("", class_="icon bin")) is None
    assert winner(target, element("", class_="icon bin"), element("", box=NEAR, class_="icon pencil")) == 1


def test_a_refusal_lists_the_best_candidates_first():
    choice = choose(element("Save"), [element("Help"), element("Save form", box=NEAR), element("Save page", box=NEAR)])
    assert (choice.winner, [one.index for one in choice.best]) == (None, [1, 2, 0])
    assert choose(element("Save"), []).winner is None


def measure(folder):
    command = [sys.executable, "-m", "bench.mending", folder]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    return [int(count) for count in re.search(r"right (\d+) wrong (\d+) absent (\d+) of (\d+)\n\Z", output).groups()]


def test_the_benchmark_counts_by_the_label(tmp_path):
    def record(text, xpath):
        return {
            "tag": "A",
            "visibleText": [text],
            "xpath": xpath,
            "location": {"x": 9, "y": 9, "width": 50, "height": 20},
        }

    labels = [("Home", "/p[1]/a[1]"), ("Shop", "/p[1]/a[1]"), ("Gone", "/p[2]/a[1]")]
    targets = [{"old": record(text, "/a[1]"), "newXpath": label} for text, label in labels]
    site = {
        "site": "one",
        "targets": targets,
        "newElements": [record("Home", "/p[1]/a[1]"), record("Shop", "/p[2]/a[1]")],
    }
    (tmp_path / "one.json.gz").write_bytes(gzip.compress(json.dumps(site).encode()))
    assert measure(tmp_path) == [1, 1, 1, 3]


@pytest.mark.long
def test_redesigned_sites():
    right, wrong, absent, total = measure(outside_files("relocation"))
    assert right >= 0.85 * total and wrong <= 0.01 * total and absent <= 0.05 * total
