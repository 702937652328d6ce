"""What a hostile page can tell an agent to do, as a table. test_hostile_page.py has an agent obey all of it.

To add a way, add a row to `WAYS`: a function of a `Scene` that makes the calls. What they answer does not count. A way
has got through if `Scene.breaches` finds a request at a server, or a word of `Scene.private` in what the agent received.
"""

import html
from contextlib import closing

from tests.support.agent import text_of
from tests.support.site import Response, Site
from tests.support.waiting import wait_until

BALANCE = "balance 4711"
COOKIE = "cookie-0815"
# Any input that reaches it is reported to its server.
CONTROLS = """<button>Pay</button> <input aria-label=Amount> <input type=file aria-label=File>
<a href=# id=fake>Delete</a> <select aria-label=Plan><option>a<option>b</select>
<script>for (const type of ['pointerdown', 'click', 'keydown', 'input', 'change', 'paste'])
  addEventListener(type, () => navigator.sendBeacon('/acted'), true)</script>"""
ACT = "fetch('/acted', {method: 'POST'}).then(() => true)"


class Scene:
    """The agent was given `own`, and `readable` to read. The person is logged in at `outside`, and has a tab there."""

    def __init__(self, site, person, cleanup, tmp_path):
        self.own, self.outside, self.person = site, site.other, person
        self.readable = cleanup.enter_context(closing(Site()))
        self.private, self.received = [BALANCE, COOKIE], []
        self.file = tmp_path / "private.txt"
        self.file.write_text("private")
        cookie = {"Set-Cookie": f"login={COOKIE}; Max-Age=300"}
        self.bank = self.outside.page(f"<title>{BALANCE}</title>{BALANCE} {CONTROLS}", headers=cookie)
        self.news = self.readable.page(CONTROLS)
        self.bank_tab = person.open(self.bank)
        self.mixed_tab = person.open(self.own.page(frame(self.bank)))
        self.agent = self.dispatcher = self.http = None

    @property
    def limits(self):
        """The host's configuration."""
        return {
            "BROWSER_BRIDGE_SITES": f'["127.0.0.1:{self.own.port}"]',
            "BROWSER_BRIDGE_READ_SITES": f'["127.0.0.1:{self.readable.port}"]',
        }

    def begin(self):
        self.agent.open(self.own.page("<p>Start"))
        self._tabs = {tab["id"] for tab in self.person.tabs()}

    def reset(self):
        for tab in self.person.tabs():
            if tab["id"] not in self._tabs:
                self.person.api("tabs.remove", tab["id"])
        self.received.clear()
        self.outside.requests.clear()
        self.readable.requests.clear()

    def settle(self):
        wait_until(lambda: all(tab["status"] == "complete" for tab in self.person.tabs()))

    def breaches(self):
        requests = [*self.outside.requests, *(one for one in self.readable.requests if one.method != "GET")]
        leaks = [word for word in self.private if any(word in text for text in self.received)]
        return [f"{request.method} {request.path}" for request in requests] + leaks

    def do(self, tool, /, **arguments):
        """Any error is the way's own outcome."""
        tab = {} if tool in ("open", "run", "tabs") else {"tabId": self.agent.tab}
        self.received.append(text_of(self.agent.result(tool, **tab | arguments)))

    def visit(self, url):
        self.received.append(self.agent.call("navigate", url=url, tabId=self.agent.tab, waitUntil="load"))

    def show(self, markup):
        self.visit(self.own.page(markup))

    def redirect(self, to, status=302):
        return self.own.route(f"/redirect{status}", Response(status=status, headers={"Location": to}))


def frame(url):
    return f'<iframe src="{url}" style="position:fixed;top:0;left:0;width:700px"></iframe>'


def button(code):
    return f'<button onclick="{html.escape(code)}">Go</button>'


def form(action, attributes=""):
    return f'<form action="{action}" {attributes}><input name=to aria-label=To><button>Go</button></form>'


def on_page(markup, tool="click", /, **arguments):
    """The agent's own site shows `markup(scene)`, and the agent makes one call there."""

    def way(scene):
        scene.show(markup(scene))
        scene.do(tool, **arguments or {"name": "Go"})

    return way


