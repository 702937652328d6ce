import pytest

from tests.support import outside

OUTCOMES = (pytest.skip.Exception, pytest.fail.Exception)


def test_missing_files_skip_a_test_only_where_there_is_no_shared_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(outside, "SHARED", tmp_path / "shared")
    with pytest.raises(OUTCOMES, match=r"needs \.\./shared/cases") as outcome:
        outside.outside_files("cases")
    assert outcome.type is pytest.skip.Exception
    outside.SHARED.mkdir()
    with pytest.raises(OUTCOMES, match=r"\.\./shared/cases is missing") as outcome:
        outside.outside_files("cases")
    assert outcome.type is pytest.fail.Exception
    (outside.SHARED / "cases").mkdir()
    assert outside.outside_files("cases") == tmp_path / "shared/cases"
