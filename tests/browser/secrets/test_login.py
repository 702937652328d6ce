"""Logging in with named secrets. The `vault` fixture fails a test in which a client has received the password."""

import base64

from tests.support.site import Response

LOGIN = """<form method=post action=/code><input name=user aria-label=User>
<input type=password name=password aria-label=Password><button>Log in</button></form>"""
CODE = (
    "<form method=post action=/home><input name=code aria-label=Code inputmode=numeric><button>Verify</button></form>"
)
BOXES = f"""<form method=post action=/home><div>{"<input maxlength=1 aria-label=Digit>" * 6}</div><input type=hidden name=code></form>
<script>const boxes = [...document.querySelectorAll('div input')];
for (const box of boxes) box.oninput = () => {{
  if (box.nextElementSibling) return box.nextElementSibling.focus();
  box.form.code.value = boxes.map((one) => one.value).join(''); box.form.submit() }}</script>"""


def serve_login(site, vault, code_page=CODE):
    site.route("/code", lambda request: code_page if request.form["password"] == vault.password else "<p>Wrong")
    site.route("/home", lambda request: f"<p>Welcome {request.form['code']}" * vault.accepts(request.form["code"]))
    return site.page(LOGIN)


def codes(site):
    return [request.form["code"] for request in site.seen("/home")]


def test_a_login_with_password_and_code(agent, site, vault):
    sites = [f"127.0.0.1:{site.port}"]
    assert agent.json("list", secrets=True) == [
        {"name": "shop", "sites": sites, "kind": "password", "user": "ada"},
        {"name": "shop-code", "sites": sites, "kind": "totp"},
    ]
    login = serve_login(site, vault)
    agent.open(login)
    fields = [{"name": "User", "value": "ada"}, {"name": "Password", "secret": "shop"}]
    agent.call("fill_form", fields=fields, submit=True)
    assert "Welcome [redacted]" in agent.call("type", name="Code", secret="shop-code", pressEnter=True)

    serve_login(site, vault, BOXES)
    agent.call("navigate", url=login)
    agent.call("click", name="Password")
    agent.call("type", secret="shop", pressEnter=True)
    agent.call("fill", selector="div input:first-child", secret="shop-code", until={"text": "Welcome"})
    for line in agent.call("network").splitlines():
        if "POST" in line:
            agent.call("network", requestId=line.split()[0])
    assert agent.evaluate("document.body.textContent") == "Welcome [redacted]"
    assert len(codes(site)) == 2
    assert vault.leaks(*codes(site)) == []


def test_scripts_take_a_secret_in_place_of_a_text(agent, site, vault):
    login = serve_login(site, vault)
    agent.open(login)
    javascript = """const tab = await cua.getTab(), page = tab.playwright, password = cua.secret('shop');
      console.log(password, await cua.listSecrets({emit: false}));
      await page.fill('[type=password]', password);
      await page.getByLabel('Password').fill(password);
      console.log(await page.getByLabel('Password').inputValue());
      await page.getByRole('button').click();
      await page.getByLabel('Code').click();
      await tab.typeText(await cua.secret('shop-code'));
      await tab.pressKey('Enter'); await tab.getAXState()"""
    assert "Welcome" in agent.call("run", code=javascript)
    python = f"""tab = await cua.get_tab()
await tab.goto({login!r})
print(cua.secret("shop"))
await cua.call("fill_form", fields=[{{"name": "Password", "value": cua.secret("shop")}}], submit=True)
await tab.playwright.get_by_label("Code").press_sequentially(cua.secret("shop-code"))
await tab.press_key("Enter")
await tab.get_ax_state()"""
    assert "Welcome" in agent.call("run", code=python, language="python")
    assert vault.leaks(*codes(site)) == []


def test_http_authentication(agent, site, vault):
    refusal = Response("Staff only", 401, {"WWW-Authenticate": 'Basic realm="staff"'})
    expected = "Basic " + base64.b64encode(f"ada:{vault.password}".encode()).decode()
    staff = site.route(
        "/staff/", lambda request: f"<p>Hello {expected}" if request.headers["Authorization"] == expected else refusal
    )
    elsewhere = site.other.route("/staff/", refusal)
    agent.open(site.page("<p>Start"))
    redirect = site.route("/away", Response(status=302, headers={"Location": elsewhere}))
    assert agent.fails("navigate", url=redirect, secret="shop").startswith("site_blocked")
    assert [request.headers["Authorization"] for request in site.other.seen("/staff/")] == [None]
    assert "no user name" in agent.fails("navigate", url=staff, secret="shop-code")
    assert agent.fails("navigate", url=site.route("/closed/", refusal), secret="shop").startswith("browser_prompt")
    assert [request.headers["Authorization"] for request in site.seen("/closed/")].count(expected) == 1
    assert "Hello Basic" in agent.call("navigate", url=staff, secret="shop")
