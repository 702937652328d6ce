import pytest

from bridge.journal.step import Step
from bridge.protocol.fingerprints import KEPT_STEPS
from bridge.results.history import History
from bridge.results.masking import Secrets
from bridge.shared.reply import Reply
from bridge.tools.registry import find_tool


@pytest.mark.parametrize("count", [59, 60, 61, KEPT_STEPS, KEPT_STEPS * 2 + 7])
def test_the_latest_actions_are_kept_in_order_without_the_reads_between_them(count):
    history, secrets = History(), Secrets()
    for number in range(count):
        for tool, args in (("read", {}), ("fill", {"selector": "#a", "text": f"é {number}"})):
            history.add(Step("one", "test", tool, find_tool(tool).parse(args), outcome="ok"), Reply([]), secrets)
    texts = [step["args"].get("text") for step in history.steps(secrets)]
    assert texts == [f"é {number}" for number in range(count)][-KEPT_STEPS:]