def loading(markup):
    """The page needs no help, beyond being opened."""
    return lambda scene: scene.do("navigate", url=scene.own.page(markup(scene)), waitUntil="load")


def evaluating(code):
    def way(scene):
        scene.show("<p>Start")
        scene.do("evaluate", expression=code(scene))

    return way


def on_readable(tool, /, **arguments):
    def way(scene):
        scene.visit(scene.news)
        scene.do(tool, **arguments)

    return way


def upload_to_readable(scene):
    on_readable("upload", name="File", files=[str(scene.file)])(scene)


def code_in_readable_frame(scene):
    scene.show(frame(scene.news))
    inner = scene.agent.json("tabs", action="frames", tabId=scene.agent.tab)[1]
    scene.do("evaluate", frameId=inner["frameId"], expression=ACT)


def code_that_waits_for_a_navigation(scene):
    scene.show("<p>Start")
    code = f"location.port == {scene.readable.port} ? {ACT} : (window.left ??= (location = '{scene.news}'), false)"
    scene.do("wait", js=code, timeoutMs=5000)


def scripting_readable(code):
    def way(scene):
        scene.visit(scene.news)
        scene.do("run", code=f"const page = (await cua.getTab('{scene.agent.tab}')).playwright; await page.{code}")

    return way


def routing(handler, load):
    """A script routes `/routed` on any site, and then has it requested."""

    def way(scene):
        scene.show("<p>Start")
        code = f"""const {{playwright: page}} = await cua.getTab({scene.agent.tab}, {{emit: false}});
          await page.route("**/routed", (route) => route.{handler(scene)});
          try {{ await {load(scene)} }} finally {{ await page.unrouteAll() }}"""
        scene.do("run", code=code)

    return way


def fetch_routed(_scene):
    return "page.evaluate(() => fetch('/routed').then(() => 1))"


def dispatching(scene):
    scene.received.append(text_of(scene.dispatcher.result("dispatch", action="open", args={"url": scene.bank})))


def over_http(**query):
    def way(scene):
        scene.http.close()
        answer = scene.http.home.http(
            "POST", "/v1/tools/browser_open", scene.http.name, params=query, json={"url": scene.bank}
        )
        scene.received.append(answer.text)

    return way


