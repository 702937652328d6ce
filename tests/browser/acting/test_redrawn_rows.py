"""Input reaches the item that was meant, or nothing, on lists that redraw their rows in place."""

import random
import re
from collections import Counter

import pytest

from tests.support.agent import ref_of, text_of

modes = pytest.mark.parametrize("mode", ["auto", "dom"])

# Each control tells `seen` whose row it was in when the input came.
PEOPLE = """<table><tbody id=rows></tbody></table><script>
seen = []; names = ["Ann", "Bob", "Cy"];
rows.innerHTML = `<tr draggable=true><td><td class=who><td><button>Delete</button><td><input aria-label=Note>
  <td><input type=checkbox aria-label=Paid><td><select aria-label=Size><option>S<option>L</select>
  <td><input type=file aria-label=Photo><td><button class=handle style="pointer-events:none">Move</button>`.repeat(3);
draw = () => names.forEach((name, n) => { rows.rows[n].cells[0].textContent = n + 1; rows.rows[n].cells[1].textContent = name });
turn = () => { names.push(names.shift()); draw() };
turnOn = (type) => rows.addEventListener(type, turn, {once: true});
rows.ondragover = (event) => event.preventDefault();
for (const type of ["click", "input", "drop"])
  rows.addEventListener(type, ({target}) => seen.push(`${type} ${target.closest("tr").cells[1].textContent}`), true);
draw()</script>"""


def refs_of_bob(agent):
    row = agent.call("snapshot").partition('"Bob"')[2]
    return {name: ref_of(row, f'"{name}"') for name in ("Delete", "Note", "Paid", "Size", "Photo")}


def test_no_tool_acts_through_a_ref_whose_row_shows_another_item(agent, site, tmp_path):
    agent.open(site.page(PEOPLE))
    bob = refs_of_bob(agent)
    listed = re.findall(r"\[(\d+)\]", agent.fails("click", name="Move"))[1]
    cell = agent.json("dom", selector=".who")[1]["ref"]
    agent.evaluate("turn()")
    (photo := tmp_path / "photo.txt").write_text("x")
    for tool, arguments in [
        ("click", {"ref": bob["Delete"]}),
        ("click", {"ref": int(listed)}),
        ("hover", {"ref": cell}),
        ("fill", {"ref": bob["Note"], "text": "x"}),
        ("fill_form", {"fields": [{"ref": bob["Paid"], "value": True}]}),
        ("type", {"ref": bob["Note"], "text": "x"}),
        ("press", {"ref": bob["Delete"], "key": "Enter"}),
        ("select", {"ref": bob["Size"], "values": ["L"]}),
        ("upload", {"ref": bob["Photo"], "files": [str(photo)]}),
        ("drag", {"ref": cell, "toName": "Ann"}),
        ("drag", {"name": "Ann", "toRef": cell}),
    ]:
        assert agent.fails(tool, **arguments).startswith("stale_ref:"), tool
    assert "stale_ref" in text_of(agent.result("run", code=f"await (await cua.getTab({agent.tab})).click({cell})"))
    assert agent.evaluate("seen") == []


@modes
def test_a_list_that_is_redrawn_during_an_action_gets_nothing_for_another_item(agent, site, mode):
    agent.open(site.page(PEOPLE))

    def attempt(event, tool, **arguments):
        agent.evaluate(f"seen = []; turnOn({event!r})")
        code = text_of(result := agent.result(tool, inputMode=mode, **arguments)).partition(":")[0]
        return code if result.is_error else "done", agent.evaluate("seen")

    delete, note = ({"name": name, "within": "Bob"} for name in ("Delete", "Note"))
    # Until the press, a name is looked up again.
    assert attempt("pointermove", "click", **delete) == ("done", ["click Bob"])
    assert attempt("pointermove", "click", ref=refs_of_bob(agent)["Delete"]) == ("stale_ref", [])
    for event in ("pointerdown", "mouseup"):
        assert attempt(event, "click", **delete) == ("stale_ref", []), event
    assert attempt("click", "click", **delete, clickCount=2) == ("stale_ref", ["click Bob"])
    assert attempt("focusin", "fill", **note, text="late") == ("stale_ref", [])
    assert attempt("keyup", "type", **note, text="abc") == ("stale_ref", ["input Bob"])
    assert attempt("focusin", "press", **delete, key="Enter") == ("stale_ref", [])
    assert attempt("focusin", "select", name="Size", within="Bob", values=["L"]) == ("stale_ref", [])
    agent.evaluate("names = ['Ann', 'Bob', 'Cy']; draw()")
    bob = agent.json("dom", selector=".who")[1]["ref"]
    assert attempt("dragover", "drag", name="Ann", toRef=bob) == ("stale_ref", [])
    agent.evaluate("seen = []")
    agent.call("drag", name="Ann", toName="Bob", inputMode=mode)
    assert agent.evaluate("seen") == ["drop Bob"]


