"""The Microsoft Store's Python writes to a private copy of AppData. A link stands for that redirection here."""

from types import SimpleNamespace

import pytest

from bridge.shared import home
from bridge.shared.reply import to_json
from mcp_client.cli.output import save_image
from mcp_client.files.saving import saved


@pytest.fixture
def folders(tmp_path):
    (real := tmp_path / "LocalCache").mkdir()
    (shown := tmp_path / "AppData").symlink_to(real)
    return shown, real.resolve()


def test_the_home_is_where_a_browser_finds_it(folders, monkeypatch):
    shown, real = folders
    monkeypatch.delenv("BROWSER_BRIDGE_HOME", raising=False)
    monkeypatch.setattr(home, "PACKAGE_ROOT", real)
    monkeypatch.setattr(home, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("platformdirs.user_data_path", lambda name, **_: shown / name)
    assert home.build_dir() == real / "browser-bridge" / "build"


def test_a_saved_file_is_named_by_its_real_path(folders, monkeypatch):
    shown, real = folders
    (shown / "a.png").touch()
    assert to_json(str(real / "a.png")) in saved(shown / "a.png")
    monkeypatch.setattr("tempfile.tempdir", str(shown))
    assert save_image({"mimeType": "image/png", "data": ""}).startswith(str(real))
