import threading

import pytest

from tests.support.waiting import wait_until

UNICODE = 'Zoë 日本語 👩‍👩‍👧 <b>"x"</b> \\n שלום'
RECORDER = """<script>
events = [];
for (const type of ["focus", "beforeinput", "input", "change", "blur"])
  document.addEventListener(type, (event) => event.target.id && events.push(`${type} ${event.target.id}`), true);
</script>"""
FORM = """<form onsubmit="sent = [...new FormData(this)].join(' '); return false">
<label>Name <input name=who required></label>
<label>Size <select name=size><option value=s>Small<option value=l>Large</select></label>
<label><input type=checkbox name=gift style="display:none"> Gift</label>
<label><input type=radio name=pay value=card checked> Card</label>
<label><input type=radio name=pay value=cash> Cash</label>
<input id=locked readonly><button>Order</button></form><script>sent = null</script>"""


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<input id=f value=old>", UNICODE),
        ("<input id=f value=old>", ""),
        ("<textarea id=f>old</textarea>", "one\n\ttwo\n"),
        ("<input id=f type=email value=a@b.c>", "zoe@example.com"),
        ("<input id=f type=number value=3>", "-12.5"),
        ("<input id=f type=date>", "2031-02-28"),
        ("<input id=f type=time>", "13:45"),
        ("<input id=f type=color>", "#12ab34"),
        ("<input id=f type=range>", "70"),
        ("<select id=f><option>a<option>b</select>", "b"),
    ],
)
def test_fill_replaces_the_value_and_the_page_hears_of_it(agent, site, markup, text):
    agent.open(site.page(markup + RECORDER))
    agent.call("fill", selector="#f", text=text)
    assert agent.evaluate("f.value") == text
    assert agent.evaluate("events")[-2:] == ["input f", "change f"]


@pytest.mark.parametrize("mode", ["auto", "dom"])
def test_each_event_comes_once(agent, site, mode):
    agent.open(site.page("<input id=a><input id=b>" + RECORDER))
    agent.call("fill", selector="#a", text="x", inputMode=mode)
    agent.call("click", selector="#b", inputMode=mode)
    assert agent.evaluate("events") == ["focus a", "beforeinput a", "input a", "change a", "blur a", "focus b"]


@pytest.mark.parametrize("mode", ["auto", "dom"])
def test_plain_contenteditable(agent, site, mode):
    agent.open(site.page("<div id=f contenteditable><p>old</p><p>text</p></div>"))
    for text in (UNICODE, "one\ntwo", ""):
        agent.call("fill", selector="#f", text=text, inputMode=mode)
        assert agent.evaluate("f.innerText").replace("\n\n", "\n").strip() == text


def test_reformatted_text_is_reported_as_it_stands(agent, site):
    agent.open(site.page('<input id=f oninput="value = value.toUpperCase()">'))
    assert 'now holds "ABC"' in agent.call("fill", selector="#f", text="abc")
    assert 'now holds "ABC"' in agent.call("fill", selector="#f", text="abc")


def test_a_secret_is_not_read_back_aloud(agent, site):
    agent.open(site.page('<input id=f type=password oninput="value = value.toUpperCase()">'))
    assert "hunter" not in agent.call("fill", selector="#f", text="hunter2").lower()
    assert agent.evaluate("f.value") == "HUNTER2"


@pytest.mark.parametrize(
    ("attributes", "old", "text", "code"),
    [
        ("type=number", "3", "many", "value_rejected"),
        ("type=date", "2030-01-01", "31/12/2031", "value_rejected"),
        ("type=color", "#112233", "nope", "value_rejected"),
        ("type=range", "5", "500", "value_rejected"),
        ("maxlength=3", "old", "long", "value_rejected"),
        ('onbeforeinput="return false"', "old", "new", "value_rejected"),
        ("oninput=\"value = 'old'\"", "old", "new", "value_rejected"),
        ("oninput=\"value = '15'\"", "15", "1.5", "value_rejected"),
        ("oninput=\"value = '5'\"", "5", "-5", "value_rejected"),
        ("oninput=\"value = '1,000'\"", "1,000", "1", "value_rejected"),
        ("readonly", "old", "new", "not_editable"),
        ("type=button", "old", "new", "not_editable"),
        ("disabled", "old", "new", "disabled"),
    ],
)
def test_a_refusal_is_an_error_and_loses_nothing(agent, site, attributes, old, text, code):
    agent.open(site.page(f"<input id=f {attributes} value='{old}'>"))
    assert agent.fails("fill", selector="#f", text=text, timeoutMs=1500).startswith(code)
    assert agent.evaluate("f.value") == old


