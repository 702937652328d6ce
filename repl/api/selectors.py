"""Turns a Playwright selector into steps: CSS, XPath, `text=`, `>>`, `:has-text()`, `:text()` and `:visible`."""

import re

from bridge.errors import BridgeError
from bridge.reply import to_json
from repl.api.steps import Step, step

_QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_OPAQUE = re.compile(rf"{_QUOTED}|\\[0-9a-fA-F]{{1,6}} ?|\\.|[()\[\]]")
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
        return step("text", text=_unquote(body), exact=True, direct=True)
    if pattern := re.fullmatch(r"/(.+)/([a-z]*)", body):
        return step("text", text={"source": pattern[1], "flags": pattern[2]})
    return step("text", text=body)


def _css_steps(css: str) -> list[Step]:
    """A chain of compounds, broken off wherever one of Playwright's own pseudo-classes needs a step of its own."""
    steps: list[Step] = []
    chain: list[tuple[str, str]] = []
    outline = _outline(css).replace(">>>", "   ")  # Every combinator enters shadow roots anyway.
    links = list(re.finditer(r"\s*([>+~]?)\s*([^\s>+~]+)", outline))
    if not links or "".join(link[0] for link in links) != outline:
        raise BridgeError("invalid_argument", f"{to_json(css)} is not a CSS selector. Correct it.")
    for link in links:
        compound, conditions = css[link.start(2) : link.end(2)], []
        for found in reversed(list(_EXTENSION.finditer(compound))):
            if link[2][found.start()] == ":":
                compound = compound[: found.start()] + compound[found.end() :]
                conditions.append(_condition(found[1], found[2]))
        compound, nested = _nested_conditions(compound)
        conditions += nested
        if compound != ":scope":
            chain.append((link[1] or " ", compound or "*"))
        if conditions or link is links[-1]:
            steps += [step("css", chain=chain), *conditions]
            chain = []
    return steps


def _nested_conditions(compound: str) -> tuple[str, list[Step]]:
    """Takes out each `:has()` and `:not()` that holds a pseudo-class which the browser does not know."""
    kept, conditions = "", []
    for part in _split(compound, r"(?<!:)(?=:)"):
        name, inner, after = _functional(part)
        if not _EXTENSION.search(re.sub(_QUOTED, '""', inner)):
            kept += part
            continue
        kept += after
        if name == ":has":
            conditions.append(step("filter", has=_part_steps(inner)))
        elif name == ":not" and _EXTENSION.fullmatch(inner):
            conditions.append(step("filter", hasNot=_css_steps(f":scope{inner}")))
        else:
            raise BridgeError("invalid_argument", f"{to_json(part)} cannot be matched. Use `filter` on the locator.")
    return kept, conditions


def _functional(part: str) -> tuple[str, str, str]:
    """The name and the argument of a pseudo-class such as `:has(a)`, and what follows it."""
    name, depth = part.partition("(")[0], 0
    for found in _OPAQUE.finditer(part) if re.fullmatch(r":[\w-]+", name) else ():
        depth += (found[0] in "([") - (found[0] in ")]")
        if not depth:
            return name, part[len(name) + 1 : found.start()].strip(), part[found.end() :]
    return name, "", ""


def _condition(pseudo_class: str | None, quoted: str) -> Step:
    if pseudo_class is None:
        return step("filter", visible=True)
    if pseudo_class == "has-text":
        return step("filter", hasText=_unquote(quoted))
    return step("ownText", text=_unquote(quoted), exact=pseudo_class == "text-is", direct=pseudo_class == "text-is")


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
