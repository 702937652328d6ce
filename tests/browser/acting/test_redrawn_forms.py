"""Forms that the page draws anew, or answers late, while they are filled in."""

import threading

import pytest

from tests.support.agent import ref_of
from tests.support.waiting import wait_until

FIELDS = """<label>Kind <select name=kind onchange="redraw()"><option>Bug<option {feature}>Feature</select></label>
<label>Private <input type=checkbox name=private {private}></label><label>Note <input name=note></label>"""
REDRAWN = f"""<form action=/save><div id=fields>{FIELDS.format(feature="", private="")}</div><button>Save</button></form>
<script>redraw = async () => {{
  const query = new URLSearchParams(new FormData(document.forms[0]));
  fields.innerHTML = await (await fetch("/fields?" + query)).text();
}}</script>"""


def serve_fields(site, keeps_private):
    def answer(request):
        threading.Event().wait(0.4)
        return FIELDS.format(feature="selected", private="checked" * (keeps_private and "private" in request.query))

    site.route("/fields", answer)
    site.route("/save", "Saved")


@pytest.mark.parametrize("by", ["name", "ref"])
def test_the_next_field_waits_for_the_form_to_be_drawn_anew(agent, site, by):
    serve_fields(site, keeps_private=True)
    page = agent.open(site.page(REDRAWN))
    values = {"Kind": "Feature", "Private": True, "Note": "Soon"}
    fields = [{by: ref_of(page, name) if by == "ref" else name, "value": value} for name, value in values.items()]
    agent.call("fill_form", fields=fields, submit=True)
    assert [request.query for request in site.seen("/save")] == [{"kind": "Feature", "private": "on", "note": "Soon"}]


@pytest.mark.parametrize("keeps_private", [True, False])
def test_a_field_that_is_drawn_anew_without_its_value_stops_the_form(agent, site, keeps_private):
    serve_fields(site, keeps_private)
    agent.open(site.page(REDRAWN))
    fields = [{"name": "Private", "value": True}, {"name": "Kind", "value": "Feature"}]
    assert agent.result("fill_form", fields=fields, submit=True).is_error != keeps_private
    assert [request.query.get("private") for request in site.seen("/save")] == ["on"] * keeps_private


def test_a_box_is_checked_once_the_search_before_it_has_run(agent, site):
    box = "<label><input type=checkbox name=user> Bob</label>"
    site.route("/users", box)
    agent.open(
        site.page(f"""<input aria-label=Search oninput="setTimeout(find, 300)"><div id=users>{box}</div><script>
        find = async () => {{ users.innerHTML = await (await fetch("/users")).text(); window.found = true; }}</script>""")
    )
    agent.call(
        "fill_form", fields=[{"name": "Search", "value": "Bob"}, {"name": "Bob", "role": "checkbox", "value": True}]
    )
    wait_until(lambda: agent.evaluate("window.found === true"))
    assert agent.evaluate("users.querySelector('input').checked") is True


@pytest.mark.parametrize("adds", [True, False])
def test_a_select_that_goes_back_to_its_placeholder(agent, site, adds):
    handler = "filters.append(value);" * adds + "value = ''"
    agent.open(site.page(f'<p id=filters></p><select aria-label=Add onchange="{handler}"><option><option>Due</select>'))
    assert agent.result("select", name="Add", labels=["Due"]).is_error != adds
    assert agent.evaluate("filters.textContent") == "Due" * adds


def test_a_page_sets_itself_up_before_its_result(agent, site):
    page = agent.open(
        site.page("""<p id=state>Bare</p><script>addEventListener("DOMContentLoaded", () =>
        setTimeout(() => setTimeout(() => state.textContent = "Set up")))</script>""")
    )
    assert "Set up" in page


def test_a_text_that_a_late_answer_wipes_stops_the_form(agent, site):
    filled = threading.Event()
    site.route("/fields", lambda _: filled.wait(20) and FIELDS.format(feature="selected", private="") + "<p>Drawn")
    agent.open(site.page(REDRAWN))
    agent.call("select", name="Kind", labels=["Feature"])
    agent.call("fill", name="Note", text="late")
    filled.set()
    agent.call("wait", text="Drawn")
    assert "took back" in agent.fails("click", name="Save")
    assert not site.seen("/save")


@pytest.mark.parametrize(("hidden", "shown", "text"), [("food", "food_search", "Cheddar"), ("food_id", "_food_id", "")])
def test_a_search_field_for_a_hidden_one_is_noted_if_that_does_not_follow(agent, site, hidden, shown, text):
    agent.open(
        site.page(f"""<form><input type=hidden name={hidden} value=7><p><label>Food
        <input name={shown} autocomplete=off value=Colby></label><p><input name=amount></form>""")
    )
    assert "hidden" in agent.call("fill", name="Food", text=text)
