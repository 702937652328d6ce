"""Chrome on macOS and under an enterprise policy. The extension is told that it is there; the browser is Linux's."""

import json
from contextlib import closing

import pytest

from bridge.extension.build import extension_files
from tests.support.agent import Agent

LOG = """<script>seen = []; log = (...types) => types.forEach(type => addEventListener(type, event =>
  seen.push([type, event.isTrusted, event.ctrlKey, event.metaKey].join(" ").trim())))</script>"""
OPTIONS = "<option>a<option disabled>b<option>c<option>d"


@pytest.fixture
def agent_with(home, launch, cleanup, monkeypatch):
    def start(background_code):
        files = extension_files("chrome", home.settings)
        files["background.js"] += background_code.encode()
        monkeypatch.setattr("tests.support.browser.extension_files", lambda *_: files)
        home.start_bridge()
        launch("chrome", remote_control=False)
        return cleanup.enter_context(closing(Agent(home, "chrome")))

    return start


def test_on_macos_no_input_opens_a_menu_in_place_of_its_work(agent_with, site):
    agent = agent_with('Object.defineProperty(navigator, "platform", { value: "MacIntel" });')
    selects = f"""<select id=plain>{OPTIONS}</select> <select id=list size=3>{OPTIONS}</select>
    <select id=kept onkeydown="event.preventDefault()">{OPTIONS}</select>"""
    agent.open(site.page(f"{LOG}<button>Row</button>{selects}<script>log('click', 'contextmenu', 'change')</script>"))

    assert "Meta was held in place of Control" in agent.call("click", name="Row", modifiers=["Control"])
    assert "Meta" not in agent.call("click", name="Row", modifiers=["Control"], button="right")
    assert agent.evaluate("seen.splice(0)") == ["click true false true", "contextmenu true true false"]

    # Linux's own default action would choose the same option, with a trusted event.
    for select, key, value, events in [
        ("plain", "ArrowDown", "c", ["change false"]),
        ("plain", "ArrowUp", "a", ["change false"]),
        ("kept", "ArrowDown", "a", []),
        ("list", "ArrowDown", "a", ["change true"]),
    ]:
        agent.call("press", selector=f"#{select}", key=key)
        assert agent.evaluate(f"[{select}.value, seen.splice(0)]") == [value, events]


def test_a_policys_refusal_of_the_debugger_is_shown(agent_with, site):
    refusal = json.dumps("Host access is restricted by policy.")
    agent = agent_with(f"chrome.debugger.attach = () => Promise.reject(new Error({refusal}));")
    agent.open(site.page("""<button onclick="this.textContent = 'Pressed'">Row</button>"""))
    clicked = agent.call("click", name="Row")
    assert "Pressed" in clicked
    for text in (clicked, agent.fails("click", name="Pressed", inputMode="trusted")):
        assert refusal in text and "chrome://policy" in text