@pytest.mark.parametrize("tool", ["fill", "type"])
def test_text_never_goes_to_a_field_that_took_the_focus(agent, site, tool):
    agent.open(site.page('<input id=f onfocus="thief.focus()"><input id=thief>'))
    assert "focus" in agent.fails(tool, selector="#f", text="secret")
    assert agent.evaluate("thief.value") == ""


def test_fields_in_a_closed_shadow_root_and_another_origin(agent, site):
    inner = site.other.page('<input aria-label=Card oninput="parent.postMessage(value, `*`)">')
    agent.open(
        site.page(f"""<div id=host></div><iframe src="{inner}"></iframe><script>
        root = host.attachShadow({{mode: "closed"}}); root.innerHTML = "<input aria-label=Code>";
        card = null; onmessage = (event) => typeof event.data == "string" && (card = event.data);</script>""")
    )
    agent.call("fill", name="Code", text="12")
    agent.call("fill", name="Card", text="4242")
    agent.call("type", text="!")
    agent.call("type", name="Code", text="3")
    assert agent.evaluate("root.firstChild.value") == "123"
    wait_until(lambda: agent.evaluate("card") == "4242!")


def test_fill_form_sets_every_kind_and_submits(agent, site):
    agent.open(site.page(FORM))
    values = {"Name": "Ada", "Size": "Large", "Gift": True, "Cash": True}
    fields = [{"name": name, "value": value} for name, value in values.items()]
    report = agent.call("fill_form", fields=fields, submit=True)
    assert agent.evaluate("sent") == "who,Ada size,l gift,on pay,cash"
    assert all(f"field {number}: set" in report for number in (1, 2, 3, 4))


def test_fill_form_does_not_submit_after_a_failure(agent, site):
    agent.open(site.page(FORM))
    fields = [{"name": "Size", "value": "Huge"}, {"name": "Name", "value": "Ada"}]
    error = agent.fails("fill_form", fields=fields, submit=True)
    assert "field 1: not_found" in error and "field 2: set" in error and "not submitted" in error
    assert agent.evaluate("[sent, document.forms[0].who.value]") == [None, "Ada"]


def test_fill_form_says_when_validation_stops_the_form(agent, site):
    agent.open(site.page(FORM))
    error = agent.fails("fill_form", fields=[{"name": "Size", "value": "Large"}], submit=True)
    assert error.startswith("value_rejected") and '"Name"' in error
    assert agent.evaluate("sent") is None


def test_native_selects(agent, site):
    options = "<option value=r>Red<option value=g>Green<option value=b>Blue<option disabled>Gold"
    agent.open(site.page(f"<select id=one>{options}</select><select id=many multiple>{options}</select>"))
    for choice, value in [({"labels": ["Green"]}, "g"), ({"values": ["b"]}, "b"), ({"indexes": [0]}, "r")]:
        agent.call("select", selector="#one", **choice)
        assert agent.evaluate("one.value") == value
    for values in (["r", "b"], ["g"], []):
        agent.call("select", selector="#many", values=values)
        assert agent.evaluate("[...many.selectedOptions].map((option) => option.value)") == values
    assert '"Green"' in agent.fails("select", selector="#one", labels=["Pink"])
    assert agent.fails("select", selector="#one", labels=["Gold"]).startswith("disabled")
    assert agent.fails("select", selector="#one", values=["g", "b"]).startswith("invalid_argument")
    assert agent.evaluate("one.value") == "r"


def test_a_combobox_that_offers_options_only_for_typed_text(agent, site):
    agent.open(
        site.page("""<input id=city role=combobox aria-controls=list><ul id=list role=listbox></ul><script>
        city.oninput = () => setTimeout(() => list.innerHTML = ["Paris", "Parma", "Rome"]
          .filter((name) => name.startsWith(city.value)).map((name) => `<li role=option>${name}`).join(""), 100);
        list.onclick = (event) => { picked = city.value = event.target.textContent; list.innerHTML = ""; };</script>""")
    )
    agent.call("select", selector="#city", labels=["Parma"])
    assert agent.evaluate("picked") == "Parma"


def test_a_listbox_that_ignores_the_click_is_no_success(agent, site):
    agent.open(site.page("<ul role=listbox><li role=option aria-selected=false>A</ul>"))
    assert agent.fails("select", selector="ul", labels=["A"]).startswith("value_rejected")


