import re
import threading

import pytest
from PIL import Image, ImageChops, ImageGrab

from tests.support.agent import ref_of
from tests.support.site import Response
from tests.support.waiting import wait_until

RECORD = """<script>
window.clicks = [];
addEventListener("click", (event) => clicks.push(event.composedPath()[0].id));
</script>"""


@pytest.fixture(params=["auto", "dom"])
def click(request, agent):
    return lambda **target: agent.call("click", **target, inputMode=request.param)


def test_a_click_reports_what_changed_and_is_trusted_where_it_can_be(agent, site):
    page = agent.open(site.page("<button onclick='out.textContent = event.isTrusted'>Go</button><p id=out>"))
    trusted = agent.family == "chrome"
    assert agent.call("click", ref=str(ref_of(page, "Go"))).splitlines()[1:] == [f'+ "{str(trusted).lower()}"']
    assert agent.call("click", name="Go").splitlines()[1:] == ["no change yet"]
    if not trusted:
        assert agent.fails("click", name="Go", inputMode="trusted").startswith("unsupported:")


def test_buttons_counts_and_modifiers(agent, site, click):
    log = "for (const type of ['click', 'dblclick', 'auxclick', 'contextmenu']) b.addEventListener(type, e => seen.push(`${type} ${e.button} ${e.shiftKey}`))"
    agent.open(site.page(f"<button id=b>B</button><script>window.seen = []; {log}</script>"))
    click(name="B", clickCount=2)
    click(name="B", button="middle", modifiers=["shift"])
    click(name="B", button="right")
    seen = agent.evaluate("seen")
    assert seen[:4] == ["click 0 false", "click 0 false", "dblclick 0 false", "auxclick 1 true"]
    assert "contextmenu 2 false" in seen[4:]
    agent.evaluate("void (b.onclick = (event) => seen = event.ctrlKey || event.metaKey)")
    click(name="B", modifiers=["ControlOrMeta"])
    assert agent.evaluate("seen") is True


ORDINARY = {
    "nested scrollers under a sticky header": """<div style="position:fixed;top:0;height:60%;width:100%;background:#ccc;z-index:1"></div>
        <div style="height:2000px"></div><div style="height:200px;overflow:auto"><div style="height:900px"></div>
        <div style="width:200px;overflow:auto"><button id=t style="margin-left:900px">Target</button></div></div>
        <div style="height:2000px"></div>""",
    "a wrapped link": """<p style="width:30ch;font:16px monospace;line-height:3">aaaaaaaaaaaaaaaaaaaaaaaaa <a id=t href=#>Tar get</a> bbbbbbbbbb""",
    "a hidden checkbox with a label": """<input id=t type=checkbox style="position:absolute;opacity:0;left:-999px">
        <label for=t>I agree to <a href=# id=terms>all of these rather long terms</a> now</label>""",
    "a card with a button in its middle": """<div id=t onclick="" style="display:grid;place-items:center;width:200px;height:90px">Card
        <button id=delete style="position:absolute">Delete</button></div>""",
    "a css animation": """<style>@keyframes in {from {margin-left: 900px}}</style>
        <button id=t style="animation:in .6s" onclick="if (this.offsetLeft > 20) clicks.push('early')">Target</button>""",
    "a scripted animation": """<button id=t style="position:absolute;left:300px" onclick="if (x) clicks.push('early')">Target</button>
        <script>var x = 300; const move = setInterval(() => { t.style.left = `${x -= 5}px`; x || clearInterval(move) }, 10)</script>""",
    "one that is enabled late": "<button id=t disabled>Target</button><script>setTimeout(() => t.disabled = false, 400)</script>",
    "one that comes late": "<body><script>setTimeout(() => document.body.innerHTML = '<button id=t>Target</button>', 400)</script>",
}


