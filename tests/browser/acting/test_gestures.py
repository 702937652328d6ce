import pytest

from tests.support.agent import ref_of
from tests.support.waiting import wait_until

modes = pytest.mark.parametrize("mode", ["auto", "dom"])
PANE = '<div id=pane style="height:{}; overflow:auto"><div style="height:5000px; width:5000px">Text</div></div>'


@modes
def test_scroll_moves_the_page_and_reports_the_end(agent, site, mode):
    agent.open(site.page(f'<body style="height:3000px">{PANE.format("90vh")}<p id=far style="margin-top:900px">Far'))
    assert "y=300 of" in agent.call("scroll", direction="down", amount=300, inputMode=mode)
    assert agent.evaluate("[scrollY, pane.scrollTop]") == [300, 0]
    assert "at the bottom" in agent.call("scroll", to="bottom", inputMode=mode)
    assert "did not move" in agent.call("scroll", inputMode=mode)
    assert "at the top" in agent.call("scroll", to="top", inputMode=mode)
    agent.call("scroll", selector="#far", to="element", inputMode=mode)
    assert agent.evaluate("far.getBoundingClientRect().bottom < innerHeight")


@pytest.mark.parametrize("field", ["<input id=field>", "<p id=field contenteditable>Old</p>"])
@pytest.mark.parametrize(("tool", "minimised"), [("scroll", False), ("click", False), ("scroll", True)])
def test_an_earlier_edit_does_not_undo_a_scroll(agent, site, person, cleanup, field, tool, minimised):
    page = f'{field}<button id=far style="margin-top: 3000px; display: block">Far</button>'
    agent.open(site.page(f"{page}<script>drawn = false; onscroll = (event) => drawn ||= event.isTrusted</script>"))
    if minimised:
        cleanup.enter_context(person.minimising())
    agent.call("fill", selector="#field", text="new", inputMode="dom")
    where = {"amount": 2000} if tool == "scroll" else {"selector": "#far"}
    agent.call(tool, inputMode="dom", timeoutMs=30_000, **where)
    # The browser's own scroll event comes with its next frame.
    wait_until(lambda: agent.evaluate("drawn"))
    assert agent.evaluate("scrollY") >= 2000


def test_an_earlier_edit_does_not_undo_the_scroll_to_a_frame(agent, site):
    frame = '<iframe srcdoc="<button>Far</button>" style="margin-top: 3000px; display: block"></iframe>'
    script = "<script>drawn = false; onscroll = (event) => drawn ||= event.isTrusted</script>"
    far = ref_of(agent.open(site.page(f"<input>{frame}{script}"), waitUntil="load"), "Far")
    agent.call("fill", selector="input", text="new", inputMode="dom")
    agent.call("click", ref=far, inputMode="dom")
    wait_until(lambda: agent.evaluate("drawn"))
    assert agent.evaluate("scrollY") >= 2000


@modes
def test_scroll_finds_the_pane_of_an_app(agent, site, mode):
    agent.open(site.page(f'<body style="margin:0">{PANE.format("100vh")}'))
    agent.call("scroll", pages=1, inputMode=mode)
    agent.call("scroll", selector="#pane", direction="right", amount=120, inputMode=mode)
    assert agent.evaluate("[pane.scrollTop - pane.clientHeight, pane.scrollLeft]") == [0, 120]


@modes
def test_a_map_gets_the_wheel(agent, site, mode):
    agent.open(
        site.page("""<body style="height:3000px"><canvas id=map></canvas><script>turns = [];
        map.addEventListener("wheel", (event) => { event.preventDefault(); turns.push(event.deltaY); });</script>""")
    )
    assert "handled the wheel" in agent.call("scroll", selector="#map", direction="up", amount=120, inputMode=mode)
    assert agent.evaluate("[turns, scrollY]") == [[-120], 0]


def test_scrolling_a_frame_of_another_origin(agent, site):
    inner = site.other.page('<body style="height:3000px" onscroll="parent.postMessage(scrollY, `*`)">')
    agent.open(
        site.page(f'<iframe src="{inner}"></iframe><script>seen = []; onmessage = (e) => seen.push(e.data)</script>'),
        waitUntil="load",
    )
    agent.call("scroll", selector="iframe", amount=200)
    wait_until(lambda: 200 in agent.evaluate("seen"))


@modes
def test_html5_drag_to_a_target_out_of_view(agent, site, mode):
    agent.open(
        site.page("""<p id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'ace')">Card</p>
        <p id=bin style="margin-top:3000px" ondragover="return false"
           ondrop="drops.push(event.dataTransfer.getData('text/plain')); return false">Bin</p>
        <p id=wall>Wall</p><script>drops = []</script>""")
    )
    agent.call("drag", selector="#card", toSelector="#bin", inputMode=mode)
    assert agent.fails("drag", selector="#card", toSelector="#wall", inputMode=mode).startswith("value_rejected")
    assert agent.evaluate("drops") == ["ace"]


@pytest.mark.parametrize("debugger", [True, False])
def test_pointer_drag_with_capture(agent, person, site, debugger):
    person.set(trustedInput=debugger)
    agent.open(
        site.page("""<div id=knob style="position:fixed; left:0; top:0; width:40px; height:40px"></div><script>
        moves = 0; knob.onpointerdown = (event) => knob.setPointerCapture(event.pointerId);
        knob.onpointermove = (event) => moves += event.buttons && knob.hasPointerCapture(event.pointerId);
        knob.onpointerup = (event) => end = [event.clientX, event.clientY];</script>""")
    )
    agent.call("drag", x=20, y=20, toX=300, toY=200)
    assert agent.evaluate("[end, moves > 3]") == [[300, 200], True]