def test_set_checked_clicks_only_when_needed(agent, site):
    agent.open(site.page('<input id=f type=checkbox><input id=stuck type=checkbox onclick="return false">' + RECORDER))
    for checked in (True, True, False):
        agent.call("set_checked", selector="#f", checked=checked)
        assert agent.evaluate("f.checked") is checked
    assert agent.evaluate("events").count("change f") == 2
    assert agent.fails("set_checked", selector="#stuck", checked=True).startswith("value_rejected")


def test_secondary_actions_and_aria_sliders(agent, site):
    agent.open(
        site.page("""<details id=more><summary>More</summary>Text</details><input id=count type=number value=1>
        <div id=level role=slider tabindex=0 aria-valuenow=2
         onkeydown="ariaValueNow = Math.min(9, +ariaValueNow + (event.key == 'ArrowUp' ? 1 : -1))">Level</div>""")
    )
    for action, is_open in [("Expand", True), ("Expand", True), ("Collapse", False)]:
        agent.call("secondary_action", selector="summary", action=action)
        assert agent.evaluate("more.open") is is_open
    agent.call("secondary_action", selector="#count", action="Increment")
    agent.call("fill", selector="#level", text="7")
    agent.call("secondary_action", selector="#level", action="Decrement")
    assert agent.evaluate("[count.value, level.ariaValueNow]") == ["2", "6"]
    assert agent.fails("secondary_action", selector="#count", action="Expand").startswith("unsupported")


@pytest.mark.parametrize(("text", "checked"), [("No", "no"), ("yes", "yes"), (True, "no")])
def test_a_radios_label_wins_over_a_word_for_a_state(agent, site, text, checked):
    radios = (f"<label><input type=radio name=r id={word.lower()}> {word}</label>" for word in ("Yes", "No"))
    agent.open(site.page("".join(radios)))
    agent.call("fill", selector="#no", text=text)
    assert agent.evaluate("document.querySelector(':checked')?.id") == checked


def test_a_form_that_its_last_field_sent_is_not_sent_again(agent, site, cleanup):
    answer = threading.Event()
    cleanup.callback(answer.set)
    site.route("/order", lambda _: answer.wait(30) and "Ordered")
    agent.open(
        site.page("""<form method=post action=/order><select name=size onchange="form.submit()"><option>S<option>L</select>
        <button name=by value=button>Order</button></form>""")
    )
    fields = [{"selector": "select", "value": "L"}]
    assert "was not submitted" in agent.fails("fill_form", fields=fields, submit=True)
    assert [request.form for request in wait_until(lambda: site.seen("/order"))] == [{"size": "L"}]


def test_a_form_takes_no_target_that_it_would_ignore(agent):
    error = agent.fails("fill_form", selector="#signup", fields=[{"name": "Email", "value": "a"}])
    assert error.startswith('invalid_argument: fill_form has no argument "selector"')


@pytest.mark.only("chrome")
def test_a_dialog_that_opening_a_select_raises_is_no_choice(agent, site):
    agent.open(site.page('<div role=combobox tabindex=0 aria-expanded=false onclick="alert(1)">City</div>'))
    assert agent.fails("select", selector="div", labels=["Rome"]).startswith("dialog_open:")


def test_typing_into_a_full_textarea_is_refused(agent, site):
    agent.open(site.page("<textarea id=f maxlength=4>full</textarea>"))
    assert agent.fails("type", selector="#f", text="more").startswith("value_rejected:")
    assert agent.evaluate("f.value") == "full"


def test_a_fill_waits_for_the_request_that_it_set_off(agent, site):
    site.route("/check", "taken")
    script = "fetch('/check').then((answer) => answer.text()).then((text) => note.textContent = text + ' ' + value)"
    agent.open(site.page(f'<input oninput="{script}"><p id=note></p>'))
    for number in range(10):
        assert f"taken name{number}" in agent.call("fill", selector="input", text=f"name{number}")


@pytest.mark.parametrize(("shown", "text"), [("1,000", "1000"), ("$1.234,50", "1234.5"), ("12.00 kg", "12kg")])
def test_an_amount_that_a_mask_already_shows_is_no_refusal(agent, site, shown, text):
    agent.open(site.page(f"""<input id=f value="{shown}" oninput="value = defaultValue">"""))
    assert f'now holds "{shown}"' in agent.call("fill", selector="#f", text=text)


def test_enter_does_not_follow_text_that_was_refused(agent, site):
    agent.open(site.page('<form onsubmit="sent = true; return false"><input maxlength=5 value=10001></form>'))
    assert agent.fails("type", selector="input", text="94103", pressEnter=True).startswith("value_rejected:")
    assert agent.evaluate("window.sent") is None


