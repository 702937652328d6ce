"""A person records a task with the real pointer and keyboard."""

import json
from contextlib import closing

import pytest

from tests.support.agent import Agent
from tests.support.hands import RECORDING, TELLS_PLACES, Hands, keep_debugging_bar
from tests.support.site import Response
from tests.support.waiting import wait_until

pytestmark = pytest.mark.selects

HOME = """<style>nav ul { display: none; margin: 0 } nav div { width: 200px; line-height: 36px } nav div:hover ul { display: block }</style>
<nav><div id=orders>Orders<ul><li><a id=new href=/new>New order</a></ul></div></nav>"""
FORM = """<form method=post action=/order>
<label>Customer <input id=customer name=customer></label>
<label>Size <select id=size name=size><option>Small<option>Medium<option>Large</select></label>
<label id=gift><input type=checkbox name=gift> Gift wrap</label><br>
<input type=hidden name=colour>
<button type=button id=colour role=combobox aria-label=Colour aria-controls=list aria-expanded=false
  onclick="list.hidden = false; this.ariaExpanded = true">Choose</button>
<div id=list role=listbox hidden style="line-height: 32px; width: 200px"
  onclick="colour.textContent = document.forms[0].elements.namedItem('colour')[0].value = event.target.textContent; this.hidden = true; colour.ariaExpanded = false">
  <div role=option>Red</div><div role=option id=green>Green</div></div>
<button id=send>Send</button></form>
<iframe id=note src={note} style="border: 0; width: 400px; height: 100px"></iframe>"""
NOTE = """<input id=text aria-label=Note onkeydown="if (event.key === 'Enter') fetch('/noted', {method: 'POST', body: value})">"""
THANKS = "<h1>Thank you</h1><a id=receipt href=/receipt target=_blank>Receipt</a>"
RECEIPT = (
    """<button id=archive onclick="if (confirm('Archive it?')) fetch('/archived', {method: 'POST'})">Archive</button>"""
)


@pytest.fixture
def hands(person, display, site, family):
    keep_debugging_bar(person, family)
    yield Hands(person, display, site)
    person.follow(RECORDING, "discardRecording", [])


def serve(site, **pages):
    for name, html in pages.items():
        site.page(TELLS_PLACES + html, f"/{name}")


def summary(steps):
    return [(step["tool"], *(target["name"] for target in step.get("targets", ())), step["args"]) for step in steps]


def bodies(site, path):
    return [request.body.decode() for request in site.seen(path)]


def test_a_task_is_recorded_and_replayed(site, hands, routine):
    serve(site.other, note=NOTE)
    serve(site, home=HOME, new=FORM.replace("{note}", site.other.origin + "/note"), thanks=THANKS, receipt=RECEIPT)
    site.route("/order", Response(status=303, headers={"Location": "/thanks"}))
    site.route("/archived", "done")
    site.other.route("/noted", "done")
    hands.record(site.origin + "/home", "/home")
    hands.move_to("orders")
    hands.click("new")
    hands.arrive("/new")
    hands.fill("customer", "Ada Lovx")
    hands.press("BackSpace")
    hands.type("elace\tL")
    hands.click("gift")
    hands.click("colour")
    hands.click("green")
    hands.fill("text", "Ring twice\n", frame="note")
    wait_until(lambda: site.other.seen("/noted"))
    hands.click("send")
    hands.arrive("/thanks")
    hands.click("receipt")
    hands.arrive("/receipt")
    hands.click("archive")
    # A browser ignores keys for a moment after it has shown a dialog.
    wait_until(lambda: site.seen("/archived") or hands.do("sleep", 0.7, "key", "Return", "sleep", 0.7))
    steps = hands.stop()
    assert summary(steps) == [
        ("open", {"url": site.origin + "/home"}),
        ("hover", "Orders", {}),
        ("click", "New order", {}),
        ("fill", "Customer", {"text": "Ada Lovelace"}),
        ("select", "Size", {"labels": ["Large"]}),
        ("set_checked", "Gift wrap", {"checked": True}),
        ("select", "Colour", {"labels": ["Green"]}),
        ("fill", "Note", {"text": "Ring twice"}),
        ("press", "Note", {"key": "Enter"}),
        ("click", "Send", {}),
        ("click", "Receipt", {}),
        ("click", "Archive", {}),
    ]
    assert steps[9]["url"] == site.origin + "/thanks"
    assert steps[9]["requests"] == [{"method": "POST", "url": site.origin + "/order", "status": 303}]
    assert steps[10]["openedTab"] == steps[11]["tab"]
    assert steps[11]["dialog"] == {"type": "confirm", "message": "Archive it?", "accept": True}
    wait_until(lambda: not hands.state()["isRecorded"])

    hands.save(routine.name, {3: "customer", 6: "colour"})
    routine.run(customer="Grace Hopper", colour="Red")
    assert bodies(site, "/order") == [
        "customer=Ada+Lovelace&size=Large&gift=on&colour=Green",
        "customer=Grace+Hopper&size=Large&gift=on&colour=Red",
    ]
    assert bodies(site.other, "/noted") == ["Ring twice"] * 2
    assert len(site.seen("/archived")) == 2


