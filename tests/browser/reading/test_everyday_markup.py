"""Common ways of building a page that a simpler reading gets wrong."""

import pytest

from tests.support.agent import ref_of
from tests.support.reading import body


def test_plain_cells_before_a_clickable_one_stay(agent, site):
    page = agent.open(
        site.page("""<table><tr><th style="cursor:pointer">Name<th>Email<th style="cursor:pointer">Date
        <tr><td><button>Pick</button><td>Alice<td onclick="">Edit</table>""")
    )
    assert '"Email"' in page
    assert '"Alice"' in page


@pytest.mark.parametrize(
    "row",
    [
        "<table><tr><td id=who>Alice<td><ul><li><button>Delete</button></ul></table>",
        "<table><tr><td id=who>Alice<td><ul><li><a href=#>Delete</a></ul></table>",
        "<ul><li><b id=who>Alice</b><ul><li><button>Delete</button></ul></ul>",
    ],
)
def test_a_ref_in_a_rows_list_of_actions_goes_stale_with_the_row(agent, site, row):
    ref = ref_of(agent.open(site.page(row)), "Delete")
    agent.evaluate("who.textContent = 'Bob'")
    assert agent.fails("click", ref=ref).startswith("stale_ref:")


def test_a_button_that_changes_the_text_beside_it_keeps_its_ref(agent, site):
    pager = '<div><div id=at>1</div><div><button onclick="at.textContent++">Next</button></div></div>'
    page = agent.open(
        site.page(f'<main style="height:200px;overflow:auto">{pager}<div style="height:900px"></div></main>')
    )
    for _ in range(2):
        agent.call("click", ref=ref_of(page, "Next"))
    assert agent.evaluate("at.textContent") == "3"


@pytest.mark.parametrize(
    "widget",
    [
        "".join(f"<div><div><input maxlength=1 value={digit}></div></div>" for digit in "777777"),
        "<div>7</div>" * 6 + "<div><input autocomplete=one-time-code value=777777 style='opacity:0'></div>",
    ],
    ids=["wrapped boxes", "mirrored field"],
)
def test_a_one_time_code_is_not_spelt_out(agent, site, widget):
    results = [agent.open(site.page(f"<p>Code</p><div>{widget}</div>")), agent.call("read")]
    lines = [line.rpartition("]")[2] for result in results for line in body(result)]
    assert [line for line in lines if "7" in line] == []


def test_a_pinned_box_is_in_view_though_its_parent_is_not(agent, site):
    agent.open(
        site.page("""<main style="height:5000px">Text</main>
        <footer>Imprint<div style="position:fixed;bottom:0;left:0;right:0"><button>Accept</button></div></footer>""")
    )
    surface = agent.call("snapshot", mode="surface")
    assert 'button "Accept"' in surface
    assert "Imprint" not in surface


def test_a_wrapper_without_height_does_not_hide_what_is_pinned_in_it(agent, site):
    page = agent.open(
        site.page("""<div style="overflow-x:hidden"><div><main style="position:fixed;inset:0"><button>Go</button></main></div></div>
        <div style="height:0;overflow:hidden"><div>Collapsed</div></div>""")
    )
    assert 'button "Go"' in page
    assert "Collapsed" not in page


def test_a_labelled_button_shows_its_own_text_too(agent, site):
    page = agent.open(site.page("<label for=day>Delivery date</label><button id=day>3 June</button>"))
    assert 'button "Delivery date"' in page
    assert '"3 June"' in page


def test_numbers_do_not_run_together(agent, site):
    page = agent.open(site.page("<p>10<sup>6</sup> on the 1<sup>st</sup></p><p><del>20</del><ins>15</ins></p>"))
    assert body(page) == ['"10^6 on the 1st"', '"~~20~~15"']
    assert "10^6^" in agent.call("read")


