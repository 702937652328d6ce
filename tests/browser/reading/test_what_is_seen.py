"""Pages whose accessibility tree differs from what they show."""

import re

from tests.support.agent import ref_of
from tests.support.reading import all_pages, body, plain, table

SPOKEN = "position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)"
BEHIND = "(the rest of the page is behind a popup, and out of reach until that is closed)"
HINT = "rows are rendered: `scroll` with until, or `read` with mode rows)"


def changed(result):
    return [line for line in plain(result) if line[:2] in ("+ ", "~ ", "- ")]


def test_aria_hidden_content_shows_if_it_is_seen_and_says_something_new(agent, site):
    cells = "".join(f"<span style='display:inline-block'>{letter}</span>" for letter in "ls -a")
    html = f"""<div aria-hidden=true style="white-space:pre"><div>{cells}</div><div>notes.txt</div></div>
    <div aria-hidden=true style="position:relative;height:60px"><div style="position:absolute;top:40px">);</div>
      <div style="position:absolute;top:0px">run(</div><div style="position:absolute;top:20px">&nbsp;&nbsp;fast</div></div>
    <p>Sort <span aria-hidden=true class=funnel style="cursor:pointer;display:inline-block;width:9px;height:9px"></span>
    <p><button>Inbox <b aria-hidden=true>12</b></button><button><i aria-hidden=true>×</i></button>
    <button aria-label="Close tab"><i aria-hidden=true>×</i></button>
    <button aria-label="Save draft"><i aria-hidden=true>Save</i></button>
    <button><i aria-hidden=true>&#xf00d;</i><i aria-hidden=true style="font-family:'Some Icons'">delete</i>Bin</button>
    <p><span style="{SPOKEN}">$12.99</span><span aria-hidden=true>$12<small>99</small></span>
    <p><label>Town <span aria-hidden=true>*</span><input></label>
    <div><a href=/tea aria-hidden=true tabindex=-1>Tea</a><a href=/tea>Tea</a></div>
    <div style="overflow:hidden;width:90px;white-space:nowrap"><span style="display:inline-block;width:99px">Slide</span
      ><span aria-hidden=true style="display:inline-block">Clipped</span></div>
    <div aria-hidden=true style="position:fixed;left:100%;top:0"><button>Drawer</button></div>
    <select aria-hidden=true style="{SPOKEN}"><option>Native</select>
    <div style="{SPOKEN}"><div role=log>4 options available</div></div>
    <div><p aria-hidden=true>4</p><p aria-hidden=true>2</p><input name=otp value=42 style="opacity:0"></div>"""
    assert plain(agent.open(site.page(html))) == [
        '"ls -a"',
        '"notes.txt"',
        '"run("',
        '"  fast"',
        '");"',
        '"Sort"',
        '[#] clickable hint="funnel"',
        '[#] button "Inbox"',
        ' "12"',
        '[#] button "×"',
        '[#] button "Close tab"',
        '[#] button "Save draft"',
        '[#] button "Bin"',
        '"$12.99"',
        '[#] textbox "Town"',
        '[#] link "Tea" href="/tea"',
        '"Slide"',
        "[#] textbox value=hidden",
    ]
    assert '"notes.txt"' in plain(agent.call("snapshot", find="notes"))
    text = "\n".join(body(agent.call("read", mode="all")))
    assert "ls -a" in text and text.index("run(") < text.index("fast") < text.index(");")
    assert [
        word for word in ("delete", "1299", "Clipped", "Drawer", "Native", "available", "\n4") if word in text
    ] == []


def test_generated_text_shows_unless_it_is_hidden_or_an_ornament(agent, site):
    html = """<style>[data-mark]::before { content: attr(data-mark) }
    [data-room]::after { content: attr(data-room); display: block; height: 0; visibility: hidden }
    pre { counter-reset: line 8 } @media screen { pre div { counter-increment: line;
      &::before { content: counter(line); margin-right: 1em } } }
    .crumb::before { content: "›" } .icon::before { content: "\\f101" }</style>
    <a href=/p data-room=Pulls>Pulls</a><p class=crumb>Home<p class=icon>Star
    <table><tr><td data-mark=3><td data-mark="-"><td>old<tr><td data-mark=3><td><span data-mark="+"></span><td>new</table>
    <pre><div>first</div><div>second</div></pre>"""
    assert plain(agent.open(site.page(html))) == [
        '[#] link "Pulls" href="/p"',
        '"Home"',
        '"Star"',
        "table",
        ' row "3" | "-" | "old"',
        ' row "3" | "+" | "new"',
        '"9 first"',
        '"10 second"',
    ]
    assert "| 3 | + | new |" in agent.call("read")


