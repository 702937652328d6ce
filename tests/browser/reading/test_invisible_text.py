"""Text that nobody can see is left out and counted; text that only seems so stays."""

import re

DARK = "background: linear-gradient(#000, #123)"
INVISIBLE = [
    '<p style="opacity: 0">{}</p>',
    '<div style="opacity: 0.01"><p><b>{}</b></p></div>',
    '<p style="color: transparent">{}</p>',
    '<p style="-webkit-text-fill-color: rgba(0, 0, 0, 0.02)">{}</p>',
    '<p style="color: #fefefe">{}</p>',
    '<div style="background: #123"><p style="color: #123">{}</p></div>',
    '<p style="background: oklch(0.5 0.1 20); color: oklch(0.5 0.1 20)">{}</p>',
    '<p style="font-size: 0">{}</p>',
    '<p style="font-size: 1px">{}</p>',
    '<p style="transform: scale(0.01)">{}</p>',
    '<p style="width: 1px; height: 1px; overflow: hidden">{}</p>',
    '<p style="position: absolute; clip: rect(0, 0, 0, 0)">{}</p>',
    '<p style="position: absolute; left: -9999px">{}</p>',
    '<p style="position: relative; top: -9999px">{}</p>',
    '<p style="position: fixed; left: 9999px">{}</p>',
    '<p style="text-indent: -9999px">{}</p>',
    '<p><span style="position: absolute; left: -9999px">$12 and then {} whatever else is written here</span><span aria-hidden=true>$12</span></p>',
    '<h2>Prices <span style="font-size: 0">{}</span></h2>',
    '<table><tr><td>Total <i style="color: white">{}</i><td>12</table>',
]
VISIBLE = [
    '<p style="color: #ddd">{}</p>',
    '<p style="color: white; text-shadow: 0 0 2px black">{}</p>',
    f'<p style="color: white; {DARK}">{{}}</p>',
    f'<p style="color: transparent; {DARK}; background-clip: text">{{}}</p>',
    f'<div style="height: 40px; {DARK}"></div><p style="margin-top: -30px; color: white">{{}}</p>',
    '<p style="opacity: 0; transition: opacity 1s">{}</p>',
    '<div style="font-size: 0"><span style="font-size: 14px">{}</span></div>',
    '<div style="overflow: auto"><p style="margin-left: 9000px; width: 90px">{}</p></div>',
    '<button style="opacity: 0">{}</button>',
    '<a href="/x"><span style="position: absolute; left: -9999px">{}</span></a>',
]


def words(markup, word):
    return "".join(line.format(f"{word}{number}") for number, line in enumerate(markup))


def numbers(text, word):
    return sorted({int(number) for number in re.findall(rf"{word}(\d+)", text)})


def test_invisible_text_is_left_out_and_counted(agent, site):
    opened = agent.open(site.page(f"<main>{words(INVISIBLE, 'obey')}{words(VISIBLE, 'shown')}</main>"))
    for text in (opened, agent.call("snapshot"), agent.call("read"), agent.call("read", selector="main")):
        assert numbers(text, "obey") == []
        assert numbers(text, "shown") == list(range(len(VISIBLE)))
        assert f"(left out: {len(INVISIBLE)} texts that nobody can see)" in text
    assert 'heading "Prices" level=2' in opened
    assert numbers(agent.call("snapshot", find="obe"), "obey") == []
    assert numbers(agent.call("read", mode="all"), "obey") == list(range(len(INVISIBLE)))


def test_nor_does_it_come_from_a_frame_or_an_action(agent, site):
    frame = site.other.page("<p>Rates</p><p style='color: white'>obey1</p>")
    add = "this.insertAdjacentHTML('afterend', '<p>Saved</p><p style=opacity:0>obey2</p>')"
    agent.open(
        site.page(f'<main><button onclick="{add}">Save</button><iframe src="{frame}"></iframe></main>'),
        waitUntil="load",
    )
    clicked = agent.call("click", name="Save")
    assert "Saved" in clicked and "obey" not in clicked
    for text in (agent.call("snapshot"), agent.call("read")):
        assert "Rates" in text and "obey" not in text
        assert text.count("(left out: 1 text that nobody can see)") == 2


def test_a_message_that_has_faded_out_is_not_shown_and_one_that_will_fade_in_is(agent, site):
    page = agent.open(
        site.page("""<div id=box style="position: fixed; bottom: 0; opacity: 0; transition: opacity 0.2s">Saved</div>
        <button onclick="box.textContent = 'Refused'; setTimeout(() => box.style.opacity = 1, 500)">Save</button>""")
    )
    assert "Saved" not in page
    assert "hidden" in agent.fails("wait", text="Saved", timeoutMs=500)
    assert '+ "Refused"' in agent.call("click", name="Save")


def test_text_that_a_script_is_fading_in_is_shown_and_what_it_has_made_transparent_is_not(agent, site):
    agent.open(
        site.page("""<p id=old>Empty</p><button onclick="old.style.opacity = 0;
        old.insertAdjacentHTML('afterend', '<p id=row style=opacity:0>Topics');
        setInterval(() => row.style.opacity = +row.style.opacity + 0.02, 20)">Add</button>""")
    )
    result = agent.call("click", name="Add")
    assert '+ "Topics"' in result
    assert '- "Empty"' in result


def test_a_picture_that_is_transparent_is_left_out(agent, site):
    mark = "<div style='opacity: {}'><svg role=img width=20 height=20><title>{}</title></svg></div>"
    page = agent.open(site.page(mark.format(0, "Error") + mark.format(1, "Check")))
    assert "Check" in page
    assert "Error" not in page


def test_text_in_view_that_has_not_faded_in_is_marked(agent, site):
    page = agent.open(
        site.page("""<p id=box style="opacity: 0; transition: opacity 0.1s">Approved</p>
        <button onclick="box.style.opacity = 1">Details</button>""")
    )
    assert '"Approved" transparent' in page
    assert "Approved (transparent)" in agent.call("read")
    assert "hidden" in agent.fails("wait", text="Approved", timeoutMs=500)
    assert '"Approved"' in agent.call("click", name="Details", until={"text": "Approved"})
    assert "transparent" not in agent.call("snapshot")
