"""`within`, `expand`, and dragging by name and with a hold."""

import pytest

modes = pytest.mark.parametrize("mode", ["auto", "dom"])
ROWS = """<script>pressed = []; onclick = ({target}) => target.id && pressed.push(target.id)</script>
<p>Carol has left</p>
<table><tr><td>Ann<td><button id=ann>Delete</button><tr><td>Anna<td><button id=anna>Delete</button>
<tr><td>Bob<td><tr><td>Bobby<td><button id=bobby>Delete</button>
<tr><td>Twin<td><button>Delete</button><tr><td>Twin<td><button>Delete</button></table>
<div><div class=card><div><input type=checkbox id=port></div><div><a href=#>Missing port</a></div></div>
<div class=card><div></div><div><a href=#>Locked issue</a></div></div></div>
<ul><li>Report <button id=report>Archive</button></ul>
<fieldset><legend>Billing</legend><input aria-label=City id=billing></fieldset>
<fieldset><legend>Shipping</legend><input aria-label=City id=shipping></fieldset>"""


def test_within_picks_the_row_and_never_its_neighbour(agent, site):
    agent.open(site.page(ROWS))
    agent.call("click", name="Delete", within="Ann")
    agent.call("click", selector="button", within="anna")
    agent.call("click", role="checkbox", within="Missing port")
    assert agent.fails("click", name="Delete", within="Twin").startswith("ambiguous_target:")
    for target in [
        {"name": "Delete", "within": "Bob"},
        {"name": "Archive", "within": "Carol"},
        {"role": "checkbox", "within": "Locked issue"},
    ]:
        assert agent.fails("snapshot", **target).startswith("not_found:")
    assert agent.fails("click", ref=1, within="Ann").startswith("invalid_argument:")
    assert agent.evaluate("pressed") == ["ann", "anna", "port"]
    fields = [{"name": "City", "within": group, "value": group[0]} for group in ("Shipping", "Billing")]
    agent.call("fill_form", fields=fields)
    assert agent.evaluate("[billing.value, shipping.value]") == ["B", "S"]


TREE = """<script>toggle = (item) => item.ariaExpanded = item.ariaExpanded != "true"</script><div role=tree>
<div role=treeitem id=byRow aria-expanded=false onclick="toggle(this)">By row</div>
<div role=treeitem id=byKeys aria-expanded=false tabindex=-1
  onkeydown="this.ariaExpanded = event.key == 'ArrowRight'">By keys</div>
<div role=treeitem id=byCaret aria-expanded=false aria-checked=false>
  <span style="display:inline-block; width:20px; height:9px"></span>
  <span onclick="toggle(byCaret)">&#9656;</span> <span>By caret</span></div>
<div role=treeitem aria-expanded=false>Stuck</div></div>
<details id=more><summary>More</summary>Text</details><button>Plain</button>"""


def test_expand_finds_the_way_that_works(agent, site):
    agent.open(site.page(TREE))
    states = "[byRow, byKeys, byCaret].map((item) => item.ariaExpanded == 'true').concat(more.open)"
    for expanded in (True, True, False):
        for name in ("By row", "By keys", "By caret", "More"):
            agent.call("click", name=name, expand=expanded)
        assert agent.evaluate(states) == [expanded] * 4
    assert agent.fails("click", name="Stuck", expand=True).startswith("value_rejected:")
    assert agent.fails("click", name="Plain", expand=True).startswith("unsupported:")


BOARD = """<p id=card style="user-select:none">Card</p><p id=done style="margin-top:150px">Done</p><script>
holds = []; let pressedAt, lifted;
card.onpointerdown = () => pressedAt = performance.now();
onpointermove = ({buttons}) => { if (buttons) lifted ??= performance.now() - pressedAt > 1200 };
onpointerup = ({target}) => {
  if (lifted && target == done) done.append(card);
  if (lifted === undefined) holds.push(performance.now() - pressedAt >= 290);
  lifted = undefined;
}</script>"""


