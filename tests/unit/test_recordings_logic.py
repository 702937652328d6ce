"""From what the extension sends for a recording to a saved routine."""

import json

import pytest

from bridge.server.recordings import keep_recording
from bridge.shared.routine_files import recordings_dir, routines_dir
from mcp_client.routines.recordings import convert_recordings

OPEN = {"tool": "open", "args": {"url": "https://shop.example/"}, "tab": 7}


@pytest.fixture
def keep(tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(tmp_path))

    def send(name, *steps, params=None, number=1):
        recording = {"id": f"{tmp_path}-{number}", "name": name, "steps": [OPEN, *steps], "params": params or {}}
        return keep_recording(recording)["name"]

    return send


def upload(*files):
    target = {"role": "button", "name": "Attach", "tag": "button"}
    return {"tool": "upload", "args": {"files": files}, "targets": [target], "tab": 7}


def saved(name):
    return json.loads((routines_dir() / f"{name}.json").read_text())


def test_each_uploaded_file_is_a_parameter(keep):
    keep("send", upload("a.pdf", "b.pdf"), upload("c.pdf"), upload("a.pdf"), params={"file": "c.pdf"})
    assert convert_recordings() == {}
    files = [step["args"]["files"] for step in saved("send")["steps"][1:]]
    assert files == [["{file2}", "{file3}"], ["{file}"], ["{file2}"]]
    assert [step["target"]["name"] for step in saved("send")["steps"][1:]] == ["Attach"] * 3
    assert list(recordings_dir().iterdir()) == []


def test_a_recording_is_kept_once_and_replaces_nothing(keep):
    assert [keep("task"), keep("task"), keep("Task", number=2)] == ["task", "task", "Task-2"]
    routines_dir().mkdir()
    (routines_dir() / "task.json").write_text("{}")
    assert convert_recordings() == {}
    assert saved("task") == {} and len(list(routines_dir().iterdir())) == 3


@pytest.mark.parametrize("name", ["../up", "", "a.json", "x" * 200])
def test_a_name_that_is_no_file_name_is_replaced(keep, name):
    assert keep(name) == "recording"


def test_one_that_makes_no_routine_stays_and_holds_up_no_other(keep):
    keep("good")
    keep("unused", params={"order": "A-1"}, number=2)
    (recordings_dir() / "cut.json").write_text('{"version": 1')
    (recordings_dir() / "edited.json").write_text('{"version": 1, "params": {}, "steps": [{}]}')
    problems = convert_recordings()
    assert problems.keys() == {"unused", "cut", "edited"} and "`order`" in problems["unused"]
    assert {path.stem for path in recordings_dir().iterdir()} == problems.keys()
    assert saved("good")["steps"][0]["args"] == OPEN["args"]