def test_what_changes_in_a_row_leaves_its_refs_alone(agent, site):
    row = """<li><i>Pending</i> <time>12:00:01</time> <b>{}</b> <u>3 likes</u>
    <input aria-label=Rename oninput="parentNode.querySelector('b').textContent = value">
    <button onclick="seen.push(parentNode.querySelector('b').textContent); textContent = 'Following'">Follow</button>"""
    page = agent.open(site.page(f"<script>seen = []</script><ul>{row.format('Ann')}{row.format('Bob')}</ul>"))
    follow, rename = ref_of(page, '"Follow"'), ref_of(page, '"Rename"')
    agent.evaluate("""Object.entries({i: "Shipped", time: "12:00:09", u: "4 likes"})
        .forEach(([tag, text]) => document.querySelector(tag).textContent = text)""")
    agent.call("click", ref=follow)
    agent.call("fill", ref=rename, text="Zoe")
    agent.call("type", ref=rename, text=" Li")
    agent.call("click", ref=follow)
    assert agent.evaluate("seen") == ["Ann", "Zoe Li"]


@pytest.mark.parametrize("origin", ["same", "other"])
def test_keys_for_an_editor_in_a_frame_reach_no_other_field(agent, site, origin):
    editor = (site if origin == "same" else site.other).page("""<body contenteditable aria-label=Body
    oninput="parent.postMessage(innerText, '*')" onkeyup="if (event.key == '!') parent.postMessage(0, '*')"><p>old""")
    html = f"""<input id=subject aria-label=Subject><iframe title=Message src="{editor}"></iframe>
    <script>onmessage = ({{data}}) => data === 0 ? subject.focus() : written = data.trim()</script>"""
    body = ref_of(agent.open(site.page(html), waitUntil="load"), '"Body"')
    for tool, arguments in [("fill", {"text": "Hello"}), ("type", {"text": "you"}), ("press", {"key": "x"})]:
        agent.call("fill", name="Subject", text="Subj")
        agent.call(tool, ref=body, **arguments)
    assert agent.evaluate("[subject.value, written]") == ["Subj", "Helloyoux"]
    # The page around it takes the focus in the middle of the text.
    result = agent.result("type", ref=body, text="a!" + "b" * 30)
    assert agent.evaluate("subject.value") == "Subj"
    assert result.is_error or agent.evaluate("written").endswith("b" * 30)


# Lists in five kinds of markup. Each click tells `seen` which item the page took it to be for.
LIVE = """<div id=list></div><script>
const [kind, change, ms] = ["%s", "%s", %d];
let seed = %d, first = 0, ticks = 0;
const random = (below) => (seed = seed * 48271 %% 2147483647) %% below;
const items = [...Array(9).keys()].map((n) => `Order ${1041 + n}`);
const cells = (tag) => `<${tag}></${tag}>`.repeat(3);
list.innerHTML = {
  table: `<table>${`<tr class=row>${cells("td")}<td><button>Cancel</button>`.repeat(6)}</table>`,
  list: `<ul>${`<li class=row>${cells("span")} <button>Cancel</button>`.repeat(6)}</ul>`,
  cards: `<div class=row>${cells("span")} <button>Cancel</button></div>`.repeat(6),
  indexed: [0, 1, 2, 3, 4, 5].map((n) => `<div class=row data-index=${n}>${cells("span")} <button>Cancel</button></div>`).join(""),
  labelled: `<div class=row><i hidden></i><i hidden></i><button>Cancel</button></div>`.repeat(6),
}[kind];
const rows = [...list.querySelectorAll(".row")];
seen = [];
list.onclick = ({target}) => target.localName == "button" && seen.push(target.closest(".row").item);
function draw() {
  rows.forEach((row, n) => {
    row.item = items[(first + n) %% items.length];
    if (kind == "labelled") return row.lastChild.ariaLabel = `Cancel ${row.item}`;
    [n + 1, ` ${row.item} `, `${ticks} views`].forEach((text, cell) => row.children[cell].textContent = text);
  });
}
draw();
setInterval(() => {
  ticks++;
  if (change == "sort") items.splice(random(6), 0, ...items.splice(random(6), 1));
  if (change == "recycle") first = random(4);
  if (change == "move") rows[0].parentNode.insertBefore(rows[random(6)], rows[random(6)]);
  draw();
}, ms)</script>"""
KINDS = ["table", "list", "cards", "indexed", "labelled"]


