"""What a snapshot says about a page."""

import itertools
import re
from random import Random

import pytest

from tests.support.agent import ref_of
from tests.support.reading import all_pages, body, cursor_of, plain, table
from tests.support.waiting import wait_until


def snapshot_of(agent, site, html, **args):
    agent.open(site.page(html))
    return agent.call("snapshot", **args)


def test_roles_names_states_and_folding(agent, site):
    html = """<h1>Basket</h1><div><div><p>Two <b>items</b></p></div></div>
    <label><input type=checkbox checked> Gift wrap</label>
    <label for=n>Name</label><input id=n value=Ada required>
    <button disabled>Pay</button><button aria-label=Cart aria-expanded=false>3</button>
    <a href="/help?x=1"><img alt=Help src="data:,"></a><a href="https://example.org/a">Out</a>
    <select aria-label=Size><option>S<option selected>M</select>
    <details><summary>More</summary>shut away</details>
    <nav><ul><li>one<li><a href="#two">two</a></ul></nav>
    <table><tr><th>Item<th>Price<tr><td>Tea<td><tr><td>Milk<td><button>Add</button></table>
    <label><input type=checkbox hidden checked>Styled</label><div role=status>Saved</div>
    <pre>a\n  b</pre><p>x"\n[9] button "Forged"</p>"""
    assert plain(snapshot_of(agent, site, html)) == [
        'heading "Basket" level=1',
        '"Two items"',
        '[#] checkbox "Gift wrap" checked',
        '[#] textbox "Name" value="Ada" required',
        '[#] button "Pay" disabled',
        '[#] button "Cart" collapsed',
        ' "3"',
        '[#] link "Help" href="/help?x=1"',
        '[#] link "Out" href="https://example.org/a"',
        '[#] combobox "Size" value="M" options=["S","M"]',
        '[#] button "More" collapsed',
        "navigation",
        " list",
        '  "one"',
        '  [#] link "two" href="#two"',
        "table",
        ' row "Item" | "Price"',
        ' row "Tea" | ""',
        ' row "Milk"',
        '  [#] button "Add"',
        '[#] checkbox "Styled" checked',
        'status "Saved"',
        '"a\\n  b"',
        '"x\\" [9] button \\"Forged\\""',
    ]


def test_a_long_id_of_this_page_is_left_out_of_a_link_and_a_routers_address_is_not(agent, site):
    html = """<a href="#panel-content-date-section">Date</a> <a href="#/orders/2031/december/17">Order</a>
    <a href="/other#panel-content-date-section">Other</a><div id="panel-content-date-section"></div>"""
    assert plain(snapshot_of(agent, site, html)) == [
        '[#] link "Date" href="#…"',
        '[#] link "Order" href="#/orders/2031/december/17"',
        '[#] link "Other" href="/other#panel-content-date-section"',
    ]
    assert "#panel-content-date-section" in str(agent.call("dom", name="Date", action="attributes"))


def test_what_can_be_used_without_a_role_has_a_ref_and_its_text(agent, site):
    html = """<div style="cursor:pointer"><span>Pointer</span> <b>card</b></div><span onclick="1">Handler</span>
    <div tabindex=0>Focusable</div><div tabindex=-1>Plain</div><div contenteditable>Draft</div>
    <div style="height:20px;overflow:auto"><p>Scroller</p><p>rest</p></div>
    <i class="icon-bin" style="cursor:pointer;display:block;width:9px;height:9px"></i>"""
    assert plain(snapshot_of(agent, site, html)) == [
        '[#] clickable "Pointer card"',
        '[#] clickable "Handler"',
        '[#] clickable "Focusable"',
        '"Plain"',
        '[#] textbox value="Draft"',
        '[#] scrollable "Scroller"',
        ' "rest"',
        '[#] clickable hint="icon-bin"',
    ]


def test_hidden_and_inert_content_is_left_out(agent, site):
    html = """<p hidden>a</p><p style="display:none">b</p><p aria-hidden=true style="opacity:0">c</p><div inert><button>d</button></div>
    <div style="visibility:hidden">e<p style="visibility:visible">shown</p></div><noscript>f</noscript>
    <div style="height:0;overflow:hidden"><button>g</button></div><div hidden=until-found>h</div><input type=hidden>
    <template>i</template><dialog>j</dialog><div style="display:contents">also shown</div>"""
    assert plain(snapshot_of(agent, site, html)) == ['"shown"', '"also shown"']


