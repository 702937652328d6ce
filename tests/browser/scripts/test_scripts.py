"""`browser_run` through an MCP client, in real browsers and in both languages."""

import json
import re
import threading
import time

import pytest

from repl.remote import CLASSES, members
from tests.support.agent import ref_of, text_of
from tests.support.site import Response
from tests.support.waiting import wait_until


class Script:
    """Runs whichever of two spellings is in its language; the Python one defaults to the first in snake_case."""

    def __init__(self, agent, language):
        self.agent, self.language = agent, language

    def arguments(self, javascript, python=None, **more):
        python = python or re.sub(r"\.[a-z]+[A-Z]\w*\(", self._snake, javascript)
        return {"code": python if self.language == "python" else javascript, "language": self.language, **more}

    @staticmethod
    def _snake(name):
        return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name[0]).lower()

    def __call__(self, *code, **more):
        return self.agent.call("run", **self.arguments(*code, **more))

    def fails(self, *code, **more):
        return self.agent.fails("run", **self.arguments(*code, **more))

    def open(self, url):
        return self(f"tab = await cua.createBrowserTab('{self.agent.family}', '{url}'); page = tab.playwright")


@pytest.fixture(params=["javascript", "python"])
def script(request, agent):
    return Script(agent, request.param)


def serve_shop(site):
    def orders(request):
        number = int(request.query.get("page", 1))
        rows = "".join(f"<tr><td>Order {index}</td></tr>" for index in range(number * 5 - 4, number * 5 + 1))
        link = f'<a href="?page={number + 1}">Next</a>' if number < 20 else ""
        return f"<!doctype html><table><tbody>{rows}</tbody></table>{link}"

    site.route("/orders", orders)
    site.page('<form method="post" action="/sent"><label>Orders <input name="orders"></label><button>Send', "/report")
    site.page("<h1>Thank you</h1>", "/sent")


def test_one_call_reads_twenty_pages_and_the_next_fills_a_form_with_them(script, site):
    serve_shop(site)
    script.open(f"{site.origin}/orders")
    printed = script(
        """const rows = [], next = page.getByRole("link", {name: "Next"});
        for (;;) {
          rows.push(...await page.locator("td").allTextContents());
          if (!await next.count()) break;
          await next.click();
        }
        JSON.stringify(rows)""",
        "import json\nrows, more = [], page.get_by_role('link', name='Next')\nwhile True:\n"
        "  rows += await page.locator('td').all_text_contents()\n"
        "  if not await more.count(): break\n  await more.click()\njson.dumps(rows)",
        timeoutMs=120_000,
    )
    expected = [f"Order {index}" for index in range(1, 101)]
    assert json.loads(printed) == expected
    script(f"await tab.goto('{site.origin}/report')")
    script(
        "await page.getByLabel('Orders').fill(rows.join())", "await page.get_by_label('Orders').fill(','.join(rows))"
    )
    script("await page.getByText('Send').click(); await page.waitForURL('**/sent')")
    assert [request.form for request in site.seen("/sent")] == [{"orders": ",".join(expected)}]


def test_the_reference_is_short_names_every_method_and_its_examples_run(agent, site):
    serve_shop(site)
    reference = agent.call("api")
    assert len(reference) <= 6000
    assert [name for cls in CLASSES for name in members(cls) if name not in reference] == []
    printed = [
        agent.call(
            "run",
            code=code.replace("https://shop.example", site.origin).replace('"chrome"', f'"{agent.family}"'),
            language="python" if language == "python" else "javascript",
            timeoutMs=120_000,
        )
        for language, code in re.findall(r"```(\w+)\n(.*?)```", reference, re.DOTALL)
    ]
    assert printed[0].endswith("\n100")
    assert site.seen("/sent")[0].form == {"orders": "100"}
    assert "Thank you" in printed[1]
    assert printed[2].endswith("\nOrder 3")


@pytest.mark.parametrize("silence", [0, pytest.param(45, marks=pytest.mark.long)])
def test_a_variable_drives_its_tab_after_silence_and_after_a_bridge_restart(script, site, silence):
    script.open(site.page("<button onclick=\"fetch('/clicked')\">Go</button>"))
    time.sleep(silence)
    script("await page.getByText('Go').click()")
    wait_until(lambda: len(site.seen("/clicked")) == 1)
    script.agent.home.kill_bridge()
    script("await page.getByText('Go').click()")
    wait_until(lambda: len(site.seen("/clicked")) == 2)


