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
