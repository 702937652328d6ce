"""Key names and text as keystrokes on a US keyboard, ready for trusted and for DOM input."""

import re
import string
import sys
from dataclasses import dataclass, replace
from typing import Annotated, cast

from pydantic import BeforeValidator

from bridge.protocol import values
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json

ON_MAC = sys.platform == "darwin"


@dataclass(frozen=True)
class Key:
    key: str
    code: str = ""
    key_code: int = 0
    text: str = ""
    location: int = 0

    def wire(self) -> values.Key:
        return {
            "key": self.key,
            "code": self.code,
            "keyCode": self.key_code,
            "text": self.text,
            "location": self.location,
        }


@dataclass(frozen=True)
class Keystroke:
    """One key, pressed while `held` are down. `command` is what it does to text, by its macOS name."""

    key: Key
    held: tuple[Key, ...] = ()
    command: str = ""
    needs_command: bool = False
    """Whether the browser has to be told the command, because it would not derive it from the key."""

    def wire(self, clipboard: values.ClipboardContent | None = None) -> values.Keystroke:
        held = [key.wire() for key in self.held]
        details = {"held": held, "command": self.command, "needsCommand": self.needs_command, "clipboard": clipboard}
        return cast(values.Keystroke, {**self.key.wire(), **details})


MODIFIERS = {
    name: Key(name, f"{name}Left", key_code, location=1)
    for name, key_code in {"Control": 17, "Alt": 18, "Meta": 91, "Shift": 16}.items()
}

_NAMED_CODES = {
    "Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35,
    "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "PrintScreen": 44, "Insert": 45,
    "Delete": 46, "ContextMenu": 93, "NumLock": 144, "ScrollLock": 145, **{f"F{n}": 111 + n for n in range(1, 25)},
}  # fmt: skip

# code, key code, the character, and the character with Shift
_PRINTING_KEYS = [
    *((f"Key{letter}", ord(letter), letter.lower(), letter) for letter in string.ascii_uppercase),
    *((f"Digit{n}", 48 + n, str(n), shifted) for n, shifted in enumerate(")!@#$%^&*(")),
    ("Semicolon", 186, ";", ":"), ("Equal", 187, "=", "+"), ("Comma", 188, ",", "<"), ("Minus", 189, "-", "_"),
    ("Period", 190, ".", ">"), ("Slash", 191, "/", "?"), ("Backquote", 192, "`", "~"), ("BracketLeft", 219, "[", "{"),
    ("Backslash", 220, "\\", "|"), ("BracketRight", 221, "]", "}"), ("Quote", 222, "'", '"'), ("Space", 32, " ", " "),
]  # fmt: skip

_NUMPAD_KEYS = [
    *((str(n), 96 + n, str(n)) for n in range(10)),
    ("Multiply", 106, "*"), ("Add", 107, "+"), ("Subtract", 109, "-"), ("Decimal", 110, "."), ("Divide", 111, "/"),
]  # fmt: skip

_CHARACTERS = {char: Key(char, code, number, char) for code, number, *chars in _PRINTING_KEYS for char in chars}
_SHIFTED = {plain: shifted for _, _, plain, shifted in _PRINTING_KEYS if plain != shifted}

NAMED_KEYS = {
    **MODIFIERS,
    **{name: Key(name, name, key_code) for name, key_code in _NAMED_CODES.items()},
    **{code: _CHARACTERS[plain] for code, _, plain, _ in _PRINTING_KEYS},
    **{f"Numpad{name}": Key(char, f"Numpad{name}", key_code, char, 3) for name, key_code, char in _NUMPAD_KEYS},
    "Enter": Key("Enter", "Enter", 13, "\r"),
    "NumpadEnter": Key("Enter", "NumpadEnter", 13, "\r", 3),
}

# Everyday abbreviations and X11 keysyms.
_ALIASES = {
    "Control": "ctrl ctl controll controlr controlleft controlright", "Alt": "option opt altl altr altleft altright",
    "Meta": "cmd command win windows metal metar metaleft metaright", "Shift": "shiftl shiftr shiftleft shiftright",
    "Enter": "return", "Escape": "esc", "Delete": "del", "Insert": "ins", "Space": "spacebar", "ContextMenu": "menu",
    "ArrowLeft": "left", "ArrowRight": "right", "ArrowUp": "up", "ArrowDown": "down", "PageUp": "pgup prior",
    "PageDown": "pgdn next", "PrintScreen": "print", "Backquote": "grave", "Quote": "apostrophe", "Period": "dot",
    "+": "plus", "!": "exclam", "@": "at", "#": "numbersign", "$": "dollar", "%": "percent", "^": "asciicircum",
    "&": "ampersand", "*": "asterisk", "(": "parenleft", ")": "parenright", "_": "underscore", ":": "colon",
    "<": "less", ">": "greater", "?": "question", "~": "asciitilde", "{": "braceleft", "}": "braceright", "|": "bar",
    '"': "quotedbl",
}  # fmt: skip

_KEYS_BY_SPELLING = {
    **{name.lower(): key for name, key in NAMED_KEYS.items()},
    **{name.lower().replace("numpad", "kp"): key for name, key in NAMED_KEYS.items()},
    **{alias: (NAMED_KEYS | _CHARACTERS)[name] for name, aliases in _ALIASES.items() for alias in aliases.split()},
}
_PRIMARY_SPELLINGS = {"controlormeta", "super", "superl", "superr", "mod", "cmdorctrl"}

