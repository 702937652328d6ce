import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from bridge.shared.errors import BridgeError
from bridge.tools.support.keys import MODIFIERS, NAMED_KEYS, keystrokes_for, parse_chord

quick = settings(max_examples=200, database=None, deadline=None)


def spelled(stroke):
    return "+".join([*(key.key for key in stroke.held), stroke.key.key])


@pytest.mark.parametrize(
    ("chord", "meaning", "code", "text"),
    [
        ("Return", "Enter", "Enter", "\r"),
        ("ctrl+a", "Control+a", "KeyA", ""),
        ("Control+A", "Control+a", "KeyA", ""),
        ("shift + ctrl + z", "Control+Shift+Z", "KeyZ", ""),
        ("Shift+1", "Shift+!", "Digit1", "!"),
        ("A", "A", "KeyA", "A"),
        ("+", "+", "Equal", "+"),
        ("ctrl++", "Control++", "Equal", ""),
        (" ", " ", "Space", " "),
        ("Page_Down", "PageDown", "PageDown", ""),
        ("KP_7", "7", "Numpad7", "7"),
        ("Shift", "Shift", "ShiftLeft", ""),
        ("é", "é", "", "é"),
    ],
)
def test_spellings(chord, meaning, code, text):
    stroke = parse_chord(chord, mac=False)
    assert (spelled(stroke), stroke.key.code, stroke.key.text) == (meaning, code, text)


@pytest.mark.parametrize(
    ("chord", "mac", "meaning", "command", "needs_command"),
    [
        ("super+c", False, "Control+c", "copy", False),
        ("super+c", True, "Meta+c", "copy", True),
        ("ControlOrMeta+Shift+z", True, "Meta+Shift+Z", "redo", True),
        ("Meta+a", False, "Meta+a", "selectAll", True),
        ("Shift+Insert", False, "Shift+Insert", "paste", False),
        ("Backspace", True, "Backspace", "deleteBackward", True),
        ("Alt+Shift+Left", True, "Alt+Shift+ArrowLeft", "moveWordLeftAndModifySelection", True),
        ("Alt+Left", False, "Alt+ArrowLeft", "", False),
    ],
)
def test_editing_commands(chord, mac, meaning, command, needs_command):
    stroke = parse_chord(chord, mac=mac)
    assert (spelled(stroke), stroke.command, stroke.needs_command) == (meaning, command, needs_command)


@pytest.mark.parametrize("chord", ["", "hello", "ctrl+", "a+b", "Enter+Control", "F25", "\x00"])
def test_what_is_no_key_is_refused(chord):
    with pytest.raises(BridgeError) as refusal:
        parse_chord(chord)
    assert refusal.value.code == "invalid_argument"


@seed(4)
@quick
@given(st.lists(st.sampled_from(list(MODIFIERS)), unique=True), st.sampled_from(list(NAMED_KEYS)), st.booleans())
def test_order_and_case_do_not_matter(modifiers, name, mac):
    stroke = parse_chord("+".join([*modifiers, name]), mac=mac)
    assert parse_chord("+".join([*reversed(modifiers), name]).upper(), mac=mac) == stroke
    assert {key.key for key in stroke.held} == set(modifiers) - {name}
    assert stroke.key.code == NAMED_KEYS[name].code


@seed(4)
@quick
@given(st.lists(st.sampled_from(["+", " ", "ctrl", "Shift", "_"]) | st.text(max_size=2), max_size=5).map("".join))
def test_any_string_is_refused_or_reads_back_as_itself(chord):
    try:
        stroke = parse_chord(chord)
    except BridgeError as refusal:
        assert refusal.code == "invalid_argument"
    else:
        assert spelled(parse_chord(spelled(stroke))) == spelled(stroke)


@seed(4)
@quick
@given(st.text(st.characters(exclude_characters="\r")))
def test_keystrokes_spell_their_text(text):
    typed = "".join(stroke.key.text for stroke in keystrokes_for(text, tab_moves_focus=False))
    assert typed == text.replace("\n", "\r")
