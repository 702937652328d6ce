import mcp_types as types
import pytest

from mcp_client.server.elicitation import persons_answer


@pytest.mark.parametrize(
    ("action", "content", "host", "done"),
    [
        ("accept", {"done": True}, "codex-mcp-client", True),
        ("accept", {"done": False}, "codex-mcp-client", False),
        ("accept", {}, "codex-mcp-client", None),
        ("accept", None, "other", None),
        ("accept", {"done": "false"}, "other", None),
        ("decline", None, "other", False),
        ("decline", None, "codex-mcp-client", None),
        ("cancel", {"done": True}, "other", None),
    ],
)
def test_only_what_a_person_must_have_entered_is_an_answer(action, content, host, done):
    assert persons_answer(types.ElicitResult(action=action, content=content), host) is done
