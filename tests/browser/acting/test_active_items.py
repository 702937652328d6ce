"""Keys for one item of a grid or list, where the page applies them to the item that it counts as active."""

import pytest

# The active cell has an editor. `follows` is the event that makes a cell active.
GRID = """<table id=grid><tr><td tabindex=-1>Ann<td tabindex=-1>Bob<td tabindex=-1>Cy</table><button>Elsewhere</button><script>
cleared = [];
let active;
grid.addEventListener("%s", ({target}) => {
  if (target.localName != "td" || target == active) return;
  active?.replaceChildren(active.firstChild.value);
  active = target;
  active.replaceChildren(Object.assign(document.createElement("input"), {value: target.textContent}));
  active.firstChild.focus();
});
grid.onkeydown = ({key}) => key == "Delete" && cleared.push(active.cellIndex);
</script>"""
LIST = """<ul id=list role=listbox tabindex=0 aria-label=Files aria-activedescendant=a
onclick="setAttribute('aria-activedescendant', event.target.id)" onkeydown="cleared.push(getAttribute('aria-activedescendant'))">
<li role=option id=a>Ann<li role=option id=b>Bob</ul><script>cleared = []</script>"""


@pytest.mark.parametrize("left", [False, True])
def test_a_key_does_not_reach_another_cell_than_its_target(agent, site, left):
    agent.open(site.page(GRID % "click"))
    agent.call("click", name="Ann", role="cell")
    if left:
        agent.call("click", name="Elsewhere")
    assert "active item" in agent.fails("press", name="Bob", role="cell", key="Delete")
    assert agent.evaluate("cleared") == []
    agent.call("click", name="Bob", role="cell")
    agent.call("press", selector="td:nth-child(2)", key="Delete")
    assert agent.evaluate("cleared") == [1]


def test_a_grid_that_follows_the_focus_gets_its_key(agent, site):
    agent.open(site.page(GRID % "focusin"))
    agent.call("click", name="Ann", role="cell")
    agent.call("press", name="Bob", role="cell", key="Delete")
    assert agent.evaluate("cleared") == [1]


def test_a_key_does_not_reach_another_option_than_its_target(agent, site):
    agent.open(site.page(LIST))
    assert "active item" in agent.fails("press", name="Bob", key="Delete")
    agent.call("press", name="Ann", key="Delete")
    agent.call("press", name="Files", key="Delete")
    agent.call("click", name="Bob")
    agent.call("press", name="Bob", key="Delete")
    assert agent.evaluate("cleared") == ["a", "a", "b"]


def test_text_that_a_cell_does_not_take_is_refused_before_its_enter(agent, site):
    agent.open(site.page("<table onkeydown='last = event.key'><tr><td tabindex=-1>Ann<td tabindex=-1>Bob</table>"))
    assert "took none of the text" in agent.fails("type", name="Bob", role="cell", text="Di", pressEnter=True)
    assert agent.evaluate("last") == "i"
