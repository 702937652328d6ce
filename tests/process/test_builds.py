"""Which client replaces which bridge."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.sync.client import connect

from bridge.shared.version import Build
from tests.support.mocks import handshake
from tests.support.releases import install_checkout, install_release, run_from

# For each line of input, does what a tool call does first: on its lasting connection, and then on a new one.
CLIENT = """
import asyncio, json, sys
from bridge.shared.settings import load_settings
from mcp_client.client import Client

lasting = Client(load_settings())
async def check():
    status = await lasting.ensure_bridge()
    async with Client(load_settings()) as new:
        assert (await new.ensure_bridge())["pid"] == status["pid"]
    print(json.dumps(status), flush=True)
for _ in sys.stdin:
    asyncio.run(check())
"""


@pytest.fixture
def start_client(home, cleanup):
    """Starts a client of an installation. Returns a function that gives the status of the bridge that it then uses."""

    def start(installation):
        env = home.env | {"PYTHONPATH": str(installation)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = cleanup.enter_context(subprocess.Popen([sys.executable, "-P", "-c", CLIENT], env=env, **pipes))

        def bridge():
            print(file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        return bridge

    return start


def changed_checkout(folder):
    with (install_checkout(folder) / "bridge/shared/limits.py").open("a") as file:
        file.write("# changed\n")
    return folder


def test_only_an_older_bridge_is_replaced_and_only_once_it_is_idle(home, start_client, tmp_path):
    older, same = install_checkout(tmp_path / "older"), install_checkout(tmp_path / "same")
    older_client, newer_client = start_client(older), start_client(changed_checkout(tmp_path / "newer"))
    first = older_client()
    assert start_client(same)()["pid"] == first["pid"]

    with connect(f"ws://127.0.0.1:{home.port}/v1/extension") as extension, ThreadPoolExecutor(2) as pool:
        handshake(extension, home.settings)
        call = pool.submit(home.http, "POST", "/v1/tools/browser_tabs", json={"browser": "mock"})
        while "command" not in (message := json.loads(extension.recv(20))):
            extension.send('{"pong": true}')
        during_the_call = pool.submit(newer_client)
        while not during_the_call.done():
            if json.loads(extension.recv(20)).get("ping"):
                extension.send('{"pong": true}')
        assert during_the_call.result()["pid"] == first["pid"]
        extension.send(json.dumps({"id": message["id"], "error": {"code": "paused", "message": "answered"}}))
        assert call.result().json()["content"][0]["text"] == "paused: answered"

    second = newer_client()
    assert second["build"]["digest"] != first["build"]["digest"]
    assert [older_client()["pid"], newer_client()["pid"]] == [second["pid"]] * 2
    run_from(home, older)
    assert "comes from a newer installation" in home.run("setup").stdout
    assert home.status()["pid"] == second["pid"]


def test_a_client_whose_files_change_under_it_does_not_keep_replacing_the_bridge(home, start_client, tmp_path):
    installation = install_checkout(tmp_path / "installation")
    client = start_client(installation)
    first = client()

    changed_checkout(installation)
    assert home.status()["build"] == first["build"]
    assert client()["pid"] == first["pid"]
    home.kill_bridge()
    upgraded = client()
    assert upgraded["build"]["digest"] != first["build"]["digest"]
    assert client()["pid"] == upgraded["pid"]

    install_release(installation)
    home.kill_bridge()
    downgraded = client()
    assert "build" not in downgraded
    assert client()["pid"] == downgraded["pid"]


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (Build("0.1.0", 1, "a", 1), Build("0.1.0", 1, "b", 2)),
        (Build.from_wire({"version": "0.1.0", "protocol": 1}), Build("0.1.0", 1, "b", 2)),
        (Build("0.9.0", 1, "a", 9), Build("0.10.0", 1, "b", 2)),
        (Build("0.1.0", 1, "a", 9), Build("0.1.0", 2, "b", 2)),
    ],
)
def test_of_two_builds_one_is_the_older(older, newer):
    assert (older.is_older_than(newer), newer.is_older_than(older)) == (True, False)
    assert Build.from_wire(newer.to_wire()) == newer