def test_a_radio_group_with_a_box_for_another_answer(agent, site):
    radios = "".join(f"<label><input type=radio name=r id={word}> {word}</label>" for word in ("Email", "Other"))
    agent.open(site.page(f"<fieldset>{radios}<input id=own></fieldset>"))
    agent.call("fill", selector="fieldset", text="Email")
    assert agent.evaluate("[Email.checked, own.value]") == [True, ""]


def test_a_combobox_whose_face_is_a_read_only_input(agent, site):
    agent.open(
        site.page("""<input id=size role=combobox readonly aria-controls=sizes onclick="sizes.hidden = false">
        <ul id=sizes role=listbox hidden onclick="size.value = event.target.textContent; hidden = true"><li role=option>Large</ul>""")
    )
    agent.call("fill_form", fields=[{"selector": "#size", "value": "Large"}])
    assert agent.evaluate("size.value") == "Large"


def test_hidden_options_are_neither_listed_nor_chosen(agent, site):
    page = agent.open(
        site.page("""<select id=town><option>-<option hidden value=il>Springfield
        <optgroup style="display:none"><option>Salem</optgroup><option value=ma>Springfield</select>""")
    )
    assert 'options=["-","Springfield"]' in page
    agent.call("select", selector="#town", labels=["Springfield"])
    assert agent.fails("select", selector="#town", labels=["Salem"]).startswith("not_found:")
    assert agent.evaluate("town.value") == "ma"


def test_a_field_is_named_by_the_heading_before_it(agent, site):
    html = """<table><tr><th>Title<td><input id=a><th>Priority<td><select id=b><option>low<option>high</select>
    <tr><th>Ann<td><input id=c><td><input></table>"""
    agent.open(site.page(html))
    agent.call("fill_form", fields=[{"name": "Title", "value": "Leak"}, {"name": "Priority", "value": "high"}])
    assert agent.fails("fill", name="Ann", text="3").startswith("not_editable")
    assert agent.evaluate("[a.value, b.value, c.value]") == ["Leak", "high", ""]


def test_a_field_is_named_by_a_label_before_it_that_is_tied_to_nothing(agent, site):
    long = "Sent to the administrators when a message is held for their approval, " * 3
    html = f"""<label for=gone>Reason</label><textarea id=a></textarea>
    <label>Template</label><div><select id=b><option value=1>None<option value=2>{long}</select></div>
    <label>Moderate</label><div><fieldset><legend>Moderate</legend>
    <label><input type=radio name=m id=c>Yes</label><label><input type=radio name=m>No</label></fieldset></div>
    <label for=active>Active</label><div><input type=checkbox id=e></div>
    <label>Heading</label><div><label>Town <input id=d></label></div>"""
    agent.open(site.page(html))
    values = {"Reason": "Spam", "Template": long[:40] + "…", "Moderate": "Yes", "Active": True}
    agent.call("fill_form", fields=[{"name": name, "value": value} for name, value in values.items()])
    assert agent.fails("fill", name="Heading", text="x").startswith("not_editable")
    assert agent.evaluate("[a.value, b.value, c.checked, d.value, e.checked]") == ["Spam", "2", True, "", True]
    agent.call("fill", role="textbox", name="Reason", text="Late")
    assert agent.evaluate("a.value") == "Late"


def test_two_forms_that_use_one_id(agent, site):
    part = "<h2>{}</h2><form><label for=code>{}</label><input id=code></form>"
    snapshot = agent.open(site.page(part.format("Edit", "New code") + part.format("Delete", "Code")))
    assert 'textbox "New code"' in snapshot
    agent.call("fill", name="Code", within="Delete", text="1234")
    assert agent.evaluate("[...document.forms].map((form) => form[0].value)") == ["", "1234"]


def test_a_tag_box_after_the_field_that_it_hides_has_not_taken_the_text(agent, site):
    agent.open(site.page("<form><p><input name=emails hidden><span><input aria-label=To></span></form>"))
    assert "has not taken the text" in agent.call("fill_form", fields=[{"name": "To", "value": "a@example.test"}])


def test_a_field_that_is_only_drawn_over_the_real_one(agent, site):
    html = """<div style="position:relative"><input id=real aria-label=Published value=1954-03-04>
    <input id=drawn value=3/4/1954 style="position:absolute; left:0; top:0; pointer-events:none"></div>"""
    agent.open(site.page(html))
    for tool in "fill", "type":
        assert 'textbox "Published"' in agent.fails(tool, selector="#drawn", text="6/1/1900")
    assert agent.evaluate("drawn.value") == "3/4/1954"


