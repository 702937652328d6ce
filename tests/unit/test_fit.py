"""Shortening a JSON value to the room that a result has."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.results.truncation import fit
from bridge.shared.reply import to_json

JSON_VALUES = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


@settings(derandomize=True, deadline=None, database=None)
@given(JSON_VALUES, st.integers(50, 300))
def test_fit_stays_within_its_room_and_marks_every_cut(value, room):
    text = to_json(fit(value, room))
    assert len(text) <= room
    assert json.loads(text) == value or "(cut)" in text