@modes
def test_dragging_a_native_slider(agent, site, mode):
    agent.open(site.page('<input id=f type=range style="position:fixed; left:0; top:0; width:200px; margin:0">'))
    agent.call("drag", selector="#f", toX=300, toY=10, inputMode=mode)
    assert agent.evaluate("f.value") == "100"


@modes
def test_hover_opens_a_css_menu(agent, site, mode):
    agent.open(
        site.page("""<style>ul { display: none } @media screen { .md\\:hover:hover > ul { display: block } }</style>
        <nav class="md:hover">Menu<ul><li onclick="chosen = true">Item</ul></nav><p>Elsewhere""")
    )
    agent.call("hover", selector="nav", inputMode=mode)
    agent.call("click", selector="li", inputMode=mode)
    agent.call("hover", selector="p", inputMode=mode)
    assert agent.evaluate("[chosen, document.querySelector('ul').checkVisibility()]") == [True, False]


def test_hover_rules_from_another_origin(agent, site):
    sheet = site.other.page("ul { display: none } @media screen { nav:hover ul { display: block } }", type="text/css")
    agent.open(site.page(f'<link rel=stylesheet href="{sheet}"><nav>Menu<ul><li>Item</ul></nav>'), waitUntil="load")
    agent.call("hover", selector="nav", inputMode="dom")
    assert agent.evaluate("document.querySelector('ul').checkVisibility()")


def test_the_cursor_shows_under_a_strict_policy_and_is_in_nobodys_way(agent, site):
    policy = "default-src 'none'; require-trusted-types-for 'script'"
    agent.open(site.page(f'<meta http-equiv=Content-Security-Policy content="{policy}"><input type=checkbox>'))
    before = agent.call("snapshot")
    agent.call("click", selector="input")
    wait_until(lambda: agent.evaluate("document.querySelector('browser-bridge-cursor')?.shadowRoot === null"))
    agent.call("click", selector="input")
    assert agent.call("snapshot").replace(" focused", "") == before


@pytest.mark.only("chrome")
def test_a_dialog_on_picking_up_is_no_drag(agent, site):
    agent.open(site.page('<p id=a onmousedown="alert(1)">Card</p><p id=b>Column</p>'))
    assert agent.fails("drag", selector="#a", toSelector="#b").startswith("dialog_open:")


@modes
@pytest.mark.parametrize("pane", [True, False])
def test_scrolling_over_the_same_item_goes_on(agent, site, mode, pane):
    items = '<p id=first>First</p><div style="height:9000px"></div>'
    agent.open(site.page(f'<div id=pane style="height:300px;overflow:auto">{items}</div>' if pane else items))
    for turns in (1, 2, 3):
        agent.call("scroll", selector="#first", amount=700, inputMode=mode)
        assert agent.evaluate("window.pane?.scrollTop ?? scrollY") == 700 * turns


def test_a_zone_that_sets_no_effect_refuses_the_drop(agent, site):
    agent.open(
        site.page("""<div id=card draggable=true ondragstart="event.dataTransfer.setData('text', 'a')">Card</div>
        <div id=zone style="height:200px" ondrop="this.append(card)"
         ondragover="event.preventDefault(); event.dataTransfer.dropEffect = 'none'">Locked</div>""")
    )
    assert agent.fails("drag", selector="#card", toSelector="#zone").startswith("value_rejected:")
    assert agent.evaluate("zone.contains(card)") is False


def test_a_drop_zone_that_gets_ready_late_takes_the_drop(agent, site):
    agent.open(
        site.page("""<p id=card draggable=true ondragstart="setTimeout(() => ready = true, 700)">Card</p>
        <p id=zone style="height: 80px" ondragover="return !window.ready" ondrop="dropped = true">Zone</p>""")
    )
    agent.call("drag", selector="#card", toSelector="#zone")
    assert agent.evaluate("window.dropped") is True


def test_a_row_that_is_sorted_by_its_handle_needs_no_drop(agent, site):
    rows = "".join(
        f"<li id={name} draggable=true style='height: 30px'><b id={name}-handle>::</b> {name}" for name in "abc"
    )
    agent.open(
        site.page(f"""<ul id=list ondragstart="window.dragged = event.target"
        ondragenter="const row = event.target.closest('li'); if (row && row != dragged) row.before(dragged)">{rows}</ul>""")
    )
    agent.call("drag", selector="#c-handle", toSelector="#a-handle")
    assert agent.evaluate("[...list.children].map((row) => row.id)") == ["c", "a", "b"]


def test_a_copy_that_glides_back_is_no_move(agent, site):
    agent.open(
        site.page("""<p id=item style="user-select: none">Gallery</p><p id=goal style="margin-top: 200px">About</p><script>
        const copy = Object.assign(document.createElement("p"), {textContent: "Gallery copy"});
        const place = (top) => { copy.style = `position: absolute; pointer-events: none; top: ${top}px` };
        item.onmousedown = () => document.body.append(copy);
        onmousemove = ({clientY}) => place(clientY);
        onmouseup = async () => {
          for (let top = 200; top > 0; top -= 10) await new Promise((resolve) => setTimeout(resolve, 13, place(top)));
          copy.remove();
        }</script>""")
    )
    assert "copy" not in agent.call("drag", name="Gallery", toName="About")
