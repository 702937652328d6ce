"""`cookies` against a mock extension, which can close a tab at the exact moment."""

import json
import threading

from websockets.sync.client import connect

from tests.support.mocks import handshake


def test_a_change_whose_tab_closes_in_mid_call_is_not_sent_again(home, cleanup):
    home.start_bridge()
    extension = cleanup.enter_context(connect(f"ws://127.0.0.1:{home.port}/v1/extension", proxy=None))
    handshake(extension, home.settings)
    extension.recv()
    cleared_in = []

    def answer_commands():
        closed = {"error": {"code": "no_tab", "message": "the tab was closed during the call."}, "admitted": False}
        for message in map(json.loads, extension):
            if message.get("args", {}).get("action") == "clear":
                cleared_in.append(message.get("tabId"))
                answer = closed if "tabId" in message else {"result": {"deleted": 1}}
            else:
                answer = {"admitted": True}
            extension.send(json.dumps({"id": message.get("id"), **answer}))

    threading.Thread(target=answer_commands, daemon=True).start()
    home.http("POST", "/v1/tools/browser_focus", json={"tabId": 7})
    result = home.http("POST", "/v1/tools/browser_cookies", json={"action": "clear", "url": "http://shop.localhost/"})
    assert cleared_in == [7]
    assert result.json()["content"][0]["text"].startswith("no_tab: the tab was closed during the call")
