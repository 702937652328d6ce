import pytest

from tests.support.hands import TELLS_PLACES, Hands, keep_debugging_bar

LOGIN = """<form method=post action=/in><input id=user name=user aria-label=User>
<input name=word type=password aria-label=Word><button>Go</button></form>"""


@pytest.mark.selects
def test_a_password_that_the_person_typed_is_replayed_as_a_named_secret(agent, person, display, site, vault, family):
    site.page(TELLS_PLACES + "<p>Welcome", "/in")
    keep_debugging_bar(person, family)
    hands = Hands(person, display, site)
    hands.record(site.page(TELLS_PLACES + LOGIN, "/login"), "/login")
    hands.fill("user", "ada\thunter2x\n")
    hands.arrive("/in")
    hands.stop()
    hands.save("recorded login", {2: "shop"})
    agent.call("routine", action="run", name="recorded login")
    assert [request.form["word"] for request in site.seen("/in")] == ["hunter2x", vault.password]
    assert "hunt" not in (agent.home.path / ".local/routines/recorded login.json").read_text()
