"""The browser's own prompts are prevented and named, and the tab stays usable."""

import re

import pytest

from tests.support.surfaces import APP, CALLS, click, serve_surfaces
from tests.support.waiting import wait_until


@pytest.fixture
def surfaces(agent, site):
    agent.open(serve_surfaces(site.other))
    return site.other


def test_a_page_that_calls_for_a_prompt_is_refused_at_once(agent, surfaces):
    for name, _, note, _ in CALLS:
        assert note in agent.call("click", name=name), name
    agent.call("click", name="Other")
    assert agent.evaluate("got") == {name: answer for name, *_, answer in CALLS} | {"Other": True}


@pytest.mark.parametrize("name", ["App link", "App script", "App redirect"])
def test_a_link_to_another_program(agent, surfaces, name):
    assert f'"{APP}" is a link to another program' in click(agent, name)
    agent.call("click", name="Other")
    assert agent.evaluate("got.Other")


def test_a_prompt_while_the_page_loads_and_in_a_frame_of_another_site(agent, site):
    frame = site.other.page("<script>print(); fetch('/printed')</script>")
    said = agent.open(site.page(f"<script>Notification.requestPermission()</script><iframe src={frame}></iframe>"))
    wait_until(lambda: site.other.seen("/printed"))
    results = [said]
    wait_until(
        lambda: (
            results.append(agent.call("snapshot")) or all(n in "".join(results) for n in ["to print", "notifications"])
        )
    )


def test_a_form_is_posted_again_only_on_request(agent, surfaces):
    agent.call("click", name="Order")
    assert re.match("browser_prompt: .*`resubmit: true`", agent.fails("navigate", action="reload"))
    assert "`resubmit: true`" in agent.call("click", name="Refresh")
    assert agent.fails("navigate", action="back", resubmit=True).startswith("invalid_argument:")
    assert len(surfaces.seen("/order")) == 1
    assert "Thank you" in agent.call("navigate", action="reload", resubmit=True)
    assert agent.fails("navigate", action="reload").startswith("browser_prompt:")
    agent.call("navigate", url=surfaces.origin + "/order")
    agent.call("navigate", action="reload")
    sent = [(request.method, request.form) for request in surfaces.seen("/order")]
    assert sent == [("POST", {"item": "tea & cake"})] * 2 + [("GET", {})] * 2


def test_a_page_after_a_redirected_post_reloads(agent, site):
    site.page("", "/save", status=303, headers={"Location": "/form"})
    agent.open(site.page("<form method=post action=/save><button>Save</button></form>", "/form"))
    agent.call("click", name="Save")
    agent.call("navigate", action="reload")
    assert (len(site.seen("/save")), len(site.seen("/form"))) == (1, 3)


def test_a_site_that_asks_for_a_sign_in(agent, surfaces):
    assert re.match("browser_prompt: .*sign-in.*`request_human`", agent.fails("click", name="Staff"))
    assert agent.fails("navigate", url=surfaces.origin + "/staff").startswith("browser_prompt:")
    assert "Plain" in agent.call("navigate", url=surfaces.origin + "/plain")


@pytest.mark.only("chrome")
def test_a_form_posts_into_a_background_tab(agent, site):
    form = f"""<form method=post target=_blank enctype=multipart/form-data action={site.page("Sent", "/send")}>
      <input name=submit value="</script>é"><input type=file name=scan><button name=go value=1>Send</button></form>"""
    agent.open(
        site.page(
            form, headers={"Set-Cookie": "id=7; SameSite=Strict", "Content-Security-Policy": "default-src 'self'"}
        )
    )
    agent.evaluate(
        "const t = new DataTransfer(); t.items.add(new File(['ink'], 'a.txt')); document.forms[0].scan.files = t.files; 1"
    )
    tab = int(re.search(r"new tab (\d+)", agent.call("click", name="Send"))[1])
    agent.call("wait", tabId=tab, text="Sent")
    (request,) = site.seen("/send")
    assert request.headers["Origin"] == site.origin and "id=7" in request.headers["Cookie"]
    assert re.search('"submit"\\s+</script>é.*"a.txt".*ink.*"go"', request.body.decode(), re.DOTALL)


