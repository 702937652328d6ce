"""A password that was entered comes back in no result, wherever the page or its server repeats it."""

import json
import re
from xml.sax.saxutils import escape

from tests.support.agent import text_of
from tests.support.site import Response
from tests.support.waiting import wait_until

PASSWORD = 'Zq7&x<9 "é"Wv5'
LOGIN = """<form action=/in><input type=password name=k aria-label=Password oninput="copy.value = value">
<input type=hidden id=copy><button>Log in</button></form><p id=said></p>
<button onclick="said.append('Wrong password: ' + copy.value); document.title = copy.value;
  const encoded = btoa(unescape(encodeURIComponent('ada:' + copy.value)));
  said.dataset.sent = encoded; console.log(encoded);
  fetch('/xml', {method: 'POST', body: '<k>' + said.innerHTML + '</k>'})">Try</button>"""


def leaks(text):
    return re.findall(r".{0,40}(?:Zq7|Wv5|YWRhOlpxNyZ4).{0,20}", text)


def serve_welcome(site):
    site.route("/frame", "Inner")
    site.route(
        "/in",
        lambda request: (
            f"<meta charset=utf-8><p>{'x' * 150}{escape(request.query['k'])}</p>"
            f"<button>{'y' * 90} {escape(request.query['k'])}</button>"
            "<iframe id=f></iframe><script>f.src = '/frame' + location.search</script>"
        ),
    )


def test_a_password_that_the_agent_entered_is_in_no_result(agent, site):
    serve_welcome(site)
    site.route("/xml", lambda request: Response(request.body, type="text/xml; charset=utf-8"))
    agent.open(site.page(LOGIN))
    seen = [agent.call("fill", name="Password", text=PASSWORD), agent.call("click", name="Try")]
    assert "Wrong password: [redacted]" in seen[1]
    wait_until(lambda: site.seen("/xml"))
    assert agent.json("dom", selector="#copy", action="text")[0]["text"] == "[redacted]"
    request = re.search(r"\[(\d+)\] POST", agent.call("network"))[1]
    seen += [agent.call("network", requestId=request), agent.call("console"), agent.call("read")]
    seen += [agent.call("dom", selector="body", action="html"), agent.fails("wait", text="never", timeoutMs=300)]
    seen.append(agent.call("run", code="await (await cua.getTab()).playwright.locator('body').innerText()"))
    assert agent.evaluate("copy.value") == PASSWORD

    seen.append(agent.call("click", name="Log in"))
    wait_until(lambda: site.seen("/frame"))
    assert site.seen("/in")[0].query == {"k": PASSWORD}
    seen += [json.dumps(agent.json("tabs", action=action)) for action in ("list", "frames")]
    seen.append(agent.call("run", code="await (await cua.getTab()).url()"))
    for tool in ("snapshot", "read"):
        seen.append(agent.call(tool, maxChars=100))
        while cursor := re.search(r'cut: cursor="(.+)"', seen[-1]):
            seen.append(agent.call(tool, maxChars=100, cursor=cursor[1]))
    seen += [text_of(agent.result("dom", selector="p", action="text", maxChars=size)) for size in range(190, 210, 4)]
    assert leaks("\n".join(seen)) == []


def test_a_password_that_the_person_entered_is_hidden_from_later_sessions(agent, new_agent, person, site):
    serve_welcome(site)
    login = "<form action=/in><input type=password name=k></form>"
    # As a password manager does, once the server says so.
    fill = """<script>const poll = setInterval(async () => {
      const answer = await fetch('/typed'); if (!answer.ok) return;
      clearInterval(poll); const [field] = document.forms[0]; field.value = await answer.text();
      field.dispatchEvent(new Event('input')); field.form.submit() }, 100)</script>"""
    tab = person.open(site.page(login + fill))
    agent.call("snapshot", tabId=tab)
    site.route("/typed", PASSWORD)
    wait_until(lambda: site.seen("/frame"))
    agent.call("tabs", action="release")
    later = new_agent()
    seen = later.call("tabs") + later.call("read", tabId=tab)
    assert "x[redacted]" in seen
    assert leaks(seen) == []


def test_a_short_password_leaves_the_page_whole(agent, site):
    agent.open(site.page(f"{LOGIN}<p>Tell the others the news"))
    agent.call("fill", name="Password", text="the")
    agent.call("click", name="Try")
    text = agent.call("read")
    assert "Tell the others the news" in text
    assert "Wrong password: [redacted]" in text
