"""Choices that are made as asked, and may still not be what the caller meant."""

import pytest

ALIKE = "several options have that label"
CUSTOM = """<div role=listbox aria-label=Client onclick="event.target.ariaSelected = true">
<div role=option>John Smith</div><div role=option>John Smith</div><div role=option>Ada</div></div>"""


@pytest.mark.parametrize(("second", "noted"), [("6", True), ("5", False)])
def test_options_with_one_label(agent, site, second, noted):
    options = f"<option>Ada<option value=5>John Smith<option value={second}>John Smith"
    agent.open(site.page(f"<select id=client aria-label=Client>{options}</select>"))
    assert (ALIKE in agent.call("select", name="Client", labels=["John Smith"])) == noted
    assert agent.evaluate("client.value") == "5"
    assert ALIKE not in agent.call("select", name="Client", values=[second])
    assert agent.evaluate("client.value") == second


def test_options_with_one_label_in_a_pages_own_list(agent, site):
    agent.open(site.page(CUSTOM))
    assert ALIKE in agent.call("select", name="Client", labels=["John Smith"])
    assert agent.evaluate("[...document.querySelectorAll('[role=option]')].map((one) => !!one.ariaSelected)") == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(("between", "noted"), [("<button>Add</button><button>Remove</button>", True), ("", False)])
def test_one_of_two_lists_with_buttons_between_them(agent, site, between, noted):
    agent.open(
        site.page(f"""<select id=offered multiple aria-label=Offered><option>Red<option>Blue</select>{between}
        <select multiple aria-label=Taken><option>Green</select><button>Save</button><button>Cancel</button>""")
    )
    result = agent.call("fill_form", fields=[{"name": "Offered", "values": ["Blue"]}])
    assert ("only highlight" in result) == noted
    assert agent.evaluate("offered.value") == "Blue"
    fields = [{"name": "Offered", "values": ["Red"]}, {"name": "Taken", "values": ["Pink"]}]
    assert ("only highlight" in agent.fails("fill_form", fields=fields, timeoutMs=2000)) == noted


# The cross of the first chip lies in the middle of the box. The chips are drawn anew as the pointer comes to one.
CHIPS = """<div id=box role=combobox aria-label=Tags aria-controls=list aria-expanded=false
  style="border: 1px solid; width: 400px; display: flex"><span id=chips style="display: flex"></span><input id=field size=2></div>
<ul id=list role=listbox aria-multiselectable=true hidden><li role=option>Sale<li role=option>Red<li role=option>New</ul><script>
held = ["Sale"], most = 3, redraws = 0;
const show = (open) => { list.hidden = !open; box.ariaExpanded = open; };
const draw = () => chips.innerHTML = held.map((name, at) =>
  `<span style="display: flex"><b style="width: ${at ? 40 : 190}px">${name}</b><span style="width: 20px">×</span></span>`).join("");
draw();
chips.onpointerover = () => redraws-- > 0 && draw();
box.onclick = ({target}) => {
  if (target.textContent != "×") return show(true);
  window.crossed = target.previousSibling.textContent;
  held = held.filter((name) => name != crossed);
  draw();
};
onkeydown = ({key}) => key == "Escape" && show(false);
list.onclick = ({target}) => { held = [...held, target.textContent].slice(-most); show(false); draw(); };
</script>"""


def test_a_list_is_not_opened_by_a_click_on_a_chips_cross(agent, site):
    agent.open(site.page(CHIPS))
    agent.call("select", name="Tags", role="combobox", labels=["Sale", "Red"])
    assert agent.evaluate("[held, window.crossed ?? null]") == [["Sale", "Red"], None]


def test_a_chip_that_is_drawn_anew_is_still_taken_out(agent, site):
    agent.open(site.page(CHIPS))
    agent.evaluate("redraws = 0, list.addEventListener('click', () => redraws = 1)")
    agent.call("select", name="Tags", role="combobox", labels=["Red"])
    assert agent.evaluate("held") == ["Red"]


def test_an_option_that_a_later_one_pushes_out(agent, site):
    agent.open(site.page(CHIPS))
    agent.evaluate("most = 2")
    assert 'no longer shows "Sale"' in agent.fails(
        "select", name="Tags", role="combobox", labels=["Sale", "Red", "New"]
    )
    assert agent.evaluate("held") == ["Red", "New"]