def test_a_grid_is_in_visual_order_and_a_virtual_list_gives_its_size(agent, site):
    def row(number, *cells):
        inner = "".join(f"<div role=gridcell aria-colindex={column}><p>{text}</p></div>" for column, text in cells)
        place = f"position:absolute;display:flex;transform:translateY({number * 40}px)"
        return f"<div role=row aria-rowindex={number} style='{place}'><div style='display:flex'>{inner}</div></div>"

    items = "".join(
        f"<div class=item style='position:absolute;top:{n * 20}px;height:20px'>Log {n}</div>" for n in range(6)
    )
    html = f"""<div role=grid aria-rowcount=900 style="height:200px"><div>
      {row(2, (2, "4"), (1, "Nut"))}{row(1, (2, "Count"), (1, "Part"))}{row(3, (2, "9"))}</div><p>Page 1</p></div>
    <div role=table><div role=row style="display:flex"><div role=cell style="order:2">Right</div><div role=cell>Left</div></div></div>
    <div style="height:100px;overflow:auto"><div style="position:relative;height:10000px">{items}</div></div>"""
    lines = plain(agent.open(site.page(html)))
    assert lines[0] == f"grid (3 of 900 {HINT}"
    assert [line.split('"')[1] for line in lines if "gridcell" in line] == ["Part", "Count", "Nut", "4", "9"]
    assert ' row "Left" | "Right"' in lines
    assert body(agent.call("snapshot", find="Bolt")) == [
        'no match for "Bolt"',
        f"grid (3 of 900 {HINT}",
        f"scrollable (6 of about 500 {HINT}",
    ]
    assert [line for line in body(agent.call("read")) if line][:6] == [
        "| Part | Count |",
        "| --- | --- |",
        "| Nut | 4 |",
        "|  | 9 |",
        "Page 1",
        f"(3 of 900 {HINT}",
    ]


def test_a_tick_that_appears_is_a_state(agent, site):
    tick = "<svg aria-hidden=true width=14 height=14><path d='M2 8L5 11L12 3' fill=none stroke=black /></svg>"
    links = "".join(
        f"<a href=# onclick=\"this.classList.toggle('on'); return false\">{tick}{n}</a>" for n in ("Red", "Tan")
    )
    html = f"""<style>div a:not(.on) svg {{ opacity: 0 }}</style><div>{links}</div>
    <p><button>{tick}Approve</button><button>Reject</button>"""
    assert "checked" not in agent.open(site.page(html))
    assert changed(agent.call("click", name="Red")) == ['~ [#] link "Red" checked']
    assert changed(agent.call("click", name="Tan")) == ['~ [#] link "Tan" checked']
    assert changed(agent.call("click", name="Red")) == ['~ [#] link "Red" (no longer checked)']


def test_a_popup_that_hides_the_page_is_one_line(agent, site):
    html = """<main id=page><button onclick="list.hidden = false; page.ariaHidden = true">Size</button>
    <label>Note <input></label>{}</main>
    <ul id=list hidden role=listbox style="position:absolute;top:0;left:50%"><li role=option>Large</ul>
    <script>onkeyup = () => {{ list.hidden = true; page.ariaHidden = null }}</script>"""
    popup = ["[#] listbox", '[#] option "Large"', BEHIND]
    for rows in (3, 1000):
        agent.open(site.page(html.format(table(rows))))
        assert sorted(changed(agent.call("click", name="Size"))) == sorted(f"+ {line}" for line in popup)
        assert plain(agent.call("snapshot")) == [BEHIND, "[#] listbox", ' [#] option "Large"']
        assert body(agent.call("snapshot", diff=True)) == ["no change"]
        assert body(agent.call("snapshot", find="Note")) == ['no match for "Note"', BEHIND]
        closed = changed(agent.call("press", key="Escape"))
        assert f"- {BEHIND}" in closed and len(closed) <= 3 and all(line[0] == "-" for line in closed)


