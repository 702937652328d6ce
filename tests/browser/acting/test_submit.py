"""The end of `fill_form`: what is checked before a form is sent, and how it is sent."""

import re

import pytest

from tests.support.waiting import wait_until


def fields(**values):
    return [{"selector": f"#{name}", "value": value} for name, value in values.items()]


def form(controls, button="<button>Go</button>"):
    return f'<form onsubmit="sent++; return false">{controls}{button}</form><script>sent = 0</script>'


@pytest.mark.parametrize(
    ("controls", "first", "undone"),
    [
        ("<input id=a onblur=\"value = ''\"><input id=b>", "France", 1),
        ("<input id=a><input id=b onblur=\"value = ''\">", "France", 2),
        ("<input id=a value=old><input id=b oninput=\"a.value = 'old'\">", "France", 1),
        ('<select id=a><option>-<option>France</select><input id=b oninput="a.selectedIndex = 0">', "France", 1),
        ('<input id=a type=checkbox><input id=b oninput="a.checked = false">', True, 1),
    ],
)
def test_a_field_that_the_page_undid_stops_the_form(agent, site, controls, first, undone):
    agent.open(site.page(form(controls)))
    error = agent.fails("fill_form", fields=fields(a=first, b="Ada"), submit=True)
    assert error.startswith("value_rejected: 1 of 2 fields failed, so the form was not submitted")
    assert f"field {undone}: value_rejected" in error
    assert agent.evaluate("sent") == 0


@pytest.mark.parametrize("on_blur", ["tag.textContent = value; value = ''", "value = value.toUpperCase()"])
def test_a_field_that_the_page_only_redrew_does_not(agent, site, on_blur):
    agent.open(site.page(form(f'<div><span id=tag></span><input id=a onblur="{on_blur}"></div><input id=b>')))
    agent.call("fill_form", fields=fields(a="ada@example.com", b="Hello"), submit=True)
    assert agent.evaluate("sent") == 1


def test_a_button_that_leaving_the_last_field_enables(agent, site):
    agent.open(site.page(form('<input id=a onblur="go.disabled = false">', "<button id=go disabled>Go</button>")))
    agent.call("fill_form", fields=fields(a="Ada"), submit=True)
    assert agent.evaluate("sent") == 1


@pytest.mark.parametrize("button", ["", "<button hidden>Go</button>"])
@pytest.mark.parametrize("other", ["", "<input>"])
def test_a_form_without_a_button_to_be_seen_is_sent_once(agent, site, other, button):
    agent.open(site.page(form(f"<input id=a>{other}", button)))
    agent.call("fill_form", fields=fields(a="Ada"), submit=True)
    assert agent.evaluate("sent") == 1


def test_a_hidden_button_that_is_disabled_stops_the_form(agent, site):
    agent.open(site.page(form("<input id=a>", "<button hidden disabled>Go</button>")))
    assert agent.fails("fill_form", fields=fields(a="Ada"), submit=True).startswith("disabled:")
    assert agent.evaluate("sent") == 0


def test_a_form_that_only_its_own_script_sends_is_left_to_it(agent, site):
    controls = "<input id=a name=u><input id=b name=p type=password><button type=button>Log in</button></form>"
    site.route("/login", "Welcome")
    agent.open(site.page(f"<form>{controls}", path="/form"))
    error = agent.fails("fill_form", fields=fields(a="ada", b="hunter2"), submit=True)
    assert error.startswith("not_found: the form has no submit button")
    agent.call("navigate", url=site.page(f"<form method=post action=/login>{controls}"))
    agent.call("fill_form", fields=fields(a="ada", b="hunter2"), submit=True)
    assert [request.form for request in wait_until(lambda: site.seen("/login"))] == [{"u": "ada", "p": "hunter2"}]
    assert [request.query for request in site.seen("/form")] == [{}]


def test_a_lone_field_is_sent_though_it_takes_enter_but_not_if_it_is_a_password(agent, site):
    site.route("/save", "Saved")
    agent.open(site.page("<form><input id=a name=p type=password><button type=button>Next</button></form>", "/form"))
    assert agent.fails("fill_form", fields=fields(a="hunter2"), submit=True).startswith("not_found:")
    agent.call("navigate", url=site.page("<form action=/save onkeydown='return false'><input id=a name=q></form>"))
    agent.call("fill_form", fields=fields(a="tea"), submit=True)
    assert [request.query for request in site.seen("/form") + site.seen("/save")] == [{}, {"q": "tea"}]


