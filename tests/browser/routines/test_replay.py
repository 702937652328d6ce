"""A task is done once, saved, and run again with other arguments."""

import json
import threading

import pytest

from tests.support.agent import ref_of
from tests.support.site import Response
from tests.support.waiting import wait_until

ODD = """O'Neil "x" {note} (a+)* \\1 $& é"""


def test_a_task_runs_again_in_the_row_of_its_argument(agent, routine, orders):
    orders.ship(agent, "B-2", "Leave {it} at door 7")
    agent.call("read", selector="#said")
    saved = routine.save(order="B-2", door="7")
    assert '{door}: step 2 text "Leave {{it}} at door {door}"' in saved
    assert "{order}: step 3 row" in saved

    orders.orders = [ODD, "A-10", "A-1"]
    result = routine.run(order="A-1", door="9")
    assert result.startswith("done: 4 steps; tab ")
    assert result.splitlines()[-1].startswith("Shipped A-1 as parcel")
    routine.run(order=ODD, door="{order}")
    assert orders.shipped[1:] == [["A-1", "Leave {it} at door 9"], [ODD, "Leave {it} at door {order}"]]
    assert "`args` lacks" in agent.fails("routine", action="run", name=routine.name, args={"order": "A-1"})


@pytest.mark.parametrize("later", ["", " as number 7"])
def test_a_read_waits_for_the_page_unless_it_reads_the_awaited_text(agent, routine, site, later):
    agent.open(
        site.page(f"""<label>Item <input id=item></label><p role=status id=said></p><button onclick="
        said.textContent = `Saved ${{item.value}}`;
        setTimeout(() => said.textContent += '{later}', 300)">Save</button>""")
    )
    agent.call("fill", name="Item", text="Tea")
    agent.call("click", name="Save")
    wait_until(lambda: agent.call("read", selector="#said").endswith(f"Saved Tea{later}"))
    routine.save(item="Tea")
    assert routine.run(item="Milk").splitlines()[-1] == f"Saved Milk{later}"
    waits = [step for step in agent.json("steps")["steps"] if step["args"].get("settled")]
    assert len(waits) == bool(later)


def test_what_was_entered_in_a_field_does_not_name_the_controls_beside_it(agent, routine, site):
    segment = """<span role=spinbutton contenteditable aria-label={0} id={0}
    onblur="textContent = textContent.padStart(2, '0')">00</span>"""
    page = f"<p>{segment.format('Hour')} : {segment.format('Minute')}"
    agent.open(site.page(page + '<button onclick="sent = Hour.textContent + Minute.textContent">Send</button>'))
    agent.call("fill_form", fields=[{"name": "Hour", "value": "11"}, {"name": "Minute", "value": "45"}])
    agent.call("click", name="Send")
    assert "row" not in routine.save(hour="11", minute="45")
    routine.run(hour="9", minute="5")
    assert agent.evaluate("sent") == "0905"


def test_a_draft_that_is_saved_beside_a_posted_form_is_no_outcome(agent, routine, site):
    statuses = iter([200, 400])
    site.route("/draft", lambda _request: Response("", next(statuses)))
    site.route("/publish", "<p>Published")
    agent.open(
        site.page("""<form method=post action=/publish><button type=button
        onclick="fetch('/draft', {method: 'POST'}).then(() => form.submit())">Publish</button></form>""")
    )
    agent.call("click", name="Publish", until={"text": "Published"})
    routine.save()
    routine.run()
    assert (len(site.seen("/draft")), len(site.seen("/publish"))) == (2, 2)


def test_a_failed_request_stops_the_run_and_the_step_is_never_repeated(agent, routine, orders):
    agent.open(orders.url)
    agent.call("run", code="await (await cua.getTab()).playwright.getByRole('button').first().click()")
    routine.save(order="A-1")
    orders.status = 500
    stop = routine.stops(order="B-2")
    assert "HTTP 500" in stop
    assert "may have happened" in stop
    assert "is not repeated" in agent.fails("routine", action="resume", retry=True)
    assert routine.resume().startswith("done")
    assert [order for order, _ in orders.shipped] == ["A-1", "B-2"]
    assert agent.fails("routine", action="resume").startswith("not_found")


@pytest.mark.long
def test_a_dialog_is_answered_only_if_it_is_the_same(agent, routine, orders):
    orders.asks = "Really ship"
    orders.ship(agent, "B-2")
    agent.call("dialog", action="accept")
    if agent.family == "firefox":
        agent.call("click", name="Ship", within="B-2")
    assert routine.save(order="B-2").count("click") == 1
    routine.run(order="A-1")
    orders.asks = "Ship ALL orders, and"
    assert "is another one, and was dismissed" in routine.stops(order="A-10")
    assert [order for order, _ in orders.shipped] == ["B-2", "A-1"]


