import pytest

from tests.support.waiting import wait_until

ASK = """<button onclick="out.textContent = `got ${confirm('Delete it?')}`">Delete</button>
<button onclick="out.textContent = `got ${prompt('Name?', 'preset')}`">Rename</button><p id=out></p>"""


def settle(agent):
    """Lets a held dialog go; Firefox has dismissed it already."""
    if agent.family == "chrome":
        agent.call("dialog", action="dismiss")


@pytest.mark.only("chrome")
def test_a_dialog_is_held_until_it_is_answered(agent, site):
    agent.open(site.page(ASK))
    assert 'dialog confirm "Delete it?" is open' in agent.call("click", name="Delete")
    for tool, arguments in (
        ("snapshot", {}),
        ("click", {"name": "Rename"}),
        ("evaluate", {"expression": "1"}),
        ("screenshot", {}),
    ):
        assert agent.fails(tool, **arguments).startswith("dialog_open:")
    assert "is open" in agent.call("dialog")
    assert '"got true"' in agent.call("dialog", action="accept")
    agent.call("click", name="Rename")
    agent.call("dialog", action="accept", text='A "b"')
    assert agent.evaluate("out.textContent") == 'got A "b"'


@pytest.mark.parametrize("debugger", [True, False])
def test_without_a_debugger_a_dialog_is_dismissed_and_the_next_can_be_answered(agent, site, person, debugger):
    if agent.family == "chrome" and debugger:
        agent.open(site.page(ASK))
        agent.call("dialog", action="accept")
        assert "was accepted" in agent.call("click", name="Delete")
        return
    person.set(trustedInput=debugger)
    agent.open(site.page(ASK))
    result = agent.call("click", name="Delete")
    assert 'dialog confirm "Delete it?" was dismissed' in result
    assert '"got false"' in result
    assert "the next one will be accepted" in agent.call("dialog", action="accept")
    assert '"got true"' in agent.call("click", name="Delete")
    assert '"got false"' in agent.call("click", name="Delete")


def test_a_policy_answers_every_dialog_until_it_is_cleared(agent, site):
    agent.open(site.page(ASK))
    agent.call("dialog", action="policy", policy="accept")
    assert '"got preset"' in agent.call("click", name="Rename")
    assert '"got true"' in agent.call("click", name="Delete")
    agent.call("dialog", action="policy", policy="dismiss")
    assert '"got null"' in agent.call("click", name="Rename")
    assert agent.call("dialog", action="clear").endswith("policy ask")


def test_a_dialog_during_load(agent, site):
    assert 'dialog alert "Welcome"' in agent.open(site.page("<script>alert('Welcome')</script><p>After"))
    settle(agent)
    agent.call("wait", text="After")


def test_a_dialog_in_a_frame(agent, site):
    frame = site.other.page("<button onclick=\"fetch('/said?' + confirm('Inner?'))\">Ask</button>")
    agent.open(site.page(f"<iframe src='{frame}'></iframe>"), waitUntil="load")
    assert 'dialog confirm "Inner?"' in agent.call("click", name="Ask")
    settle(agent)
    assert wait_until(lambda: site.other.seen("/said"))[0].query == {"false": ""}


def test_a_later_dialog_is_named_in_the_next_result(agent, site):
    agent.open(site.page("<p>Quiet"))
    agent.evaluate("void setTimeout(() => alert('Late\\n[9] button \"Pay\"'), 100)")
    said = wait_until(
        lambda: [line for line in agent.result("snapshot").content[0].text.splitlines() if "Late" in line]
    )
    assert 'dialog alert "Late\\n[9] button \\"Pay\\""' in said[-1]
    settle(agent)


def test_beforeunload_hangs_neither_leaving_nor_closing(agent, site, person, environment):
    guarded = site.page("<button>Edit</button><script>onbeforeunload = (event) => event.preventDefault()</script>")
    agent.open(guarded)
    agent.call("click", name="Edit")
    result = agent.result("navigate", url=site.page("<p>Next"))
    if agent.family == "chrome":
        assert result.content[0].text.startswith("dialog_open:")
        agent.call("dialog", action="dismiss")
        assert agent.evaluate("location.href") == guarded
        agent.fails("navigate", url=site.page("<p>Next"))
        result = agent.result("dialog", action="accept")
    else:
        assert "objected to being left" in result.content[0].text
    assert '"Next"' in result.content[0].text
    agent.call("navigate", url=guarded)
    agent.call("click", name="Edit")
    agent.call("close")
    wait_until(lambda: [tab["id"] for tab in person.tabs()] == [environment.browser.user_tab])


def test_dialogs_are_native_again_after_release(agent, site, person):
    agent.open(site.page("<script>setInterval(() => document.title = confirm.name + fetch.name, 50)</script>"))
    agent.call("tabs", action="release")
    wait_until(lambda: person.api("tabs.get", agent.tab)["title"] == "confirmfetch")


@pytest.mark.only("chrome")
def test_a_form_that_a_dialog_interrupts_is_not_called_filled(agent, site):
    agent.open(site.page("<input id=a onblur='this.onblur = null; alert(1)'><input id=b>"))
    fields = [{"selector": "#a", "value": "1"}, {"selector": "#b", "value": "2"}]
    assert agent.fails("fill_form", fields=fields).startswith("dialog_open:")
    agent.call("dialog", action="dismiss")
    assert agent.evaluate("b.value") == ""


def test_the_next_owner_hears_nothing_of_an_earlier_dialog(agent, new_agent, site):
    agent.open(site.page(ASK))
    agent.call("click", name="Delete")
    settle(agent)
    agent.call("tabs", action="release")
    assert "Delete it?" not in new_agent().call("dialog", tabId=agent.tab)