SINGLE = """<div id=box role=combobox tabindex=0 aria-label=Status aria-controls=list aria-expanded=false
  style="border: 1px solid; width: 300px"><span id=held>Draft</span>%s</div>
<ul id=list role=listbox hidden><li role=option>Draft<li role=option>Open</ul><script>
const show = (open) => { list.hidden = !open; box.ariaExpanded = open; };
box.onclick = ({target}) => target.id == "cross" ? held.textContent = "" : show(true);
onkeydown = ({key}) => key == "Escape" && show(false);
</script>"""


@pytest.mark.parametrize("cross", ["<b id=cross>×</b>", "<i id=cross title=Clear style='padding: 0 8px'></i>"])
def test_a_select_is_emptied_by_its_cross(agent, site, cross):
    agent.open(site.page(SINGLE % cross))
    agent.call("fill", name="Status", role="combobox", text="")
    assert agent.evaluate("[held.textContent, list.hidden]") == ["", True]


def test_a_select_without_a_cross_is_not_said_to_be_emptied(agent, site):
    agent.open(site.page(SINGLE % ""))
    assert 'still holds "Draft"' in agent.fails("fill", name="Status", role="combobox", text="")
    assert agent.evaluate("[held.textContent, list.hidden]") == ["Draft", True]


def test_a_cross_beside_a_select_is_left_alone(agent, site):
    agent.open(
        site.page("""<div><span>Draft</span><input readonly role=combobox aria-label=Status aria-expanded=false style="border: 0">
        <b onclick="window.closedIt = true">×</b></div>""")
    )
    assert "may not be empty" in agent.call("select", name="Status", labels=[])
    assert agent.evaluate("window.closedIt ?? false") is False


# The input is four levels inside the outline, and one of them has no height.
STATUS_CHIPS = """<div id=box style="border: 1px solid; width: 400px; padding: 4px"><div style="display: flex"><span id=chips></span>
<div style="height: 0"><div><input id=field role=combobox aria-label=Aliases aria-controls=list aria-expanded=false
  style="border: 0; width: 30px"></div></div></div></div>
<ul id=list role=listbox hidden><li role=option>beta<li role=option>champion</ul><script>
held = ["beta"], replaces = false;
const show = (open) => { list.hidden = !open; field.ariaExpanded = open; };
const draw = () => chips.innerHTML = held.map((name) => `<span role=status>${name}<button value=${name}>×</button></span>`).join("");
draw();
box.onclick = ({target}) => target.localName == "button" ? draw(held = held.filter((name) => name != target.value)) : show(true);
onkeydown = ({key}) => key == "Escape" && show(false);
list.onclick = ({target}) => {
  draw(held.push(target.textContent));
  show(false);
  if (replaces) field.replaceWith(field.cloneNode());
};
</script>"""


def test_chips_that_have_the_role_of_a_status(agent, site):
    agent.open(site.page(STATUS_CHIPS))
    agent.call("select", name="Aliases", labels=["champion"])
    assert agent.evaluate("held") == ["champion"]


def test_a_select_that_is_drawn_anew_with_its_old_chip(agent, site):
    agent.open(site.page(STATUS_CHIPS))
    agent.evaluate("replaces = true")
    assert "may still hold" in agent.call("select", name="Aliases", labels=["champion"])
    assert agent.evaluate("held") == ["beta", "champion"]


def test_a_label_with_spaces_that_do_not_break(agent, site):
    agent.open(site.page("<select id=client aria-label=Client><option>-<option value=7>Ann&nbsp;-&nbsp;7</select>"))
    agent.call("select", name="Client", labels=["Ann - 7"])
    assert agent.evaluate("client.value") == "7"


def test_a_read_only_rating_is_not_set_through_its_hidden_radio_button(agent, site):
    hidden = "position:absolute; width:1px; height:1px; overflow:hidden; clip:rect(0,0,0,0)"
    radio = f"<span style='{hidden}'><input id=star type=radio readonly aria-label=Star></span>"
    agent.open(site.page(f"<div style='width:30px; height:30px'>{radio}<svg width=30 height=30></svg></div>"))
    assert agent.fails("fill", name="Star", text="true").startswith("not_editable")
    assert not agent.evaluate("star.checked")


