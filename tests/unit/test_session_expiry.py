"""When the bridge takes a session to be over."""

import time

import pytest

from bridge.server.sessions import Session


@pytest.mark.parametrize(
    ("traits", "idle_minutes", "over"),
    [({}, 59, False), ({}, 61, True), ({"attends": True}, 0.15, True), ({"attends": True, "presences": 1}, 600, False)],
)
def test_when_a_session_is_over(traits, idle_minutes, over):
    assert Session(key="key", seen_at=time.monotonic() - idle_minutes * 60, **traits).is_over() == over
