"""An imported recording runs, and so does each form of an export."""

import json
import subprocess

import pytest

from bridge.managed.discovery import find_browser
from tests.support.home import ROOT
from tests.support.recordings import at, change, click, down, lands, navigate, recording, up
from tests.support.site import Response

ODD = """O'Neil "x" {a} `${1}` \\ >> é"""
PASSWORD = "Xq7-z9-kettle"
FORM = """<h1>Send</h1><form method=post action=/send><label>Name <input id=who name=who></label>
<label for=size>Size</label> <select id=size name=size><option value=s>Small<option value=x2>Large</select>
<input type=checkbox id=gift name=gift><label for=gift>Gift</label><input id=plain name=plain>
<label>Password <input id=pw name=pw type=password></label><button id=go>Send</button></form>
<iframe src=/other></iframe><iframe src=/card></iframe><a id=terms href=/terms target=_blank>Terms</a>"""
TELLS = """<button id=tell onclick="fetch('/told', {method: 'POST', body: location.pathname})">Agree</button>"""


def run_playwright(home, file, env):
    (file.parent / "node_modules").symlink_to(ROOT / "node_modules")
    use = {"launchOptions": {"executablePath": str(find_browser("chrome", home.settings))}, "actionTimeout": 15_000}
    (file.parent / "playwright.config.mjs").write_text(f"export default {json.dumps({'use': use, 'timeout': 90_000})};")
    command = ["node", "node_modules/@playwright/test/cli.js", "test", "--reporter=line"]
    return subprocess.run(command, cwd=file.parent, env=home.env | env, capture_output=True, text=True, timeout=150)


@pytest.fixture
def run_export(agent, routine, tmp_path):
    def run_export(form, *values, **env):
        exported = agent.home.run("routine", "export", routine.name, "--as", form, *values)
        assert (exported.returncode, exported.stderr) == (0, "")
        file = tmp_path / {"js": "task.js", "py": "task.py", "playwright": "task.spec.mjs"}[form]
        file.write_text(exported.stdout, encoding="utf-8")
        ended = run_playwright(agent.home, file, env) if form == "playwright" else agent.home.run("run", file, env=env)
        assert ended.returncode == 0, exported.stdout + ended.stdout + ended.stderr
        return exported.stdout, ended.stdout

    return run_export


def forms_in(family):
    """Playwright has its own browser, so once is enough."""
    return ["js", "py", *["playwright"] * (family == "chrome")]


def test_a_page_shows_an_upload_by_its_name(agent, routine, site, tmp_path, run_export):
    for name in ("one.txt", "two.txt"):
        (tmp_path / name).write_text(name)
    agent.open(
        site.page("""<label>File <input type=file onchange="keep.textContent = `Keep ${files[0].name}`"></label>
        <button id=keep onclick="fetch('/kept', {method: 'POST', body: textContent})">None</button>""")
    )
    site.route("/kept", "")
    agent.call("upload", name="File", files=[str(tmp_path / "one.txt")], until={"text": "Keep one.txt"})
    agent.call("click", name="Keep one.txt")
    assert 'step 3 name "Keep {file.name}"' in routine.save(file=str(tmp_path / "one.txt"))
    routine.run(file=str(tmp_path / "two.txt"))
    for form in ("js", "py"):
        run_export(form, f"file={tmp_path / 'two.txt'}")
    assert [request.body for request in site.seen("/kept")] == [b"Keep one.txt", *[b"Keep two.txt"] * 3]


def test_an_export_finds_an_item_of_a_list_that_gives_a_role_only_to_its_first(agent, routine, site, run_export):
    site.route("/told", "")
    agent.open(
        site.page("""<h1>ferry (1)</h1><main onclick="fetch('/told', {method: 'POST', body: event.target.textContent})">
        <p><span class=item role=button><span>buoy</span></span><p><span class=item><b>ferry (1)</b> boat</span>
        <p><span class=item>ferry 1</span><p><span class=item> <span>ferry (1)</span> </span>""")
    )
    agent.call("click", name="buoy")
    routine.save(folder="buoy")
    forms = forms_in(agent.family)
    for form in forms:
        run_export(form, "folder=ferry (1)")
    run_export("js", "folder=buoy")
    assert [request.body for request in site.seen("/told")] == [b"buoy", *[b"ferry (1)"] * len(forms), b"buoy"]


def test_an_export_sends_a_form_that_ends_in_a_textarea(agent, routine, site, run_export):
    site.route("/send", "<p>Thank you")
    agent.open(
        site.page("<form method=post action=/send><textarea aria-label=Note name=note></textarea><button>Go</button>")
    )
    agent.call("fill_form", fields=[{"name": "Note", "value": "first"}], submit=True)
    routine.save(note="first")
    forms = forms_in(agent.family)
    for form in forms:
        run_export(form, f"note={form}")
    assert [request.form["note"] for request in site.seen("/send")] == ["first", *forms]