def test_browsers_tabs_and_navigation(script, site, person):
    agent, first, second = script.agent, site.page("<title>First</title>"), site.page("<title>Second</title>")
    assert script.open(first).startswith("tab ")
    tab_id, browser = script("tab.id"), agent.json("list")[0]
    assert json.loads(script("await cua.listBrowsers()")) == [browser]
    listed = json.loads(script("await cua.listTabs()"))
    assert {(row["id"], row["url"]) for row in listed if row["owner"] == "you"} == {(tab_id, first)}
    assert json.loads(script("await cua.getState()"))["browsers"][0]["tabs"] == listed
    assert script("(await cua.getBrowser({id: null})).id", "(await cua.get_browser())['id']") == browser["id"]
    assert '"First"' in script(f"await cua.getTab('{tab_id}')")
    assert '"First"' in script(f"await cua.getTab({{url: '{first}'}})", f"await cua.get_tab(url='{first}')")
    assert "no_tab" in script.fails("await cua.getTab('999999')")

    long_url = f"{second}?{'q' * 3000}"
    assert script(f"await tab.goto('{long_url}'); await tab.url()") == long_url
    assert script("await tab.back(); await tab.title()") == "First"
    assert script("await tab.forward(); await tab.title()") == "Second"
    site.requests.clear()
    script("await tab.reload(); await tab.markHandoff(); await tab.markDeliverable()")
    assert len(site.requests) == 1
    assert script("(await cua.call('evaluate', {'expression': '[6 * 7]'}))[0]") == "42"
    script("await tab.close()")
    assert int(tab_id) not in [tab["id"] for tab in person.tabs()]
    assert "no_tab" in script.fails("await tab.title()")


CONTROLS = """<body style="margin: 0">
<div id=pad style="height: 60px" oncontextmenu="seen.push('right'); return false" onmousedown="seen.push(event.x)"
  onmouseup="seen.push(event.x)"></div>
<input id=field aria-label=Field value="one two one"><input id=secret aria-label=Password type=password value=hunter2>
<details id=more><summary>More</summary>Inside</details>
<button onclick="this.after('Added')">Add</button><div style="height: 5000px"></div><script>seen = []</script>"""


def test_actions_by_index_and_by_point(script, site):
    state, evaluate = script.open(site.page(CONTROLS)), script.agent.evaluate
    field, more, add = (ref_of(state, f'"{name}"') for name in ("Field", "More", "Add"))

    script(
        f"await tab.selectText({field}, 'one', {{prefix: 'two '}})",
        f"await tab.select_text({field}, 'one', prefix='two ')",
    )
    script("await tab.typeText('three'); await tab.pressKey('BackSpace'); await tab.paste('!')")
    assert evaluate("field.value") == "one two thre!"
    script(f"await tab.setValue({field}, 12); await tab.pressKey({field}, 'End'); await tab.typeText({field}, '3')")
    script("await tab.paste(null, '4', {format: 'text'})", "await tab.paste(None, '4', format='text')")
    assert evaluate("field.value") == "1234"
    script(f"await tab.performSecondaryAction({more}, 'Expand')")
    assert evaluate("more.open")

    assert '"Field"' in script("await tab.getAXState()")
    changes = script(f"await tab.click({add}); await tab.getAXState()")
    assert "Added" in changes
    assert '"Field"' not in changes
    assert '"Field"' in script("tab.getAXState({disableDiffing: true})", "tab.get_ax_state(disable_diffing=True)")

    script("await tab.drag([20, 30], [90, 30])")
    script("await tab.click([5, 5], {mouseButton: 'r'})", "await tab.click((5, 5), mouse_button='r')")
    assert evaluate("seen.slice(0, 2)") == [20, 90]
    assert "right" in evaluate("seen")
    script("await tab.scroll([50, 50], 'd', 2)")
    assert 1.2 < evaluate("scrollY / innerHeight") < 2.1
    assert script("await page.locator('#secret').inputValue()") == "hidden"
    assert script("await page.locator('#secret').getAttribute('value')") == "hidden"


def test_a_read_of_nothing_is_not_found_however_long_it_waits(script, site):
    script.open(site.page("<p>Here"))
    error = script.fails(
        "await page.locator('#none').innerText({timeout: 2500})", "await page.locator('#none').inner_text(timeout=2500)"
    )
    assert "not_found" in error


def test_screenshots_come_in_order_with_text(script, site):
    script.open(site.page("<h1>Hello</h1>"))
    result = script.agent.result(
        "run",
        **script.arguments(
            "const shot = await tab.getScreenshot({emit: false}); console.log(shot[0]); nodeRepl.emitImage(shot);"
            "await tab.getAXStateAndScreenshot()",
            "shot = await tab.get_screenshot(emit=False); print(shot[0]); node_repl.emit_image(shot)\n"
            "await tab.get_ax_state_and_screenshot()",
        ),
    )
    assert [part.type for part in result.content] == ["text", "image", "text", "image"], text_of(result)
    assert result.content[0].text == "255"
    assert 'heading "Hello"' in result.content[2].text
    assert 'heading "Hello"' in script("await page.domSnapshot()")