@pytest.mark.parametrize("case", ORDINARY)
def test_awkward_targets_get_exactly_one_click(agent, site, click, case):
    agent.open(site.page(RECORD + ORDINARY[case]))
    click(selector="#t")
    assert [name for name in agent.evaluate("clicks") if name] == ["t"]


def test_a_closed_shadow_root(agent, site, click):
    script = """const root = host.attachShadow({mode: "closed"}); root.innerHTML = "<button><slot></slot></button>";
        root.firstChild.onclick = () => window.count = (window.count ?? 0) + 1"""
    page = agent.open(site.page(f"<div id=host>Inside</div><script>{script}</script>"))
    click(ref=ref_of(page, "Inside"))
    click(selector="#host >>> button")
    assert agent.evaluate("count") == 2


def test_what_cannot_be_clicked_says_why_and_is_not_clicked(agent, site):
    page = agent.open(
        site.page(f"""{RECORD}<button id=under>Under</button>
        <button id=cover style="position:fixed;top:0;left:0;width:200px;height:50px">Cookie banner</button>
        <p style="margin-top:90px"><button disabled>Off</button><button id=unseen hidden>Unseen</button>
        <button>Twin</button><button>Twin</button><button id=gone>Gone</button>""")
    )
    agent.evaluate("gone.remove()")

    def error(**target):
        return agent.fails("click", timeoutMs=1000, **target)

    covered = error(name="Under")
    assert covered.startswith("covered:")
    assert f'[{ref_of(page, "Cookie banner")}] button "Cookie banner"' in covered
    assert error(name="Off").startswith("disabled:")
    assert re.match("not_visible: .*`hover`", error(selector="#unseen"))
    assert error(name="Nobody").startswith("not_found:")
    assert error(selector="#nobody").startswith("not_found:")
    assert error(ref=ref_of(page, "Gone")).startswith("stale_ref:")
    assert error(ref=99999).startswith("stale_ref:")
    assert error(selector="a[").startswith("invalid_argument:")
    assert error(x=-5, y=5).startswith("invalid_argument:")
    assert error(ref=1, name="Twin").startswith("invalid_argument:")
    twins = error(name="Twin")
    assert twins.startswith("ambiguous_target:")
    assert twins.count('] button "Twin"') == 2
    agent.evaluate("cover.remove()")
    assert agent.evaluate("new Promise(done => setTimeout(() => done(clicks), 200))") == []


@pytest.mark.parametrize("mode", ["auto", "dom"])
def test_a_cover_that_appears_as_the_pointer_arrives_is_not_clicked(agent, site, mode):
    cover = "<div id=cover hidden style='position:fixed;inset:0'>Offer</div>"
    agent.open(site.page(f"{RECORD}<button id=t onpointerover='cover.hidden = false'>Buy</button>{cover}"))
    assert agent.fails("click", name="Buy", inputMode=mode, timeoutMs=1500).startswith("covered:")
    assert agent.evaluate("clicks") == []


def test_a_click_that_timed_out_in_a_busy_page_does_not_happen_later(agent, site):
    agent.open(site.page(f"{RECORD}<button id=t>Pay</button>"))
    agent.evaluate(
        "setTimeout(() => { const end = Date.now() + 2500; navigator.sendBeacon('/busy'); while (Date.now() < end); }, 50)"
    )
    wait_until(lambda: site.seen("/busy"))
    result = agent.result("click", name="Pay", timeoutMs=500)
    assert agent.evaluate("new Promise(done => setTimeout(() => done(clicks), 100))") == (
        [] if result.is_error else ["t"]
    )