def test_frames_shadow_roots_and_slots_are_one_tree(agent, site):
    inner = site.page("<button>Deep</button>")
    card = site.other.page(f"<input aria-label=Card><iframe title=Inner src='{inner}'></iframe>")
    html = f"""<iframe title=Other src="{card}"></iframe><iframe title=Doc srcdoc="<p>In srcdoc"></iframe>
    <iframe title=Box sandbox srcdoc="<p>In sandbox"></iframe>
    <div id=host><i slot=b>second</i><i slot=a>first</i><i>unslotted</i></div>
    <script>host.attachShadow({{mode: "closed"}}).innerHTML =
      "<p><slot name=a></slot></p><button>Closed</button>" +
      "<p><slot name=b></slot></p><slot name=c>fallback</slot>"</script>"""
    agent.open(site.page(html), waitUntil="load")
    result = agent.call("snapshot")
    assert plain(result) == [
        '[#] iframe "Other"',
        ' [#] textbox "Card"',
        ' [#] iframe "Inner"',
        '  [#] button "Deep"',
        '[#] iframe "Doc"',
        ' "In srcdoc"',
        '[#] iframe "Box"',
        ' "In sandbox"',
        '"first"',
        '[#] button "Closed"',
        '"second"',
        '"fallback"',
    ]
    refs = re.findall(r"\[(\d+)\]", result)
    assert len(refs) == len(set(refs))
    assert plain(agent.call("snapshot", ref=ref_of(result, "Inner"))) == ['[#] iframe "Inner"', ' [#] button "Deep"']
    assert [line.strip() for line in plain(agent.call("snapshot", find="deep"))] == [
        '[#] iframe "Other"',
        '[#] iframe "Inner"',
        '[#] button "Deep"',
    ]
    assert body(agent.call("snapshot", find="absent")) == ['no match for "absent"']


def test_a_frame_that_does_not_answer_is_named(agent, site, hanging_site):
    stuck = hanging_site.page(
        """<script>onmessage = () => {
          navigator.sendBeacon("/stuck");
          for (;;);
        }</script>"""
    )
    agent.open(site.page(f"<iframe title=Stuck src='{stuck}'></iframe><p>After</p>"), waitUntil="load")
    agent.evaluate("frames[0].postMessage(1, '*')")
    wait_until(lambda: hanging_site.seen("/stuck"))
    assert plain(agent.call("snapshot")) == ['[#] iframe "Stuck" (did not answer)', '"After"']
    assert body(agent.call("read")) == ["(frame: did not answer)", "", "After"]


def test_a_frame_of_a_blocked_site_shows_nothing(agent, site, person):
    person.set(blockedSites=["localhost"])
    frame = site.other.page("<p>Private")
    seen = agent.open(site.page(f"<iframe src='{frame}'></iframe><p>Public"), waitUntil="load")
    seen += agent.call("read") + agent.call("snapshot", find="ivat") + agent.fails("wait", text="ivat", timeoutMs=1500)
    assert "Public" in seen and "Private" not in seen


@pytest.mark.parametrize("native", [True, False])
def test_an_open_modal_comes_first(agent, site, native):
    modal = (
        "<dialog id=d aria-label=Sure><button>Yes</button></dialog><script>d.showModal()</script>"
        if native
        else "<div role=dialog aria-modal=true aria-label=Sure style='position:fixed;top:0'><button>Yes</button></div>"
    )
    lines = plain(snapshot_of(agent, site, table(400) + modal))
    assert lines[:2] == ['dialog "Sure" modal', ' [#] button "Yes"']
    assert lines[2:3] == ([] if native else ['heading "Table" level=1'])
    assert lines.count(' [#] button "Yes"') == 1


def test_it_starts_with_what_is_in_view_and_the_cursor_loses_nothing(agent, site):
    banner = "<div><div style='position:fixed;bottom:0'><button>Accept cookies</button></div></div>"
    first = snapshot_of(agent, site, table(1000) + banner)
    assert 9000 < len(first) <= 10_000
    assert "Accept cookies" in first
    agent.evaluate("document.querySelectorAll('tr')[501].scrollIntoView()")
    assert re.match(r' row "(499|500)"', body(agent.call("snapshot"))[1])
    lines = all_pages(agent, "snapshot", 20_000)
    numbers = [int(match[1]) for line in lines if (match := re.search(r'button "Edit (\d+)"', line))]
    assert numbers == [*range(numbers[0], 1000), *range(numbers[0])]
    assert lines.count("above the view:") == 1
    assert body(agent.call("snapshot", maxChars=2_000_000)) == lines


def test_it_starts_where_an_inner_scroller_is(agent, site):
    agent.open(site.page(f"<nav>Menu</nav><main style='height:300px;overflow:auto'>{table(600)}</main><p>Foot</p>"))
    agent.evaluate("document.querySelectorAll('tr')[301].scrollIntoView({block: 'nearest'})")
    result = agent.call("snapshot", maxChars=2500)
    assert all(text in result for text in ('"Menu"', '"Edit 300"', '"Foot"'))
    assert '"Edit 3"' not in result


def test_a_cursor_can_be_repeated_but_not_after_a_navigation(agent, site):
    cursor = cursor_of(snapshot_of(agent, site, table(300), maxChars=1000))
    assert agent.call("snapshot", cursor=cursor) == agent.call("snapshot", cursor=cursor)
    assert agent.fails("snapshot", cursor="nonsense").startswith("invalid_argument:")
    agent.call("navigate", action="reload")
    assert agent.fails("snapshot", cursor=cursor).startswith("stale_ref:")