def test_python_patterns_reach_the_page(agent, site):
    script = Script(agent, "python")
    script.open(site.page("<p>Tea tea</p><p>Tea time</p>"))
    code = r"import re; await page.get_by_text(re.compile(r'(?i)\A(?P<word>\w+) (?P=word)\Z')).inner_text()"
    assert script(code, code) == "Tea tea"


def test_dialogs(script, site):
    script.open(site.page("<button onclick=\"answer = prompt('Name?')\">Ask</button>"))
    assert script("await tab.getJsDialog() === null", "await tab.get_js_dialog() is None").lower() == "true"
    script("await page.getByText('Ask').click(); dialog = await tab.getJsDialog()")
    assert script("dialog.type + ' ' + dialog.message") == "prompt Name?"
    assert script("await tab.url()").startswith(site.origin)
    script("await dialog.accept('Ada')")
    if script.agent.family == "firefox":  # It cannot hold a dialog open, so the answer is for the next one.
        script("await page.getByText('Ask').click()")
    assert script.agent.evaluate("answer") == "Ada"


def test_logs_uploads_and_downloads(script, site, tmp_path):
    upload, saved = tmp_path / "up.txt", tmp_path / "new folder" / "saved.txt"
    upload.write_text("up")
    site.route("/export", Response("a,b", type="text/csv", headers={"Content-Disposition": "attachment"}))
    script.open(
        site.page("""<input id=one type=file><input id=two type=file hidden><a href="/export">Export</a>
        <button onclick="console.log('fine'); console.warn('careful'); two.click()">Choose</button>""")
    )
    script(f"await page.locator('#one').setInputFiles({json.dumps(str(upload))})")
    script(
        "opening = page.waitForEvent('filechooser'); await page.getByText('Choose').click(); chooser = await opening"
    )
    script(f"await chooser.setFiles([{json.dumps(str(upload))}])")
    assert script.agent.evaluate("Promise.all([one, two].map((input) => input.files[0].text()))") == ["up", "up"]
    logs = script("await tab.dev.logs({levels: ['warn']})", "await tab.dev.logs(levels=['warn'])")
    assert "careful" in logs
    assert "fine" not in logs
    assert "fine" in script("await tab.dev.logs({levels: ['log']})", "await tab.dev.logs(levels=['log'])")
    script("coming = page.waitForEvent('download'); await page.getByText('Export').click(); download = await coming")
    script(f"await download.saveAs({json.dumps(str(saved))})")
    assert saved.read_text() == "a,b"


def test_a_locator_obeys_ownership(script, site, new_agent):
    other = new_agent()
    other.open(site.page("<button onclick=\"fetch('/clicked')\">Go</button>"))
    click = f"'tabId': {other.tab}, 'locator': [{{'kind': 'text', 'text': 'Go'}}]"
    assert "tab_owned" in script.fails(f"await cua.call('click', {{{click}}})")
    assert "tab_owned" in script.fails(f"await cua.call('locator', {{{click}, 'read': 'count'}})")
    assert site.seen("/clicked") == []


@pytest.mark.parametrize("ending", ["timeout", "cancel"])
def test_a_stopped_cell_does_not_click_what_appears_later(script, site, ending):
    script.open(site.page("<button id=go hidden onclick=\"fetch('/clicked')\">Go</button>"))
    code = "await page.evaluate('fetch(`/begun`)'); await page.getByText('Go').click()"
    if ending == "timeout":
        assert re.match("timeout: |script_error: not_visible", script.fails(code, timeoutMs=700))
    else:
        running = script.agent.start("run", **script.arguments(code))
        wait_until(lambda: site.seen("/begun"))
        running.cancel()
    script("await page.evaluate('go.hidden = false'); await page.waitForTimeout(300)")
    assert site.seen("/clicked") == []


def test_a_wait_on_a_stuck_page_ends_by_its_own_timeout(agent, site, cleanup):
    free = threading.Event()
    cleanup.callback(free.set)
    site.route("/hold", lambda _: free.wait(60) and "")
    agent.open(site.page("<p>Busy"))
    agent.call("run", code="page = (await cua.getTab()).playwright; 0")
    agent.evaluate("setTimeout(() => { const r = new XMLHttpRequest(); r.open('GET', '/hold', false); r.send() }), 0")
    wait_until(lambda: site.seen("/hold"))
    assert "waited 200 ms" in agent.fails("run", code="await page.locator('h1').waitFor({timeout: 200})")