def test_wrappers_fold_panels_keep_their_refs_and_hidden_text_goes_unreported(agent, site):
    html = f"""<div style="height:150px"><div class=pane style="position:absolute;top:0;left:0;width:300px;height:140px">
      <p id=count>0</p><button onclick="count.textContent++; years.replaceChildren()">Count</button>
      <span tabindex=0 title=Cut><button>Cut</button></span>
      <span style="cursor:pointer"><button>Star</button><a href=/stars>5</a></span>
      <div onclick="" class=photo style="height:50px"><button>Like</button></div></div>
    <div class=pane style="position:absolute;top:0;left:300px">Side</div></div>
    <div hidden><div id=years><p>1999</p></div></div>{table(1000)}"""
    page = agent.open(site.page(html))
    assert plain(page)[1:7] == [
        '[#] button "Count"',
        '[#] button "Cut"',
        '[#] button "Star"',
        '[#] link "5" href="/stars"',
        "[#] clickable",
        ' [#] button "Like"',
    ]
    for count in "12":
        assert changed(agent.call("click", ref=ref_of(page, "Count"))) == [f'~ "{count}"']


def test_areas_strokes_and_a_frames_editor_have_refs_that_work(agent, site):
    picture = site.page("<svg xmlns='http://www.w3.org/2000/svg' width='200' height='2000'/>", type="image/svg+xml")
    html = f"""<script>hits = []; hit = (event) => {{ hits.push(event.target.id); event.preventDefault() }}</script>
    <svg width=300 height=120 fill=none stroke=black stroke-width=2>
      <line id=level x1=0 x2=200 y1=5 y2=5 onclick="hit(event)" />
      <path id=bend d="M10 20H290V110" onclick="hit(event)" /></svg>
    <iframe title=Letter srcdoc="<p>Dear</p><script>document.designMode = 'on'</script>"></iframe>
    <canvas><table><tr><td>Drawn</table></canvas><br>
    <img src="{picture}" usemap=#plan alt=Plan><map name=plan onclick="hit(event)">
      <area id=hall alt=Hall href=#h shape=poly coords="0,0,200,0,200,200,195,200,195,5,0,5">
      <area id=well alt=Well href=#w shape=circle coords="50,1950,20"></map>"""
    agent.open(site.page(html), waitUntil="load")
    page = agent.call("snapshot")
    assert ' [#] textbox value="Dear"' in [line.removesuffix(" focused") for line in plain(page)]
    assert '"Drawn"' in page
    for name in ("level", "bend", "Well", "Hall"):
        agent.call("click", ref=ref_of(page, f'"{name}"'))
    assert agent.evaluate("hits") == ["level", "bend", "well", "hall"]


def test_a_listener_alone_makes_something_clickable(agent, site):
    html = """<div id=root><div id=added>Added</div><div id=assigned>Assigned</div><div id=hovered>Hovered</div>
    <ul id=files><li>One<li>Two</ul><button><span id=ripple>Go</span> on</button></div>
    <script>hits = []
    for (const e of [root, added, files, ripple]) e.addEventListener("click", () => hits.push(e.id))
    assigned.onclick = () => {}; hovered.addEventListener("mouseover", () => {})</script>"""
    page = agent.open(site.page(html))
    assert plain(page) == [
        '[#] clickable "Added"',
        '[#] clickable "Assigned"',
        '"Hovered"',
        "list",
        ' [#] listitem "One"',
        ' [#] listitem "Two"',
        '[#] button "Go on"',
    ]
    agent.call("click", ref=ref_of(page, "Added"))
    assert agent.evaluate("hits") == ["added", "root"]


def test_a_row_is_known_by_its_name_whichever_row_has_the_button(agent, site):
    html = """<ul><li><span id=first role=button tabindex=0>Drafts</span> <span id=age>1s ago</span>
    <li><span id=second>Sent</span> <span>9s ago</span></ul>"""
    ref = ref_of(agent.open(site.page(html)), "Drafts")
    agent.evaluate("age.textContent = '2s ago'; first.role = null; second.role = 'button'")
    assert "Drafts" in agent.call("snapshot", ref=ref)
    agent.evaluate("first.textContent = 'Bin'")
    assert agent.fails("snapshot", ref=ref).startswith("stale_ref:")


def test_fixed_content_past_the_viewport_is_left_out(agent, site):
    html = """<nav id=drawer style="position:fixed; top:0; right:0; translate:100%"><button>Closed drawer</button></nav>
    <div style="position:fixed; bottom:0"><div style="margin-bottom:-60px"><p>Console<div style="height:40px">Parked log</div></div></div>
    <div style="position:fixed; top:0; left:200px; height:99px; overflow:auto"><p style="margin-top:3000px">Scrolled to</div>
    <div style="transform:scale(1); margin-top:3000px"><p style="position:fixed">Moves with the page</div>
    <input type=file aria-label=Photo style="position:fixed; top:-100em">"""
    snapshot = agent.open(site.page(html))
    for text in snapshot, agent.call("read"):
        assert all(shown in text for shown in ("Console", "Scrolled to", "Moves with the page"))
        assert "Closed drawer" not in text
        assert "Parked log" not in text
    assert "Photo" in snapshot
    agent.evaluate("drawer.style.translate = 0")
    assert "Closed drawer" in agent.call("snapshot")