@pytest.mark.parametrize("role", [{}, {"role": "textbox"}])
def test_a_word_in_an_editor_is_not_its_name(agent, site, role):
    agent.open(site.page("<div id=query contenteditable role=textbox><div>where <b>customer</b> = 1</div></div>"))
    assert agent.fails("fill", name="customer", text="Bob", timeoutMs=700, **role).startswith("not_found")
    assert agent.evaluate("query.innerText") == "where customer = 1"


def test_a_link_with_the_name_of_a_field_is_no_rival_for_its_value(agent, site):
    agent.open(site.page("<a href=/tags>Tags</a><label>Tags <input id=tags></label>"))
    agent.call("fill", name="Tags", text="news")
    assert agent.evaluate("tags.value") == "news"
    assert agent.fails("click", name="Tags").startswith("ambiguous_target")


def test_a_label_with_a_colon_comes_before_a_link_that_has_its_word(agent, site):
    agent.open(site.page("<p><label>Account: *</label><input id=a><p><a href=/>I forgot my account</a>"))
    agent.call("fill", name="Account", text="ada")
    assert agent.evaluate("a.value") == "ada"


def test_a_label_for_nothing_names_the_control_in_the_next_cell(agent, site):
    agent.open(
        site.page("""<dl><dt><label for=x>Mail me</label><dd><input id=a type=checkbox>
        <dt><label for=y>ISO dates</label><dd><input id=b type=checkbox></dl>""")
    )
    agent.call("fill_form", fields=[{"name": "ISO dates", "value": True}])
    assert agent.evaluate("[a.checked, b.checked]") == [False, True]


@pytest.mark.parametrize(
    "row",
    [
        "<p><input id=same type=checkbox><label for=same>{}</label>",
        "<p><input type=checkbox><label>{}</label>",
        "<input type=checkbox><label>{}</label>",
    ],
)
def test_a_box_is_named_by_the_label_after_it(agent, site, row):
    agent.open(site.page(f"<form>{''.join(map(row.format, ['News', 'SMS', 'Post']))}</form>"))
    agent.call("fill_form", fields=[{"name": "SMS", "value": True}])
    assert agent.evaluate("[...document.forms[0].elements].map((box) => box.checked)") == [False, True, False]


def test_a_text_before_a_field_names_it_in_a_table_and_points_to_it_elsewhere(agent, site):
    agent.open(site.page("<form><table><tr><td>New name<td><input id=a></table><div>Contact</div><input value=old>"))
    agent.call("fill", name="New name", text="Tools")
    assert agent.evaluate("a.value") == "Tools"
    assert 'textbox value="old"' in agent.fails("fill", name="Contact", text="Ada")


def test_a_label_for_a_hidden_forms_field_names_the_one_after_it(agent, site):
    label = "<label for=edited>Title:</label>"
    agent.open(site.page(f"<form hidden>{label}<input id=edited></form><form>{label}<input id=created></form>"))
    agent.call("fill", name="Title", text="Trips")
    assert agent.evaluate("[edited.value, created.value]") == ["", "Trips"]


def test_a_field_behind_a_modal_dialog_is_noted(agent, site):
    agent.open(
        site.page("""<input aria-label=Name><div role=dialog aria-modal=true style="position: fixed; inset: 0">
        <input aria-label=Title></div>""")
    )
    assert "behind" not in agent.call("fill", name="Title", text="a")
    assert 'behind the open dialog, and not in it: [2] textbox "Name"' in agent.call("fill", name="Name", text="a")


@pytest.mark.parametrize("tool", ["fill", "type"])
def test_a_field_that_expects_a_click_gets_one(agent, site, tool):
    agent.open(
        site.page('<input type=checkbox id=isNull checked><input aria-label=Owner onclick="isNull.checked = false">')
    )
    agent.call(tool, name="Owner", text="Ana")
    assert agent.evaluate("isNull.checked") is False


def test_a_dialog_above_the_top_of_the_page_is_closed(agent, site):
    page = agent.open(
        site.page("""<div role=dialog id=box style="position: absolute; top: -100%; height: 100%">
        <input aria-label=Message></div><button onclick="box.style.top = 0">Save</button>""")
    )
    assert "Message" not in page
    assert agent.fails("fill", name="Message", text="a", timeoutMs=300).startswith("not_visible:")
    assert 'textbox "Message"' in agent.call("click", name="Save")
