"""A script's handlers, its waits for events, and `expect`."""

import json

from tests.browser.scripts.test_page import run
from tests.support.site import Response

ASKS = """<button onclick="answers.push(confirm('Delete?'), prompt('Name?', 'Ann'))">Ask</button>
<script>answers = []</script>"""


def test_a_handler_answers_dialogs_during_a_call_and_between_cells(agent, site):
    code = """const seen = [];
      const answer = (dialog) => {
        seen.push([dialog.type(), dialog.message(), dialog.defaultValue()]);
        return dialog.accept(dialog.type() === "prompt" ? "Bob" : undefined);
      };
      page.on("dialog", answer);
      await page.click("button");
      JSON.stringify([seen, await page.evaluate("confirm('Again?')")])"""
    seen, again = json.loads(run(agent, site.page(ASKS), code))
    assert seen == [["confirm", "Delete?", ""], ["prompt", "Name?", "Ann"], ["confirm", "Again?", ""]]
    assert again is True
    agent.call("click", selector="button")
    assert agent.evaluate("answers") == [True, "Bob", True, "Bob"]
    assert "dialog-" not in agent.call("network", includeStatic=True)

    code = """page.off("dialog", answer); page.once("dialog", (dialog) => dialog.dismiss());
      await page.evaluate("confirm('Last?')")"""
    assert agent.call("run", code=code) == "false"

    # A handler that does not answer leaves the dialog as if there were none.
    code = """page.once("dialog", () => { throw new Error("oops") }); await page.click("button")"""
    printed = agent.call("run", code=code)
    assert 'a dialog handler threw "Error: oops"' in printed
    assert 'confirm "Delete?"' in printed


def test_python_handlers_and_waits(agent, site):
    site.route("/api", Response('{"total": 3}', type="application/json"))
    url = site.page(f"""{ASKS}<a href="{site.page("<title>Popup</title>")}" target=_blank>Open</a>""")
    code = """texts = []
page.on("dialog", lambda dialog: dialog.accept(dialog.message))
page.on("console", lambda message: texts.append(message.text))
await page.click("button")
async with page.expect_response("**/api") as info:
    await page.evaluate("console.log('one'); fetch('/api').then((r) => r.text())")
response = await info.value
async with page.expect_popup() as info:
    await page.click("a")
await expect(await info.value).to_have_title("Popup")
await expect(page.locator("button")).not_to_be_hidden()
await expect(page.locator("button")).not_.to_have_text(__import__("re").compile("^ask"))
expect(texts).to_equal(["one"])
print(await page.evaluate("answers"), response.status, response.request.method, await response.json())"""
    assert run(agent, url, code, "python") == "[True, 'Name?'] 200 GET {'total': 3}"
    failure = agent.fails("run", code="await expect(page.locator('a')).to_have_count(2, timeout=50)", language="python")
    assert "expect(locator).to_have_count(2) failed for 50 ms. Received: 1" in failure
    agent.call("reset")


def test_console_and_network_events_are_in_order_and_masked(agent, site):
    site.route("/old", Response(status=307, headers={"Location": "/api"}))
    site.route("/api", Response('{"total": 3, "access_token": "abcdef"}', status=201, type="application/json"))
    site.route("/large", Response("x" * 300_000, type="text/plain"))
    site.route("/file", Response("a,b", type="text/csv", headers={"Content-Disposition": "attachment; filename=e.csv"}))
    url = site.page("""<input type=password oninput="console.log('typed ' + value)"><a href=/file>Get</a>
      <button onclick="throw new TypeError('broken')">Break</button>""")
    code = """const seen = [];
      page.on("console", (message) => seen.push(`${message.type()} ${message.text()}`));
      page.on("pageerror", (error) => seen.push(`${error instanceof Error} ${error.name} ${error.message}`));
      await page.fill("input", "correct-horse-9");
      await page.click("button");
      await page.evaluate(() => console.warn("a", 1));
      const logged = [...seen];
      page.removeAllListeners();
      const requests = [];
      page.on("request", (request) => requests.push(request));
      const [response] = await Promise.all([
        page.waitForResponse((response) => response.status() === 201),
        page.evaluate(() => fetch("/old", {
          method: "POST", body: JSON.stringify({note: "correct-horse-9"}), headers: {"x-api-key": "k", "x-a": "b"},
        }).then((r) => r.text())),
      ]);
      const request = response.request();
      const same = [request === requests[1], request.redirectedFrom() === requests[0]];
      const large = page.waitForResponse(/large$/);
      await page.evaluate(() => fetch("/large").then((r) => r.text()).then(() => 1));
      const cut = await (await large).text().catch((error) => error.code);
      const downloaded = new Promise((resolve) => page.once("download", resolve));
      await page.click("a");
      const late = await page.waitForRequest("**/never", {timeout: 20}).catch((error) => error.code);
      JSON.stringify({logged, same, cut, late, sent: request.postDataJSON(), got: await response.json(),
        headers: [request.headers()["x-api-key"], request.headers()["x-a"]], file: (await downloaded).url()})"""
    assert json.loads(run(agent, url, code).splitlines()[-1]) == {
        "logged": ["log typed [redacted]", "true TypeError broken", "warning a 1"],
        "same": [True, True],
        "cut": "too_large",
        "late": "timeout",
        "sent": {"note": "[redacted]"},
        "got": {"total": 3, "access_token": "[redacted]"},
        "headers": ["[redacted]", "b"],
        "file": f"{site.origin}/file",
    }
    assert b"correct-horse-9" in site.seen("/api")[0].body
    code = """const wait = page.waitForEvent("popup").catch((error) => error.code); await page.close(); await wait"""
    assert agent.call("run", code=code) == "no_tab"