def test_a_tables_values_stay_in_their_columns(agent, site):
    agent.open(
        site.page("""<table><tr><th>Plan<th>Term<th>Price
        <tr><td rowspan=2>Pro<td>Month | week<td>10<tr><td>Year<td>100</table>""")
    )
    assert body(agent.call("read"))[-2:] == [r"| Pro | Month \| week | 10 |", "| (as above) | Year | 100 |"]


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<h1>Order<br>confirmed</h1>", True),
        ("<input type=submit value='Order confirmed'>", True),
        ("<iframe srcdoc='Order confirmed'></iframe>", True),
        ("<p style='display:flex'><b>O</b><b>rder confirmed</b></p>", True),
        ("<p>Orderconfirmed</p>", False),
        ("<p>Order <span hidden>confirmed</span></p>", False),
        ("<details><summary>More</summary>Order confirmed</details>", False),
        ("<iframe style='visibility:hidden' srcdoc='Order confirmed'></iframe>", False),
    ],
)
def test_a_wait_goes_by_the_text_that_shows(agent, site, html, shown):
    agent.open(site.page(html), waitUntil="load")
    holds, fails = ("visible", "hidden") if shown else ("hidden", "visible")
    agent.call("wait", text="order confirmed", state=holds)
    assert agent.fails("wait", text="order confirmed", state=fails, timeoutMs=1000).startswith("timeout:")


def test_a_wait_for_a_function_of_the_page_does_not_call_it(agent, site):
    agent.open(site.page("<script>calls = 0; checkout = () => void calls++</script>"))
    agent.call("wait", js="window.checkout")
    assert agent.fails("wait", js="() => calls", timeoutMs=1000).startswith("timeout:")


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("try { JSON.parse('1') } catch (error) { 2 } finally { 3 }", 1),
        ("try { JSON.parse('') } catch { 2 }", 2),
        ("const n = 2\nif (n < 2) 'few'; else if (n < 3) { 'two' // comment\n} else 'many'", "two"),
        ("if (!window.hook) window.hook = () => 'called'", None),
        ("let n = 1\nn + 1 // comment", 2),
    ],
)
def test_evaluate_gives_the_value_of_a_final_branch(agent, site, code, value):
    agent.open(site.page("<p>Page"))
    assert agent.evaluate(code) == value


def test_cells_stay_under_their_headers_where_some_are_merged(agent, site):
    page = agent.open(
        site.page("""<table><tr><th>Who<th colspan=2>Sum<th>Count<tr><td rowspan=2>Ann<td>1<td>2<td>3
        <tr><td>4<td>5<td>6<tr><td colspan=4>End</table>""")
    )
    rows = ['"Who" | "Sum" | "" | "Count"', '"Ann" | "1" | "2" | "3"', '"(as above)" | "4" | "5" | "6"', '"End"']
    assert body(page) == ["table", *(f" row {row}" for row in rows)]
    assert "| Who | Sum |  | Count |" in (table := agent.call("read", mode="rows"))
    assert "| (as above) | 4 | 5 | 6 |" in table


def test_a_cell_that_has_only_a_picture_is_not_empty(agent, site):
    page = agent.open(
        site.page("""<style>.yes { padding: 8px; background: url(yes.png) }</style>
        <table><tr><th>Task<th>Active<th>Done<tr><td>Tea<td><span class=yes></span>
        <td><table><tr><td title=90% width=50 height=9 bgcolor=green></table><tr><td>Jam<td><span class=no></span><td></table>""")
    )
    assert body(page)[2:] == [' row "Tea" | "(icon yes)" | "(90%)"', ' row "Jam" | "" | ""']
    for arguments in ({}, {"mode": "rows"}):
        assert "| Tea | (icon yes) | (90%) |" in agent.call("read", **arguments)


def test_rows_give_only_the_chosen_option(agent, site):
    agent.open(site.page("<table><tr><td>State<td><select><option>open<option selected>closed</select></table>"))
    assert "| State | closed |" in agent.call("read", mode="rows")


def test_a_handle_for_dragging_is_listed(agent, site):
    page = agent.open(site.page('<p>Tea <span title=Sort style="cursor: move; padding: 8px"></span></p>'))
    assert 'clickable "Sort"' in page


def test_a_header_that_merged_cells_have_pushed_on_names_its_column(agent, site):
    page = agent.open(
        site.page("""<style>th { cursor: pointer }</style><table><tr><th rowspan=2>Town<th colspan=2>People<th>Area
        <tr><th>2010<th>2020</table>""")
    )
    assert [line.split("] ")[1] for line in body(page) if "column=" in line] == [
        'columnheader "Area" column=4',
        'columnheader "2010" column=2',
    ]


def test_a_state_that_only_a_class_marks(agent, site):
    page = agent.open(
        site.page("""<button class="btn disabled:grey fade-enter-active" onclick="classList.add('btn--active')">EUR</button>
        <button class="inactive not-selected">USD</button>""")
    )
    assert "class=" not in page
    assert 'button "EUR" class=active' in agent.call("click", name="EUR")