def test_chips_that_are_options_beside_the_text_field(agent, site):
    html = """<ul role=listbox style="border:1px solid; display:flex; gap:30px"><li role=option id=last>
    <input role=combobox aria-label=Ports aria-controls=list aria-expanded=false id=field></ul>
    <ul id=list role=listbox hidden><li role=option>Spain<li role=option>Brazil</ul><script>held = [];
    const show = (open) => { list.hidden = !open; field.ariaExpanded = open; };
    field.oninput = field.onclick = () => show(true);
    list.onclick = ({target}) => { held.push(target.innerText); field.value = ""; show(false);
      last.insertAdjacentHTML("beforebegin", `<li role=option aria-selected=true>${held.at(-1)}</li>`); }</script>"""
    agent.open(site.page(html))
    agent.call("select", name="Ports", labels=["Spain", "Brazil"])
    assert agent.evaluate("held") == ["Spain", "Brazil"]


def test_a_cross_beside_the_combobox_empties_it(agent, site):
    html = """<div style="border:1px solid; display:flex; width:200px"><span id=shown role=combobox tabindex=0
    aria-label=Country aria-controls=list aria-expanded=false style="flex:1">Spain</span>
    <svg class=clear-icon width=14 height=14 onclick="shown.innerText = 'Choose'"></svg></div>
    <ul id=list role=listbox hidden><li role=option>Spain<li role=option>Brazil</ul><script>
    const show = (open) => { list.hidden = !open; shown.ariaExpanded = open; };
    shown.onclick = () => show(list.hidden); shown.onkeydown = () => show(false)</script>"""
    agent.open(site.page(html))
    agent.call("select", name="Country", labels=[])
    assert agent.evaluate("shown.innerText") == "Choose"


def test_a_date_is_typed_into_a_combobox_that_hides_the_screen_keyboard(agent, site):
    html = """<input id=day aria-label=Day role=combobox aria-haspopup=dialog aria-expanded=false inputmode=none
    onblur="if (value.endsWith('2020')) value = ''">"""
    agent.open(site.page(html))
    assert "value_rejected" in agent.fails("fill_form", fields=[{"name": "Day", "value": "03/04/2020"}])
    agent.call("fill_form", fields=[{"name": "Day", "value": "03/04/2031"}])
    assert agent.evaluate("day.value") == "03/04/2031"


def test_a_select_that_navigates_and_resets_itself_is_not_refused(agent, site):
    site.page("Reports", "/reports")
    agent.open(
        site.page("""<select aria-label=Jump onchange="location = value; selectedIndex = 0">
        <option value="">Go to<option value=/reports>Reports</select>""")
    )
    agent.call("select", name="Jump", labels=["Reports"])
    assert site.seen("/reports")


def test_the_lists_of_two_forms_are_no_pair(agent, site):
    form = "<form style='float: left'><select multiple aria-label={}><option>a</select><button>Go</button><a href=/>Up</a></form>"
    agent.open(site.page(form.format("Tags") + form.format("Filter")))
    assert "highlight" not in agent.call("select", name="Tags", labels=["a"])


def test_of_many_options_those_that_have_the_text_are_offered_first(agent, site):
    agent.open(site.page(f"<select aria-label=Zone>{'<option>Other' * 60}<option>(UTC+1) Paris</select>"))
    assert 'Pick from: "(UTC+1) Paris"' in agent.fails("select", name="Zone", labels=["Paris"])


def test_a_link_is_not_taken_for_the_select_with_its_name(agent, site):
    agent.open(
        site.page("<a href=/speakers>Speakers</a><select id=who aria-label=Speakers><option>Ann<option>Bob</select>")
    )
    agent.call("select", name="Speakers", labels=["Bob"])
    assert agent.evaluate("who.value") == "Bob"


def test_the_chips_of_a_select_that_is_open_already_are_not_its_options(agent, site):
    agent.open(
        site.page("""<div role=combobox aria-expanded=true style="position: relative"><div style="border: 1px solid">
        <div role=listbox id=chips></div><input aria-label=Kinds aria-autocomplete=list style="border: 0"></div>
        <div role=listbox id=list aria-multiselectable=true style="position: absolute"><p role=option>Talk<p role=option>Demo</div></div>
        <script>kinds = []; list.onclick = ({ target }) => { kinds.push(target.innerText.trim()); target.remove();
        chips.innerHTML = kinds.map((kind) => `<span role=option aria-selected=true><button>×</button>${kind}</span>`).join("") }</script>""")
    )
    agent.call("select", name="Kinds", labels=["Talk", "Demo"])
    assert agent.evaluate("kinds") == ["Talk", "Demo"]