def test_an_export_works_a_custom_select_and_an_editor_that_is_known_by_its_text(agent, routine, site, run_export):
    site.route("/told", "")
    agent.open(
        site.page("""<p contenteditable role=textbox>first</p><p contenteditable role=textbox>second</p>
        <div contenteditable role=textbox>second draft</div>
        <button id=size role=combobox aria-label=Size aria-expanded=false onclick="show(true)">None</button>
        <ul id=list role=listbox hidden onclick="size.textContent = event.target.textContent; show(false)">
        <li role=option>S<li role=option>L</ul><script>show = (open) => { list.hidden = !open; size.ariaExpanded = open; }</script>
        <button onclick="fetch('/told', {method: 'POST', body: [...document.querySelectorAll('p, #size')].map((one) => one.textContent)})">Send</button>""")
    )
    agent.call("fill", selector="p:first-of-type", text="new")
    agent.call("select", name="Size", labels=["S"])
    agent.call("click", name="Send")
    routine.save(old="first", size="S")
    forms = forms_in(agent.family)
    for form in forms:
        run_export(form, "old=second", "size=L")
    assert [request.body for request in site.seen("/told")] == [b"new,second,S", *[b"first,new,L"] * len(forms)]


@pytest.mark.parametrize(
    ("field", "text"),
    [("<textarea></textarea>", "value"), ("<div contenteditable role=textbox></div>", "innerText")],
    ids=["field", "editor"],
)
def test_an_export_finds_a_field_that_is_known_by_its_value(agent, routine, site, run_export, field, text):
    site.route("/told", "")
    agent.open(
        site.page(f"""<main>{field * 3}</main><script>fields = [...document.querySelector("main").children];
        ["a.txt", "b.txt\\nold", "b.txt"].forEach((name, index) => fields[index].{text} = name)</script>
        <button onclick="fetch('/told', {{method: 'POST', body: fields.map((one) => one.{text}.trim())}})">Send</button>""")
    )
    agent.call("type", selector="main > :first-child", text="new", clear=True)
    agent.call("click", name="Send")
    routine.save(old="a.txt")
    forms = forms_in(agent.family)
    for form in forms:
        run_export(form, "old=b.txt")
    told = [request.body for request in site.seen("/told")]
    assert told == [b"new,b.txt\nold,b.txt", *[b"a.txt,b.txt\nold,new"] * len(forms)]


def test_selectors_as_the_recorder_writes_them_for_icons_and_generated_ids(agent, routine, site, tmp_path):
    url = site.page(r"""<meta charset=utf-8><style>i::before { content: "\f0c7" }</style>
    <body onclick="clicked.push(event.target.closest('[id]').id)"><script>clicked = []</script>
    <button id=save><i></i> Save</button><button id=bare><i></i></button><a id=next href="#">Next&nbsp;page <i></i></a>
    <button id=find aria-label=Find><svg width=9 height=9 role=img></svg></button><input id=":r4:">
    <label>Town <span>*</span><input id=town></label><input id=go type=submit value=Go>""")
    selectors = {
        "save": [["aria/\uf0c7 Save"], ["#old"]],
        "bare": [["aria/\uf0c7"], ["#bare"]],
        "next": [['aria/Next\xa0page \uf0c7[role="link"]'], ["#old"]],
        "find": [["aria/Find", 'aria/[role="image"]'], ["#find > svg"], ['xpath///*[@id="find"]/svg']],
        ":r4:": [['aria/[role="textbox"]'], [r"#\:r4\:"]],
        "town": [["aria/Town *"], ["#old"]],
        "go": [["aria/Go"], ["#old"]],
    }
    steps = [click({"selectors": chains}) for chains in selectors.values()]
    (tmp_path / "in.json").write_text(json.dumps(recording(navigate(url), *steps)))
    agent.home.run("routine", "import", tmp_path / "in.json", "--name", routine.name, check=True)
    assert "mended" not in routine.run()
    assert agent.evaluate("clicked") == list(selectors)


def test_a_recording_is_imported_and_runs_and_so_do_its_exports(agent, routine, site, tmp_path, run_export, cleanup):
    for path in ("/other", "/card", "/terms"):
        site.page(TELLS, path)
    site.route("/told", "")
    site.route("/send", Response("", 303, {"Location": "/sent/17"}))
    site.page("<p id=thanks>Thank you", "/sent/17")
    who, size, terms = at("Name", "who"), at("Size", "size"), site.origin + "/terms"
    steps = [
        navigate(site.page(FORM)),
        *[click(who), down("Shift"), change(who, "A"), up("Shift"), up("a"), change(who, "Ann")],
        *[click(size), change(size, "x2"), click(size), click(at("Gift", "gift"))],
        change({"selectors": ['xpath///*[@id="plain"]']}, "{plain}"),
        click(at("Agree", "tell"), frame=[1]),
        click(at("Terms", "terms")),
        click(at("Agree", "tell"), target=terms),
        change(at("Password", "pw", PASSWORD), PASSWORD),
        *[down("Enter", **lands(site.origin + "/sent/4")), up("Enter")],
        {"type": "waitForElement", **at("", "thanks")},
    ]
    (tmp_path / "in.json").write_text(json.dumps(recording(*steps)))
    agent.home.run("secret", "set", routine.name, "--site", "127.0.0.1", input=PASSWORD, check=True)
    cleanup.callback(agent.home.run, "secret", "remove", routine.name)
    options = ["--name", routine.name, "--param", "who=Ann", "--secret", routine.name]
    imported = agent.home.run("routine", "import", tmp_path / "in.json", *options)
    assert 'not carried: step 1, "setViewport"' in imported.stdout, imported.stderr
    assert PASSWORD not in routine.file.read_text() + imported.stdout

    def check_sent():
        (sent,) = site.seen("/send")
        assert sent.form == {"who": ODD, "size": "x2", "gift": "on", "plain": "{plain}", "pw": PASSWORD}
        assert [request.body for request in site.seen("/told")] == [b"/card", b"/terms"]
        site.requests.clear()

    routine.run(who=ODD)
    check_sent()
    for form in forms_in(agent.family):
        code, _ = run_export(form, f"who={ODD}", **{f"SECRET_{routine.name.replace('-', '_').upper()}": PASSWORD})
        assert PASSWORD not in code
        check_sent()


