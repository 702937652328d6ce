import html
import json
from uuid import uuid4
from zlib import crc32

import pytest

from tests.conftest import Environment
from tests.support.site import Response


class Routine:
    """One routine of a test's own, through an agent's `routine` tool."""

    def __init__(self, agent):
        self.agent, self.name = agent, f"task-{uuid4().hex[:8]}"
        self.file = agent.home.path / ".local/routines" / f"{self.name}.json"

    def save(self, **params):
        return self.agent.call("routine", action="save", name=self.name, params=params)

    def run(self, **args):
        return self.agent.call("routine", action="run", name=self.name, args=args)

    def stops(self, **args):
        text = self.agent.fails("routine", action="run", name=self.name, args=args)
        assert text.startswith("routine_stopped: "), text
        return text

    def resume(self, **options):
        return self.agent.call("routine", action="resume", **options)

    def write(self, *steps, params=()):
        self.file.parent.mkdir(exist_ok=True)
        self.file.write_text(json.dumps({"version": 1, "params": params, "steps": steps}))


class Orders:
    """A table with a button in each row. Its ids and times differ with every load."""

    def __init__(self, site):
        self.orders, self.label, self.asks, self.extra, self.status = ["A-1", "A-10", "B-2"], "Ship", "", "", 200
        self.shipped = []
        self.url = site.route("/orders", self._page)
        site.route("/api/ship", self._ship)

    def _ship(self, request):
        self.shipped.append(json.loads(request.body))
        return Response("{}", self.status)

    def _page(self, _request):
        rows = "".join(
            f"""<tr><td>{html.escape(order)}<td>Item {crc32(order.encode()):x}<td>{index + 2} minutes ago
            <td><button id=b{uuid4().int % 10**6} onclick="ship(this)">{self.label}</button>"""
            for index, order in enumerate(self.orders)
        )
        return f"""<!doctype html><meta charset=utf-8><label>Note <input id=note></label><table>{rows}</table>
        <p role=status id=said></p>{self.extra}<script>
        async function ship(button) {{
          const order = button.closest("tr").cells[0].textContent;
          if ({json.dumps(self.asks)} && !confirm({json.dumps(self.asks)} + " " + order + "?")) return;
          const answer = await fetch("/api/ship", {{method: "POST", body: JSON.stringify([order, note.value])}});
          said.textContent = answer.ok ? `Shipped ${{order}} as parcel ${{Date.now()}}` : "It failed";
        }}</script>"""

    def ship(self, agent, order, note="first"):
        agent.open(self.url)
        agent.call("fill", name="Note", text=note)
        return agent.call("click", name=self.label, within=order)


@pytest.fixture
def routine(agent):
    return Routine(agent)


@pytest.fixture
def orders(site):
    return Orders(site)


@pytest.fixture
def other_agent(agent, environments, display, tmp_path_factory):
    """That of the other browser."""
    family = "firefox" if agent.family == "chrome" else "chrome"
    if family not in environments:
        environments[family] = Environment(family, tmp_path_factory.mktemp(family) / "home", display)
    yield environments[family].agent
    environments[family].reset()