def test_secrets_stay_in_the_page_and_a_page_forges_nothing(person, site, hands, routine):
    login = """<form action=/in><input id=user name=user aria-label=User><input id=word name=w type=password aria-label=Word
      oninput="echo.textContent = 'You typed ' + value"><button type=button id=show onclick="word.type = 'text'">Show</button>
      <p id=echo></p><div id=pad tabindex=0 style="width: 200px; height: 40px">Keypad</div>
      <label><input type=checkbox id=box> Agree</label><input id=other aria-label=Other>
      <button type=button id=forge onclick="box.click(); box.parentNode.click(); other.focus(); document.execCommand('insertText', false, 'forged');
        for (const type of ['pointerdown', 'pointerup', 'click']) go.dispatchEvent(new PointerEvent(type, {bubbles: true, isPrimary: true, cancelable: true}));
        other.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', bubbles: true})); fetch('/forged')">Forge</button>
      <button type=button id=go>Other</button><button id=send>Sign in</button></form>"""
    serve(site, login=login, **{"in": "<p>Welcome"})
    hands.record(site.origin + "/login", "/login")
    hands.fill("user", "ada\thunter")
    hands.click("show")
    hands.fill("word", "2x")
    hands.fill("pad", "zq4711")
    hands.click("forge")
    wait_until(lambda: site.seen("/forged"))
    hands.click("send")
    hands.arrive("/in")
    assert site.seen("/in")[0].query["w"] == "hunter2x"
    # The address that Forward leads to holds the password.
    for keys, path in (("alt+Left", "/login"), ("alt+Right", "/in")):
        hands.press(keys)
        wait_until(lambda path=path: hands.steps()[-1].get("url") == site.origin + path)
    steps = hands.stop()
    assert [one[:-1] for one in summary(steps)[1:]] == [
        ("fill", "User"), ("fill", "Word"), ("click", "Show"), ("fill", "Word"), ("click", "Keypad"),
        ("request_human",), ("click", "Forge"), ("click", "Sign in"), ("navigate",), ("navigate",),
    ]  # fmt: skip
    assert [step["args"] for step in steps[-2:]] == [{"action": "back"}, {"action": "forward"}]
    stored = json.dumps([person.api("storage.local.get"), person.api("storage.session.get")])
    assert "ada" in stored
    assert "hunt" not in stored and "zq4" not in stored and "forged" not in stored
    hands.save(routine.name)
    routine.agent.call("routine", action="show", name=routine.name)
    saved = routine.file.read_text()
    assert [step["tool"] for step in json.loads(saved)["steps"][1:4]] == ["fill", "request_human", "click"]
    assert "hunt" not in saved and "zq4" not in saved


@pytest.mark.long
def test_a_page_that_navigates_by_itself_adds_no_step(site, hands):
    later = '<button id=later onclick="setTimeout(() => {}, 900)">Later</button>'.format
    serve(site, first=later("location = '/second'"), second=later("history.back()"), third=later("location.reload()"))
    hands.record(site.origin + "/first", "/first")
    hands.click("later")
    hands.arrive("/second")
    hands.click("later")
    wait_until(lambda: hands.steps()[-1].get("url", "").endswith("/first") or len(hands.steps()) > 3)
    hands.record(site.origin + "/third", "/third")
    hands.click("later")
    wait_until(lambda: hands.steps()[-1].get("url", "").endswith("/third"))
    assert [step["tool"] for step in hands.stop()] == ["open", "click", "click", "open", "click"]


