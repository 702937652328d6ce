"""What `routine run --rows` remembers."""

import pytest

from bridge.shared.errors import BridgeError
from mcp_client.routines.rows.progress_file import Entry, keys_of, open_progress


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(tmp_path))

    def opened(params=("a",), restart=False):
        return open_progress(tmp_path / "task.json", tmp_path / "rows.csv", params, restart=restart)

    with opened() as progress:
        progress.record(Entry(key="one", outcome="doubtful"))
        progress.record(Entry(key="one", outcome="done", output="line\u2028two\n\ud83d"))
        progress.record(Entry(key="two", outcome="doubtful"))
    (opened.file,) = tmp_path.rglob("*.jsonl")
    return opened


def test_a_line_that_a_crash_cut_short_does_not_count(opened):
    with opened.file.open("ab") as file:
        file.write(b'{"key":"two","outcome":"do')
    with opened() as progress:
        progress.record(Entry(key="three", outcome="failed"))
    with opened() as progress:
        assert [progress.entry(key).outcome for key in ("one", "two", "three")] == ["done", "doubtful", "failed"]


def test_progress_that_cannot_be_trusted_is_not_taken_for_none(opened):
    with pytest.raises(BridgeError, match="parameters were"), opened(["a", "b"]):
        pass
    opened.file.write_bytes(opened.file.read_bytes().replace(b"done", b"????"))
    with pytest.raises(BridgeError, match="damaged"), opened():
        pass
    with opened(restart=True) as progress:
        assert progress.entry("two").outcome == "not run"


def test_one_run_at_a_time_has_the_rows(opened):
    with opened(), pytest.raises(BridgeError, match="another run"), opened(restart=True):
        pass
    with opened() as progress:
        assert progress.entry("one").outcome == "done"


def test_a_row_is_known_by_its_arguments_and_equal_rows_are_told_apart():
    one, two = {"a": "1", "b": "2"}, {"a": "2", "b": "1"}
    keys = keys_of([one, two, one])
    assert len(set(keys)) == 3
    assert keys_of([two, {"b": "2", "a": "1"}]) == [keys[1], keys[0]]