def test_frames_of_any_origin_by_ref_name_point_and_selector(agent, site, click):
    site.route("/hit", "")
    button = "<body style=margin:0><button id=b style='width:100px;height:40px' onclick=\"fetch('/hit'); this.textContent += '!'\">Deep</button>"
    middle = site.other.page(
        f"<div style=height:700px></div><iframe src='{site.page(button)}' style='border:9px solid'></iframe>"
    )
    page = agent.open(
        site.page(f"<div style=height:1500px></div><iframe src='{middle}' width=500 height=300></iframe>"),
        waitUntil="load",
    )
    assert '"Deep!"' in click(ref=ref_of(page, "Deep"))
    click(name="Deep!")
    click(selector="iframe >>> iframe >>> #b")
    frames = agent.json("tabs", action="frames")
    click(selector="#b", frameId=next(f["frameId"] for f in frames if f.get("parentFrameId")))
    corner = "(({x, y}) => [x, y])(document.querySelector('iframe').getBoundingClientRect())"
    outer = agent.evaluate(corner)
    inner = agent.evaluate(corner, frameId=next(f["frameId"] for f in frames if f.get("parentFrameId") == 0))
    click(x=outer[0] + inner[0] + 50, y=outer[1] + inner[1] + 30)
    wait_until(lambda: len(site.seen("/hit")) == 5)
    agent.evaluate("document.body.insertAdjacentHTML('beforeend', '<div style=\"position:fixed;inset:0\">Veil</div>')")
    assert "Veil" in agent.fails("click", ref=ref_of(page, "Deep"), timeoutMs=1000)
    assert len(site.seen("/hit")) == 5


def test_a_click_waits_for_its_navigation_also_in_a_frame(agent, site, click):
    site.route("/save", lambda request: Response(f"<p>Saved {request.form['a']}", status=201))
    form = "<form method=post action=/save><input type=hidden name=a value={0}><button>Send {0}</button></form>"
    agent.open(
        site.page(f"{form.format('top')}<iframe src='{site.page(form.format('inner'))}'></iframe>"), waitUntil="load"
    )
    assert '"Saved inner"' in click(name="Send inner")
    result = click(name="Send top")
    assert f"navigated to {site.origin}/save (HTTP 201)" in result
    assert '"Saved top"' in result
    assert len(site.seen("/save")) == 2


@pytest.mark.parametrize(
    "send",
    [
        "fetch('/data').then(r => r.text()).then(show)",
        "x = new XMLHttpRequest; x.open('GET', '/data'); x.onload = () => show(x.response); x.send()",
    ],
    ids=["fetch", "xhr"],
)
def test_a_click_waits_briefly_for_its_requests(agent, site, send):
    site.route("/data", "Loaded")
    site.route("/never", lambda _: site.closing.wait() and "")
    agent.open(
        site.page(f"""<button onclick="{send}">Load</button><button onclick="fetch('/never')">Poll</button>
        <p id=out></p><script>const show = (text) => out.textContent = text</script>""")
    )
    assert '+ "Loaded"' in agent.call("click", name="Load")
    assert "still in flight" in agent.call("click", name="Poll")


def test_a_link_to_a_new_tab_opens_it_behind_and_it_is_ours(agent, site, click):
    other = site.page("<p>Second tab", path="/second")
    agent.open(site.page(f"<a href='{other}' target=_blank>Open</a>"))
    (line,) = [line for line in click(name="Open").splitlines() if line.startswith("new tab")]
    tab_id = int(line.split()[2])
    assert {"tabId": tab_id, "owner": "you", "active": False}.items() <= next(
        t for t in agent.json("tabs") if t["tabId"] == tab_id
    ).items()
    assert "Second tab" in agent.call("wait", text="Second tab", tabId=tab_id) + agent.call("snapshot")
    assert len(site.seen("/second")) == 1


@pytest.mark.only("chrome")
@pytest.mark.parametrize("features", ["", "width=300,height=300"])
def test_the_selection_is_given_back_after_a_popup(agent, site, person, environment, features):
    agent.open(site.page(f"<button onclick=\"open('{site.page('<p>Popup')}', 'w', '{features}')\">Pop</button>"))
    assert "new tab" in agent.call("click", name="Pop")
    window = person.api("tabs.get", environment.browser.user_tab)["windowId"]
    wait_until(
        lambda: (
            environment.browser.user_tab in person.selected() and person.api("windows.getLastFocused")["id"] == window
        )
    )


