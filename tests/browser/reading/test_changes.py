"""`snapshot` with `diff`, and the same lines in an action's result."""

from tests.support.agent import ref_of
from tests.support.reading import body, plain, table


def diff_after(agent, script):
    agent.evaluate(f"{script}; 0")
    return plain(agent.call("snapshot", diff=True))


def test_diff_gives_only_changes(agent, site):
    agent.open(site.page("<h1>Cart</h1><p id=n>1 item</p><input id=c type=checkbox aria-label=Wrap><p id=old>Old</p>"))
    assert diff_after(agent, "0") == ["no change"]
    script = "n.textContent = '2 items'; c.checked = true; old.outerHTML = '<button>New</button>'"
    assert diff_after(agent, script) == [
        '~ "2 items"',
        '~ [#] checkbox "Wrap" checked',
        '+ [#] button "New"',
        '- "Old"',
    ]
    assert diff_after(agent, "0") == ["no change"]


def test_diff_after_a_navigation_is_the_whole_snapshot(agent, site):
    second = site.page("<h1>Second</h1>")
    agent.open(site.page("<h1>First</h1>"))
    agent.evaluate(f"location = '{second}'; 0")
    agent.call("wait", text="Second")
    assert body(agent.call("snapshot", diff=True))[-1] == 'heading "Second" level=1'


def test_diff_covers_frames(agent, site):
    frame = site.other.page("<p id=p>Before</p><script>onmessage = () => p.textContent = 'After'</script>")
    agent.open(site.page(f"<iframe src='{frame}'></iframe>"), waitUntil="load")
    agent.call("snapshot")
    agent.evaluate("frames[0].postMessage(1, '*')")
    agent.call("wait", text="After")
    assert diff_after(agent, "0") == ['~ "After"']
    added = """await new Promise((onload) =>
        document.body.append(Object.assign(document.createElement("iframe"), {srcdoc: "<p>Fresh", onload})))"""
    assert diff_after(agent, added) == ["+ [#] iframe", '+ "Fresh"']


def test_a_large_page_has_no_artefacts_at_the_edges_of_what_was_seen(agent, site):
    agent.open(site.page(f"{table(2000)}<p id=far>Far</p><p id=note hidden>Note</p>"))
    agent.call("wait", loadState="load")
    agent.call("snapshot")
    agent.evaluate("window.rows = document.querySelector('table').rows; 0")
    assert diff_after(agent, "rows[3].remove()") == [
        '- row "2"',
        '- [#] link "Item 2" href="/item/2"',
        '- [#] button "Edit 2"',
    ]
    assert diff_after(agent, "rows[5].insertAdjacentHTML('afterend', '<tr><td>New<td>row')") == ['+ row "New" | "row"']
    assert diff_after(agent, "scrollTo(0, 20000)") == ["no change"]
    assert diff_after(agent, "far.textContent = 'Changed'; note.hidden = false; rows[1500].remove()") == [
        '+ "Note"',
        '~ "Changed"',
        '- "1499 Item 1499 Edit 1499"',
    ]
    lines = diff_after(agent, "rows[0].parentNode.innerHTML = '<tr><td>Only'")
    assert '+ row "Only"' in lines


def test_an_action_reports_what_css_alone_changed(agent, site):
    menu = """<style>#m a { display: none } #m:hover a { display: block }</style>
    <div id=m><button>Menu</button><a href=/x>Item</a></div>"""
    result = agent.open(site.page(menu + table(2000)))
    assert '+ [#] link "Item" href="/x"' in plain(agent.call("hover", ref=ref_of(result, '"Menu"')))


def test_an_action_reports_a_dialog_without_the_page_behind_it(agent, site):
    html = "<button onclick='d.showModal()'>Open</button><dialog id=d aria-label=Sure><p>Really?</p></dialog>"
    for rows in (2, 2000):
        agent.open(site.page(html + table(rows)))
        changed = [line for line in plain(agent.call("click", name="Open")) if line[:2] in ("+ ", "~ ", "- ")]
        assert changed == ['+ dialog "Sure" modal', '+ "Really?"']
