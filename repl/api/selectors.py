"""Turns a Playwright selector into locator steps. It is split at `>>`, and each part names or implies its engine."""

import re

from tinycss2.serializer import serialize_string_value

from bridge.protocol.values import CssStep, FilterStep, LocatorStep, NthStep, Pattern, TextStep, XPathStep
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.api.css import css_steps
from repl.api.role_selector import role_step

_ENGINE = re.compile(r"\s*([\w+:*-]+)\s*=", re.ASCII)
_XPATH_START = re.compile(r"\(*//|\.\.|\./")


def selector_steps(selector: str) -> list[LocatorStep]:
    parts = split_parts(selector)
    if not all(parts):
        raise BridgeError("invalid_argument", f"the selector {to_json(selector)} has an empty part. Complete it.")
    # A star before an engine makes that part's match the result, and the parts after it only a condition.
    captures = [index for index, part in enumerate(parts) if part.startswith("*") and _ENGINE.match(part, 1)]
    if len(captures) > 1:
        raise BridgeError("invalid_argument", f"the selector {to_json(selector)} has several stars. Keep one.")
    if not captures:
        return _chain_steps(parts)
    before, (captured, *after) = parts[: captures[0]], parts[captures[0] :]
    return [*_chain_steps([*before, captured[1:]]), FilterStep(kind="filter", has=_chain_steps(after))]


def _chain_steps(parts: list[str]) -> list[LocatorStep]:
    return [step for part in parts for step in _part_steps(part)]


def split_parts(selector: str) -> list[str]:
    """Splits at each `>>` that is neither quoted nor escaped. `>>>` is a CSS combinator here, as in the tools.

    A part may be plain text, XPath or CSS, so no one tokenizer applies and brackets mean nothing here.
    """
    parts: list[str] = []
    start = position = 0
    quote = None
    while position < len(selector):
        char = selector[position]
        if char == "\\":
            position += 1
        elif quote:
            quote = None if char == quote else quote
        elif char in "\"'`" and not _is_inside_plain_text(selector, start, position):
            quote = char
        elif selector.startswith(">>>", position):
            position += 2
        elif selector.startswith(">>", position):
            parts.append(selector[start:position])
            position += 1
            start = position + 1
        position += 1
    return [part.strip() for part in (*parts, selector[start:])]


def _is_inside_plain_text(selector: str, part_start: int, position: int) -> bool:
    """After `text=`, only the first character can open a quotation. The apostrophe in `text=Don't` is text."""
    engine = _ENGINE.match(selector, part_start)
    return engine is not None and engine[1] == "text" and position > engine.end()


def _engine_and_body(part: str) -> tuple[str, str]:
    if engine := _ENGINE.match(part):
        return engine[1], part[engine.end() :]
    if _is_quoted(part):
        return "text", part
    return "xpath" if _XPATH_START.match(part) else "css", part


def _part_steps(part: str) -> list[LocatorStep]:
    match _engine_and_body(part):
        case "css", body:
            return css_steps(body)
        case "xpath", body:
            return [XPathStep(kind="xpath", expression=body)]
        case "text", body:
            return [_text_step(body)]
        case "nth", body if re.fullmatch(r"\s*-?\d{1,15}", body):
            return [NthStep(kind="nth", index=int(body))]
        case "visible", body:
            return [FilterStep(kind="filter", visible=body == "true")]
        case "role", body:
            return [role_step(body)]
        case "id" | "data-testid" | "data-test-id" | "data-test" as attribute, body:
            value = body[1:-1] if _is_quoted(body) else body
            return [CssStep(kind="css", chain=[(" ", f'[{attribute}="{serialize_string_value(value)}"]')])]
    remedy = "Use css=, xpath=, text=, role=, id=, data-testid=, visible=, nth= with a number, or getByRole."
    raise BridgeError("invalid_argument", f"{to_json(part)} is not a supported selector. {remedy}")


def _text_step(body: str) -> TextStep:
    if _is_quoted(body):
        # Unlike in a CSS string, a backslash here only protects the next character.
        text = re.sub(r"\\(.)", r"\1", body[1:-1], flags=re.DOTALL)
        return TextStep(kind="text", text=text, exact=True, direct=True)
    if pattern := re.fullmatch(r"/(.+)/([a-z]*)", body, re.DOTALL):
        return TextStep(kind="text", text=Pattern(source=pattern[1], flags=pattern[2]))
    return TextStep(kind="text", text=body)


def _is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] in "\"'" and text[-1] == text[0]
