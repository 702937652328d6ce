"""Named secrets are kept in a keyring or in a file. The keyrings here are stand-ins."""

import json
import stat
import sys

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail, null
from typer.testing import CliRunner

from bridge.shared import secret_store
from bridge.shared.errors import BridgeError
from mcp_client.cli.app import app

PASSWORD = " Zq7 é&Wv5 "


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.values, self.is_locked = {}, False

    def get_password(self, service, username):
        return self.values.get((service, username))

    def set_password(self, service, username, password):
        if self.is_locked:
            raise keyring.errors.KeyringLocked(password)
        self.values[service, username] = password

    def delete_password(self, service, username):
        del self.values[service, username]


@pytest.fixture(autouse=True)
def ring(tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(tmp_path))
    keyring.set_keyring(stand_in := MemoryKeyring())
    yield stand_in
    keyring.set_keyring(fail.Keyring())


def secret(*args, value=PASSWORD):
    return CliRunner().invoke(app, ["secret", *args], input=f"{value}\n", catch_exceptions=False).output


def value_of(name):
    return secret_store.read_value(name, secret_store.find_secret(name))


def test_a_keyring_gets_the_value_and_the_file_the_rest(ring):
    assert "in the system's keyring" in secret(
        "set", "shop", "--site", "https://Shop.example/login", "--site", "[::1]:80"
    )
    assert value_of("shop") == PASSWORD
    assert json.loads(secret_store.secrets_path().read_text()) == {
        "version": 1,
        "secrets": {"shop": {"sites": ["shop.example", "[::1]:80"], "totp": False, "user": None, "value": None}},
    }
    assert secret("list") == "shop: password for shop.example, [::1]:80, in the keyring\n"
    secret("remove", "shop")
    assert (ring.values, secret_store.stored_secrets()) == ({}, {})


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring])
def test_without_a_keyring_an_owner_only_file_gets_it(backend):
    keyring.set_keyring(backend())
    said = secret("set", "shop", "--site", "shop.example") + secret("list")
    assert str(secret_store.secrets_path()) in said and "Zq7" not in said
    assert value_of("shop") == PASSWORD
    assert sys.platform == "win32" or stat.S_IMODE(secret_store.secrets_path().stat().st_mode) == 0o600
    secret("remove", "shop")
    assert "Zq7" not in secret_store.secrets_path().read_text()


def test_a_locked_keyring_does_not_send_it_to_the_file(ring):
    ring.is_locked = True
    with pytest.raises(BridgeError, match="unlock") as refusal:
        secret("set", "shop", "--site", "shop.example")
    assert "Zq7" not in str(refusal.value)
    assert secret_store.stored_secrets() == {}


@pytest.mark.parametrize(
    ("args", "value"),
    [
        *(
            (["shop", "--site", site], PASSWORD)
            for site in ("*", "", "a b", "a.example:0", "u@a.example", "a..b", "[1]")
        ),
        (["two words", "--site", "a.example"], PASSWORD),
        (["shop", "--site", "a.example", "--user", "a:b"], PASSWORD),
        *((["shop", "--site", "a.example"], value) for value in ("", "abc", "two\nlines")),
        *(
            (["shop", "--site", "a.example", "--totp"], seed)
            for seed in ("", "123189", "é", "otpauth://hotp/a?secret=AAAA")
        ),
    ],
)
def test_bad_input_stores_nothing(ring, args, value):
    with pytest.raises(BridgeError, match="invalid_argument"):
        secret("set", *args, value=value)
    assert (ring.values, secret_store.stored_secrets()) == ({}, {})


@pytest.mark.parametrize(
    ("seed", "code"),
    [
        ("gezd gnbv gy3t qojq gezd gnbv gy3t qojq", "287082"),
        ("otpauth://totp/Shop:ada?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&digits=8", "94287082"),
    ],
)
def test_a_seed_gives_the_code_of_rfc_6238(seed, code):
    secret("set", "code", "--site", "a.example", "--totp", value=seed)
    assert secret_store.totp_of(value_of("code")).at(59) == code


@pytest.mark.parametrize("content", ['{"version": 2, "secrets": {}}', '{"secrets": {"shop": "Zq7'])
def test_a_file_that_is_not_understood_is_kept_and_not_quoted(content):
    secret("set", "shop", "--site", "a.example")
    secret_store.secrets_path().write_text(content)
    with pytest.raises(BridgeError, match="damaged, or from a newer") as refusal:
        secret("set", "other", "--site", "a.example")
    assert "Zq7" not in str(refusal.value)
    assert secret_store.secrets_path().read_text() == content