def test_a_line_of_code_that_is_only_punctuation_stays(agent, site):
    assert body(agent.open(site.page("<pre>end</pre><pre>;</pre><p>|</p>"))) == ['"end"', '";"']


def test_a_button_without_a_name_gives_its_icons_class(agent, site):
    assert 'button hint="icon-dots"' in agent.open(site.page('<button class=round><i class="icon-dots"></i></button>'))
    assert 'hint="icon-tick"' in agent.open(
        site.page('<a href=/on style="padding: 8px"><span class=icon-tick></span></a>')
    )


def test_a_wrapper_and_its_control_are_one_target(agent, site):
    agent.open(
        site.page("""<p role=menuitem><a role=button onclick="window.deleted = true">Delete</a></p>
        <div role=combobox aria-label=State><input id=state role=combobox aria-label=State></div>""")
    )
    agent.call("click", name="Delete")
    agent.call("type", name="State", role="combobox", text="Open")
    assert agent.evaluate("[deleted, state.value]") == [True, "Open"]


def test_text_that_a_style_strikes_through(agent, site):
    page = agent.open(
        site.page("""<style>.gone { text-decoration: line-through }</style>
        <p>Milestone <span class=gone><b>one</b></span></p><a class=gone href=/1>First</a>""")
    )
    assert body(page) == ['"Milestone ~~one~~"', '[1] link "First" href="/1" struck']
    assert "~~one~~" in agent.call("read")


def test_a_list_keeps_its_letters(agent, site):
    agent.open(site.page("<ol type=a><li>Tea<li>Jam</ol><ol type=I start=4><li>Cake</ol>"))
    text = agent.call("read")
    assert "b. Jam" in text
    assert "IV. Cake" in text


def test_a_table_with_a_head_stays_one_around_another(agent, site):
    agent.open(site.page("<table><thead><tr><th>Id<th>Text<tbody><tr><td>7<td><table><tr><td>x<td>y</table></table>"))
    assert "| 7 | x y |" in " ".join(agent.call("read").split())


def test_a_hidden_box_is_named_by_what_its_label_shows(agent, site):
    assert 'checkbox "Shop"' in agent.open(
        site.page("<label><input type=checkbox hidden>Shop <i hidden>sub item</i></label>")
    )


def test_a_label_in_a_column_of_its_own_is_that_cells_text(agent, site):
    page = agent.open(
        site.page("<table><tr><td><input type=checkbox id=a><td>2<th><label for=a>name</label><td>text</table>")
    )
    assert '"2" | "name" | "text"' in page


def test_a_header_with_a_link_names_its_column_after_a_merged_one(agent, site):
    page = agent.open(site.page("<table><tr><th colspan=4>Options<th><a href=/id>id</a></table>"))
    assert "columnheader column=5" in page


def test_read_marks_mixed_boxes_and_those_that_the_page_draws(agent, site):
    agent.open(
        site.page("""<p><input id=every type=checkbox>All</p><p role=radio aria-checked=true>Card</p>
        <script>every.indeterminate = true</script>""")
    )
    text = agent.call("read")
    assert "[-] All" in text
    assert "[x] Card" in text


def test_an_error_that_only_a_wrappers_class_marks(agent, site):
    page = agent.open(
        site.page('<p class="value error"><input aria-label=Days></p><p class=no-error><input aria-label=Name>')
    )
    assert body(page) == ['[1] textbox "Days" class=error', '[2] textbox "Name"']


def test_a_placeholder_that_is_written_into_an_editor_is_not_its_value(agent, site):
    page = agent.open(site.page("<div contenteditable class='editable placeholder'>Type your message</div>"))
    assert 'textbox placeholder="Type your message"' in page


def test_a_tooltip_and_the_end_of_a_progress_bar_are_shown(agent, site):
    page = agent.open(
        site.page("<div role=tooltip><p>Ships soon</div><div role=progressbar aria-valuenow=3 aria-valuemax=5>.</div>")
    )
    assert 'tooltip "Ships soon"' in page
    assert 'progressbar value="3" max=5' in page


@pytest.mark.parametrize("tool", ["read", "snapshot"])
def test_an_editors_hidden_input_is_read_as_what_the_editor_draws(agent, site, tool):
    agent.open(
        site.page("""<div><div style="overflow: hidden; position: relative; width: 3px; height: 0">
        <textarea id=keys style="position: absolute">Old text</textarea></div><pre>New text</pre></div><p>Footer""")
    )
    result = agent.call(tool, selector="#keys")
    assert "New text" in result
    assert "Old text" not in result
    assert "Footer" not in result