@pytest.mark.parametrize(("owner", "saved"), [("", False), ("form=f", True)])
def test_a_dialog_that_saves_only_by_a_button_outside_its_form(agent, site, owner, saved):
    agent.open(
        site.page(f"""<div role=dialog><form id=f onsubmit="return false"><input aria-label=Name></form>
        <button {owner} onclick="window.saved = true">Create</button></div>""")
    )
    result = agent.call("fill_form", fields=[{"name": "Name", "value": "Trial"}], submit=True)
    assert ("no submit button" not in result) == agent.evaluate("window.saved ?? false") == saved


@pytest.mark.parametrize(("first", "noted"), [("Go", True), ("Save", False)])
def test_the_default_button_is_named_if_there_is_another(agent, site, first, noted):
    site.route("/list", "Done")
    controls = f"<button name=by value=first>{first}</button><input id=a><button name=by value=last>Save</button>"
    agent.open(site.page(f"<form action=/list>{controls}</form>"))
    result = agent.call("fill_form", fields=fields(a="Ada"), submit=True)
    assert ('first button, "Go", and not "Save"' in result) == noted
    assert [request.query for request in site.seen("/list")] == [{"by": "first"}]


@pytest.mark.parametrize(("start", "sent"), [("2031-03-01", 1), ("2031-04-01", 0)])
def test_a_range_that_moves_past_its_old_end(agent, site, start, sent):
    controls = """<input id=a value=2031-01-01 onchange="if (value > b.value) value = defaultValue">
        <input id=b value=2031-01-05><input id=c>"""
    agent.open(site.page(form(controls)))
    result = agent.result("fill_form", fields=fields(a=start, b="2031-03-05", c="Ada"), submit=True)
    assert result.is_error != bool(sent)
    kept = start if sent else "2031-01-01"
    assert agent.evaluate("[a.value, b.value, c.value, sent]") == [kept, "2031-03-05", "Ada", sent]


def custom_field(attributes):
    return f"<span><template shadowrootmode=open><input {attributes}></template></span>"


def test_an_invalid_field_in_a_custom_element_is_noted(agent, site):
    agent.open(site.page(form(custom_field("aria-label=Customer required") + "<input id=a>")))
    assert 'not valid: [1] textbox "Customer"' in agent.call("fill_form", fields=fields(a="Ada"), submit=True)


def test_a_lost_value_in_a_custom_element_stops_the_form_around_it(agent, site):
    agent.open(site.page(form(custom_field("aria-label=Customer onblur=\"value = ''\""))))
    agent.call("fill", name="Customer", text="Ada")
    assert agent.fails("click", name="Go").startswith("value_rejected")
    assert agent.evaluate("sent") == 0


def test_fields_of_two_forms_are_not_submitted(agent, site):
    site.route("/save", "Saved")
    forms = "".join(f"<form action=/save><input id={name} name={name}><button>Save</button></form>" for name in "ab")
    agent.open(site.page(f"{forms}<input id=c aria-label=Outside>"))
    assert "in another form" in agent.fails("fill_form", fields=fields(a="1", b="2"), submit=True)
    result = agent.call("fill_form", fields=fields(c="3", b="4"), submit=True)
    assert re.search(r'may not have been sent with it: .* textbox "Outside"', result)
    assert [request.query for request in site.seen("/save")] == [{"b": "4"}]


@pytest.mark.parametrize("labels", [["Update"], ["Accept", "Reject"]])
def test_a_form_with_buttons_in_each_row_is_not_sent_for_its_first_row(agent, site, labels):
    site.route("/save", "Saved")
    rows = "".join(
        f"<tr><td><input id={row}><td>" + "".join(f"<button name=row value={row}>{label}</button>" for label in labels)
        for row in "ab"
    )
    agent.open(site.page(f"<form action=/save><table>{rows}</table></form>"))
    result = agent.result("fill_form", fields=fields(b="2"), submit=True)
    assert result.is_error == (len(labels) > 1)
    assert [request.query for request in site.seen("/save")] == ([] if result.is_error else [{"row": "b"}])


def test_a_click_or_enter_that_the_browser_refuses_says_why(agent, site):
    agent.open(site.page(form("<input id=a aria-label=Price type=number min=0 step=0.01 value=7.255>")))
    for result in agent.call("click", name="Go"), agent.call("press", name="Price", key="Enter"):
        assert re.search(r'not submitted, as a field is not valid: .*"Price".*7\.26', result)
    agent.call("fill", name="Price", text="7.25")
    assert "not submitted" not in agent.call("click", name="Go")
    assert agent.evaluate("sent") == 1


@pytest.mark.parametrize(
    ("labels", "sent"), [(["Delete reply", "Save"], 0), (["Delete", "Cancel"], 1), (["", "", "Send"], 0), ([""], 1)]
)
def test_a_first_button_that_deletes_is_not_pressed_in_place_of_one_that_saves(agent, site, labels, sent):
    agent.open(site.page(form("<input id=a>", "".join(f"<button>{label}</button>" for label in labels))))
    assert agent.result("fill_form", fields=fields(a="Ada"), submit=True).is_error != bool(sent)
    assert agent.evaluate("sent") == sent


