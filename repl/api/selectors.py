"""Turns a Playwright selector into steps: CSS, XPath, `text=`, `>>`, `:has-text()`, `:text()` and `:visible`."""

import re

from bridge.errors import BridgeError
from bridge.reply import to_json
from repl.api.steps import Step, step

_QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_OPAQUE = re.compile(rf"{_QUOTED}|\\.|[()\[\]]")
_EXTENSION = re.compile(rf":(has-text|text-is|text)\(\s*({_QUOTED})\s*\)|:visible(?![\w-])")


def selector_steps(selector: str) -> list[Step]:
    parts = [part.strip() for part in _split(selector, r"(?<!>)>>(?!>)")]
    if not all(parts):
        raise BridgeError("invalid_argument", f"the selector {to_json(selector)} has an empty part. Complete it.")
    return [each for part in parts for each in _part_steps(part)]


def _part_steps(part: str) -> list[Step]:
    engine, _, body = part.partition("=")
    if engine == "xpath" or re.match(r"\(*//|\.\.|\./", part):
        return [step("xpath", expression=body if engine == "xpath" else part)]
    if engine == "text" or re.fullmatch(_QUOTED, part):
        return [_text_step(body if engine == "text" else part)]
    if engine == "nth" and re.fullmatch(r"-?\d+", body):
        return [step("nth", index=int(body))]
    if engine == "visible":
        return [step("filter", visible=body == "true")]
    choices = [_css_steps(choice.strip()) for choice in _split(body if engine == "css" else part, ",")]
    return choices[0] if len(choices) == 1 else [step("any", choices=choices)]


def _text_step(body: str) -> Step:
    if re.fullmatch(_QUOTED, body):
        return step("text", text=_unquote(body), exact=True)
    if pattern := re.fullmatch(r"/(.+)/([a-z]*)", body):
        return step("text", text={"source": pattern[1], "flags": pattern[2]})
    return step("text", text=body)


def _css_steps(css: str) -> list[Step]:
    """CSS up to each of Playwright's own pseudo-classes, then a filter for it, then the rest from there."""
    outline = _outline(css)
    found = next((each for each in _EXTENSION.finditer(css) if outline[each.start()] == ":"), None)
    if not found:
        return [step("css", selector=css)]
    before, after = css[: found.start()], css[found.end() :]
    compound_end = len(re.split(r"[\s>+~]", outline[found.end() :])[0])
    if not before or before[-1] in " >+~":
        before += "*"
    if not found[1]:
        condition = step("filter", visible=True)
    elif found[1] == "has-text":
        condition = step("filter", hasText=_unquote(found[2]))
    else:
        condition = step("filter", ownText=_unquote(found[2]), exact=found[1] == "text-is")
    first, *filters = _css_steps(before + after[:compound_end])
    rest = after[compound_end:].strip()
    return [first, *filters, condition, *(_css_steps(rest) if rest else [])]


def _outline(selector: str) -> str:
    """The selector with whatever is quoted, escaped or in brackets blanked out."""
    pieces, position, depth = [], 0, 0
    for found in _OPAQUE.finditer(selector):
        between = selector[position : found.start()]
        pieces += ["_" * len(between) if depth else between, "_" * len(found[0])]
        depth += (found[0] in "([") - (found[0] in ")]")
        position = found.end()
    return "".join(pieces) + selector[position:]


def _split(selector: str, separator: str) -> list[str]:
    cuts = [edge for found in re.finditer(separator, _outline(selector)) for edge in found.span()]
    edges = [0, *cuts, len(selector)]
    return [selector[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _unquote(quoted: str) -> str:
    return re.sub(r"\\(.)", r"\1", quoted[1:-1])