@pytest.mark.long
def test_gestures_and_the_address_bar(home, launch, display, site, family):
    home.start_bridge()
    person = launch(family, low_cpu=False).person
    hands = Hands(person, display, site)
    board = """<style>div { width: 200px; height: 50px; margin: 10px; border: 1px solid }</style>
    <div id=card draggable=true>Card</div><div id=done ondragover="event.preventDefault()" ondrop="event.preventDefault(); did('drop')"
      onmouseup="did('release on done')">Done</div><script>const did = (what) => fetch('/did?what=' + what)</script>
    <div id=knob style="user-select: none">Knob</div><div id=title ondblclick="did('double click')">Title</div><div id=editor contenteditable aria-label=Body></div>
    <button id=save onclick="did('save ' + editor.innerText.trim().replace(/\\s+/g, ' ')); said.textContent = 'All saved'">Save</button><p id=said role=status></p>"""
    serve(site, board=board, elsewhere="<p>Elsewhere")
    unrecorded = person.open(site.origin + "/elsewhere")
    hands.record(site.origin + "/board", "/board")
    hands.drag("card", "done")
    wait_until(lambda: site.seen("/did"))
    hands.drag("knob", "done")
    hands.click("title", times=2)
    hands.fill("editor", "One\nTwo")
    hands.click("save")
    wait_until(lambda: hands.steps()[-1].get("alerts") == ["All saved"])
    hands.press("Escape", "ctrl+l")
    hands.type(f"{site.origin}/elsewhere?page=2&password=sesame\n")
    hands.arrive("/elsewhere")
    hands.press("alt+Left")
    wait_until(lambda: hands.steps()[-1]["args"] == {"action": "back"})
    with pytest.raises(RuntimeError, match="Receiving end does not exist"):
        person.api("tabs.sendMessage", unrecorded, {"stopRecording": True})
    assert summary(hands.stop())[1:] == [
        ("drag", "Card", "Done", {}),
        ("drag", "Knob", "Done", {}),
        ("click", "Title", {"clickCount": 2}),
        ("fill", "Body", {"text": "One\nTwo"}),
        ("click", "Save", {}),
        ("press", "Save", {"key": "Escape"}),
        ("navigate", {"url": f"{site.origin}/elsewhere?page=2"}),
        ("navigate", {"action": "back"}),
    ]
    recorded = [request.query["what"] for request in site.seen("/did")]
    assert recorded == ["drop", "release on done", "double click", "save One Two"]
    hands.save("board")
    with closing(Agent(home, family)) as agent:
        assert site.origin + "/board" in agent.call("routine", action="run", name="board")
    assert [request.query["what"] for request in site.seen("/did")] == recorded * 2


@pytest.mark.long
def test_a_chosen_file_is_an_upload_by_its_button(site, hands, routine, tmp_path):
    (chosen := tmp_path / "report.txt").write_text("figures")
    choose = "Object.assign(document.createElement('input'), {type: 'file', onchange() { fetch('/chosen', {method: 'POST', body: this.files[0]}) }}).click()"
    serve(site, files=f'<button id=attach onclick="{choose}">Attach</button>')
    site.route("/chosen", "done")
    hands.record(site.origin + "/files", "/files")
    page_window = hands.do("getactivewindow")
    hands.click("attach")
    wait_until(lambda: hands.do("getactivewindow") not in (page_window, ""))
    hands.do("sleep", 1, "key", "ctrl+l", "type", str(chosen))
    wait_until(lambda: site.seen("/chosen") or hands.do("sleep", 0.7, "key", "alt+o", "sleep", 0.7))
    assert summary(hands.stop())[1:] == [("upload", "Attach", {"files": ["report.txt"]})]
    hands.save(routine.name)
    (other := tmp_path / "other.txt").write_text("other figures")
    routine.run(file=str(other))
    assert bodies(site, "/chosen") == ["figures", "other figures"]


