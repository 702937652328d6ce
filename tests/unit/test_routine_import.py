"""`routine import`, as far as no page is needed."""

import json

import pytest

from bridge.shared.errors import BridgeError
from mcp_client.routines.importing.files import import_file
from tests.support.recordings import at, change, click, down, lands, navigate, recording, up

HOME = navigate("https://shop.example/login")
PASSWORD = "Xq7 z&{9}"


@pytest.fixture
def imported(tmp_path):
    def imported(*steps, params=None, secrets=(), replace=True):
        (tmp_path / "in.json").write_text(json.dumps(recording(*steps)), encoding="utf-8-sig")
        lines = import_file(tmp_path / "in.json", tmp_path / "task.json", params or {}, secrets, replace=replace)
        return json.loads((tmp_path / "task.json").read_text(encoding="utf-8"))["steps"], "\n".join(lines)

    return imported


def typed(field, text):
    return [click(field), down("Shift"), change(field, text[0]), up("Shift"), up(text[0]), change(field, text)]


@pytest.mark.parametrize(
    "field",
    [
        at("Password *", "f2", PASSWORD),
        at("", "userPwd", PASSWORD),
        at("Mot de passe", "f2"),
        at("••••••••", "f2"),
        at("", "f2", PASSWORD),
        at("Magic word", "f2"),
    ],
)
def test_no_password_is_stored_or_printed(imported, field):
    steps, told = imported(
        HOME,
        change(at("Email", "f1"), "ann@shop.example"),
        *typed(field, PASSWORD),
        click(field),
        click(at("Sign in", "go"), **lands("https://shop.example/in?p=Xq7+z%26%7B9%7D")),
        navigate("https://shop.example/in?p=Xq7+z%26%7B9%7D"),
        change(at("Once more", "f3"), PASSWORD),
    )
    assert "Xq7" not in json.dumps(steps) + told and '"X"' not in json.dumps(steps)
    assert [step["tool"] for step in steps].count("request_human") == 2
    assert steps[1]["args"] == {"value": "ann@shop.example"}
    assert "step 9: its password is not stored" in told and 'step 12, "navigate": it holds a password' in told


def test_named_secrets_take_the_places_of_passwords(imported):
    changes = [
        change(at(f"{which} password", which), value) for which, value in (("Old", "a"), ("New", "b"), ("Re", "b"))
    ]
    steps, _ = imported(HOME, *changes, secrets=["old", "new"])
    assert [step["args"] for step in steps[1:]] == [{"secret": "old"}, {"secret": "new"}, {"secret": "new"}]


def test_a_password_in_keys_or_in_a_url_is_not_stored(imported):
    keys = [step for key in "qz9" for step in (down(key), up(key))]
    steps, _ = imported(navigate("https://ann:qz9@shop.example/?a=1&password=qz9"), click(at("PIN", "p")), *keys)
    assert [step["tool"] for step in steps] == ["open", "click", "request_human"]
    assert steps[0]["args"] == {"url": "https://shop.example/?a=1"}


def test_a_password_that_is_also_a_word_leaves_the_rest_whole(imported):
    login = [change(at("User", "u"), "root"), change(at("Password", "p"), "admin")]
    steps, _ = imported(navigate("https://shop.example/admin"), *login, click(at("admin", "a")))
    assert [step["tool"] for step in steps] == ["open", "fill_form", "request_human", "click"]


def test_keys_that_only_edited_a_field_give_way_to_its_value(imported):
    field = at("Search", "q")
    editing = [down("Meta"), down("a"), up("Meta"), down("Backspace"), change(field, "Te{a}")]
    shortcut = [down("Control"), down("k"), up("k"), up("Control")]
    enter = down("Enter", **lands("https://shop.example/found/1234?q=1"))
    steps, _ = imported(HOME, *shortcut, *typed(field, "Tex"), *editing, enter, up("Enter"))
    assert [step.get("args") for step in steps[1:]] == [
        {"key": "Control+k"},
        None,
        {"value": "Te{{a}}"},
        {"key": "Enter"},
    ]
    assert steps[-1]["outcome"] == {"url": "https://shop.example/found/*"}


def test_each_step_that_is_not_carried_is_named(imported):
    steps, told = imported(
        HOME,
        {"type": "customStep", "name": "x", "parameters": {}},
        {"type": "emulateNetworkConditions", "download": 1, "upload": 1, "latency": 1},
        {"type": "teleport"},
        click(at("Back", "b"), button="back"),
        {"type": "waitForElement", **at("", "rows"), "count": 3},
        click(at("Photo", "photo")),
        change(at("Photo", "photo"), "C:\\fakepath\\me.png"),
        {"type": "click", "selectors": []},
    )
    assert [step["tool"] for step in steps] == ["open", "wait", "request_human"]
    named = [line.split()[3] for line in told.splitlines() if line.startswith("not carried")]
    assert named == ["1,", "3,", "4,", "5,", "6,", "7,", "10,"]
    assert 'step 9, "change": a recording has no file' in told


def test_values_become_parameters(imported):
    steps = [
        navigate("https://shop.example/orders/A-1"),
        click(at("Ship A-1", "ship7")),
        change(at("Note", "n"), "A-1!"),
    ]
    made, told = imported(*steps, params={"order": "A-1"})
    assert "A-1" not in json.dumps(made) and "ship7" not in json.dumps(made)
    assert '{order}: step 1 url "https://shop.example/orders/{order}", step 2 name' in told


def test_what_cannot_be_imported_leaves_the_saved_routine_alone(imported, tmp_path):
    imported(HOME)
    saved = (tmp_path / "task.json").read_bytes()
    for problem, steps, options in [
        ("--replace", [HOME, down("a")], {"replace": False}),
        ("does not begin", [click(at("Go", "go"))], {}),
        ("does not begin", [navigate("javascript:alert(1)")], {}),
        ("step 3: selectors", [HOME, {"type": "click", "selectors": 5}], {}),
        ("`order` is in no", [HOME], {"params": {"order": "B-2"}}),
        ("no password was found", [HOME], {"secrets": ["shop"]}),
    ]:
        with pytest.raises(BridgeError, match=problem):
            imported(*steps, **options)
    with pytest.raises(BridgeError, match="is a routine already"):
        import_file(tmp_path / "task.json", tmp_path / "other.json", {}, [], replace=False)
    assert (tmp_path / "task.json").read_bytes() == saved