@modes
def test_the_button_can_be_held(agent, site, mode):
    agent.open(site.page(BOARD))
    agent.call("click", name="Card", holdMs=300, inputMode=mode)
    assert agent.evaluate("holds") == [True]
    assert "no sign of having picked it up" in agent.call("drag", name="Card", toName="Done", inputMode=mode)
    assert "no sign" not in agent.call("drag", name="Card", toName="Done", holdMs=1300, inputMode=mode)
    assert agent.evaluate("card.parentNode.id") == "done"
    assert agent.fails("click", name="Card", holdMs=5000, timeoutMs=1000).startswith("invalid_argument:")


def test_a_list_that_sorts_while_it_is_dragged_over_needs_no_drop(agent, site):
    agent.open(site.page('<p id=one ondragenter="this.before(two)">One</p><p id=two draggable=true>Two</p>'))
    agent.call("drag", name="Two", toName="One")
    assert agent.evaluate("two.nextElementSibling.id") == "one"


def test_a_sentence_that_mentions_the_name_is_not_what_a_row_lacks(agent, site):
    agent.open(
        site.page("""<form><b>Dee</b> <button type=button>Add</button></form><p onclick="pressed = true">Delete needs more rights</p>
        <table><tr><td>Ann<td><button>Delete</button><tr><td>Bob<td><button>Delete</button></table><script>pressed = false</script>""")
    )
    assert agent.result("click", name="Delete", within="Dee", timeoutMs=300).is_error
    assert agent.evaluate("pressed") is False


def test_a_name_is_whole_words_before_it_is_a_part_of_one(agent, site):
    html = """<ul><li><button>Invert</button><li><button>Go</button></ul><button>Made with django</button>
    <button>Mail joann@example.test</button><button>Mail ann@example.test</button>
    <script>pressed = []; onclick = ({target}) => pressed.push(target.innerText)</script>"""
    agent.open(site.page(html))
    assert agent.fails("click", name="Go", within="Invert", timeoutMs=500).startswith("not_found")
    assert "part of a word" not in agent.call("click", name="ann@example.test")
    assert "part of a word" in agent.call("click", name="djan")
    assert agent.evaluate("pressed") == ["Mail ann@example.test", "Made with django"]


def test_a_tree_item_whose_toggle_alone_has_the_right_state(agent, site):
    html = """<ul role=tree><li role=none><i aria-expanded=false style="display:inline-block; width:20px"
    onclick="ariaExpanded = group.hidden; group.hidden = !group.hidden">+</i>
    <a role=treeitem aria-expanded=false>Network</a><ul role=group id=group hidden><li role=treeitem>Switch</ul></ul>
    <input type=checkbox aria-label=All aria-selected=true>"""
    assert "selected" not in agent.open(site.page(html))
    for expanded in True, False:
        agent.call("click", name="Network", expand=expanded)
        assert agent.evaluate("group.hidden") != expanded
        assert ('"Network" expanded' in agent.call("snapshot")) == expanded


def test_a_row_is_not_found_by_a_part_of_a_number(agent, site):
    totals = {"a": "137.5", "b": "$12.00", "c": "Order 104, paid", "d": "1,204", "e": "Bobby"}
    rows = "".join(f"<tr><td>{text}<td><button id={name}>Delete</button>" for name, text in totals.items())
    agent.open(
        site.page(f"<table>{rows}</table><script>pressed = []; onclick = (e) => pressed.push(e.target.id)</script>")
    )
    for text in "37.5", "137", "Order 10", "204":
        assert agent.fails("click", name="Delete", within=text, timeoutMs=300).startswith("not_found")
    for text in "137.5", "$12", "Order 104":
        assert "part of a word" not in agent.call("click", name="Delete", within=text)
    assert "part of a word, in" in agent.call("click", name="Delete", within="Bob")
    assert agent.evaluate("pressed") == ["a", "b", "c", "e"]


def test_a_target_for_the_whole_list_is_noted_and_one_in_a_card_is_not(agent, site):
    table = "<table><tr><td>{}<tr><td>Other</table>"
    cards = "".join(f"<div class=card>{table.format(name)}<button>Edit</button></div>" for name in ("Ann", "Bob"))
    agent.open(site.page(f"<main><button>Delete</button>{table.format('Lisbon')}</main>{cards}"))
    assert "outside the row" in agent.call("click", name="Delete", within="Lisbon")
    assert "outside the row" not in agent.call("click", name="Edit", within="Bob")


