"""What a run does when the page is no longer as it was. Each miss takes the 5 s for which a target is awaited."""

import json

import pytest

from tests.support.agent import ref_of


@pytest.mark.long
def test_a_renamed_button_is_mended_once_and_another_row_never_stands_in(agent, routine, orders):
    orders.ship(agent, "B-2")
    routine.save(order="B-2")
    orders.label = "Ship now"
    assert 'mended step 3: button "Ship" in the row of "{order}" is now button "Ship now"' in routine.run(order="A-1")
    assert "mended" not in routine.run(order="A-10")
    orders.orders = ["A-10", "A-1-b", "a-1"]
    stop = routine.stops(order="A-1")
    assert "This step was not done" in stop
    assert "Already done: 2 steps" in stop
    assert [order for order, _ in orders.shipped] == ["B-2", "A-1", "A-10"]


@pytest.mark.long
def test_the_step_that_an_agent_does_is_learnt(agent, routine, orders):
    orders.ship(agent, "B-2")
    agent.call("fill", name="Note", text="afterwards")
    routine.save(order="B-2")
    orders.label = "Dispatch"
    stop = routine.stops(order="A-10")
    assert "nothing shows that step 3" in agent.fails("routine", action="resume")
    agent.call("click", ref=ref_of(stop, 'in the row of "A-10'))
    assert 'learnt step 3: click button "Dispatch" in the row of "{order}"' in routine.resume()
    assert agent.evaluate("note.value") == "afterwards"
    assert "note:" not in routine.run(order="A-1")
    assert [order for order, _ in orders.shipped] == ["B-2", "A-10", "A-1"]


@pytest.mark.long
def test_steps_that_were_done_by_hand_beyond_the_stop_are_not_repeated(agent, routine, orders):
    orders.ship(agent, "B-2")
    agent.call("click", name="Ship", within="A-10")
    routine.save(order="B-2")
    orders.orders = ["A-1", "A-1", "A-10"]
    stop = routine.stops(order="A-1")
    assert "2 elements match" in stop
    agent.call("click", ref=ref_of(stop.partition("closest")[2], "A-1"))
    agent.call("click", name="Ship", within="A-10")
    routine.resume()
    assert [order for order, _ in orders.shipped] == ["B-2", "A-10", "A-1", "A-10"]


@pytest.mark.long
def test_a_click_that_only_cleared_the_way_is_not_taken_for_the_step(agent, routine, orders):
    agent.open(orders.url)
    agent.call("click", name="Ship", within="B-2")
    routine.save(order="B-2")
    orders.extra = """<div style="position:fixed;inset:0"><button onclick="parentNode.remove()">Got it</button></div>"""
    assert "covered" in routine.stops(order="A-1")
    agent.call("click", name="Got it")
    assert "nothing shows that step 2" in agent.fails("routine", action="resume")
    routine.resume(retry=True)
    routine.run(order="A-10")
    orders.extra = ""
    routine.run(order="B-2")
    assert [order for order, _ in orders.shipped] == ["B-2", "A-1", "A-10", "B-2"]


@pytest.mark.long
def test_a_mend_whose_outcome_does_not_come_is_not_kept(agent, routine, orders):
    orders.ship(agent, "B-2")
    routine.save(order="B-2")
    before = routine.file.read_text()
    orders.label, orders.status = "Ship now", 409
    assert "HTTP 409" in routine.stops(order="A-1")
    assert routine.file.read_text() == before


@pytest.mark.long
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<button>Delete order 17</button>", "<button>Delete order 18</button>"),
        ("<button>Save</button>", "<button>Save and close</button><button>Don't save</button>"),
        ("<dialog open><button>Delete</button></dialog>", "<button>Delete</button>"),
        (
            "<section aria-label=Shipping><button>Clear</button></section>",
            "<section aria-label=Billing><button>Clear</button></section>",
        ),
        ("<button>Book 10:30</button><button>Book 11:00</button>", "<button>Book 11:00</button>"),
        ("<ul><li>Ann <button>Remove</button></ul>", "<ul><li>Bob <button>Remove</button></ul>"),
        ("<div><p>Ann <button>Ban</button><p>Bob <button>Ban</button></div>", "<div><p>Bob <button>Ban</button></div>"),
        ("<button class='icon edit'>&nbsp;</button>", "<button class='icon trash'>&nbsp;</button>"),
    ],
)
def test_a_look_alike_is_not_pressed(agent, routine, site, before, after):
    report = "<script>onclick = () => fetch('/pressed')</script>"
    agent.open(site.page(before + report, "/page"))
    agent.call("click", ref=agent.json("dom", selector="button")[0]["ref"])
    routine.save()
    site.page(after + report, "/page")
    assert "This step was not done" in routine.stops()
    assert len(site.seen("/pressed")) == 1


