"""The ways in which pages and servers write a text: escaped for a URL, a form, JSON or markup, or encoded whole."""

import base64
import re
from html.entities import html5

# The first characters of a text that was cut off count as that text from this many on.
SHORTEST_START = 4
# The extension ends a text that it cuts with an ellipsis, which may fall inside an escape.
ANY_CUT = r"(?=(?:[%&\\][#\w]{0,6})?…)"
# An escape may have been escaped again, as in a URL within a URL.
_PERCENT = "%(?:25){0,2}"
_AMPERSAND = r"(?:&|\\{1,4}u0026)(?:amp;){0,2}"
_BACKSLASH = r"\\{1,7}"
_SHORTEST_BASE64 = 7


def _utf8(text: str) -> bytes:
    # A browser sends half a surrogate pair as the replacement character.
    return re.sub("[\ud800-\udfff]", "\ufffd", text).encode()


def _character(char: str) -> str:
    if char.isascii() and char.isalnum():
        return char
    code = ord(char)
    units = char.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    escapes = [
        "".join(f"{_PERCENT}{byte:02x}" for byte in _utf8(char)),
        "".join(f"{_BACKSLASH}u{unit}" for unit in units),
        f"{_AMPERSAND}#(?:0*{code}|x0*{code:x});",
        *(f"{_AMPERSAND}{name}" for name, text in html5.items() if text == char and name.endswith(";")),
    ]
    if code < 256:
        escapes += [f"{_BACKSLASH}x{code:02x}", f"{_PERCENT}{code:02x}"]
    if char in "\"'/\\":
        # JSON in a URL has a percent-encoded backslash before them.
        escapes += [f"{_BACKSLASH}{re.escape(char)}", f"{_PERCENT}5c{_PERCENT}{code:02x}"]
    return f"(?:(?i:{'|'.join(escapes)})|{re.escape(char)})"


def _spaces(run: str) -> str:
    """Rendering collapses white space, so any run stands for any other."""
    each = "|".join(_character(char) for char in sorted({*run, " ", "\xa0"}))
    return rf"(?:{each}|[+\t\r\n]|{_BACKSLASH}[nrt]|{_PERCENT}2[bB]){{1,{len(run) + 1}}}"


def escaped(text: str, *, or_cut: str | None = None) -> str:
    """A pattern for the text with any of its characters escaped. With `or_cut`, also for its start before that."""
    parts = [_spaces(part) if part.isspace() else _character(part) for part in re.findall(r"\s+|\S", text)]
    if or_cut:
        parts[SHORTEST_START:] = [f"(?:{part}|{or_cut})" for part in parts[SHORTEST_START:]]
    return "".join(parts)


def literal_part(text: str) -> str:
    """What every match of `escaped(text)` holds as it is, so that most texts need no search."""
    runs: list[str] = re.split("[^A-Za-z0-9]", text[:SHORTEST_START])
    return max(runs, key=len)


def in_base64(text: str) -> list[tuple[str, str]]:
    """Literal parts and patterns for the text within base64, where it may start at any of three offsets."""
    data, found = _utf8(text), []
    for offset in range(3):
        encoded = base64.b64encode(bytes(offset) + data).decode()
        # The characters at either end also depend on the neighbouring bytes.
        core = encoded[(offset * 8 + 5) // 6 : (offset + len(data)) * 8 // 6]
        if len(core) >= _SHORTEST_BASE64:
            signs = {"+": "(?:[-+]|%2[bB])", "/": r"(?:_|\\?/|%2[fF])"}
            pattern = "".join(signs.get(char, char) for char in core)
            found.append((max(re.split("[+/]", core), key=len), rf"{pattern}(?:[\w+/-]?(?:=|%3[dD]){{1,2}})?"))
    alone = base64.b64encode(data).decode()
    return [(alone.rstrip("="), rf"(?<![\w+/]){re.escape(alone)}(?![\w+/])"), *found]


def in_codes(text: str) -> set[str]:
    """The text with every character as a number, even letters and digits."""
    data = _utf8(text)
    spellings = {"".join(f"&#{ord(char)};" for char in text)}
    for case in "xX":
        spellings |= {"".join(f"{sign}{byte:02{case}}" for byte in data) for sign in ("", "%")}
        spellings.add("".join(f"&#x{ord(char):{case}};" for char in text))
        spellings.add("".join(f"\\u{ord(char):04{case}}" for char in text))
    return spellings
