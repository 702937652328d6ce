"""The `routine` commands that need no browser, and what `run` checks before it does."""

import json

import pytest

STEPS = [
    {"tool": "open", "args": {"url": "https://shop.example/{order}"}},
    {"tool": "evaluate", "args": {"expression": "document.title"}},
]


@pytest.fixture
def routine(home, tmp_path):
    (folder := home.path / ".local/routines").mkdir()
    (folder / "ship.json").write_text(json.dumps({"version": 1, "params": ["order"], "steps": STEPS}))
    return lambda *args: home.run("routine", *args, cwd=tmp_path)


def test_list_show_and_delete_start_no_bridge(routine, home):
    assert routine("list").stdout == '"ship" (order) 2 steps on ["shop.example"]\n'
    assert "runs JavaScript in the page: step 2" in routine("show", "ship").stdout
    assert routine("delete", "ship").returncode == 0
    gone = routine("show", "ship")
    assert gone.returncode == 1 and gone.stderr.startswith("not_found: ")
    assert home.status() is None


def test_rows_are_checked_before_anything_is_done(routine, home, tmp_path):
    (tmp_path / "wrong.csv").write_text("ordr\nA-1\n")
    (tmp_path / "rows.csv").write_text("order\nA-1\n")
    for args, code, problem in [
        (["--rows", "wrong.csv"], 1, 'no column ["order"]'),
        (["--rows", "rows.csv", "--out", "./rows.csv"], 1, "would replace"),
        (["--rows", "rows.csv", "--retry", "2"], 1, "neither stopped nor doubtful"),
        (["order"], 2, "KEY=VALUE"),
    ]:
        refused = routine("run", "ship", *args)
        assert refused.returncode == code and problem in refused.stderr
    assert home.status() is None and (tmp_path / "rows.csv").read_text() == "order\nA-1\n"


def test_without_a_browser_the_rows_stay_to_do(routine, tmp_path):
    (tmp_path / "rows.csv").write_text("order\nA-1\nB-2\n")
    ended = routine("run", "ship", "--rows", "rows.csv", "--out", "out.csv")
    assert ended.returncode == 1 and ended.stderr.startswith("no_browser: ")
    assert ended.stdout == "0 of 2 rows done, 2 not run\n"
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()[1:] == ["A-1,not run,,", "B-2,not run,,"]
