from tests.support.agent import ref_of


def test_an_element_that_comes_back_has_its_old_ref_after_thousands_of_others(agent, site):
    agent.open(site.page("<button id=kept onclick='window.clicks = 1'>Kept</button><div id=list></div>"))
    ref = ref_of(agent.call("snapshot"), "Kept")
    agent.evaluate("window.away = kept; away.remove(); list.innerHTML = '<button>x</button>'.repeat(2500); 0")
    agent.call("snapshot", mode="interactive", maxChars=100_000)
    assert agent.fails("click", ref=ref).startswith("stale_ref")

    agent.evaluate("list.replaceWith(away)")

    assert ref_of(agent.call("snapshot"), "Kept") == ref
    agent.call("click", ref=ref)
    assert agent.evaluate("clicks") == 1


def test_an_exception_in_the_content_script_is_internal_and_has_its_stack(agent, site, person):
    agent.open(site.page("<p>Text</p>"))
    agent.call("snapshot")
    # No option has been chosen, which this operation takes for granted.
    request = ["confirmOption", {}, 10_000]
    error = person.follow("background/tabs/tabs", "knownTab", [agent.tab], "ports", "get", [0], "call", request)[
        "error"
    ]
    assert error["code"] == "internal"
    assert error["detail"].startswith("TypeError")
    assert "confirmOption" in error["detail"]
