"""A home of the test's own, and the product's commands run in it."""

import json
import os
import secrets
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from bridge.shared.processes import is_alive
from bridge.shared.settings import Settings
from tests.support.waiting import wait_until

ROOT = Path(__file__).resolve().parents[2]
# Tests kill bridges, so no connection is kept.
_http = httpx.Client(trust_env=False, verify=False, timeout=60, limits=httpx.Limits(max_keepalive_connections=0))


def free_port():
    """Below the range from which the system hands ports out, so nobody gets it while the bridge is down."""
    while True:
        port = 20000 + secrets.randbelow(10000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return is_alive(psutil.Process(pid))
    return False


class Home:
    def __init__(self, path):
        self.path = Path(path)
        self.port, self.token = free_port(), secrets.token_hex(32)
        self.config = self.path / ".local/config.json"
        self.config.parent.mkdir(mode=0o700, parents=True)
        # `setup` must register nothing with the browsers of whoever runs the tests.
        config = {"version": 1, "port": self.port, "token": self.token, "native_messaging": False}
        self.config.write_text(json.dumps(config))
        self.config.chmod(0o600)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("BROWSER_BRIDGE_")}
        self.env = inherited | {"BROWSER_BRIDGE_HOME": str(self.path), "PYTHONPATH": str(ROOT)}
        # No test may reach the keyring of whoever runs it.
        self.env["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"

    @property
    def settings(self):
        return Settings.model_validate({"port": self.port, "token": self.token})

    def command(self, *args):
        return [sys.executable, "-m", "mcp_client", *map(str, args)]

    def run(self, *args, env=None, **options):
        """Runs `browser-bridge ARGS` to its end."""
        options = {"capture_output": True, "text": True, "timeout": 150, **options}
        return subprocess.run(self.command(*args), env=self.env | (env or {}), **options)

    def http(self, method, path, session="test", **options):
        headers = {"Authorization": f"Bearer {self.token}", "Browser-Session": session} | options.pop("headers", {})
        url = f"http://127.0.0.1:{self.port}{path}"
        return _http.request(method, url, headers=headers, **options)

    def status(self):
        with suppress(httpx.TransportError):
            answer = self.http("GET", "/v1/status")
            return answer.json() if answer.status_code == 200 else None

    def start_bridge(self):
        if not self.status():
            subprocess.run([sys.executable, "-m", "bridge.detach", "bridge"], env=self.env, check=True, stdout=-3)
        return wait_until(self.status, 60)["pid"]

    def kill_bridge(self):
        if status := self.status():
            psutil.Process(status["pid"]).kill()
            wait_until(lambda: not is_running(status["pid"]))
