import json
import os
import stat
import subprocess
import sys
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bridge.errors import BridgeError
from bridge.settings import Settings, config_path, load_settings, rotate_token
from bridge.version import VERSION
from tests.support.home import ROOT, Home

TOKEN = "t" * 64


@pytest.fixture
def config(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("BROWSER_BRIDGE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(tmp_path))
    (tmp_path / ".local").mkdir()
    return config_path()


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_new_config_is_private_and_lasting(config):
    first = load_settings()
    assert json.loads(config.read_text()) == {"version": 1, "port": 18925, "token": first.token.get_secret_value()}
    assert len(bytes.fromhex(first.token.get_secret_value())) == 32
    assert (mode(config), mode(config.parent)) == (0o600, 0o700)
    assert load_settings() == first


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_editors_save_it_loads_and_keeps_unknown_keys(config, encoding):
    stored = {"version": 1, "port": "2345", "token": TOKEN, "from the future": {"é": 1}, "_env_file": 3}
    config.write_text(json.dumps(stored, indent=1, ensure_ascii=False), encoding=encoding, newline="\r\n")
    assert load_settings().port == 2345
    token = rotate_token().token.get_secret_value()
    assert token != TOKEN
    assert json.loads(config.read_text()) == stored | {"token": token}


def test_the_environment_wins_and_is_named_when_it_is_wrong(config, monkeypatch):
    config.write_text(json.dumps({"port": 1000, "token": TOKEN}))
    monkeypatch.setenv("BROWSER_BRIDGE_PORT", "2000")
    monkeypatch.setenv("BROWSER_BRIDGE_BROWSER_ARGS", '["--a b"]')
    assert (load_settings().port, load_settings().browser_args) == (2000, ["--a b"])
    monkeypatch.setenv("BROWSER_BRIDGE_PORT", "many")
    with pytest.raises(BridgeError, match="BROWSER_BRIDGE_PORT"):
        load_settings()
    monkeypatch.setenv("BROWSER_BRIDGE_BROWSER_ARGS", "--a")
    with pytest.raises(BridgeError, match="browser_args"):
        load_settings()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"port": 1,}', "not valid JSON"),
        ("", "not valid JSON"),
        ("[]", "JSON object"),
        ('{"version": 2}', "newer release"),
        ('{"port": 99999}', '"port"'),
        ('{"token": "short secret"}', '"token"'),
    ],
)
def test_a_bad_file_is_named_and_left_alone(config, text, cause):
    config.write_text(text)
    for use in (load_settings, rotate_token) if "token" not in text else (load_settings,):
        with pytest.raises(BridgeError, match=cause) as error:
            use()
        assert str(config) in str(error.value)
        assert "short secret" not in str(error.value)
        assert config.read_text() == text


def test_a_write_that_fails_is_named_and_loses_nothing(config, monkeypatch):
    config.write_text(json.dumps({"token": TOKEN}))

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("pathlib.Path.replace", full)
    with pytest.raises(BridgeError, match=r"config\.json cannot be written: No space"):
        rotate_token()
    assert load_settings().token.get_secret_value() == TOKEN
    assert not list(config.parent.glob(".writing-*"))


VALUES = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=4)


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.binary() | st.dictionaries(st.sampled_from(list(Settings.model_fields)), VALUES).map(json.dumps).map(str.encode)
)
def test_any_config_loads_or_is_refused_untouched(config, content):
    config.write_bytes(content)
    try:
        assert 0 < load_settings().port < 65536
    except BridgeError as error:
        assert str(config) in error.message
        assert config.read_bytes() == content


def test_a_home_with_spaces_and_other_letters_builds_and_serves(tmp_path, cleanup):
    home = Home(tmp_path / "Zoë's 家 folder")
    cleanup.callback(home.kill_bridge)
    subprocess.run([sys.executable, "build_ext.py"], cwd=ROOT, env=home.env | {"PATH": ""}, check=True)
    build = home.path / "build"
    with zipfile.ZipFile(build / "firefox.xpi") as xpi:
        assert xpi.read("manifest.json") == (build / "firefox/manifest.json").read_bytes()
    for family, version in (("chrome", 3), ("firefox", 2)):
        manifest = json.loads((build / family / "manifest.json").read_text())
        assert (manifest["manifest_version"], manifest["version"]) == (version, VERSION)
    assert not any(mode(path) & 0o077 for path in (build, build / "firefox.xpi", build / "chrome/pairing.json"))
    assert home.run("call", "list").stdout.strip() == "[]"