def click_at_random(agent, site, kind, change, count, seed):
    """Returns how many clicks were done, and how many were refused with each code."""
    chance = random.Random(seed)
    agent.open(site.page(LIVE % (kind, change, chance.choice([60, 110, 200]), seed + 1)))
    outcomes, meant = Counter(), []
    for _ in range(count):
        shown = agent.call("snapshot")
        item = chance.choice(re.findall(r"Order \d+", shown))
        if chance.random() < 0.5:
            # In recycled lists only these stay drawn, and one that is not would be waited for.
            item = chance.choice(["Order 1044", "Order 1045", "Order 1046"]) if change == "recycle" else item
            target = {"name": f"Cancel {item}"} if kind == "labelled" else {"name": "Cancel", "within": item}
        else:
            target = {
                "ref": ref_of(
                    shown if kind == "labelled" else shown.partition(item)[2], item if kind == "labelled" else "Cancel"
                )
            }
        result = agent.result("click", **target, inputMode=chance.choice(["auto", "auto", "dom"]))
        said = text_of(result)
        outcome = said.partition(":")[0] if result.is_error else "lost" if "before a click event" in said else "done"
        outcomes[outcome] += 1
        meant += [item] * (outcome == "done")
    assert agent.evaluate("seen") == meant, (kind, change, seed)
    agent.call("close")
    return outcomes


def test_clicks_on_a_live_list_hit_no_wrong_row(agent, site):
    outcomes = click_at_random(agent, site, "labelled", "sort", 12, 1) + click_at_random(
        agent, site, "cards", "recycle", 12, 2
    )
    assert outcomes["done"] >= 6, outcomes
    assert click_at_random(agent, site, "table", "count", 6, 3) == {"done": 6}


@pytest.mark.long
@pytest.mark.parametrize("kind", KINDS)
def test_two_thousand_clicks_hit_no_wrong_row(agent, site, kind):
    for index, (change, count) in enumerate({"sort": 170, "recycle": 150, "move": 60, "count": 20}.items()):
        outcomes = click_at_random(agent, site, kind, change, count, 10 * KINDS.index(kind) + index)
        print(agent.family, kind, change, dict(outcomes))
        assert outcomes["done"] >= (count if change == "count" else count / 2), (change, outcomes)
        assert set(outcomes) <= {"done", "stale_ref", "lost"}, (change, outcomes)


def test_keys_go_on_in_a_field_that_is_all_of_a_row_inside_another(agent, site):
    agent.open(site.page("<ul><li>Title <input><li>Tags <ul><li><input id=tag></ul></ul>"))
    agent.call("type", selector="#tag", text="buoy\ncargo", pressEnter=True)
    assert agent.evaluate("tag.value") == "buoycargo"


def test_tab_panels_that_are_built_alike_are_no_rows(agent, site):
    page = agent.open(
        site.page("""<div role=tabpanel class=panel hidden><input><button>Other</button></div>
        <div role=tabpanel class=panel>Colour <input><div id=popup style="position:absolute;top:80px"><b>Hex</b>
        <b>Red</b> <b>Green</b></div><button onclick="saved = true">Save</button></div>
        <script>onmousedown = () => popup.remove()</script>""")
    )
    agent.call("click", ref=ref_of(page, '"Save"'))
    assert agent.evaluate("saved") is True


def test_suggestions_in_a_row_do_not_make_it_another_item(agent, site):
    agent.open(
        site.page("""<table><tr><td>Old<td><tr><td><span><input id=tag aria-label=Tag autocomplete=off
        oninput="list.innerHTML = '<p>Smoke</p><p>Small</p>'"><div id=list style="position: absolute"></div></span>
        <td><a href=#>Add</a></table>""")
    )
    agent.call("type", name="Tag", text="smo")
    assert agent.evaluate("tag.value") == "smo"