DERIVED = """<table><tr><td><input id=a onblur="b.value = value.toLowerCase()"><tr><td><input id=b></table>"""


def test_a_field_in_a_row_that_a_later_one_rewrites_stops_the_form(agent, site):
    agent.open(site.page(form(DERIVED)))
    assert "field 1: value_rejected" in agent.fails("fill_form", fields=fields(b="custom", a="Ada"), submit=True)
    assert agent.evaluate("sent") == 0


def test_a_field_that_is_rewritten_as_the_click_leaves_another_is_told_of(agent, site):
    agent.open(site.page(form(DERIVED)))
    agent.call("fill", selector="#b", text="custom")
    agent.call("fill", selector="#a", text="Ada")
    assert "took back the value" in agent.call("click", name="Go")


def test_a_default_button_that_is_kept_off_the_screen_sends_the_form(agent, site):
    agent.open(site.page(form("<input id=a>", "<p style='position: absolute; top: -10000px'><input type=submit>")))
    agent.call("fill_form", fields=fields(a="Ada"), submit=True)
    assert agent.evaluate("sent") == 1


CANCEL_FIRST = "<div hidden><input type=submit value=Cancel><input type=submit value=OK></div>"


def test_a_hidden_first_button_that_cancels_is_not_pressed(agent, site):
    agent.open(site.page(form("<input id=a>", CANCEL_FIRST)))
    assert 'first button is "Cancel"' in agent.fails("fill_form", fields=fields(a="Ada"), submit=True)
    assert agent.evaluate("sent") == 0


def test_a_hidden_first_button_without_words_is_pressed(agent, site):
    agent.open(site.page(form("<input id=a>", "<button hidden></button><button>Delete</button><button>Save</button>")))
    agent.call("fill_form", fields=fields(a="Ada"), submit=True)
    assert agent.evaluate("sent") == 1


@pytest.mark.parametrize("mode", ["auto", "dom"])
def test_enter_that_presses_a_button_that_cancels_says_so(agent, site, mode):
    site.route("/page", "Back")
    agent.open(site.page(f"<form action=/page><input id=a>{CANCEL_FIRST}</form>"))
    result = agent.call("type", selector="#a", text="Ada", pressEnter=True, inputMode=mode)
    assert 'first button, "Cancel"' in result


@pytest.mark.parametrize(("labels", "noted"), [("Preview Preview Save", True), ("Save Cancel Save Cancel", False)])
def test_a_repeated_first_button_is_named_where_another_may_save(agent, site, labels, noted):
    agent.open(site.page(form("<input id=a>", "".join(f"<button>{label}</button>" for label in labels.split()))))
    assert ("first button" in agent.call("fill_form", fields=fields(a="Ada"), submit=True)) == noted
    assert ("first button" in agent.call("press", selector="#a", key="Enter")) == noted


def test_enter_in_place_of_a_button_outside_any_form_is_noted(agent, site):
    agent.open(site.page("<div><input id=a><button>Apply</button></div>"))
    assert "Enter was pressed" in agent.call("fill_form", fields=fields(a="97"), submit=True)


def test_the_hidden_buttons_of_a_picker_give_way_to_the_one_that_is_shown(agent, site):
    picker = '<div hidden onclick="return false"><button>Ok</button><button>Cancel</button></div>'
    agent.open(site.page(form("<input id=a>", f"{picker}<button>Save</button>")))
    agent.call("fill_form", fields=fields(a="Ada"), submit=True)
    assert agent.evaluate("sent") == 1


@pytest.mark.parametrize("links", [0, 200])
def test_an_error_on_the_next_page_is_told_once_wherever_it_is(agent, site, links):
    sidebar = "".join(f"<a href=/{n}>Account {n}</a> " for n in range(links))
    site.page(f"<div>{sidebar}</div><p class=alert>The entry does not balance</p>{'<p>More' * 400}", "/save")
    agent.open(site.page("<form method=post action=/save><button>Save</button></form>"))
    assert agent.call("click", name="Save").count("The entry does not balance") == 1


def test_an_error_that_the_next_page_shows_a_moment_late_is_in_the_result(agent, site):
    site.page(
        "<p>Form<p class=alert hidden id=toast>Name is taken<script>setTimeout(() => (toast.hidden = false), 100)</script>",
        "/save",
    )
    agent.open(site.page("<form method=post action=/save><button>Save</button></form>"))
    assert "Name is taken" in agent.call("click", name="Save")
