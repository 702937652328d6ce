import pytest

from bridge.shared.errors import BridgeError
from mcp_client.routines import calls, store
from mcp_client.routines.format import RoutineStep
from mcp_client.routines.saving import make_routine

PAGE = "https://shop.example/orders"
BUTTON = {"role": "button", "name": "Unlock", "tag": "button"}


def saved(*steps, url=PAGE, **params):
    opening = {"tool": "open", "args": {"url": url}, "tab": 1}
    return make_routine([opening, *({"tab": 1, "urlBefore": url, **step} for step in steps)], params)


def click(target=BUTTON, **followed):
    return {"tool": "click", "args": {"ref": 1}, "targets": [target], **followed}


def prompt(message, text):
    return {"type": "prompt", "message": message, "accept": True, "text": text}


@pytest.mark.parametrize(
    ("message", "text"), [("Your password", "hunter2"), ("Enter the PIN:", "hunter2"), ("Well?", "[redacted]")]
)
def test_a_password_for_a_prompt_is_left_to_the_person(message, text):
    routine, lines = saved(click(dialog=prompt(message, text)))
    assert routine.steps[1].tool == "request_human"
    assert text not in store.to_text(routine)
    assert "no password is stored" in lines[0]


def test_another_answer_to_a_prompt_is_kept():
    routine, _ = saved(click(dialog=prompt("Shipping name?", "Ada")), who="Ada")
    assert routine.steps[1].outcome.dialog.text == "{who}"


@pytest.mark.parametrize("url", ["https://ada:hunter2@shop.example/", f"{PAGE}?password=[redacted]"])
def test_a_password_in_a_url_is_refused(url):
    with pytest.raises(BridgeError, match="no routine stores one"):
        saved(url=url)


def test_a_token_in_a_url_is_pointed_out_unless_it_is_a_parameter():
    assert "holds a `access_token`" in saved(url=f"{PAGE}?access_token=abc123")[1][0]
    assert saved(url=f"{PAGE}?access_token=abc123", token="abc123")[1] == [
        f'{{token}}: step 1 url "{PAGE}?access_token={{token}}"'
    ]


@pytest.mark.parametrize(("action", "is_sent_once"), [("back", True), ("forward", True), ("reload", False)])
def test_a_move_in_history_is_not_repeated(action, is_sent_once):
    assert calls.may_change(RoutineStep(tool="navigate", args={"action": action})) is is_sent_once


def test_a_value_that_stays_in_a_url_is_pointed_out():
    typed = {"tool": "type", "args": {"text": "tides"}}
    assert saved(typed, url=f"{PAGE}/main...tides", branch="tides")[1][-1].startswith("not replaced: `branch` in")


@pytest.mark.parametrize(
    ("url", "around", "value", "row"),
    [
        (f"{PAGE}/tides", {"neighbours": ["# tides"]}, "tides", []),
        (f"{PAGE}?q=tides", {"neighbours": ["tides"]}, "tides", ["{item}"]),
        (f"{PAGE}/tides", {"row": ["tides", "open"]}, "tides", ["{item}", ""]),
        (f"{PAGE}/7", {"row": ["Pears", "7"], "distinct": [0]}, "7", ["Pears", ""]),
    ],
)
def test_the_value_that_a_page_is_about_names_no_part_of_it(url, around, value, row):
    assert saved(click(BUTTON | around), url=url, item=value)[0].steps[1].target.row == row


def test_a_request_that_follows_any_step_is_the_outcome_of_none():
    layout, ship = ({"method": "POST", "url": f"https://shop.example/{path}"} for path in ("layout", "ship"))
    steps = [click(BUTTON | {"name": name}, requests=[layout]) for name in ("Menu", "Ship", "Close")]
    steps[1]["requests"].append(ship)
    assert [step.outcome.request for step in saved(*steps)[0].steps[1:]] == ["", "POST /ship", "POST /layout"]


@pytest.mark.parametrize(
    ("text", "kept"),
    [("Drag item 3 of 3", "Drag item 3 of 3"), ("3 closed", "3 closed"), ("Pay order 3", "Pay order {id}")],
)
def test_a_count_that_equals_the_id_of_the_page_is_not_replaced(text, kept):
    done = click(BUTTON | {"name": text}, args={"ref": 1, "until": {"text": text}})
    step = saved(done, url=f"{PAGE}/3", id="3")[0].steps[1]
    assert (step.target.name, step.args["until"]["text"]) == (kept, kept)