def test_counts_times_and_generated_ids_need_no_mend(agent, routine, site):
    page = """<button id=%s onclick="fetch('/inbox')">Inbox %s</button><button onclick="fetch('/wrong')">Inbox rules</button>
        <canvas width=90 height=90 style="position:absolute;left:%dpx;top:99px" onclick="fetch('/at?x=' + event.offsetX)">"""
    agent.open(site.page(page % (":r1a:", "(3), 5 minutes ago", 0), "/mail"))
    agent.call("click", name="Inbox (3)")
    agent.call("click", x=40, y=120)
    routine.save()
    site.page(page % (":r7f:", "(12), 1 hour ago", 200), "/mail")
    assert "note:" not in routine.run()
    assert (len(site.seen("/inbox")), len(site.seen("/wrong"))) == (2, 0)
    assert [request.query["x"] for request in site.seen("/at")] == ["40", "40"]


@pytest.mark.long
def test_one_made_in_one_browser_runs_in_the_other(agent, routine, orders, other_agent):
    orders.asks = "Really ship"
    agent.open(orders.url)
    agent.call("dialog", action="accept")
    agent.call("fill", name="Note", text="first")
    agent.call("click", name="Ship", within="B-2")
    routine.save(order="B-2")
    shared = agent.home.path.parent / "shared.json"
    shared.write_text(json.dumps(json.loads(routine.file.read_text())))
    assert "note:" not in other_agent.call("routine", action="run", name=str(shared), args={"order": "A-1"})
    assert orders.shipped == [["B-2", "first"], ["A-1", "first"]]


def test_neither_the_selection_nor_a_request_by_chance_is_needed_again(agent, routine, site):
    page = """<ul><li><span class=file role=button>a.txt</span> 5s ago<li><span class=file>b.txt</span> 1m ago</ul>
        <script>for (const file of document.querySelectorAll(".file")) file.onclick = () => {
          %s
          const field = Object.assign(document.createElement("input"), {value: file.textContent});
          field.onchange = () => fetch("/rename", {method: "POST", body: `${file.textContent} ${field.value}`});
          file.replaceWith(field);
        }</script>"""
    for path in ("/layout", "/rename"):
        site.route(path, "")
    agent.open(site.page(page % 'fetch("/layout", {method: "POST"});', "/files"))
    field = ref_of(agent.call("click", name="a.txt"), "textbox")
    agent.call("type", ref=field, text="c.txt", clear=True, pressEnter=True)
    routine.save(old="a.txt", new="c.txt")
    site.page(page % "", "/files")
    assert "note:" not in routine.run(old="b.txt", new="d.txt")
    assert [request.body for request in site.seen("/rename")] == [b"a.txt c.txt", b"b.txt d.txt"]


def test_a_cell_is_found_by_its_row_and_column(agent, routine, site):
    table = """<canvas><table role=grid><tr><th>Item<th>Price<th>Count
        <tr><td tabindex=0>Pears<td tabindex=0>3<td tabindex=0>22<tr><td tabindex=0>Plums<td tabindex=0>22<td tabindex=0>41
        </table></canvas><script>onkeydown = (event) => fetch("/key?in=" + event.target.textContent)</script>"""
    agent.call("press", ref=ref_of(agent.open(site.page(table)), '"22"'), key="Enter")
    routine.save(item="Pears")
    routine.run(item="Plums")
    assert [request.query["in"] for request in site.seen("/key")] == ["22", "41"]
