"""The journal's files, and what the command makes of them."""

import json
import stat
import sys
from datetime import UTC, datetime, timedelta

import pytest
from bs4 import BeautifulSoup

from bridge.journal import files as journal_module
from bridge.journal.files import Journal
from bridge.journal.step import Step, session_key
from bridge.results.typed_text import TypedText
from bridge.shared import limits
from bridge.shared.errors import BridgeError
from mcp_client.cli.journal import show_journal

HOSTILE = '</bdi><script>alert(1)</script><img src=x> $sites \x1b]0;t\x07\x9b2J\u202e\n"\ud800'


@pytest.fixture
def journal(tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(tmp_path))
    return Journal()


def step(tool="click", session="one", hours_ago=0, **fields):
    made = Step(session_key(session), "Host", tool)
    made.began -= hours_ago * 3600
    made.end("ok")
    return made.summary() | fields


def shown(capsys, session=None, site=None, since=None):
    show_journal(session, site, since, as_json=True, html=None)
    return [one["tool"] for one in json.loads(capsys.readouterr().out)]


def test_it_is_owner_only_versioned_and_made_again_after_being_removed(journal):
    journal.append(step())
    (file,) = journal.folder.iterdir()
    file.unlink()
    journal.folder.rmdir()
    journal.append(step())
    assert json.loads(file.read_text())["version"] == 1
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (journal.folder, file)]
    assert sys.platform == "win32" or modes == [0o700, 0o600]


def test_half_a_line_and_a_newer_version_cost_only_themselves(journal, capsys):
    journal.append(step("open"))
    (file,) = journal.folder.iterdir()
    with file.open("a") as text:
        text.write(json.dumps({**step("newer"), "version": 2}) + '\n[]\n{"version":1,"id":"ab')
    Journal().append(step("close"))
    assert shown(capsys) == ["open", "close"]
    journal.read()
    assert journal.unreadable == 3


def test_it_keeps_thirty_days_and_stays_under_its_size(journal, monkeypatch):
    monkeypatch.setattr(journal_module, "FILE_BYTES", 2000)
    monkeypatch.setattr(limits, "JOURNAL_BYTES", 20_000)
    journal.folder.mkdir(parents=True)
    recent, old = (journal.folder / f"{datetime.now(UTC).date() - timedelta(days)}.000000.jsonl" for days in (29, 30))
    recent.touch(), old.touch()
    journal.append(step())
    assert (recent.exists(), old.exists()) == (True, False)
    writers = [journal, Journal()]
    for number in range(600):
        writers[number % 2].append(step(ms=number))
        assert sum(file.stat().st_size for file in journal.folder.iterdir()) <= 20_000
    kept = [one["ms"] for one in journal.read()]
    assert len(kept) > 60
    assert sorted(kept) == list(range(600 - len(kept), 600))


def test_a_journal_that_cannot_be_written_is_logged_once(journal, caplog):
    journal.folder.parent.mkdir()
    journal.folder.touch()
    journal.append(step())
    journal.append(step())
    assert caplog.text.count("missing from the journal") == 1


def test_filters(journal, capsys):
    journal.append(step("a", "my shop", 30, site="shop.example"))
    journal.append(step("b", "two", 3, site="www.shop.example:8443", host="Other"))
    journal.append(
        step("c", "two", site="myshop.example", targets=[{"role": "button", "name": "", "site": "[::1]:81"}])
    )
    assert shown(capsys, session="my shop") == ["a"]
    assert shown(capsys, session=session_key("two")) == shown(capsys, session=session_key("two")[:8]) == ["b", "c"]
    assert shown(capsys, session="other") == ["b"]
    assert shown(capsys, site="Shop.example") == shown(capsys, site="https://shop.example/a?b") == ["a", "b"]
    assert shown(capsys, site="shop.example:8443") == ["b"]
    assert shown(capsys, site="[::1]") == ["c"]
    assert shown(capsys, since="1d") == shown(capsys, since="4 hours") == ["b", "c"]
    assert shown(capsys, since=(datetime.now(UTC) - timedelta(hours=1)).strftime("%Y-%m-%dT%H:%MZ")) == ["c"]
    assert shown(capsys, session="two", site="shop.example", since="1h") == []
    for bad in ({"since": "soon"}, {"since": "2026-13-01"}, {"site": "a b"}, {"site": "a:b"}, {"session": " "}):
        with pytest.raises(BridgeError, match=f"invalid_argument: --{next(iter(bad))} "):
            shown(capsys, **bad)


def test_page_text_stays_text_in_the_terminal_and_in_the_page(journal, capsys, tmp_path):
    journal.append(step(host=HOSTILE, targets=[{"role": "button", "name": HOSTILE}]))
    show_journal(None, None, None, as_json=False, html=None)
    line = capsys.readouterr().out.removesuffix("\n")
    assert line.isprintable()
    assert line.count("<script>alert(1)</script>") == 2
    file = tmp_path / "journal.html"
    show_journal(None, None, None, as_json=False, html=file)
    page = BeautifulSoup(file.read_text(), "html.parser")
    assert not page.select("script, img")
    assert page.select_one("td bdi").text.startswith("</bdi><script>alert(1)</script><img src=x> $sites")
    assert sys.platform == "win32" or stat.S_IMODE(file.stat().st_mode) == 0o600
    for path in (tmp_path, tmp_path / "missing/page.html"):
        with pytest.raises(BridgeError, match="cannot be written"):
            show_journal(None, None, None, as_json=False, html=path)


@pytest.mark.parametrize(
    ("typed", "name", "kept"),
    [
        ("blue  Shoes", "Search for BLUE SHOES", "Search for [typed]"),
        ("a long message to my doctor", "Delete a long mess…", "Delete [typed]…"),
        ("Ann", "Invite Ann to Planning", "Invite [typed] to Planning"),
        ("my code is 4711 now", "Use 4711", "Use [typed]"),
        ("a note to save", "Save", "Save"),
        ("İstanbul", "Go to İstanbul now", "Go to [typed] now"),
    ],
)
def test_typed_text_is_taken_out_of_names(typed, name, kept):
    text = TypedText()
    text.learn(typed)
    assert text.remove_from(name) == kept


def test_keys_pressed_one_by_one_are_typed_text():
    text = TypedText()
    for key in [*"hunter", "Enter"]:
        text.learn_key(key)
    assert text.remove_from("Enter as hunter") == "Enter as [typed]"
