import json
import os
import re
import stat
import sys
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bridge.native_messaging.registration import is_allowed
from bridge.shared.errors import BridgeError
from bridge.shared.settings import GUARDS, Settings, config_path, load_settings, rotate_token
from mcp_client.client import Client
from mcp_client.files.paths import permitted_path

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
    assert sys.platform == "win32" or (mode(config), mode(config.parent)) == (0o600, 0o700)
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


@pytest.mark.parametrize(
    ("name", "guard"),
    [
        *[(key, "scripts") for key in ("Scripts", "script", "scirpts", " scripts", "allowScripts", "no-scripts")],
        *[(key, "file_roots") for key in ("fileRoots", "file-roots", "FILE_ROOT", "fileroots", "roots")],
        *[(key, "sites") for key in ("Sites", "site", "allowedSites", "$BROWSER_BRIDGE_SITE")],
        *[(key, "read_sites") for key in ("readSites", "read_only_sites", "$BROWSER_BRIDGE_READSITES")],
        *[(key, "native_messaging") for key in ("nativeMessaging", "no_native_messaging")],
        *[(key, "extension_ids") for key in ("extensionIds", "extension_id")],
        ("BROWSER_BRIDGE_SCRIPTS", "scripts"),
        *[(key, None) for key in ("description", "timeoutMs", "$schema", "", "transcripts_folder", "é", "user_id")],
        *[(f"${name}", "scripts") for name in ("BROWSER_BRIDGE_SCRIPT", "BROWSERBRIDGE_SCRIPTS")],
        ("$BROWSER_BRIDGE_FILEROOTS", "file_roots"),
        ("$BROWSER_BRIDGE_TIMEOUT", None),
    ],
)
def test_an_unknown_name_is_reported_and_closes_the_guard_that_it_resembles(config, monkeypatch, name, guard):
    is_variable = name.startswith("$BROWSER")
    config.write_text(json.dumps({"token": TOKEN} | ({} if is_variable else {name: "its value"})))
    if is_variable:
        monkeypatch.setenv(name := name[1:], "its value")
    loaded = load_settings()
    [line] = map(str, loaded.unknown)
    assert f'"{name}"' in line and "its value" not in line
    client = Client(loaded)
    uses = {"scripts": client.scripts, "file_roots": lambda: permitted_path(loaded, "a.png")}
    uses |= dict.fromkeys(site_guards := ("sites", "read_sites"), client._check_site_guards)
    uses |= dict.fromkeys(host_guards := ("native_messaging", "extension_ids"), lambda: is_allowed(loaded))
    assert set(uses) == set(GUARDS)
    # A script could reach any site.
    closed = ("scripts", *site_guards) if guard in site_guards else host_guards if guard in host_guards else (guard,)
    for each, use in uses.items():
        with pytest.raises(BridgeError, match=re.escape(line)) if each in closed else nullcontext():
            use()


def test_known_and_empty_variables_are_not_reported(config, monkeypatch):
    for name, value in {
        "browser_bridge_scripts": "no",
        "BROWSER_BRIDGE_INBOX": "a",
        "BROWSER_BRIDGE_SCRIPT": "",
    }.items():
        monkeypatch.setenv(name, value)
    assert (load_settings().unknown, load_settings().scripts) == ([], False)