def test_frames_new_tabs_uploads_and_a_form(agent, routine, site, tmp_path):
    site.route("/send", "<h1>Thank you</h1>")
    form = site.page("""<form method=post action=/send enctype=multipart/form-data><label>Name <input name=who></label>
        <label>Size <select name=size><option>S<option>M<option>L</select></label>
        <label><input type=checkbox name=gift> Gift</label><input type=file name=file hidden id=file>
        <label for=file>Attach</label><button>Send</button></form>""")
    inner = site.other.page(f'<a href="{form}" target=_blank>Open the form</a>')
    site.page(
        f'<a href="/wrong">Open the form</a><iframe src="{inner}"></iframe>', "/people/ann lee".replace(" ", "%20")
    )
    site.page(f'<iframe src="{inner}"></iframe><a href="/wrong">Open the form</a>', "/people/b%2Fo%3F")
    for name in ("one", "two"):
        (tmp_path / f"{name}.txt").write_text(f"content {name}")

    snapshot = agent.open(f"{site.origin}/people/ann%20lee", waitUntil="load")
    opened = agent.call("click", ref=ref_of(snapshot.partition("iframe")[2], "Open the form"))
    tab = int(opened.partition("new tab ")[2].split()[0])
    agent.call("upload", tabId=tab, selector="#file", files=[str(tmp_path / "one.txt")])
    fields = [{"name": "Name", "value": "ann lee"}, {"name": "Size", "value": "M"}, {"name": "Gift", "value": True}]
    agent.call("fill_form", fields=fields, submit=True)
    routine.save(who="ann lee", size="M", file=str(tmp_path / "one.txt"))

    assert routine.run(who="b/o?", size="L", file=str(tmp_path / "two.txt")).endswith('/send"')
    body = site.seen("/send")[1].body.decode()
    assert all(part in body for part in ("\r\nb/o?\r\n", "\r\nL\r\n", 'name="gift"', "content two"))
    assert not site.seen("/wrong")


def test_a_scripts_work_is_saved_and_scripts_run_routines(agent, routine, orders):
    code = f"""const page = (await cua.createBrowserTab(null, {json.dumps(orders.url)})).playwright;
        await page.getByLabel("Note").fill("by script");
        await page.getByRole("row").filter({{hasText: "B-2"}}).getByRole("button").click();
        await page.getByText("Shipped B-2").waitFor();
        await page.getByRole("status").innerText()"""
    agent.call("run", code=code)
    routine.save(order="B-2")
    printed = agent.call("run", code=f'(await cua.runRoutine("{routine.name}", {{order: "A-1"}})).outputs[0]')
    assert "Shipped A-1 as" in printed
    code = f'print((await cua.run_routine("{routine.name}", {{"order": "A-10"}}))["outputs"])'
    assert "Shipped A-10 as" in agent.call("run", code=code, language="python")
    assert [order for order, _ in orders.shipped] == ["B-2", "A-1", "A-10"]


@pytest.mark.selects
def test_a_password_becomes_a_step_for_the_person(agent, person, routine, site):
    site.route("/in", "Welcome")
    agent.open(
        site.page(
            "<form method=post action=/in><input name=u aria-label=User><input type=password name=p aria-label=Key><button>Go"
        )
    )
    agent.call("fill_form", fields=[{"name": "User", "value": "ada"}, {"name": "Key", "value": "Tr0ub"}])
    for key in "4d":
        agent.call("press", key=key)
    agent.call("click", name="Go")
    assert "no password is stored" in routine.save()
    assert [step["tool"] for step in json.loads(routine.file.read_text())["steps"]] == [
        "open", "fill_form", "request_human", "click",
    ]  # fmt: skip
    assert "Tr0ub" not in routine.file.read_text() + agent.call("steps")

    running = agent.start("routine", action="run", name=routine.name)
    wait_until(lambda: any(tab["url"].endswith("/popup/request.html") for tab in person.tabs()))
    assert len(site.seen("/in")) == 1
    person.follow(
        "background/access/human",
        "answerRequest",
        [max(row["tabId"] for row in agent.json("tabs") if row["owner"] == "you"), True],
    )
    assert not running.result().is_error
    assert site.seen("/in")[1].form == {"u": "ada", "p": ""}


def test_one_written_by_hand_runs_and_site_rules_hold(agent, person, routine, orders, site):
    routine.write(
        {"tool": "open", "args": {"url": orders.url}},
        {"tool": "fill", "target": {"selector": "#note"}, "args": {"text": "{{x}}"}},
        {"tool": "click", "target": {"role": "button", "name": "Ship", "row": ["{order}"]}},
        params=["order"],
    )
    routine.run(order="A-1")
    person.set_access("allowed", {f"127.0.0.1:{site.port}": "read"})
    stop = routine.stops(order="B-2")
    assert stop.startswith("routine_stopped: step 2 of 3")
    assert "site_blocked" in stop
    assert orders.shipped == [["A-1", "{x}"]]


def test_an_error_page_stops_the_run(agent, routine, site):
    agent.open(site.page("<h1>Report</h1>", "/reports/may"))
    agent.call("read")
    routine.save(month="may")
    site.route("/reports/june", Response("<h1>Report</h1>", 503))
    assert "HTTP 503" in routine.stops(month="june")
    site.page("<h1>June</h1>", "/reports/june")
    assert routine.resume().endswith("# June")


@pytest.mark.long
def test_a_form_whose_answer_never_comes_is_not_submitted_again(agent, routine, site):
    site.route("/order", "Ordered")
    agent.open(site.page("<form method=post action=/order><input name=a aria-label=A><input name=b aria-label=B>"
        "<button>Order</button></form>"))  # fmt: skip
    agent.call("fill_form", fields=[{"name": "A", "value": "x"}, {"name": "B", "value": "y"}], submit=True)
    routine.save()
    is_released = threading.Event()
    site.route("/order", lambda _request: is_released.wait(60) and "Ordered")
    stop = routine.stops()
    is_released.set()
    assert "step 3 of 3" in stop
    assert "may have happened" in stop
    wait_until(lambda: "Ordered" in agent.call("read"))
    assert routine.resume().startswith("done")
    assert len(site.seen("/order")) == 2


def test_text_that_a_step_strikes_through_is_not_awaited_with_its_marks(agent, routine, site):
    site.route("/done", "")
    agent.open(
        site.page("""<p id=task>Buy milk</p>
        <button onclick="task.style.textDecoration = 'line-through'; fetch('/done')">Finish</button>""")
    )
    assert "~~Buy milk~~" in agent.call("click", name="Finish")
    routine.save()
    assert routine.run().startswith("done: 2 steps")
    assert len(site.seen("/done")) == 2