def test_evaluate_may_open_one_popup(agent, site):
    first, second = site.page("<title>First</title>", "/first"), site.page("<title>Second</title>", "/second")
    code = f"""const opening = page.evaluate((urls) => urls.map((url) => !!window.open(url)), {[first, second]});
      const [popup, opened] = await Promise.all([page.waitForEvent("popup"), opening]);
      await expect(popup).toHaveTitle("First");
      JSON.stringify(opened)"""
    assert run(agent, site.page("<p>"), code).splitlines()[-1] == "[true,false]"
    assert site.seen("/first")
    assert not site.seen("/second")


def test_a_box_that_is_drawn_as_mixed_is_still_checked_or_not(agent, site):
    url = site.page("""<input type=checkbox checked id=a><input type=checkbox id=b><input type=checkbox id=c>
      <script>a.indeterminate = b.indeterminate = true</script>""")
    code = """const at = (selector) => expect(page.locator(selector)), mixed = {indeterminate: true};
      await at("#a").toBeChecked(); await at("#a").toBeChecked(mixed);
      await at("#b").toBeChecked({checked: false}); await at("#b").toBeChecked(mixed);
      await at("#c").toBeChecked({...mixed, timeout: 50}).catch((error) => error.message)"""
    assert "failed for 50 ms. Received: false" in run(agent, url, code)


def test_expect_retries_and_never_passes_for_what_it_did_not_see(agent, site):
    url = site.page("""<title>Shop</title><p id=a class="x y" style="color: red">One</p><p>Two</p>
      <input type=password value=hunter2-long><select multiple><option selected>a<option>b</select>
      <div style="height: 20px; overflow: hidden"><div style="height: 40px"></div><button>Go</button></div>""")
    code = """const at = (selector) => expect(page.locator(selector)), soon = {timeout: 50};
      await page.evaluate(() => void setTimeout(() => { a.textContent = " New  text" }, 200));
      await at("#a").toHaveText("New text");
      await at("p").toContainText([/^ New/, "wo"]);
      await at("#a").toHaveClass("x y"); await at("#a").toContainClass("y"); await at("#a").toHaveId("a");
      await at("#a").toHaveCSS("color", "rgb(255, 0, 0)"); await at("#a").not.toHaveAttribute("title");
      await at("#a").toHaveJSProperty("tagName", "P"); await at("select").toHaveValues(["a"]);
      await at("button").toHaveRole("button"); await at("button").toHaveAccessibleName("Go");
      await at("#a").toBeInViewport({ratio: 1}); await at("button").not.toBeInViewport();
      await at("#none").toBeHidden(); await at("input").not.toBeEmpty();
      await expect(page).toHaveTitle(/Sh/); await expect(page).toHaveURL((url) => url.protocol === "http:");
      const failures = [
        at("#none").not.toHaveText("a", soon), at("p").toBeVisible(soon), at("input").not.toHaveValue("x", soon),
        at("#a").not.toBeVisible(soon), expect(page).toHaveURL("http://a/", soon),
      ];
      (await Promise.allSettled(failures)).map(({reason}) => reason?.message.split("\\n")[0]).join("\\n")"""
    absent, several, secret, visible, address = run(agent, url, code).splitlines()
    assert absent.endswith('not.toHaveText("a") failed for 50 ms. Received: no element')
    assert several.startswith("ambiguous_target")
    assert "holds a secret" in secret
    assert visible.endswith("not.toBeVisible() failed for 50 ms. Received: true")
    assert address.endswith(f'Received: "{url}"')
