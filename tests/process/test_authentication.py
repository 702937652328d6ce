"""Only who knows the token reaches the bridge, and the token reaches nobody else."""

import json
from contextlib import closing

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from bridge.extension.build import extension_files
from bridge.shared import limits
from bridge.shared.proofs import prove
from bridge.shared.version import PROTOCOL
from tests.support.agent import Agent
from tests.support.mocks import FakeBridge, handshake

ROUTES = [
    ("GET", "/v1/tools"),
    ("POST", "/v1/tools/browser_list"),
    ("DELETE", "/v1/session"),
    ("GET", "/v1/session/presence"),
    ("POST", "/v1/session/answer"),
    ("GET", "/v1/status"),
    ("POST", "/v1/stop"),
    ("POST", "/v1/pairing-code"),
    ("GET", "/v1/extension"),
    ("GET", "/nowhere"),
]


def socket_to(home, **options):
    return connect(f"ws://127.0.0.1:{home.port}/v1/extension", proxy=None, **options)


def closes(connection, seconds=15):
    with pytest.raises(ConnectionClosed):
        while "ready" not in json.loads(connection.recv(seconds)):
            pass


def test_every_route_refuses_a_bad_token_host_or_origin(home):
    home.start_bridge()
    refusals = [
        ({"Authorization": ""}, 401),
        ({"Authorization": f"Bearer {home.token[:-1]}"}, 401),
        ({"Authorization": b"Bearer \xff"}, 401),
        ({"Host": f"rebound.example:{home.port}", "Authorization": ""}, 403),
        ({"Origin": "https://example.com", "Authorization": ""}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": f"http://127.0.0.1:{home.port}"}, 403),
    ]
    for method, path in ROUTES:
        for headers, status in refusals:
            assert home.http(method, path, headers=headers).status_code == status, (path, headers)
    assert home.http("GET", "/health", headers={"Host": "rebound.example"}).status_code == 403
    health = home.http("GET", "/health?nonce=n", headers={"Authorization": ""})
    assert health.json()["proof"] == prove(home.settings, "health", "n")
    assert home.token not in health.text
    with pytest.raises(InvalidStatus):
        socket_to(home, origin="https://example.com")


def test_the_handshake_admits_only_who_knows_the_token_and_cannot_be_replayed(home):
    home.start_bridge()
    with socket_to(home) as real:
        recorded = handshake(real, home.settings)
        assert json.loads(real.recv()) == {"ready": True}
    with socket_to(home) as replay:
        for message in recorded:
            replay.send(message)
        closes(replay)
    for borrow in ("bridge", "health"):
        with socket_to(home) as thief:
            thief.send(json.dumps({"protocol": PROTOCOL, "nonce": "n"}))
            challenge = json.loads(thief.recv())
            oracle = home.http("GET", "/health", params={"nonce": f"n\n{challenge['nonce']}"}).json()
            thief.send(
                json.dumps({**json.loads(recorded[1]), "proof": (challenge if borrow == "bridge" else oracle)["proof"]})
            )
            closes(thief)
    for rubbish in ("[", "[]", b"\0", "{}", "[" * 100_000):
        with socket_to(home) as unknown:
            unknown.send(rubbish)
            closes(unknown)
    assert home.status()["browsers"] == []
    assert "Traceback" not in (home.path / ".local/bridge.log").read_text()


def test_silent_sockets_are_closed_and_cannot_lock_an_extension_out(home, cleanup):
    home.start_bridge()
    silent = [cleanup.enter_context(socket_to(home)) for _ in range(limits.UNAUTHENTICATED_SOCKETS + 5)]
    with socket_to(home) as real:
        handshake(real, home.settings)
        assert json.loads(real.recv()) == {"ready": True}
        for connection in silent:
            closes(connection)


def test_another_protocol_version_is_told_to_rebuild_and_reload(home, cleanup):
    home.start_bridge()
    with socket_to(home) as old:
        old.send(json.dumps({"protocol": PROTOCOL - 1, "nonce": "n"}))
        assert json.loads(old.recv())["protocol"] == PROTOCOL
        closes(old)
    assert "rebuild and reload" in home.http("POST", "/v1/tools/browser_tabs", json={}).text


def test_the_newest_protocol_that_both_speak_is_agreed(home):
    home.start_bridge()
    with socket_to(home) as newer:
        newer.send(json.dumps({"protocol": PROTOCOL, "newestProtocol": PROTOCOL + 5, "nonce": "n"}))
        assert json.loads(newer.recv())["protocol"] == PROTOCOL
    assert home.status()["refused"] == []
    with socket_to(home) as too_new:
        too_new.send(json.dumps({"protocol": PROTOCOL + 1, "newestProtocol": PROTOCOL + 5, "nonce": "n"}))
        closes(too_new)
    assert "Upgrade browser-bridge" in home.http("POST", "/v1/tools/browser_tabs", json={}).text


def test_another_program_on_the_port_never_gets_the_token_from_our_client(home, cleanup):
    agent = cleanup.enter_context(closing(Agent(home)))
    assert agent.fails("tabs", timeoutMs=100)
    # It takes the port while the client still trusts its old connection.
    home.kill_bridge()
    fake_bridge = cleanup.enter_context(closing(FakeBridge(home.port)))
    error = agent.fails("list")
    assert f"port {home.port} is taken" in error
    assert "BROWSER_BRIDGE_PORT" in error
    assert b"/health" in fake_bridge.heard
    assert home.token.encode() not in fake_bridge.heard
    assert b"/v1/" not in fake_bridge.heard
    fake_bridge.close()
    assert agent.json("list") == []


def test_a_proxy_in_the_environment_is_ignored(home, site, cleanup):
    proxies = dict.fromkeys(("HTTP_PROXY", "http_proxy", "ALL_PROXY"), site.origin) | {"NO_PROXY": "", "no_proxy": ""}
    assert cleanup.enter_context(closing(Agent(home, env=proxies))).json("list") == []
    assert site.requests == []


def test_the_token_is_in_no_log_argument_or_shared_file(home, cleanup):
    agent = cleanup.enter_context(closing(Agent(home, env={"BROWSER_BRIDGE_DEBUG": "1"})))
    said = agent.fails("fill", ref=1, text="hunter2", timeoutMs=100) + json.dumps(home.status())
    logs = (home.path / ".local/bridge.log").read_text() + (home.path / "mcp-stderr.log").read_text()
    assert "'fill' failed" in logs
    assert "hunter2" not in logs
    assert home.token not in said + logs + " ".join(psutil.Process(home.status()["pid"]).cmdline())
    for family in ("chrome", "firefox"):
        files = extension_files(family, home.settings)
        assert [name for name, data in files.items() if home.token.encode() in data] == ["pairing.json"]
        assert (
            not {"web_accessible_resources", "externally_connectable", "content_scripts"}
            & json.loads(files["manifest.json"]).keys()
        )


def test_the_bridge_listens_on_loopback_alone(home):
    listening = [c.laddr for c in psutil.Process(home.start_bridge()).net_connections() if c.status == "LISTEN"]
    assert [tuple(address) for address in listening] == [("127.0.0.1", home.port)]