def test_a_popup_reaches_its_opener_from_its_first_script(agent, site):
    popup = site.other.page("<script>opener.postMessage('code', '*'); close()</script>", "/popup")
    agent.open(
        site.page(
            f"<button onclick=\"window.open('{popup}')\">Sign in</button><script>onmessage = (e) => document.body.append('Got ', e.data)</script>"
        )
    )
    agent.call("click", name="Sign in", until={"text": "Got code"})
    assert site.other.seen("/popup")[0].headers["Referer"] == site.origin + "/"


ASK = "<script>ask = () => navigator.geolocation.getCurrentPosition(() => {}, () => fetch('/refused'))</script>"


@pytest.mark.selects
@pytest.mark.parametrize("tool", ["request_human", "focus", "release"])
def test_the_person_gets_the_real_prompt(agent, person, site, tool):
    go = site.route("/go", lambda _: wait_until(lambda: handed_over) and "")
    handed_over = False
    script = f"fetch('{go}').then(async () => {{ ask(); await navigator.permissions.query({{name: 'geolocation'}}); await fetch('/first'); fetch('/asked') }})"
    agent.open(site.page(f"{ASK}<script>{script}</script>"))
    if tool == "release":
        agent.call("tabs", action="release")
    else:
        agent.call(tool, **({"message": "Allow it", "wait": False} if tool == "request_human" else {}))
    agent.call("snapshot", tabId=agent.tab)
    handed_over = True
    wait_until(lambda: site.seen("/asked"))
    assert not site.seen("/refused")
    person.follow("background/access/human", "answerRequest", [agent.tab, True])


@pytest.mark.selects
def test_request_human_brings_the_sign_in_prompt_back(agent, person, surfaces):
    agent.fails("click", name="Staff")
    assert "browser's own prompt" not in agent.call("request_human", message="Sign in", wait=False)
    wait_until(lambda: len(surfaces.seen("/staff")) == 2)
    person.follow("background/access/human", "answerRequest", [agent.tab, False])


def test_the_download_of_a_blob_that_is_revoked_at_once(agent, site):
    script = """const href = URL.createObjectURL(new Blob(["abc"]));
      const link = document.body.appendChild(Object.assign(document.createElement("a"), {href, download: "a.bin"}));
      link.click(); link.remove(); URL.revokeObjectURL(href);"""
    agent.open(site.page(f"<button id=save>Save</button><script>save.onclick = () => {{ {script} }}</script>"))
    agent.call("click", name="Save")
    assert [(row["state"], row["bytes"]) for row in agent.json("downloads", wait=True, tabId=agent.tab)] == [
        ("complete", 3)
    ]


@pytest.mark.only("chrome")
def test_a_link_to_another_program_that_cannot_be_stopped_is_named(agent, site):
    said = agent.open(site.page(f"<iframe src={APP}></iframe>"), waitUntil="commit")
    wait_until(lambda: "no way to stop this one" in said + agent.call("snapshot"))


def test_an_emulated_location_is_given_to_the_page(agent, surfaces):
    agent.call("emulate", latitude=1, longitude=2)
    assert (
        agent.evaluate(
            "new Promise((done) => navigator.geolocation.getCurrentPosition((at) => done(at.coords.longitude)))"
        )
        == 2
    )


@pytest.mark.only("chrome")
def test_chrome_without_its_debugger(agent, surfaces):
    agent.call("debugger", action="detach")
    assert "asked to print" in agent.call("click", name="Print")
    agent.call("click", name="Order")
    assert agent.fails("navigate", action="reload").startswith("browser_prompt:")
    assert agent.fails("navigate", action="reload", resubmit=True).startswith("unsupported:")
    assert len(surfaces.seen("/order")) == 1
