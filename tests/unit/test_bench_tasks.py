"""The rules that keep the benchmark's whole tasks fair."""

import asyncio

import pytest

from bench.failure import Unconfirmed
from bench.tasks import agent
from bench.tasks.counting import WAYS, Count, targets_table
from bench.tasks.ours import OurAgent
from bench.tasks.steps import Click, Control, Fill, Open


class ScriptedLink:
    def __init__(self, *results):
        self._results, self.tools = iter(results), []

    async def call(self, tool, **arguments):
        self.tools.append(tool)
        return next(self._results)


@pytest.fixture(autouse=True)
def quick_reading(monkeypatch):
    monkeypatch.setattr(agent, "READING_SECONDS", 0)


STEPS = [Open("http://shop.example"), Fill(Control("textbox", "Name"), "Ann"), Click(Control("button", "Save"))]


def test_steps_on_controls_that_were_shown_share_a_call():
    link = ScriptedLink('[1] textbox "Name"\n[2] button "Save"', "done")
    asyncio.run(OurAgent(link, batches=True).do(STEPS))
    assert link.tools == ["browser_open", "browser_run"]


def test_a_control_that_no_result_shows_is_looked_for_and_never_used():
    link = ScriptedLink('[1] textbox "Name"', "no change yet", '[1] textbox "Name"')
    with pytest.raises(Unconfirmed, match="no result shows"):
        asyncio.run(OurAgent(link, batches=True).do(STEPS))
    assert link.tools == ["browser_open", "browser_fill_form", "browser_snapshot"]


@pytest.mark.parametrize(
    ("view", "index"),
    [
        ('[1] combobox\n "Branch"\n[2] combobox\n "Labels"', 2),
        ("- combobox [ref=e1]: Branch\n- combobox [ref=e2]: Labels", 1),
        ('uid=1_1 combobox value="Branch"\nuid=1_2 combobox value="Labels"', 1),
    ],
)
def test_a_control_without_a_name_is_not_known_by_its_neighbours_text(view, index):
    assert Control("combobox", showing="Labels").line_in(view.splitlines()) == index


def test_the_targets_take_the_best_calls_and_the_best_characters_of_the_peers_that_were_right():
    ours, unscripted, _, *peers = WAYS
    results = [Count(2, 9000), None, Count(7, 1000), Count(3, 5000)]
    counts = {ours: {"issue": Count(3, 500)}, unscripted: {"issue": Count(1, 10)}}
    counts |= {way: {"issue": count} for way, count in zip(peers, results, strict=True)}
    assert targets_table(counts, ["issue"]).rows[0][1:] == ["3 / 2 **missed**", "500 / 1,000", "0.50 met"]