def test_a_comment_that_lacks_the_target_does_not_lead_to_its_replys(agent, site):
    comment = "<div class=comment><div class=text><p>{}</p>{}</div><div class=replies>{}</div></div>"
    reply = comment.format("Use less", "<button onclick='deleted++'>Delete</button>", "")
    agent.open(site.page(comment.format("Too salty", "", reply) + "<script>deleted = 0</script>"))
    assert agent.fails("click", name="Delete", within="Too salty", timeoutMs=300).startswith("not_found")
    agent.call("click", name="Delete", within="Use less")
    assert agent.evaluate("deleted") == 1


def test_a_name_never_presses_its_opposite_or_a_word_that_merely_has_its_letters(agent, site):
    agent.open(
        site.page("""<script>pressed = []; onclick = (event) => pressed.push(event.target.innerText)</script>
        <a href=#><span hidden>Watch</span><span>Stop</span></a><button>Unfollow</button><button>Deactivate</button>
        <a href=#>Logout</a>""")
    )
    for name in ["Watch", "Follow", "activate", "Go"]:
        assert "not_found" in agent.fails("click", name=name, timeoutMs=300)
    assert agent.evaluate("pressed") == []


def test_a_button_with_more_words_than_the_name_is_named(agent, site):
    agent.open(site.page("<button>Pin topic globally</button><button>Likes (3)</button>"))
    assert 'a longer one: [1] button "Pin topic globally"' in agent.call("click", name="Pin topic")
    assert "longer" not in agent.call("click", name="Likes")


def test_a_cards_actions_may_be_a_list(agent, site):
    card = """<div class=comment><p>{0}</p><div><ul><li><a href=# onclick="window.liked = '{0}'">like</a></ul></div></div>"""
    agent.open(site.page("".join(card.format(f"A note by {who}") for who in ["Ann", "Bob"])))
    agent.call("click", name="like", within="Bob")
    assert agent.evaluate("liked") == "A note by Bob"


def test_a_headings_section_ends_at_the_next_heading(agent, site):
    agent.open(
        site.page("""<h3><b>Incomes</b></h3><form><input aria-label=Amount id=a><input type=checkbox></form>
        <h3><b>Expenses</b></h3><form><input aria-label=Amount id=b></form>""")
    )
    assert "not_found" in agent.fails("click", role="checkbox", within="Expenses", timeoutMs=300)
    agent.call("fill", name="Amount", within="Incomes", text="1")
    agent.call("fill", name="Amount", within="Expenses", text="2")
    assert agent.evaluate("[a.value, b.value]") == ["1", "2"]


def test_a_bare_text_names_the_box_before_it_and_a_closed_list_does_not_take_a_name(agent, site):
    agent.open(
        site.page("""<p><input type=radio name=a>edit<br><input type=radio name=a id=skip>skip</p>
        <p>Yes <input type=radio name=b id=yes> No <input type=radio name=b></p>
        <select><option>13<option>14</select><p onclick="window.day = 14">14</p>""")
    )
    for name in ["skip", "No", "14"]:
        agent.call("click", name=name)
    assert agent.evaluate("[skip.checked, yes.checked, day]") == [True, False, 14]


@pytest.mark.parametrize(
    "row",
    [
        "<td><input type=checkbox id=held><th>On Hold<td><input type=checkbox id=printed><th>Printed",
        "<th>State<td><input type=checkbox id=held><th>On Hold<td><input type=checkbox id=printed><th>Printed",
        "<th>Printed<td><input type=checkbox id=printed><th>On Hold<td><input type=checkbox id=held>",
    ],
)
def test_a_caption_in_a_cell_names_its_own_box(agent, site, row):
    agent.open(site.page(f"<form><table><tr>{row}</table></form>"))
    agent.call("fill_form", fields=[{"name": "On Hold", "value": "true"}])
    assert agent.evaluate("[held.checked, printed.checked]") == [True, False]


def test_a_field_and_a_box_with_one_caption_are_ambiguous(agent, site):
    agent.open(
        site.page("""<form><table><tr><th>Memo<td><input value=Rent>
        <tr><td><input type=checkbox id=box checked> Memo</table></form>""")
    )
    assert "ambiguous_target" in agent.fails("fill_form", fields=[{"name": "Memo", "value": ""}])
    agent.call("click", name="Memo", role="checkbox")
    assert agent.evaluate("box.checked") is False
