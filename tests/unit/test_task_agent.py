"""The rules that the tasks in tests/apps are held to."""

from types import SimpleNamespace

import pytest

from tests.apps import task_agent
from tests.apps.task_agent import TaskAgent

PAGE = 'tab 1 "Order" http://127.0.0.1/\n"Size"\n[3] combobox\n[4] button "Save"'


class OnePage:
    """An MCP client whose every result is the same snapshot."""

    def __init__(self):
        self.called = []

    def result(self, tool, **arguments):
        self.called.append(tool)
        return SimpleNamespace(is_error=False, content=[SimpleNamespace(type="text", text=PAGE)])


@pytest.mark.parametrize(
    "arguments",
    [
        {"selector": "button"},
        {"x": 5, "y": 5},
        {"ref": 5},
        {"name": "Delete"},
        {"name": "Save", "within": "Basket"},
        {"name": "Save", "until": {"js": "true"}},
        {"fields": [{"selector": "input", "value": 1}]},
    ],
)
def test_what_no_result_showed_is_refused(arguments, monkeypatch):
    monkeypatch.setattr(task_agent, "PAUSES", [0])
    client = OnePage()
    with pytest.raises(AssertionError, match=r"may not use|no result shows"):
        TaskAgent(client).click(**arguments)
    assert "click" not in client.called


def test_evaluate_is_refused():
    with pytest.raises(AttributeError, match="may not use evaluate"):
        TaskAgent(OnePage()).evaluate(expression="1")


def test_a_snapshot_taken_to_find_a_target_is_counted():
    agent = TaskAgent(client := OnePage())
    agent.click(name="Save")
    assert (agent.ref('"Save"'), agent.ref_near('"Size"')) == (4, 3)
    assert (client.called, agent.characters) == (["snapshot", "click"], 2 * len(PAGE))
