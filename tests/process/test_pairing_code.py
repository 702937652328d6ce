"""The extension's own code for pairing, run by Node against a bridge."""

import asyncio
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import httpx

from bridge.server import pairing
from bridge.server.hub import Hub
from bridge.server.routes import create_app
from bridge.shared import limits
from tests.support.home import ROOT, free_port
from tests.support.mocks import FakeBridge
from tests.support.pairing import mistyped, new_code

GUESS = {"nonce": "n", "proof": "0"}


def redeem(*codes):
    return json.loads(subprocess.check_output(["node", ROOT / "tests/support/redeem-code.mjs", *codes]))


def guess(home, headers=None, **options):
    return home.http("POST", "/v1/pair", headers={"Authorization": ""} | (headers or {}), **options).status_code


def test_a_code_works_once_however_it_is_typed_and_ends_the_one_before(home):
    earlier, code = new_code(home), new_code(home)
    typed = f" {code[:14].lower().replace('0', 'o').replace('1', 'l').replace('-', ' ')}{code[14:]} "
    cut, replaced, paired, again = redeem(code[:9], earlier, typed, code)
    assert "whole code" in cut and "not the code" in replaced and "was used" in again
    assert paired == {"port": home.port, "token": home.token}
    assert code[:14] not in (home.path / ".local/bridge.log").read_text()


def test_guesses_are_limited_even_when_they_come_together(home):
    code = new_code(home)
    assert "not the code" in redeem(mistyped(code))[0]
    with ThreadPoolExecutor(12) as pool:
        statuses = list(pool.map(lambda _: guess(home, json=GUESS), range(12)))
    assert statuses.count(403) == limits.PAIRING_GUESSES - 1 and set(statuses) == {403, 410}
    assert "mistyped too often" in redeem(code)[0]


def test_pages_and_rubbish_get_nothing_and_use_up_no_guess(home):
    code = new_code(home)
    for _ in range(limits.PAIRING_GUESSES):
        for headers in ({"Origin": "https://example.com"}, {"Origin": "null"}, {"Host": "rebound.example"}):
            assert guess(home, headers, json=GUESS) == 403
        assert [guess(home, content=body) for body in ("", "[]", "{}", "[" * 1000, "x" * 5000)] == [400] * 4 + [413]
    assert redeem(code)[0]["token"] == home.token


def test_another_program_on_the_port_is_not_believed_and_cannot_use_what_it_heard(home):
    code, port = new_code(home), free_port()
    with closing(FakeBridge(port)) as other:
        assert "is not the bridge" in redeem(f"{code[:14]}-{port}")[0]
    assert code[:4].encode() + code[5:9].encode() not in other.heard.replace(b"-", b"")
    assert guess(home, json=json.loads(other.heard.partition(b"\r\n\r\n")[2])) == 403


def test_a_code_expires(home, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(home.path))

    async def status_after(seconds):
        transport = httpx.ASGITransport(create_app(Hub(home.settings), lambda: None))
        async with httpx.AsyncClient(transport=transport, base_url=f"http://127.0.0.1:{home.port}") as client:
            monkeypatch.setattr(pairing, "time", time)
            await client.post("/v1/pairing-code", headers={"Authorization": f"Bearer {home.token}"})
            monkeypatch.setattr(pairing, "time", SimpleNamespace(time=lambda: time.time() + seconds))
            return (await client.post("/v1/pair", json=GUESS)).status_code

    assert asyncio.run(status_after(limits.PAIRING_CODE_SECONDS - 60)) == 403
    assert asyncio.run(status_after(limits.PAIRING_CODE_SECONDS + 1)) == 410
