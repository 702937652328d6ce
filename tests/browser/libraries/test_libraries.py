"""The tools against the npm builds of real libraries, judged by each library's own state."""

import json
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.agent import ref_of
from tests.support.waiting import wait_until

SOURCES = Path(__file__).parent / "pages"
EDITORS = {
    "prosemirror": ".ProseMirror",
    "quill": ".ql-editor",
    "codemirror": ".cm-content",
    "lexical": "#app",
    "monaco": ".monaco-editor",
}
modes = pytest.mark.parametrize("mode", ["auto", "dom"])


@pytest.fixture
def load(agent, site, bundle):
    return lambda name: agent.open(site.page(bundle(SOURCES / f"{name}.js")))


def expect_state(agent, expected):
    with suppress(AssertionError):
        wait_until(lambda: agent.evaluate("readState()") == expected, seconds=5)
    assert agent.evaluate("readState()") == expected


@modes
def test_react(agent, load, mode):
    load("react")
    assert '"(555) 123-4567"' in agent.call("fill", selector="#phone", text="5551234567", inputMode=mode)
    assert agent.fails("fill", selector="#frozen", text="x", inputMode=mode).startswith("value_rejected")
    values = {"name": "Zoë", "day": "2031-02-28", "level": "70", "size": "Large", "gift": True}
    fields = [{"selector": f"#{name}", "value": value} for name, value in values.items()]
    agent.call("fill_form", fields=fields, inputMode=mode)
    agent.call("type", selector="#name", text=" Li", pressEnter=True, inputMode=mode)
    typed = {"name": "Zoë Li", "submitted": "Zoë Li", "phone": "(555) 123-4567", "size": "l", "blurs": 1}
    expect_state(agent, values | typed)


@modes
@pytest.mark.parametrize("name", EDITORS)
def test_editors(agent, load, name, mode):
    load(name)
    target = {"selector": EDITORS[name], "inputMode": mode}
    for text in ("Zoë 日本語 😀", "", "if (a) {\n  b\n}"):
        assert "now holds" not in agent.call("fill", text=text, **target)
        assert agent.evaluate("readState()") == text
    agent.call("type", text="one twoo", clear=True, **target)
    for key in ("Backspace", "Enter", "x", "Left", "y"):
        agent.call("press", key=key, inputMode=mode)
    expect_state(agent, "one two\nyx")
    for key in ("super+a", "super+x"):
        agent.call("press", key=key, inputMode=mode)
    expect_state(agent, "")
    agent.call("press", key="super+v", inputMode=mode)
    expect_state(agent, "one two\nyx")


def test_monaco_is_filled_by_the_ref_that_the_snapshot_gives(agent, load):
    snapshot = load("monaco")
    assert snapshot.count("textbox") == 1
    for text in ('{"first": "Ada"}', '{"second": "Grace"}'):
        agent.call("fill", ref=ref_of(snapshot, "textbox"), text=text)
        expect_state(agent, text)


@pytest.mark.parametrize("name", ["prosemirror", "quill", "lexical"])
def test_rich_paste_over_selected_text(agent, load, name):
    load(name)
    agent.call("select_text", selector=EDITORS[name], text="ex")
    agent.call("paste", text="<b>es</b>", format="html")
    expect_state(agent, "old\ntest")
    assert agent.evaluate("hasBold()")


@modes
def test_select2(agent, load, mode):
    load("select2")
    agent.call("select", selector="#single [role=combobox]", labels=["Cherry"], inputMode=mode)
    agent.call("select", selector="#multiple [role=combobox]", labels=["Apple", "Cherry"], inputMode=mode)
    expect_state(agent, {"one": ["Cherry"], "many": ["Apple", "Cherry"]})
    assert '"Banana"' in agent.fails("select", selector="#single [role=combobox]", labels=["Kiwi"], inputMode=mode)
    agent.call("select", selector="#many", values=["B"], inputMode=mode)
    agent.call("click", selector="#single [role=combobox]", inputMode=mode)
    agent.call("type", text="ban", pressEnter=True, inputMode=mode)
    expect_state(agent, {"one": ["Banana"], "many": ["Banana"]})


@modes
def test_sortable(agent, load, mode):
    load("sortable")
    agent.call("drag", selector="#native [data-id=a]", toSelector="#native [data-id=c]", inputMode=mode)
    agent.call("drag", selector="#fallback [data-id=d]", toSelector="#fallback [data-id=a]", inputMode=mode)
    expect_state(agent, {"native": "bcad", "fallback": "dabc"})


@modes
def test_virtual_grid(agent, load, mode):
    load("grid")
    agent.call("scroll", name="Row 3", amount=200_000, inputMode=mode)
    agent.call("click", selector='[row-index="5003"] [col-id=note]', clickCount=2, inputMode=mode)
    agent.call("type", text="seen", pressEnter=True, inputMode=mode)
    expect_state(agent, {"top": 200_000, "selected": [{"name": "Row 5003", "note": "seen"}]})


@pytest.mark.parametrize("name", ["codemirror", "monaco"])
def test_a_code_editor_says_when_it_has_more_lines_than_it_draws(agent, load, name):
    note = "only the lines in view are rendered"
    editor = ref_of(load(name), "textbox")
    short = "def f():\n    a = 1\n\n    b = 2"
    agent.call("fill", ref=editor, text=short)
    assert note not in agent.call("snapshot")
    assert f"```\n{short}\n```" in agent.call("read")
    if name == "codemirror":
        assert f"value={json.dumps(short)}" in agent.call("snapshot")
    agent.call("fill", ref=editor, text="\n".join(f"line_{number} = 1" for number in range(900)))
    wait_until(lambda: note in agent.call("snapshot", find="line_450 "))
    assert note in agent.call("read")
    assert agent.fails("read", mode="rows").startswith("unsupported")
