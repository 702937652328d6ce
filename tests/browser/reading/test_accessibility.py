"""`accessibility`: Chrome's own tree."""

import pytest

from tests.support.reading import body, cursor_of, table


@pytest.mark.only("chrome")
def test_the_native_tree_of_a_page_a_target_and_frames(agent, site):
    frame = site.other.page("<button>Other</button>")
    html = f"""<title>T</title><h1>Basket</h1><form aria-label=Pay><input type=checkbox checked aria-label=Wrap>
    <input aria-label=Name value=Ada></form>
    <iframe id=a src="{frame}"></iframe><iframe id=b srcdoc="<p><button>Same"></iframe>"""
    agent.open(site.page(html), waitUntil="load")
    form = ['form "Pay"', ' checkbox "Wrap" checked', ' textbox "Name" value="Ada"']
    lines = body(agent.call("accessibility"))
    assert lines[0].startswith('RootWebArea "T"')
    assert lines[1:5] == [' heading "Basket" level=1', *(f" {line}" for line in form)]
    assert body(agent.call("accessibility", selector="form")) == form
    assert body(agent.call("accessibility", selector="#a >>> body")) == ['button "Other"']
    assert body(agent.call("accessibility", selector="#b >>> body")) == ["paragraph", ' button "Same"']


@pytest.mark.only("chrome")
def test_a_large_tree_is_cut(agent, site):
    agent.open(site.page(table(400)))
    first = agent.call("accessibility", maxChars=2000)
    assert len(first) <= 2000
    assert "Edit 40" in agent.call("accessibility", cursor=cursor_of(first))


@pytest.mark.only("firefox")
def test_without_a_native_tree_it_points_to_snapshot(agent, site):
    agent.open(site.page("<p>x"))
    error = agent.fails("accessibility")
    assert error.startswith("unsupported:") and "`snapshot`" in error
