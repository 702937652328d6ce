"""A page in an agent's background tab is told what it would be told in front of a person."""

import pytest

from tests.support.waiting import wait_until

STATE = "[document.hidden, document.visibilityState, document.hasFocus()]"
VISIBLE = [False, "visible", True]

FIELDS = """<form id=form><input id=a aria-label=A><input id=b aria-label=B></form><input id=c><button id=go>Go</button>
<script>log = [];
for (const type of ["focus", "focusin", "blur", "focusout", "change"])
  addEventListener(type, ({target}) => target.id && log.push(`${type} ${target.id}`), true);
a.onkeydown = ({key}) => { if (key == "Enter") a.blur(); };
</script>"""


@pytest.fixture
def hooks(environment, person):
    """The page hooks do the work in both browsers."""
    if environment.browser.family == "chrome":
        person.set(trustedInput=False)


def test_a_page_is_visible_from_its_first_script(agent, site):
    agent.open(site.page(f"<script>first = {STATE}</script>"))
    assert agent.evaluate("first") == VISIBLE


def test_a_leased_page_is_visible_until_it_is_released(agent, person, site, hooks):
    report = f"fetch('/state?is=' + {STATE})"
    tab = person.open(site.page(f"<script>document.onvisibilitychange = () => {report}</script>Hello"))
    wait_until(lambda: agent.evaluate(STATE, tabId=tab) == VISIBLE)
    agent.call("tabs", action="release", tabId=tab)
    wait_until(lambda: len(site.seen("/state")) >= 2)
    assert [request.query["is"] for request in site.seen("/state")] == ["false,visible,true", "true,hidden,false"]


def check_focus_calls(agent):
    agent.call("type", name="A", text="x", pressEnter=True)
    assert agent.evaluate("log.splice(0)") == ["focus a", "focusin a", "change a", "blur a", "focusout a"]
    moved = agent.evaluate("a.focus(), a.focus(), b.focus(), a.blur(), log.splice(0)")
    assert moved == ["focus a", "focusin a", "blur a", "focusout a", "focus b", "focusin b"]
    diverted = agent.evaluate("b.onblur = () => c.focus(), a.focus(), log.splice(0)")
    assert [entry for entry in diverted if entry != "focusout b"] == ["blur b", "focus c", "focusin c"]


def test_the_pages_own_focus_calls_fire_its_handlers_once(agent, site, hooks):
    agent.open(site.page(FIELDS))
    check_focus_calls(agent)


@pytest.mark.selects
@pytest.mark.only("firefox")
def test_a_tab_that_the_person_selects_and_leaves(agent, person, environment, site):
    agent.open(site.page(FIELDS + "<script>document.onvisibilitychange = onblur = (e) => log.push(e.type)</script>"))

    def select(tab):
        window = person.api("tabs.update", tab, {"active": True})["windowId"]
        # Another test's browser may be in front on this display.
        person.api("windows.update", window, {"focused": True})
        # The content script sees the real state.
        script = {"code": "[document.hidden, document.hasFocus()]"}
        wait_until(
            lambda: person.api("tabs.executeScript", agent.tab, script) == [[tab != agent.tab, tab == agent.tab]]
        )

    agent.evaluate("go.focus(), log.length = 0")
    select(agent.tab)
    assert agent.evaluate("go.blur(), log.splice(0)") == ["blur go", "focusout go"]
    check_focus_calls(agent)
    select(environment.browser.user_tab)
    assert agent.evaluate(f"[log, {STATE}]") == [[], VISIBLE]


def test_selectors_match_the_pointer_and_the_focus(agent, site, hooks):
    agent.open(
        site.page(f"""{FIELDS}<p id=row><span id=host></span></p><script>
        inner = host.attachShadow({{mode: "open"}}); inner.innerHTML = "<i>No</i><button id=deep>Deep</button>";
        ids = (selector, root = document) => [...root.querySelectorAll(selector)].map((e) => e.id || e.localName);
        go.onmouseleave = () => leftWhileHovered = go.matches(":hover");</script>""")
    )
    agent.call("click", name="B")
    focus = "[':focus', ':focus-visible', ':focus-within', 'input:not(:focus)'].map((selector) => ids(selector))"
    assert agent.evaluate(focus) == [["b"], ["b"], ["html", "body", "form", "b"], ["a", "c"]]
    agent.call("click", name="Go")
    assert agent.evaluate("[ids(':hover'), go.matches(':focus'), ids(':focus-visible')]") == [
        ["html", "body", "go"],
        True,
        [],
    ]
    agent.call("click", name="Deep")
    deep = "[ids(':hover', inner), ids(':focus', inner), ids(':focus'), host.closest('p:hover').id, leftWhileHovered]"
    assert agent.evaluate(deep) == [["deep"], ["deep"], ["host"], "row", False]
    assert agent.evaluate("""go.title = ":hover", ids("[title=':hover']")""") == ["go"]


@pytest.mark.parametrize("attribute", ["", "autofocus"])
def test_keys_wait_for_the_timers_that_focus_sets(agent, site, hooks, attribute):
    agent.open(
        site.page(f"""<input id=code aria-label=Code {attribute}><script>code.onfocus = async () => {{
          code.value ||= "[]"; await 0; setTimeout(() => requestAnimationFrame(() => code.setSelectionRange(1, 1)), 120);
          setTimeout(() => {{}}, 60000); }}</script>""")
    )
    agent.call("type", name="Code", text="123")
    assert agent.evaluate("code.value") == "[123]"


def test_a_menu_that_css_opens_while_it_has_the_focus(agent, site, hooks):
    agent.open(
        site.page("""<style>nav:not(:focus-within) a { display: none }</style>
        <nav><button>Account</button><a href="#out" onclick="this.blur()">Sign out</a></nav>""")
    )
    agent.call("click", name="Account")
    agent.call("click", name="Sign out")
    assert agent.evaluate("[location.hash, document.links[0].checkVisibility()]") == ["#out", False]


def test_methods_with_hooks_still_pass_for_the_browsers_own(agent, site):
    agent.open(
        site.page("""<button onclick="window.seen = [document.querySelectorAll, this.matches, fetch, setTimeout]
      .map((method) => [/\\[native code/.test(method), method.name])">Look</button>""")
    )
    agent.call("click", name="Look")
    assert agent.evaluate("seen") == [[True, name] for name in ["querySelectorAll", "matches", "fetch", "setTimeout"]]