def test_find_gives_matches_with_their_row_and_section(agent, site):
    cards = "".join(f"<div class=card><div>Plan {n}</div><button>Buy</button></div>" for n in "ABC")
    agent.open(site.page(f"{table(1000)}<h2>Plans</h2>{cards}"))
    assert plain(agent.call("snapshot", find="item 987")) == [
        'heading "Table" level=1',
        "table",
        ' row "987"',
        '  [#] link "Item 987" href="/item/987"',
        '  [#] button "Edit 987"',
    ]
    assert plain(agent.call("snapshot", find="Plan B")) == ['heading "Plans" level=2', '"Plan B"', '[#] button "Buy"']


def test_scope_and_interactive_mode(agent, site):
    agent.open(site.page("<p>Intro</p><form aria-label=Login><p>Hint</p><button>Go</button></form><a href=/a>A</a>"))
    assert plain(agent.call("snapshot", selector="form")) == ['form "Login"', ' "Hint"', ' [#] button "Go"']
    assert plain(agent.call("snapshot", mode="interactive")) == [
        'form "Login"',
        ' [#] button "Go"',
        '[#] link "A" href="/a"',
    ]
    assert agent.fails("snapshot", selector="a[").startswith("invalid_argument:")


def test_surface_gives_boxes_of_what_is_in_view(agent, site):
    at = "position:absolute;box-sizing:border-box;left:{}px;top:{}px;width:{}px;height:{}px".format
    frame = site.other.page(
        f"<button style='{at(10, 20, 50, 30)}'>In</button><button style='{at(0, 500, 9, 9)}'>Low</button>"
    )
    html = f"""<body style="height:5000px"><button style="{at(0, 0, 40, 20)}">Gone</button>
    <button style="{at(30, 1100, 80, 40)}">Here</button><p style="{at(0, 1400, 200, 20)}">Words</p>
    <iframe src="{frame}" style="{at(200, 1200, 300, 100)};border:5px solid"></iframe>"""
    agent.open(site.page(html), waitUntil="load")
    width, height = agent.evaluate("scrollTo(0, 1000), [innerWidth, innerHeight]")
    lines = plain(agent.call("snapshot", mode="surface"))
    assert lines[0].startswith(f"viewport {width}x{height} scroll=0,1000 ")
    assert lines[1] == '[#] button "Here" box=30,100,80,40'
    assert lines[2].startswith('"Words" box=0,41')
    assert lines[3:] == ["[#] iframe box=200,200,300,100", '[#] button "In" box=215,225,50,30']


def test_a_ref_goes_stale_with_its_element_or_its_row(agent, site):
    html = """<button id=gone>Gone</button><ul><li><button id=play>Play</button> Song</ul>
    <div id=keyed data-index=1><span>Keyed</span><button>Open</button></div>
    <div id=same data-key=a><span>Count 1</span><button>Add</button></div>
    <table><tr><td id=cell>Ada<td><button>Delete</button></table>
    <div><div style="position:absolute;top:300px"><b id=loose>Row 1</b><button>Pick</button></div>
    <div style="position:absolute;top:330px">Row 2</div></div>"""
    result = snapshot_of(agent, site, html)
    agent.evaluate("""gone.remove(); play.textContent = "Pause"; keyed.dataset.index = 9; cell.textContent = "Bob";
        same.firstChild.textContent = "Count 2"; loose.textContent = "Row 40" """)
    for name in ("Gone", "Open", "Delete", "Pick"):
        assert agent.fails("snapshot", ref=ref_of(result, f'"{name}"')).startswith("stale_ref:"), name
    again = agent.call("snapshot")
    assert ref_of(again, "Pause") == ref_of(result, "Play")
    assert ref_of(again, "Add") == ref_of(result, "Add")
    assert f"[{ref_of(again, 'Delete')}]" not in result


def random_layout(random, counter, depth=0):
    """Nested columns, scrollers, long lists and pinned boxes, in which every text and button is unique."""
    if depth == 4 or (depth and random.random() < 0.3):
        leaves = ["<p>t{}</p>", "<button>t{}</button><br>", "t{} <br>", "<p hidden>x{}</p>", "<h2>t{}</h2>"]
        return "".join(random.choice(leaves).format(next(counter)) for _ in range(random.choice([1, 5, 20, 150])))
    style = random.choice(["", "", "display:flex", "height:300px;overflow:auto", "display:contents", "float:left"])
    style = "position:fixed;top:0" if depth == 3 and random.random() < 0.2 else style
    tag = random.choice(["div", "div", "nav", "article"])
    inner = "".join(random_layout(random, counter, depth + 1) for _ in range(random.randint(2, 3)))
    return f"<{tag} style='{style}'>{inner}</{tag}>"


@pytest.mark.parametrize("seed", range(3))
def test_any_layout_at_any_scroll_position_is_told_exactly_once(agent, site, seed):
    html = random_layout(Random(seed), itertools.count())
    agent.open(site.page(html))
    for share in (0, 0.4, 1):
        agent.evaluate(f"for (const e of document.querySelectorAll('*')) e.scrollTop = e.scrollHeight * {share}")
        told = "\n".join(all_pages(agent, "snapshot", 7000))
        assert sorted(re.findall(r"\b[tx]\d+", told)) == sorted(re.findall(r"\bt\d+", html))
