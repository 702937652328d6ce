"""An action that did only a part of its work is an error."""

import pytest

FORTY = "abcdefghij" * 4


def test_text_that_a_field_cuts_off_is_refused_and_not_sent(agent, site):
    agent.open(
        site.page("""<form onsubmit="sent = true; return false"><input id=a maxlength=3></form>
        <input id=b oninput="value = value.slice(0, 3)"><input id=c maxlength=3><input id=d maxlength=3>
        <input id=e oninput="value = value.replace(/\\D/g, '')"><input id=f maxlength=3>""")
    )
    for name in "ab":
        error = agent.fails("type", selector=f"#{name}", text=FORTY, pressEnter=True)
        assert error.startswith("value_rejected:") and 'holds "abc"' in error
    assert agent.fails("paste", selector="#c", text=FORTY).startswith("value_rejected:")
    assert "note:" not in agent.call("type", selector="#d", text="abc") + agent.call("paste", selector="#f", text="abc")
    assert 'now holds "9995"' in agent.call("paste", selector="#e", text="99.95")
    assert agent.evaluate("[a.value, b.value, c.value, window.sent]") == ["abc", "abc", "abc", None]


def test_a_navigation_before_the_last_key_or_the_drop_is_an_error(agent, site):
    away = f"location = '{site.page('<input autofocus>')}'"
    agent.open(site.page(f'<input oninput="{away}">'))
    error = agent.fails("type", selector="input", text="ab", delayMs=1500)
    assert error.startswith("disconnected: typing stopped after 1 of 2 keys")
    agent.call("navigate", url=site.page(f'<p id=a onpointerdown="{away}">Card<p id=b>Done'))
    assert agent.fails("drag", selector="#a", toSelector="#b", holdMs=1500).startswith("disconnected:")


@pytest.mark.only("chrome")
def test_a_dialog_before_the_end_is_an_error_and_one_at_the_end_is_an_effect(agent, site):
    options = "".join(f"<div role=option aria-selected=false>{name}</div>" for name in ("Red", "Blue"))
    segments = "".join(
        f'<span role=spinbutton tabindex=0 aria-label={name} aria-valuemax=59 onkeydown="alert(1)">0</span>'
        for name in ("hour", "minute")
    )
    agent.open(
        site.page(f"""<input id=a oninput="value.length == 3 && alert(1)"><input id=b value=old oninput="alert(1)">
        <input id=c oninput="value.length == 3 && alert(1)"><input id=d oninput="alert(1)"><input id=e>
        <div id=list role=listbox aria-multiselectable=true onclick="event.target.ariaSelected = true; alert(1)">
        {options}</div><div id=time role=group>{segments}</div>""")
    )

    def stopped(tool, **arguments):
        error = agent.fails(tool, **arguments)
        assert error.startswith("dialog_open:")
        agent.call("dialog", action="accept")
        return error

    assert "typing stopped after 3 of 40 keys" in stopped("type", selector="#a", text=FORTY)
    stopped("type", selector="#b", text="new", clear=True)
    stopped("select", selector="#list", labels=["Red", "Blue"])
    stopped("fill", selector="#time", text="9:30")
    stopped("fill_form", fields=[{"selector": "#d", "value": "1"}, {"selector": "#e", "value": "2"}])
    assert "is open" in agent.call("type", selector="#c", text="abc")
    agent.call("dialog", action="accept")
    assert agent.evaluate("[a.value, b.value, c.value, e.value]") == ["abc", "", "abc", ""]


def test_a_navigation_at_the_drop_is_its_effect(agent, site):
    site.page("Moved", "/moved")
    agent.open(site.page("""<p id=a>Card<p id=b onmouseup="location = '/moved'">Done"""))
    assert "navigated to" in agent.call("drag", selector="#a", toSelector="#b")
    assert site.seen("/moved")