def test_a_saved_task_is_exported_with_its_row_dialog_and_output(agent, routine, orders, run_export, tmp_path):
    orders.asks = "Really ship"
    orders.ship(agent, "B-2")
    agent.call("dialog", action="accept")
    if agent.family == "firefox":
        agent.call("click", name="Ship", within="B-2")
    agent.call("read", selector="#said")
    routine.save(order="B-2", note="first")
    orders.orders = [f"{ODD}0", ODD, "B-2"]
    for form in forms_in(agent.family):
        orders.shipped.clear()
        code, printed = run_export(form, ROUTINE_ORDER=ODD, ROUTINE_NOTE="ring")
        assert orders.shipped == [[ODD, "ring"]]
        assert f"Shipped {ODD} as parcel" in printed, code
        assert 'byrole("button"' in code.lower().replace("_", "")

    orders.orders = ["A-10"]
    missed = agent.home.run("run", tmp_path / "task.js", env={"ROUTINE_ORDER": "A-1", "ROUTINE_NOTE": ""})
    assert "not_found" in missed.stderr and len(orders.shipped) == 1


CONTROLS = """<meta charset=utf-8><script>const tell = (body) => fetch("/told", {method: "POST", body})</script>
<div><div><b>Ann</b><button onclick="tell('ann')">Add</button></div><div><b>Bo</b><button onclick="tell('bo')">Add</button></div></div>
<fieldset><legend>Home</legend><input aria-label=City></fieldset>
<fieldset><legend>Work</legend><input aria-label=City onkeydown="event.key == 'Enter' && tell(value)"></fieldset>
<select aria-label=Size onchange="tell(value)"><option>S<option>L</select>
<label><input type=checkbox onchange="tell(checked)"> Gift</label>
<label>Photo <input type=file onchange="tell(files[0].name)"></label>
<button onclick="tell('inbox')">Inbox (COUNT)</button><iframe src=/card></iframe>
<p draggable=true>Tea</p><p ondragover="event.preventDefault()" ondrop="tell('dropped')">Basket</p>"""


@pytest.mark.long
@pytest.mark.timeout(400)
def test_each_kind_of_control_is_exported(agent, routine, site, run_export, tmp_path):
    site.page(TELLS, "/card")
    site.route("/told", "")
    (tmp_path / "me.png").write_text("me")
    agent.open(site.page(CONTROLS.replace("COUNT", "3"), "/controls"))
    agent.call("click", name="Add", within="Ann")
    agent.call("type", name="City", within="Work", text="Ulm", pressEnter=True)
    agent.call("select", name="Size", labels=["L"])
    agent.call("fill_form", fields=[{"name": "Gift", "value": True}])
    agent.call("upload", name="Photo", files=[str(tmp_path / "me.png")])
    agent.call("drag", name="Tea", toName="Basket")
    agent.call("click", name="Agree")
    agent.call("click", name="Inbox")
    routine.save(who="Ann")
    site.page(CONTROLS.replace("COUNT", "12"), "/controls")
    for form in forms_in(agent.family):
        site.requests.clear()
        code, _ = run_export(form, "who=Bo")
        told = [request.body.decode() for request in site.seen("/told")]
        assert told == ["bo", "Ulm", "L", "true", "me.png", "dropped", "/card", "inbox"], code


@pytest.mark.long
@pytest.mark.selects
@pytest.mark.parametrize("form", ["js", "py"])
def test_a_script_calls_the_tool_where_playwright_has_none_and_waits_for_the_person(
    agent, routine, site, run_export, form
):
    opening = {"tool": "open", "args": {"url": site.page("<h1>Hello</h1><a href=/next>Next</a>")}}
    routine.write(opening, {"tool": "snapshot"})
    assert 'heading "Hello"' in run_export(form)[1]

    asking = {"tool": "request_human", "args": {"message": "Sign it", "timeoutMs": 1500}}
    routine.write(opening, asking, {"tool": "click", "target": {"name": "Next"}})
    with pytest.raises(AssertionError, match="script_error"):
        run_export(form)
    assert not site.seen("/next")
