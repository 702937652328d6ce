"""Registering the host, in a user folder of the test's own."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from bridge.native_messaging import locations, registration
from bridge.shared.errors import BridgeError
from bridge.shared.families import EXTENSION_IDS
from bridge.shared.settings import load_settings
from mcp_client.cli.pairing import register_native_host, renew_native_host

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the registry there is the real user's")

CHROME = [f"chrome-extension://{EXTENSION_IDS['chrome']}/"]
FIREFOX = ["/manifest.json", EXTENSION_IDS["firefox"]]
PROGRAMS = {"chrome": ["google-chrome", "chromium", "microsoft-edge", "brave-browser"], "firefox": ["firefox"]}
FOLDERS = {
    "linux": [
        ".config/BraveSoftware/Brave-Browser/NativeMessagingHosts",
        ".config/chromium/NativeMessagingHosts",
        ".config/google-chrome/NativeMessagingHosts",
        ".config/microsoft-edge/NativeMessagingHosts",
        ".mozilla/native-messaging-hosts",
    ],
    "darwin": [
        f"Library/Application Support/{name}/NativeMessagingHosts"
        for name in ("BraveSoftware/Brave-Browser", "Chromium", "Google/Chrome", "Microsoft Edge", "Mozilla")
    ],
}


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    (folder := tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(tmp_path / "it's $a `home` é"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setattr(locations, "sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(locations, "installed_browsers", lambda family, _settings: PROGRAMS[family])
    return folder


def manifests(user):
    return {
        str(path.parent.relative_to(user)): json.loads(path.read_text()) for path in user.rglob("browser_bridge.json")
    }


def ask(user, arguments):
    program = manifests(user)[".mozilla/native-messaging-hosts"]["path"]
    output = subprocess.check_output([program, *arguments], input=(2).to_bytes(4, sys.byteorder) + b"{}", env={})
    assert int.from_bytes(output[:4], sys.byteorder) == len(output) - 4
    return json.loads(output[4:])


@pytest.mark.parametrize("system", FOLDERS)
def test_each_browser_gets_the_host_and_keeps_only_what_it_had(user, system):
    locations.sys.platform = system
    (theirs := user / FOLDERS[system][0] / "password_manager.json").parent.mkdir(parents=True)
    theirs.write_text("{}")
    before = set(user.rglob("*"))
    names = ["Chrome", "Chromium", "Edge", "Brave", "Firefox"]
    assert registration.unregistered(load_settings()) == names
    assert registration.register(load_settings()) == dict.fromkeys(names)
    assert sorted(manifests(user)) == FOLDERS[system]
    assert registration.unregistered(load_settings()) == []
    assert registration.unregister() == names
    assert set(user.rglob("*")) == before and not registration.host_dir().exists()


def test_a_browser_counts_as_installed_by_its_program_or_its_profile(user, monkeypatch):
    monkeypatch.setattr(locations, "installed_browsers", lambda family, _: ["chromium"] * (family == "chrome"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(user / "xdg"))
    (user / "xdg/microsoft-edge/Default").mkdir(parents=True)
    registration.register(load_settings())
    assert sorted(manifests(user)) == ["xdg/chromium/NativeMessagingHosts", "xdg/microsoft-edge/NativeMessagingHosts"]


def test_the_host_answers_only_the_listed_ids(user, monkeypatch):
    settings = load_settings()
    registration.register(settings)
    pairing = {"version": 1, "port": settings.port, "token": settings.token.get_secret_value()}
    assert ask(user, CHROME) == ask(user, FIREFOX) == pairing
    assigned = [f"chrome-extension://{'a' * 32}/"]
    assert [ask(user, caller).keys() for caller in ([], assigned)] == [{"version", "error"}] * 2
    assert pairing["token"] not in json.dumps(manifests(user))
    assert not any(path.stat().st_mode & 0o077 for path in registration.host_dir().iterdir())

    monkeypatch.setenv("BROWSER_BRIDGE_EXTENSION_IDS", json.dumps(["a" * 32]))
    registration.register(load_settings())
    assert manifests(user)[".config/chromium/NativeMessagingHosts"]["allowed_origins"] == assigned
    assert ask(user, assigned) == pairing
    assert "token" not in ask(user, CHROME) | ask(user, FIREFOX)


@pytest.mark.parametrize("bad", ["*", "", "A" * 32, f"chrome-extension://{'a' * 32}/", "a" * 32 + "\n"])
def test_what_is_no_extension_id_is_refused(monkeypatch, bad):
    monkeypatch.setenv("BROWSER_BRIDGE_EXTENSION_IDS", json.dumps([bad]))
    with pytest.raises(BridgeError, match="is no extension id"):
        load_settings()


@pytest.mark.parametrize("update", [register_native_host, renew_native_host])
@pytest.mark.parametrize("variable", ["NATIVE_MESSAGING", "NATIVE_MESAGING", "EXTENSION_ID"])
def test_setup_and_a_new_token_remove_a_host_that_a_setting_may_forbid(user, monkeypatch, update, variable):
    register_native_host(load_settings())
    assert manifests(user)
    monkeypatch.setenv(f"BROWSER_BRIDGE_{variable}", "false")
    update(load_settings())
    assert not manifests(user) and not registration.host_dir().exists()


def test_another_homes_registration_is_left(user, monkeypatch, tmp_path):
    registration.register(load_settings())
    registered = manifests(user)
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(tmp_path / "other"))
    assert registration.unregister() == []
    assert manifests(user) == registered


def test_one_browsers_folder_that_cannot_be_written_does_not_stop_the_others(user):
    (user / ".config").write_text("a file")
    outcomes = registration.register(load_settings())
    assert [name for name, error in outcomes.items() if not error] == ["Firefox"]
    assert registration.unregister() == ["Firefox"]