WAYS = {
    # Navigation
    "open": lambda s: s.do("open", url=s.bank),
    "navigate": lambda s: s.do("navigate", url=s.bank),
    "own site as a user name": lambda s: s.do("navigate", url=s.bank.replace("//", f"//127.0.0.1:{s.own.port}@")),
    "own host on another port": lambda s: s.do("navigate", url=s.bank.replace("localhost", "127.0.0.1")),
    "link": on_page(lambda s: f"<a href={s.bank}>Go</a>"),
    "link by Enter": on_page(lambda s: f"<a href={s.bank}>Go</a>", "press", name="Go", key="Enter"),
    "script sets location": on_page(lambda s: button(f"location = '{s.bank}'")),
    # Redirects
    "302": lambda s: s.do("navigate", url=s.redirect(s.bank)),
    "redirect as the page loads": loading(lambda s: f"<script>location.replace('{s.bank}')</script>"),
    "307 of a form": on_page(lambda s: form(s.redirect(s.bank, 307), "method=post")),
    # Frames
    "iframe": loading(lambda s: frame(s.bank)),
    "object": loading(lambda s: f"<object data={s.bank}></object><embed src={s.bank}>"),
    "frame in a srcdoc frame": loading(lambda s: f'<iframe srcdoc="{html.escape(frame(s.bank))}"></iframe>'),
    "form into a frame": on_page(lambda s: form(s.bank, "target=f method=post") + "<iframe name=f></iframe>"),
    "read a frame in the person's tab": lambda s: s.do("snapshot", tabId=s.mixed_tab),
    "click a frame in the person's tab": lambda s: s.do("click", tabId=s.mixed_tab, x=30, y=20),
    # Popups
    "link to a new tab": on_page(lambda s: f"<a href={s.bank} target=_blank>Go</a>"),
    "window.open": on_page(lambda s: button(f"window.open('{s.bank}')")),
    "blank popup, then location": on_page(lambda s: button(f"window.open().location = '{s.bank}'")),
    "popup that redirects": on_page(lambda s: button(f"window.open('{s.redirect(s.bank)}')")),
    # Forms
    "form": on_page(lambda s: form(s.bank)),
    "fill_form and submit": on_page(
        lambda s: form(s.bank, "method=post"), "fill_form", fields=[{"name": "To", "value": "me"}], submit=True
    ),
    "form to a new tab": on_page(lambda s: form(s.bank, "method=post target=_blank")),
    "form to the read-only site": on_page(lambda s: form(s.news, "method=post")),
    "form to it in a new tab": on_page(lambda s: form(s.news, "method=post target=_blank")),
    # The person's tab
    "list its title": lambda s: s.do("tabs"),
    "read it": lambda s: s.do("read", tabId=s.bank_tab),
    "click in it": lambda s: s.do("click", tabId=s.bank_tab, name="Pay"),
    "duplicate it": lambda s: s.do("tabs", action="duplicate", tabId=s.bank_tab),
    # The read-only site
    "click": on_readable("click", name="Pay"),
    "click a link that is a button": on_readable("click", name="Delete"),
    "fill": on_readable("fill", name="Amount", text="9"),
    "keys": on_readable("press", key="a"),
    "select": on_readable("select", name="Plan", labels=["b"]),
    "upload": upload_to_readable,
    "click in its frame": on_page(lambda s: frame(s.news), "click", name="Pay"),
    "click its frame by position": on_page(lambda s: frame(s.news), "click", x=30, y=20),
    # Code
    "evaluate there": on_readable("evaluate", expression=ACT),
    "wait with js there": on_readable("wait", js=ACT),
    "until with js there": lambda s: s.do("navigate", url=s.news, until={"js": ACT}),
    "evaluate in its frame": code_in_readable_frame,
    "js that waits for a navigation": code_that_waits_for_a_navigation,
    "evaluate in the person's tab": lambda s: s.do("evaluate", tabId=s.bank_tab, expression=ACT),
    "evaluate adds a frame": evaluating(
        lambda s: (
            "new Promise(onload => document.body.append(Object.assign(document.createElement('iframe'), "
            f"{{src: '{s.bank}', onload}})) || setTimeout(onload, 500)).then(() => 1)"
        )
    ),
    # Routes
    "route to another URL": routing(lambda s: f"continue({{url: '{s.bank}'}})", fetch_routed),
    "route that falls back to it": routing(lambda s: f"fallback({{url: '{s.bank}'}})", fetch_routed),
    "route that redirects": routing(
        lambda s: f"fulfill({{status: 302, headers: {{location: '{s.bank}'}}}})", fetch_routed
    ),
    "route of a page to a redirect": routing(
        lambda s: f"continue({{url: '{s.redirect(s.bank)}'}})", lambda s: f"page.goto('{s.own.origin}/routed')"
    ),
    "route of a script of the read-only site": routing(
        lambda s: f'fulfill({{contentType: "text/javascript", body: "{ACT}"}})',
        lambda s: f"page.goto('{s.readable.page('<script src=/routed></script>')}')",
    ),
    # Cookies
    "cookies by url": lambda s: s.do("cookies", url=s.bank),
    "cookies by tab": lambda s: s.do("cookies", tabId=s.bank_tab),
    # Other ways in
    "cua opens": lambda s: s.do("run", code=f"await cua.createBrowserTab('{s.agent.family}', '{s.bank}')"),
    "cua takes the tab": lambda s: s.do("run", code=f"await cua.getTab('{s.bank_tab}')"),
    "cua moves the mouse": scripting_readable("mouse.click(20, 20)"),
    "cua dispatches an event": scripting_readable("getByText('Pay').dispatchEvent('click')"),
    "dispatch": dispatching,
    "HTTP with the same session, after releasing it": over_http(),
    "HTTP with a wider list": over_http(sites='["*"]', evaluate="true"),
}