# With Control or Meta on every system: whoever asks for Control+A on a Mac means to select all.
_SHORTCUTS = {"KeyA": "selectAll", "KeyC": "copy", "KeyX": "cut", "KeyV": "paste", "KeyZ": "undo", "KeyY": "redo"}
_SHIFT_SHORTCUTS = {"KeyZ": "redo", "KeyV": "pasteAsPlainText"}
_OLD_CLIPBOARD_CHORDS = {"Control+Insert": "copy", "Shift+Insert": "paste", "Shift+Delete": "cut"}

_COMMANDS = {
    "Backspace": "deleteBackward", "Delete": "deleteForward", "ArrowLeft": "moveLeft", "ArrowRight": "moveRight",
    "ArrowUp": "moveUp", "ArrowDown": "moveDown", "Home": "moveToBeginningOfLine", "End": "moveToEndOfLine",
    "Control+Backspace": "deleteWordBackward", "Control+Delete": "deleteWordForward",
    "Control+ArrowLeft": "moveWordLeft", "Control+ArrowRight": "moveWordRight",
    "Control+Home": "moveToBeginningOfDocument", "Control+End": "moveToEndOfDocument",
}  # fmt: skip
_MAC_COMMANDS = _COMMANDS | {
    "Alt+Backspace": "deleteWordBackward", "Alt+Delete": "deleteWordForward",
    "Alt+ArrowLeft": "moveWordLeft", "Alt+ArrowRight": "moveWordRight", "Meta+Backspace": "deleteToBeginningOfLine",
    "Meta+ArrowLeft": "moveToBeginningOfLine", "Meta+ArrowRight": "moveToEndOfLine",
    "Meta+ArrowUp": "moveToBeginningOfDocument", "Meta+ArrowDown": "moveToEndOfDocument",
}  # fmt: skip


def parse_chord(chord: str, *, mac: bool = ON_MAC) -> Keystroke:
    """Reads `Enter`, `Control+Shift+A`, `ctrl++` or `super+c`."""
    # A plus sign separates only where it follows a name, so that it can be a key as well.
    *held_names, name = re.split(r"(?<=[^+])\+", chord if chord == " " else chord.replace(" ", ""))
    held = {_find_key(held_name, chord, mac).key for held_name in held_names}
    if not held <= MODIFIERS.keys():
        raise BridgeError(
            "invalid_argument",
            f"In {to_json(chord)}, only Control, Alt, Shift and Meta can come before the last key. "
            "Press one key in each call, or use type for text.",
        )
    key = _find_key(name, chord, mac)
    held.discard(key.key)
    if "Shift" in held and not key.location:
        key = _CHARACTERS.get(_SHIFTED.get(key.key, ""), key)
    elif held and key.code.startswith("Key"):
        key = _CHARACTERS[key.key.lower()]  # Control+A names the key, not the capital.
    if held - {"Shift"}:
        key = replace(key, text="")

    command = _command(key, held, mac)
    needs_command = bool(command) and (mac or "Meta" in held)
    return Keystroke(key, tuple(MODIFIERS[name] for name in MODIFIERS if name in held), command, needs_command)


def key_named(name: str) -> str:
    """The usual name for any spelling of a key; an unknown one stays as it is."""
    try:
        return _find_key(name, name, ON_MAC).key
    except BridgeError:
        return name


Modifier = Annotated[values.Modifier, BeforeValidator(lambda name: key_named(str(name)))]


def while_held(stroke: values.Keystroke, held: list[values.Modifier]) -> values.Keystroke:
    """The stroke with modifiers that are down already, and so get no events of their own."""
    down = [MODIFIERS[name].wire() for name in dict.fromkeys(held) if name != stroke["key"]]
    return {**stroke, "held": down + [key for key in stroke["held"] if key not in down], "alreadyHeld": len(down)}


def keystrokes_for(text: str, *, tab_moves_focus: bool) -> list[Keystroke]:
    """One keystroke for each character. A line break is Enter."""
    special = {
        "\n": NAMED_KEYS["Enter"],
        "\t": NAMED_KEYS["Tab"] if tab_moves_focus else Key("Unidentified", text="\t"),
    }
    return [Keystroke(special.get(char) or _character(char)) for char in re.sub(r"\r\n?", "\n", text)]


def _character(char: str) -> Key:
    return _CHARACTERS.get(char) or Key(char, text=char)


def _find_key(name: str, chord: str, mac: bool) -> Key:
    if len(name) == 1 and name.isprintable():
        return _character(name)
    spelling = {"\n": "enter", "\r": "enter", "\t": "tab"}.get(name) or name.lower().replace("_", "")
    if spelling in _PRIMARY_SPELLINGS:
        return MODIFIERS["Meta" if mac else "Control"]
    if spelling not in _KEYS_BY_SPELLING:
        raise BridgeError(
            "invalid_argument",
            f"{to_json(chord)} is not a key. Give one character or a name such as Enter, Tab, ArrowDown or Control+A; "
            "use type for text.",
        )
    return _KEYS_BY_SPELLING[spelling]


def _command(key: Key, held: set[str], mac: bool) -> str:
    def spell(modifiers: set[str]) -> str:
        return "+".join([*sorted(modifiers), key.key])

    shift, others = "Shift" in held, held - {"Shift"}
    if others in ({"Control"}, {"Meta"}) and key.code in _SHORTCUTS:
        return (_SHIFT_SHORTCUTS if shift else _SHORTCUTS).get(key.code, "")
    if spell(held) in _OLD_CLIPBOARD_CHORDS:
        return _OLD_CLIPBOARD_CHORDS[spell(held)]
    command = (_MAC_COMMANDS if mac else _COMMANDS).get(spell(others), "")
    return f"{command}AndModifySelection" if shift and command.startswith("move") else command