def test_hover_opens_a_css_menu(agent, site):
    agent.open(
        site.page(
            "<style>ul {display:none} nav:hover ul {display:block}</style><nav><span>Menu</span><ul><li><a href=#>Item</a></ul></nav>"
        )
    )
    assert 'link "Item"' in agent.call("hover", name="Menu")


@pytest.mark.only("chrome")
def test_a_minimised_window_still_takes_trusted_input(agent, site, person, cleanup):
    window = cleanup.enter_context(person.minimising())
    agent.open(site.page("<button onclick='window.real = event.isTrusted'>Go</button>"))
    agent.call("click", name="Go")
    assert agent.evaluate("real") is True
    assert agent.image("screenshot")[1]
    assert person.api("windows.get", window)["state"] == "minimized"


@pytest.mark.timeout(900)
@pytest.mark.parametrize("count", [50, pytest.param(500, marks=pytest.mark.long)])
def test_every_click_after_a_navigation_or_a_scroll_arrives_once(agent, site, count):
    def button(name):
        return f"<button style='margin:1200px 0' onclick=\"fetch('/hit?{name}=' + (window.n = (window.n ?? 0) + 1), {{keepalive: true}})\">{name}</button>"

    frame = site.other.page(button("inner"))
    url = site.page(f"{button('top')}<iframe src='{frame}'></iframe><div style=height:1500px></div>")
    agent.open(url)
    for number in range(count):
        if number % 2:
            agent.call("navigate", url=f"{url}?{number}")
        else:
            agent.evaluate(f"scrollTo(0, {number * 397 % 4000})")
        agent.call("click", name="inner" if number % 5 == 0 else "top")
    wait_until(lambda: len(site.seen("/hit")) + len(site.other.seen("/hit")) >= count)
    assert (len(site.seen("/hit")), len(site.other.seen("/hit"))) == (count * 4 // 5, count // 5)


def test_a_click_that_failed_leaves_later_input_alone(agent, site):
    site.other.route("/sent", "Sent")
    frame = site.other.page("<form action=/sent><input name=q aria-label=Query><button>Send</button></form>")
    agent.open(
        site.page(f"<iframe src='{frame}'></iframe><div id=veil style='position:fixed;inset:0'>Veil</div>"),
        waitUntil="load",
    )
    assert agent.fails("click", name="Send").startswith("covered:")
    agent.evaluate("veil.remove()")
    agent.call("type", name="Query", text="a", pressEnter=True)
    assert [request.query for request in wait_until(lambda: site.other.seen("/sent"))] == [{"q": "a"}]


def test_the_person_can_switch_the_cursor_off(agent, site, person):
    drawn = "document.querySelectorAll('browser-bridge-cursor').length"
    agent.open(site.page("<button>Go</button>"))
    agent.call("click", name="Go")
    wait_until(lambda: agent.evaluate(drawn) == 1)
    person.set(cursor=False)
    agent.call("navigate", action="reload")
    agent.call("click", name="Go")
    assert agent.evaluate(drawn) == 0


@pytest.mark.selects
def test_the_person_sees_the_cursor_and_the_outline_in_a_selected_tab(agent, site, display):
    agent.open(site.page('<body bgcolor="#00ff00"><p style="margin:100px;width:400px;height:200px">Target</p>'))
    agent.call("focus")

    def width_of_the_blue():
        agent.call("hover", selector="p")
        screen = ImageGrab.grab(xdisplay=display.name)
        page = screen.crop(box_of(screen, (0, 255, 0)) or (0, 0, 1, 1))
        left, _, right, _ = box_of(page, (0x1A, 0x73, 0xE8)) or (0, 0, 0, 0)
        return right - left

    wait_until(lambda: 400 < width_of_the_blue() < 410)


def box_of(image, colour):
    differing = ImageChops.difference(image, Image.new("RGB", image.size, colour)).convert("L")
    return differing.point(lambda level: 255 * (level == 0)).getbbox()


@pytest.mark.only("chrome")
def test_the_first_click_reaches_a_page_that_has_shown_nothing_yet(agent, site):
    agent.open(site.page("<p>Before"))
    for _ in range(8):
        page = '<div style="height:50px" onclick="clicks++"></div><script>clicks = 0</script>'
        agent.call("navigate", url=site.page(page))
        agent.call("click", selector="div")
        assert agent.evaluate("clicks") == 1


def test_a_list_that_closes_on_the_press_lets_no_click_through(agent, site, click):
    option = '<div onmousedown="clicks.push(`chosen`); this.remove()" style="position:fixed;inset:0;background:#fff">Paris</div>'
    agent.open(site.page(f"{RECORD}<button id=under style='width:100vw;height:100vh'>Delete</button>{option}"))
    assert "before a click event could follow" in click(name="Paris")
    assert [name for name in agent.evaluate("clicks") if name] == ["chosen"]


@pytest.mark.parametrize("height", [60, 3000])
def test_a_button_that_its_own_press_pushes_away_is_clicked_once(agent, site, click, height):
    agent.open(
        site.page(f"""<form onsubmit="sent++; return false"><input onblur="hint.hidden = false">
        <div id=hint hidden style="height:{height}px">Looks good</div><button>Send</button></form><script>sent = 0</script>""")
    )
    agent.call("fill", selector="input", text="a")
    assert "could follow" not in click(name="Send")
    assert agent.evaluate("sent") == 1


def test_a_menu_that_opens_on_the_press_gets_no_second_input(agent, site, click):
    menu = "<div id=menu hidden style='position:fixed;inset:0'>Menu</div>"
    agent.open(site.page(f"{RECORD}<button id=t onpointerdown='menu.hidden = false'>Open</button>{menu}"))
    assert "before a click event could follow" in click(name="Open")
    assert [name for name in agent.evaluate("clicks") if name] == []


@pytest.mark.only("chrome")
def test_a_press_whose_page_left_before_the_release_is_no_click(agent, site):
    leave = f"document.open(); location = '{site.page('Next')}'"
    agent.open(site.page(f"""<button onpointerdown="{leave}" onclick="navigator.sendBeacon('/did')">Go</button>"""))
    assert "between the press and the release. The action may have happened" in agent.fails("click", name="Go")
    assert not site.seen("/did")


@pytest.mark.only("chrome")
def test_a_press_whose_frame_left_before_the_release_is_no_click(agent, site):
    inner = site.page("""<button onpointerdown="frameElement.remove()" onclick="top.did = 1">Go</button>""")
    agent.open(site.page(f"<iframe src='{inner}'></iframe>"))
    assert "between the press and the release" in agent.fails("click", name="Go")
    assert agent.evaluate("'did' in window") is False


def test_a_click_that_removes_its_own_frame_is_a_click(agent, site):
    inner = site.page("""<button onclick="top.did = 1; frameElement.remove()">Close</button>""")
    agent.open(site.page(f"<iframe src='{inner}'></iframe>"))
    agent.call("click", name="Close")
    assert agent.evaluate("did") == 1


def test_a_name_is_found_in_another_sites_frame_that_was_just_added(agent, site):
    inner = site.other.page("""<button onclick="fetch('/paid')">Pay</button>""")
    agent.open(site.page("<body>"))
    # Several times, because a background tab's rare layout can come by chance.
    for count in range(1, 6):
        agent.evaluate(f"""new Promise((loaded) => document.body.replaceChildren(
            Object.assign(document.createElement('iframe'), {{src: '{inner}', onload: () => loaded()}})))""")
        agent.call("click", name="Pay")
        wait_until(lambda count=count: len(site.other.seen("/paid")) == count)


@pytest.mark.parametrize("count", [1, 2])
def test_a_press_that_itself_navigates_is_a_click(agent, site, count):
    following = site.page("Next")
    agent.open(site.page(f"""<button onmousedown="location = '{following}'">Go</button>"""))
    assert f"navigated to {following}" in agent.call("click", name="Go", clickCount=count)
    assert agent.evaluate("location.href") == following


def test_part_of_a_buttons_text_is_not_its_name(agent, site):
    agent.open(site.page(f"{RECORD}<button id=all>Delete <b>all</b></button><button id=one hidden>Delete</button>"))
    assert agent.fails("click", name="Delete", timeoutMs=1000).startswith("not_visible:")
    agent.evaluate("one.hidden = false")
    agent.call("click", name="Delete")
    assert agent.evaluate("clicks") == ["one"]


def test_a_link_in_an_editor_is_not_followed_and_one_to_a_named_window_is(agent, site, click):
    other = site.page("<p>Help", path="/help")
    agent.open(
        site.page(f"""<div contenteditable><a href="{other}?edited" target=_blank>Edited</a></div>
        <a href="{other}" target=help>Help</a><iframe name=advert></iframe>""")
    )
    assert "new tab" not in click(name="Edited")
    assert "new tab" in click(name="Help")
    assert [request.query for request in wait_until(lambda: site.seen("/help"))] == [{}]


def test_a_click_waits_for_the_frame_that_the_one_before_has_set_loading(agent, site):
    site.route("/preview", lambda _: threading.Event().wait(1) or "<p>Letter")
    agent.open(
        site.page("""<button onclick="busy = true; preview.src = '/preview'">Open</button>
        <button onclick="deleted = !busy">Delete</button><iframe id=preview onload="busy = false"></iframe>""")
    )
    assert "a frame in the page has gone to another page" in agent.call("click", name="Open", until={"js": "busy"})
    agent.call("click", name="Delete")
    assert agent.evaluate("deleted") is True


def test_an_open_tree_item_is_pressed_on_its_own_row(agent, site):
    children = "".join(f"<li role=treeitem>Child {number}" for number in range(9))
    page = agent.open(
        site.page(f"""<ul role=tree onclick="pressed = event.target.id">
        <li id=sales role=treeitem aria-label=Sales aria-expanded=true>Sales<ul role=group>{children}</ul></ul>""")
    )
    agent.call("click", ref=ref_of(page, '"Sales"'))
    assert agent.evaluate("pressed") == "sales"


def test_a_state_that_only_a_class_shows_is_noted(agent, site):
    agent.open(
        site.page("""<div id=row><button onclick="row.classList.toggle('marked')">Star</button></div>
        <button onclick="classList.add('is-focused')">Nothing</button>""")
    )
    assert 'classes: +"marked"' in agent.call("click", name="Star")
    assert 'classes: -"marked"' in agent.call("click", name="Star")
    assert "classes" not in agent.call("click", name="Nothing")


def test_a_state_that_only_a_picture_shows_is_noted(agent, site):
    agent.open(site.page("""<img src=draft.png?1 alt=Draft width=20 height=20 onclick="src = 'published.png?2'">"""))
    assert '+"published.png" -"draft.png"' in agent.call("click", name="Draft")


def test_a_dialog_that_is_open_though_aria_hidden_has_the_target(agent, site):
    agent.open(
        site.page("""<button>Delete</button><div role=dialog aria-hidden=true style="position: fixed; inset: 0">
        <button onclick="window.confirmed = true">Delete</button></div>""")
    )
    agent.call("click", name="Delete")
    assert agent.evaluate("confirmed")


def test_a_box_that_an_empty_label_draws_can_be_clicked(agent, site):
    page = agent.open(
        site.page("""<style>label { display: block; position: relative; width: 25px }
        label::before { content: ""; position: absolute; width: 16px; height: 16px; border: 1px solid }</style>
        <input type=radio id=r hidden><label for=r></label>""")
    )
    agent.call("click", ref=ref_of(page, "radio"))
    assert agent.evaluate("r.checked")