@pytest.mark.long
def test_a_recording_outlasts_the_worker_the_bridge_and_a_closed_site(home, launch, display, site, family):
    home.start_bridge()
    person = launch(family).person
    hands = Hands(person, display, site)
    serve(site.other, closed=f"<a id=on href={site.origin}/last>Private link</a>")
    serve(
        site,
        first=f"<input id=name aria-label=Name><a id=on href={site.other.origin}/closed>On</a>",
        last="<button id=end>End</button>",
    )
    person.set_access("allowed", {"localhost": "blocked"})
    hands.record(site.origin + "/first", "/first")
    hands.fill("name", "Ada")
    wait_until(lambda: hands.steps()[-1]["args"] == {"text": "Ada"})
    if family == "chrome":
        person.end_worker()
    hands.type(" L")
    hands.click("on")
    hands.path = "/closed"
    hands.click("on")
    hands.arrive("/last")
    assert not hands.state("/closed")["isRecorded"]
    hands.click("end")
    wait_until(lambda: len(hands.steps()) == 5)
    home.kill_bridge()
    steps = hands.stop()
    assert [step["tool"] for step in steps] == ["open", "fill", "click", "request_human", "click"]
    assert steps[1]["args"] == {"text": "Ada L"} and "Private" not in json.dumps(steps)
    person.follow(RECORDING, "saveRecording", [{"name": "task", "names": {}}])
    person.reload_extension()
    (routines := home.path / ".local/routines").mkdir()
    (routines / "Task.json").write_text("another")
    home.start_bridge()
    assert wait_until(lambda: person.follow(RECORDING, "recorderOverview", [])["kept"])["name"] == "task-2"
    with closing(Agent(home, family)) as agent:
        assert '"task-2" () 5 steps' in agent.call("routine")
    assert (routines / "Task.json").read_text() == "another"


WIDGETS = """<script>const did = (what) => fetch('/did', {method: 'POST', body: what})</script>
<input id=city role=combobox aria-label=City aria-controls=cities aria-autocomplete=list
  oninput="cities.innerHTML = `<div role=option id=first>${value} Central</div><div role=option>${value} North</div>`">
<div id=cities role=listbox style="width: 200px; line-height: 32px"
  onclick="did(city.value = event.target.textContent); innerHTML = ''"></div>
<label id=express><input type=radio name=post onchange="did('express')"> Express</label>
<input id=level type=range aria-label=Level max=4 value=0 onchange="did('level ' + value)">
<button id=more onmouseenter="setTimeout(() => copy.hidden = false, 150)">More</button><button id=copy hidden onclick="did('copy')">Copy</button>
<p id=file style="width: 200px" oncontextmenu="event.preventDefault(); did('menu')">Report</p>
<span id=host style="display: inline-block"></span>
<script>host.attachShadow({mode: 'open'}).innerHTML = `<button onclick="did('shadow')">Inner</button>`</script>
<table><tr><td>A-1<td><button onclick="did('ship A-1')">Ship</button><tr><td>B-2<td><button id=ship onclick="did('ship B-2')">Ship</button></table>
<a id=export href=/export download=rows.csv>Export</a>"""


@pytest.mark.long
def test_widgets_are_recorded_and_replayed(site, hands, routine):
    serve(site, widgets=WIDGETS)
    site.route("/did", "done")
    site.route("/export", Response("a,b", type="text/csv"))
    hands.record(site.origin + "/widgets", "/widgets")
    hands.fill("city", "Leeds")
    hands.click("first")
    wait_until(lambda: "first" not in hands.state()["boxes"])
    hands.click("express")
    hands.click("level")
    hands.move_to("more")
    hands.click("copy")
    hands.move_to("file")
    hands.do("click", 3)
    hands.click("host")
    hands.click("ship")
    hands.click("export")
    wait_until(lambda: hands.steps()[-1].get("download"))
    hands.stop()
    rest = ["express", "level 2", "copy", "menu", "shadow", "ship B-2"]
    assert bodies(site, "/did") == ["Leeds Central", *rest]
    hands.save(routine.name, {2: "city"})
    routine.run(city="York")
    assert bodies(site, "/did")[7:] == ["York Central", *rest]
    assert len(site.seen("/export")) == 2
