"""What the journal holds after real calls, and what it never holds."""

import json

from tests.support.sharing import COUNTER, calls_running
from tests.support.waiting import wait_until

SHOP = """<title>Title-of-the-page</title>
<label>Search <input id=q oninput="find.textContent = 'Find ' + value"></label><button id=find>Find</button>
<label>Password <input id=p type=password oninput="echo.textContent = 'Is it ' + btoa(value)"></label><button id=echo>?</button>
<label><input id=c type=checkbox> Remind <input value="entered-earlier"> daily</label>
<div id=e contenteditable aria-label=Notes>draft-in-an-editor</div>
<p id=text>Paragraph-of-the-page</p><table><tr><td id=cell>Cell-of-the-page</td></tr></table>
<a id=link href=#>https://me:userinfo-word@a.example/reset?token=query-in-a-name</a>
<button disabled>Locked</button><button id=pay onclick="this.textContent = 'Paid'"><b>Pay</b></button>
<a href="%s">Leave</a><iframe src="%s"></iframe><script>const find = document.getElementById('find')</script>"""
PRIVATE = """of-the-page typed-words Tr0ub4dor VHIwdWI0ZG9y entered-earlier draft-in query-in userinfo-word in-a-selector
in-code in-a-file misspelt"""


def journal(home, *options):
    return json.loads(home.run("journal", "--json", *options, check=True).stdout)


def found_target(person):
    return person.follow(
        "background/core/call", "runningCalls", "values", [], "next", [], "value", "foundTargets", "size"
    )


def stored(home):
    return "".join(file.read_text() for file in (home.path / ".local/journal").glob("*"))


def test_every_call_is_recorded_and_nothing_private(new_agent, person, site):
    agent = new_agent()
    here, there = (one.origin.removeprefix("http://") for one in (site, site.other))
    agent.open(site.page(SHOP % (site.other.page("Bye"), site.other.page(COUNTER))) + "?query-in-the-address=1")
    agent.call(
        "fill_form", fields=[{"selector": "#q", "value": "typed-words"}, {"selector": "#p", "value": "Tr0ub4dor&3"}]
    )
    for selector in ("#find", "#echo", "#c", "#e", "#text", "#cell", "#link", "#pay b"):
        agent.call("click", selector=selector)
    agent.call("click", name="Add")
    agent.fails("click", name="Locked", timeoutMs=1500)
    agent.fails("click", selector="[value=in-a-selector]", timeoutMs=1500)
    agent.fails("click", **{"misspelt": 1})
    agent.fails("misspelt")
    agent.fails("upload", selector="#q", files=["/no/in-a-file"])
    waiting = agent.start("click", selector=":disabled", timeoutMs=20_000)
    wait_until(lambda: calls_running(person) and found_target(person))
    waiting.cancel()
    wait_until(lambda: not calls_running(person))
    code = "await cua.call('click', {'name': 'Leave'})\nraise ValueError('in-code')"
    agent.fails("run", code=code, language="python")

    *_, last = steps = journal(agent.home, "--site", here)
    assert {step["host"] for step in steps} == {"mcp"}
    assert (last["site"], last["landed"]) == (here, there)
    steps = journal(agent.home, "--session", last["session"])
    assert [(step["tool"], step["site"], step["target"], step["outcome"]) for step in steps] == [
        ("open", here, "", "ok"),
        ("fill_form", here, 'textbox "Search", textbox "Password"', "ok"),
        ("click", here, 'button "Find [typed]"', "ok"),
        ("click", here, 'button "Is it [redacted]"', "ok"),
        ("click", here, 'checkbox "Remind daily"', "ok"),
        ("click", here, 'textbox "Notes"', "ok"),
        ("click", here, "paragraph", "ok"),
        ("click", here, "cell", "ok"),
        ("click", here, 'link "https://a.example/reset"', "ok"),
        ("click", here, 'button "Pay"', "ok"),
        ("click", here, f'button "Add" in a frame of {there}', "ok"),
        ("click", here, 'button "Locked"', "disabled"),
        ("click", here, "", "not_found"),
        ("click", "", "", "invalid_argument"),
        ("unknown", "", "", "invalid_argument"),
        ("upload", "", "", "invalid_argument"),
        ("click", here, 'button "Locked"', "cancelled"),
        ("run", "", "", "script_error"),
        ("click", here, 'link "Leave"', "ok"),
    ]
    assert [word for word in PRIVATE.split() if word in stored(agent.home)] == []


def test_a_call_that_a_crash_cuts_short_stays_as_unfinished(agent, person, site):
    agent.open(site.page(COUNTER))
    waiting = agent.start("wait", text="never")
    wait_until(lambda: calls_running(person))
    agent.home.kill_bridge()
    assert waiting.result().is_error
    steps = journal(agent.home, "--site", site.origin)
    assert [(step["tool"], step["outcome"]) for step in steps] == [("open", "ok"), ("wait", "unfinished")]


def test_a_refused_call_names_the_site(new_agent, person, site):
    limited = new_agent(env={"BROWSER_BRIDGE_SITES": '["localhost"]'})
    limited.fails("click", name="Add", tabId=person.open(site.page(COUNTER)))
    limited.fails("open", url=site.origin)
    steps = journal(limited.home, "--site", site.origin)
    assert [(step["tool"], step["target"], step["outcome"]) for step in steps] == [
        ("click", '"Add"', "site_blocked"),
        ("open", "", "site_blocked"),
    ]
