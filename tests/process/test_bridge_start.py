"""Clients start the bridge that they need."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil

from tests.support.agent import Agent
from tests.support.home import is_running
from tests.support.waiting import wait_until


def test_ten_clients_at_once_end_with_one_bridge_that_outlives_them(home):
    home.config.unlink()
    home.env["BROWSER_BRIDGE_PORT"] = str(home.port)
    (home.path / ".local/bridge.lock").write_text("999999 left by a crash")
    with ThreadPoolExecutor(10) as pool:
        agents = list(pool.map(lambda _: Agent(home), range(10)))
        assert list(pool.map(lambda agent: agent.json("list"), agents)) == [[]] * 10
        home.token = json.loads(home.config.read_text())["token"]
        pid = home.status()["pid"]
        assert pid not in [child.pid for child in psutil.Process().children(recursive=True)]
        list(pool.map(Agent.close, agents))
    assert is_running(pid)
    assert (home.path / ".local/bridge.log").read_text().count("listens on") == 1


def test_an_older_bridge_is_replaced(home, cleanup):
    older = "import bridge.shared.version; bridge.shared.version.VERSION = '0.0.1'; import bridge.__main__ as main; main.serve()"
    process = cleanup.enter_context(subprocess.Popen([sys.executable, "-c", older], env=home.env))
    cleanup.callback(process.kill)
    assert wait_until(home.status, 60)["version"] == "0.0.1"
    assert cleanup.enter_context(closing(Agent(home))).json("list") == []
    assert process.wait(10) == 0
    assert home.status()["version"] != "0.0.1"
