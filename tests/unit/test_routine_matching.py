import pytest

from mcp_client.routines.format import RoutineTarget
from mcp_client.routines.matching import exact_matches


@pytest.mark.parametrize(("second_box", "refs"), [((10, 2, 40, 16), [2]), ((10, 22, 40, 16), [1, 2])])
def test_the_wrappers_of_one_text_are_one_match_and_two_texts_are_two(second_box, refs):
    text = {"role": "generic", "name": "a.txt", "tag": "span"}
    candidates = [text | {"ref": 1, "box": (0, 0, 200, 20)}, text | {"ref": 2, "box": second_box}]
    target = RoutineTarget(role="generic", name="{file}", tag="span")
    assert [one["ref"] for one in exact_matches(target, {"file": "a.txt"}, candidates)] == refs


def test_a_position_in_a_name_may_differ_only_where_the_row_says_which_is_meant():
    handle = {"role": "button", "tag": "button"}
    candidates = [
        handle | {"ref": at + 1, "name": f"Drag item {at + 1} of 2", "row": [title], "place": (at, 2)}
        for at, title in enumerate(("Cargo", "Buoy"))
    ]
    in_row = RoutineTarget(**handle, name="Drag item 3 of 3", row=["{title}"], place=(2, 3))
    assert [one["ref"] for one in exact_matches(in_row, {"title": "Cargo"}, candidates)] == [1]
    assert exact_matches(in_row.model_copy(update={"row": []}), {}, candidates) == []
