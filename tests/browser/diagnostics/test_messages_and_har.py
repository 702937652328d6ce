import json
import re
import subprocess
from pathlib import Path

from tests.support.site import Response
from tests.support.sockets import socket_server
from tests.support.waiting import wait_until

VALIDATE = """require("har-validator").har(JSON.parse(require("fs").readFileSync(0, "utf8")))
  .catch((error) => { console.log(JSON.stringify(error.errors)); process.exit(1) })"""


def har_errors(har):
    root = Path(__file__).parents[3]
    done = subprocess.run(["node", "-e", VALIDATE], input=json.dumps(har), cwd=root, text=True, capture_output=True)
    return done.returncode and done.stdout + done.stderr


def messages(agent, listed, **arguments):
    """Once the request's line matches `listed`."""
    found = wait_until(lambda: re.search(rf"^\[(\d+)\] .*{listed}", agent.call("network"), re.M))
    text = agent.call("network", requestId=found[1], **arguments)
    return re.findall(r"^ \+\d+ ms (.*)", text, re.M), text


def test_a_sockets_messages_are_listed_redacted_and_bounded(agent, site):
    with socket_server(lambda message: message if isinstance(message, bytes) else f"got {message[:40]}") as url:
        agent.open(
            site.page(f"""<input type=password value=Tr0ub4dor><script>
class Socket extends WebSocket {{}}
const socket = new Socket("{url}"), queue = ['{{"token":"abc-123"}}', "é\\nTr0ub4dor", new Uint8Array(5), "x".repeat(20000)];
socket.onopen = socket.onmessage = () => queue.length ? socket.send(queue.shift()) : socket.close(1000, "done");
</script>""")
        )
        lines, text = messages(agent, "websocket.* 8 messages closed")
        assert lines[:6] == [
            r'sent "{\"token\":\"[redacted]\"}"',
            r'received "got {\"token\":\"[redacted]\"}"',
            r'sent "é\n[redacted]"',
            r'received "got é\n[redacted]"',
            "sent binary, 5 bytes",
            "received binary, 5 bytes",
        ]
        assert lines[6].endswith("cut at 1000 characters; `maxChars` gives more")
        assert ('closed "1000 done"' in text) == (agent.family == "firefox")
        assert messages(agent, "websocket", maxChars=500_000)[0][6].endswith("the rest was not kept")
        assert messages(agent, "websocket", filter="abc-123")[0] == []
        lines, text = messages(agent, "websocket", filter="got", limit=1)
        assert len(lines) == 1
        assert "2 earlier messages are not shown" in text
        assert agent.evaluate(
            "[socket instanceof Socket, WebSocket.OPEN, WebSocket.prototype.constructor === WebSocket]"
        ) == [True, 1, True]

        agent.evaluate(f"""const flood = new WebSocket("{url}flood");
flood.onopen = () => {{ for (let i = 0; i < 1100; i++) flood.send(i) }}; 0""")
        lines, text = messages(agent, "flood.* 2200 messages")
        assert lines[-1] == 'received "got 1099"'
        assert "the 200 oldest messages were dropped" in text


def test_server_sent_events_of_an_event_source_and_of_fetch(agent, site):
    def events(request):
        yield ": hello\n\ndata: one\ndata: two\n\n"
        wait_until(lambda: site.seen("/more"))
        yield 'event: price\r\ndata: {"api_key":"k-1"}\r\n\r\n'
        site.closing.wait()

    site.route("/events", lambda request: Response(events(request), type="text/event-stream"))
    agent.open(
        site.page("""<script>new EventSource("/events?source");
fetch("/events?fetch", {method: "POST"}).then((response) => response.body.pipeTo(new WritableStream()))</script>""")
    )
    for way in ("source", "fetch"):
        assert messages(agent, rf"\?{way}.* 1 message")[0] == [r'received "one\ntwo"']
    agent.evaluate("void fetch('/more')")
    for way in ("source", "fetch"):
        assert (
            messages(agent, rf"\?{way}.* 2 messages")[0][1] == r'received event="price" "{\"api_key\":\"[redacted]\"}"'
        )


def test_a_har_is_valid_and_redacted(agent, site, tmp_path):
    site.route("/login", Response(status=303, headers={"Location": "/me", "Set-Cookie": "id=cookie-0815"}))
    site.page('{"name":"Zoë","access_token":"token-2"}', "/me", type="application/json")
    site.page(b"\0\1", "/file", type="application/octet-stream")
    with socket_server(str.upper) as url:
        agent.open(site.page("<script src=/app.js></script>"))
        agent.call("network", mock=[{"url": "/broken", "abort": True}])
        agent.evaluate(f"""async () => {{
  const init = {{method: "POST", headers: {{Authorization: "Basic b3du"}}, body: new URLSearchParams({{password: "Tr0ub4dor"}})}};
  await (await fetch("/login?q=a|b {{c}}&api_key=token-1", init)).text();
  for (let i = 0; i < 12; i++) await (await fetch("/file?" + i)).blob();
  await fetch("/broken").catch(() => {{}});
  const socket = new WebSocket("{url}");
  await new Promise((resolve) => Object.assign(socket, {{onopen: () => socket.send("hi"), onmessage: resolve}}));
}}""")
        messages(agent, "2 messages")
        path = tmp_path / "log.har"
        result = agent.call("network", path=str(path))
    text = path.read_text()
    har = json.loads(text)
    assert not har_errors(har)
    assert "required" in har_errors({"log": {**har["log"], "entries": [{}]}})
    assert [word for word in ("Tr0ub4dor", "token-1", "token-2", "b3du", "cookie-0815") if word in text] == []
    entries = har["log"]["entries"]
    assert f"with {len(entries)} requests" in result
    by_name = {entry["request"]["url"].split("?")[0].rpartition("/")[2]: entry for entry in entries}
    assert sum("/file?" in entry["request"]["url"] for entry in entries) == 12
    assert by_name["app.js"]["response"]["status"] == 404
    assert by_name["login"]["request"]["postData"]["text"] == "password=[redacted]"
    assert {"name": "q", "value": "a|b {c}"} in by_name["login"]["request"]["queryString"]
    assert by_name["login"]["response"]["redirectURL"] == f"{site.origin}/me"
    assert json.loads(by_name["me"]["response"]["content"]["text"])["name"] == "Zoë"
    assert (by_name["broken"]["response"]["status"], by_name["broken"]["comment"]) == (0, "mocked")
    assert [(one["type"], one["data"]) for one in by_name[""]["_webSocketMessages"]] == [
        ("send", "hi"),
        ("receive", "HI"),
    ]

    assert "with 1 requests" in agent.call("network", path=str(path), filter="/broken")
    (notes := tmp_path / "notes.txt").write_text("mine")
    assert "was not replaced" in agent.fails("network", path=str(notes))
    assert "private folders" in agent.fails("network", path=str(agent.home.config))
