import base64
from unittest.mock import patch
from uuid import uuid4

import keyring
import keyring.backends.fail
import pyotp
import pytest

from bridge.shared import secret_store
from tests.support.agent import Agent, text_of


class Vault:
    """A password and a TOTP seed for `site` alone, and everything that MCP clients have received since."""

    def __init__(self, site):
        self.password, self.seed = f"Zq7&{uuid4().hex[:6]} é<Wv5", pyotp.random_base32()
        self.received = []
        self._sites = [f"127.0.0.1:{site.port}"]
        self.store("shop", self.password, user="ada")
        self.store("shop-code", self.seed, totp=True)

    def store(self, name, value, totp=False, user=None):
        secret_store.set_secret(name, secret_store.describe_secret(name, self._sites, totp=totp, user=user), value)

    def accepts(self, code):
        return pyotp.TOTP(self.seed).verify(code, valid_window=1)

    def leaks(self, *more):
        """The lines with either end of the password, its start in base64, or one of `more`."""
        parts = ["Zq7", "Wv5", "WnE3", base64.b64encode(b"ada:Zq7").decode()[:9], self.seed, *more]
        return [line for text in self.received for line in text.splitlines() if any(part in line for part in parts)]


@pytest.fixture
def vault(environment, site, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(environment.home.path))
    keyring.set_keyring(keyring.backends.fail.Keyring())
    vault, result_of = Vault(site), Agent.result

    def recorded(*args, **arguments):
        result = result_of(*args, **arguments)
        vault.received.append(text_of(result))
        return result

    with patch.object(Agent, "result", recorded):
        yield vault
    secret_store.secrets_path().unlink()
    assert vault.leaks() == []
    written = [*(environment.home.path / ".local").glob("*.*"), *(environment.home.path / ".local").glob("journal*/*")]
    # The journal rightly has the five characters that one test gives as a target's name.
    parts = vault.password[:6].encode(), b"<Wv5", vault.seed.encode()
    assert [path.name for path in written if path.is_file() and any(part in path.read_bytes() for part in parts)] == []
