"""`tab.playwright` as a Playwright page: what test_locators.py cannot compare, and the Python spellings."""

import json
import re

from tests.support.waiting import wait_until


def run(agent, url, code, language="javascript"):
    opening = {
        "javascript": f"page = (await cua.createBrowserTab('{agent.family}', '{url}', {{emit: false}})).playwright;",
        "python": f"page = (await cua.create_browser_tab('{agent.family}', '{url}', emit=False)).playwright",
    }
    return agent.call("run", code=f"{opening[language]}\n{code}", language=language, timeoutMs=90_000)


def test_navigation_keeps_the_url_current(agent, site, tmp_path):
    first = site.page("<title>First</title><a href='/second'>Next</a>")
    second = site.page("<title>Second</title>", "/second")
    code = f"""const urls = [page.url()];
      for (const step of [
        () => page.click("a"), () => page.goBack(), () => page.goForward(), () => page.reload(),
        () => page.evaluate("location.hash = 'a'").then(() => page.waitForTimeout(1)), () => page.goto("{first}"),
      ]) urls.push(await step().then(() => page.url()));
      JSON.stringify(urls)"""
    assert json.loads(run(agent, first, code)) == [first, second, first, second, second, f"{second}#a", first]
    shot = tmp_path / "shot.png"
    code = f"""await page.goto("{second}")
saved = await page.screenshot(path={str(shot)!r}, full_page=True)
print(page.url, page.url(), await page.title(), len(saved))
await page.set_content("<p>a</p><p>b</p>")
await page.eval_on_selector_all("p", "(all) => all.map((one) => one.textContent).join()")"""
    printed = run(agent, first, code, "python")
    assert printed == f"{second} {second} Second {shot.stat().st_size}\na,b"
    assert shot.read_bytes().startswith(b"\x89PNG")


DEVICES = """<body style="margin: 0; height: 5000px">
<div id=pad style="height: 100px; border: 10px solid"></div><textarea></textarea>
<p style="position: relative"><button id=under>Under</button><i id=cover style="position: absolute; inset: 0"></i></p>
<script>
  seen = [];
  const note = (event, what) => seen.push([event.type, what, event.shiftKey ? "shift" : ""].join(" ").trim());
  for (const type of ["keydown", "keyup"]) addEventListener(type, (event) => note(event, event.key));
  for (const type of ["mousedown", "mouseup"]) pad.addEventListener(type, (event) => note(event, [event.x, event.y]));
  pad.onmousemove = (event) => event.buttons && note(event, event.x);
  cover.onclick = under.onclick = (event) => note(event, event.target.id);
</script>"""


def test_keys_and_buttons_stay_down_between_calls(agent, site):
    code = """await page.focus("textarea")
await page.keyboard.down("Shift")
await page.keyboard.press("KeyA")
await page.click("#pad", position={"x": 5, "y": 7})
await page.keyboard.up("Shift")
await page.mouse.down()
await page.mouse.move(55, 17, steps=2)
await page.mouse.up()
await page.click("#under", force=True)
await page.focus("textarea")
await page.keyboard.insert_text("ü")
await page.mouse.wheel(0, 300)"""
    run(agent, site.page(DEVICES), code, "python")
    assert agent.evaluate("seen") == [
        "keydown Shift shift", "keydown A shift", "keyup A shift", "mousedown 15,17 shift", "mouseup 15,17 shift",
        "keyup Shift", "mousedown 15,17", "mousemove 35", "mousemove 55", "mouseup 55,17", "click cover",
    ]  # fmt: skip
    assert agent.evaluate("[document.querySelector('textarea').value, Math.round(scrollY)]") == ["Aü", 300]


def test_a_held_modifier_does_not_reach_the_persons_clipboard(new_agent, site):
    # The shared session may have copied something in an earlier test.
    agent = new_agent()
    run(agent, site.page(DEVICES), "await page.keyboard.down('Control'); await page.type('textarea', 'v')")
    assert agent.evaluate("document.querySelector('textarea').value") == "v"
    assert "clipboard is never read" in agent.fails("run", code="await page.keyboard.down('v')")


def test_a_script_can_bring_about_what_its_action_waits_for(agent, site):
    page = """<button id=go hidden onclick="fetch('/clicked')">Go</button><input id=field><b>1</b><b>2</b>"""
    code = """const clicked = page.click("#go", {timeout: 20000});
      const error = await page.locator("b").innerText().catch(({message}) => message);
      await page.$eval("#go", (button) => button.hidden = false);
      await clicked;
      page.fill("#field", "first");
      JSON.stringify([error, await page.inputValue("#field")])"""
    error, value = json.loads(run(agent, site.page(page), code))
    wait_until(lambda: site.seen("/clicked"))
    assert value == "first"
    # The waiting click had the ref counter.
    assert error.startswith("ambiguous_target")
    assert not re.search(r"\[\d+\]", error)


def test_markup_holds_no_secret(agent, site):
    url = site.page("<form><input type=password value=hunter2></form>")
    printed = run(agent, url, "[await page.content(), await page.innerHTML('form')].join()")
    assert printed.count('type="password"') == 2
    assert "hunter2" not in printed


DROP_ZONES = """<p id=item draggable=true ondragstart="event.dataTransfer.effectAllowed = 'copy'">Item</p>
<p id=zone ondragover="event.preventDefault()" ondrop="seen.push('dropped')">Zone</p>
<div id=dot style="margin: 11.13px 20.68px; width: 1px; height: 1px" onclick="seen.push('dot')"></div>
<script>seen = []; delete window.Node</script>"""


def test_one_move_drags_and_a_dot_is_clicked_in_a_page_without_node(agent, site):
    url = site.page(DROP_ZONES)
    code = f"""await page.goto("{url}#");
      await page.hover("#item"); await page.mouse.down(); await page.hover("#zone"); await page.mouse.up();
      await page.dragAndDrop("#item", "#zone", {{targetPosition: {{x: 5, y: 5}}}});
      await page.click("#dot");
      page.url()"""
    assert run(agent, url, code) == f"{url}#"
    assert agent.evaluate("seen") == ["dropped", "dropped", "dot"]


def test_a_navigation_gives_its_response(agent, site):
    second = site.page("<p>Second")
    code = f"""const response = await page.goto("{second}");
      await page.waitForURL((url) => url.href === "{second}");
      JSON.stringify([response.status(), response.url(), await page.goto("{second}#part")])"""
    assert json.loads(run(agent, site.page("<p>First"), code)) == [200, second, None]