def test_a_message_that_is_still_unfolding_is_in_the_result(agent, site):
    html = """<style>@keyframes unfold { 0%, 90% { height: 0 } }
    .message { overflow: hidden; height: 20px; animation: unfold 100s }</style>
    <button onclick="this.insertAdjacentHTML('afterend', '<div class=message>Too large</div>')">Upload</button>"""
    agent.open(site.page(html))
    assert changed(agent.call("click", name="Upload")) == ['+ "Too large"']
    assert "Too large" in agent.call("read")


def test_a_heading_in_a_cell_is_apart_from_the_text_after_it(agent, site):
    agent.open(site.page("<table><tr><th><h4>notes.txt <i>now</i></h4> v2<th>Size<tr><td>a<td>1</table>"))
    assert re.search(r"now\W* v2", agent.call("read"))


def test_icons_and_paragraphs_read_as_they_are_drawn(agent, site):
    html = """<button class=bold><svg width=9 height=9></svg></button>
    <p>Lamp <svg class=handle aria-hidden=true width=9 height=9 style="cursor:move"></svg>
    <div contenteditable aria-label=Text><p>Hello</p><p>world</p><p><br></p><p>Ann</p></div>"""
    snapshot = agent.open(site.page(html))
    assert 'button hint="bold"' in snapshot
    assert 'clickable hint="handle"' in snapshot
    assert r'value="Hello\nworld\n\nAnn"' in snapshot


def test_code_keeps_its_spaces_and_empty_lines(agent, site):
    code = "<a href=/help>set</a> note='a  b<br><br>c'"
    snapshot = agent.open(site.page(f"<pre contenteditable aria-label=Query>{code}</pre><pre>x  y</pre>"))
    assert r'''value="set note='a  b\n\nc'"''' in snapshot
    assert '"x  y"' in snapshot
    assert "set note='a  b\n\nc'" in agent.call("read")


def test_matches_that_read_alike_are_listed_with_their_rows(agent, site):
    agent.open(site.page("<table><tr><td>Ann<td><button>Edit</button><tr><td>Bob<td><button>Edit</button></table>"))
    assert re.findall(r'button "Edit" in "(\w+)', agent.fails("click", name="Edit")) == ["Ann", "Bob"]


def test_cards_out_of_view_stay_under_the_title_of_their_column(agent, site):
    def column(title, count):
        cards = "".join(f"<p style='height:60px'>{title} card {number}" for number in range(count))
        return f"<div class=column><h2>{title}</h2>{cards}</div>"

    agent.open(
        site.page(f"<div style='display:flex'>{column('Open', 150)}{column('Done', 20)}{column('Late', 0)}</div>")
    )
    for top in 0, 600:
        agent.evaluate(f"scrollTo(0, {top})")
        lines = "\n".join(all_pages(agent, "snapshot", 7000))
        rest = lines[lines.index("more of the column") :]
        for part in rest.split("more of the column ")[1:]:
            assert set(re.findall(r"(\w+) card", part)) <= {part.split('"')[1]}
        assert lines.count(" card ") == 170
        assert rest.count(" card ") == 170 if top else rest.count(" card ") > 130


def test_the_surface_marks_controls_under_another_part_of_the_page(agent, site):
    html = """<nav><button>Contents</button></nav>
    <main style="position:absolute; inset:0; background:white"><button>Next</button></main>"""
    agent.open(site.page(html))
    assert re.findall(r'"(\w+)" covered', agent.call("snapshot", mode="surface")) == ["Contents"]


def test_a_hidden_first_option_is_listed_only_as_a_placeholder(agent, site):
    html = (
        "<select><option hidden>Abidjan<option selected>Aden</select><select><option hidden value=''>Pick<option>Rome"
    )
    assert re.findall(r"options=(.*)", agent.open(site.page(html))) == ['["Aden"]', '["Pick","Rome"]']


def test_highlighted_letters_do_not_split_an_option(agent, site):
    html = """<style>span { display: inline-block }</style><ul role=listbox><li role=option>Expenses:<!----><span>Fo</span><!---->od
    <li role=option>Inbox<span style="margin-left: 8px">3</span></ul>"""
    assert re.findall(r'option "(.*)"', agent.open(site.page(html))) == ["Expenses:Food", "Inbox 3"]