def test_a_control_that_a_symbol_names_is_known_by_its_title(agent, site):
    links = "".join(f"<a href=#{title} title={title}>&#128279;</a>" for title in ("Download", "Share"))
    assert 'hint="Share"' in agent.open(site.page(links))
    agent.call("click", name="Share")
    assert agent.evaluate("location.hash") == "#Share"


def test_a_menu_that_only_says_that_it_is_open(agent, site):
    page = agent.open(
        site.page("""<button id=more aria-expanded=true onclick="menu.hidden = false">More</button>
        <ul id=menu aria-labelledby=more hidden><li>Stats</ul>""")
    )
    assert '"More" collapsed' in page
    agent.call("click", name="More", expand=True)
    assert not agent.evaluate("menu.hidden")


def test_a_flat_copy_of_a_header_is_left_out(agent, site):
    head = (
        "<thead><tr><th aria-sort=ascending style='padding: 0'><div style='height: 0; overflow: hidden'>Runtime</div>"
    )
    page = agent.open(site.page(f"<table cellspacing=0>{head}<tbody><tr><td>12 s</table>"))
    assert "12 s" in page
    assert "sort=" not in page


@pytest.mark.parametrize("hidden", ["", "hidden"])
def test_a_section_that_shows_and_says_that_it_is_collapsed_is_noted(agent, site, hidden):
    agent.open(site.page(f"<button aria-expanded=false aria-controls=panel>SQL</button><p id=panel {hidden}>Editor"))
    assert ("may be wrong" in agent.call("click", name="SQL", expand=False)) == (not hidden)


def test_a_link_has_the_state_of_its_list_item_and_a_button_the_name_of_its_picture(agent, site):
    page = agent.open(
        site.page("""<li class=menu-disabled><a href=#>Paste</a></li>
        <button class=small><img src="/icons/left.svg?2" alt="" width=9 height=9></button>""")
    )
    assert 'link "Paste" class=disabled' in page
    assert 'button hint="left.svg"' in page


@pytest.mark.parametrize("count", [8, 80])
def test_a_timetables_entries_follow_their_hours(agent, site, count):
    cells = [
        f'<p style="grid-area: {n + 1} / {at}">{kind} {n}</p>'
        for at, kind in [(1, "Hour"), (2, "Talk")]
        for n in range(count)
    ]
    page = agent.open(site.page(f'<div style="display: grid">{"".join(cells)}</div>'))
    assert body(page)[:4] == ['"Hour 0"', '"Talk 0"', '"Hour 1"', '"Talk 1"']


def test_a_box_that_scrolls_is_not_named_after_its_first_entry(agent, site):
    page = agent.open(site.page('<div style="height: 30px; overflow: auto"><p>Brie<p>Colby<p>Edam</div>'))
    assert body(page)[:2] == ["[1] scrollable", ' "Brie"']


def test_a_row_without_a_ref_has_the_state_of_its_class(agent, site):
    page = agent.open(site.page("<table><tr><th>Who<th>Role<tr class=active><td>Ann<td>Admin</table>"))
    assert (
        [line for line in body(page) if "class=active" in line] == [line for line in body(page) if "Ann" in line] != []
    )


def test_a_name_leaves_out_where_a_line_may_break(agent, site):
    agent.open(site.page("<label><input type=checkbox id=box>app/&#8203;log&shy;ging</label>"))
    agent.call("click", name="app/logging")
    assert agent.evaluate("box.checked")


def test_each_suggestion_of_a_list_with_one_listener_has_a_ref(agent, site):
    page = agent.open(
        site.page("""<input aria-label=Account id=field><div id=menu style="position: absolute"><div>
        <p class=entry>food<p class=entry>food:dining<p class=entry>food:shops</div></div>
        <script>menu.addEventListener("click", ({ target }) => (field.value = target.innerText))</script>""")
    )
    agent.call("type", name="Account", text="f")
    assert "took back" not in agent.call("click", ref=ref_of(page, '"food"'))
    assert agent.evaluate("field.value") == "food"


def test_an_icons_test_id_says_more_than_its_classes(agent, site):
    assert 'hint="CloseIcon"' in agent.open(site.page("<button><svg class=root data-testid=CloseIcon></svg></button>"))
