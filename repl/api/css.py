"""Turns a CSS selector into locator steps.

The browser matches each compound selector. Playwright's own pseudo-classes, which no browser knows, become steps of
their own: `:visible`, `:nth-match()`, those for text and those for layout.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import get_args

import tinycss2
from tinycss2.ast import Node, WhitespaceToken

from bridge.protocol.values import (
    AnyStep,
    CombineStep,
    CssStep,
    FilterStep,
    LayoutRelation,
    LayoutStep,
    LocatorStep,
    NthStep,
    Pattern,
    TextStep,
)
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json

_FUNCTIONS = ("has-text", "text", "text-is", "text-matches", "nth-match", *get_args(LayoutRelation))
# tinycss2 reads the selector `u+a` as a Unicode range. An escaped `u` means the same, in a string too.
_UNICODE_RANGE_START = re.compile(r"(?<![\w\\-])[uU](?=\+)")


class _SyntaxError(ValueError):
    pass


def css_steps(css: str) -> list[LocatorStep]:
    try:
        return _selector_list_steps(_tokenize(css))
    except _SyntaxError as error:
        cause = str(error)
    except (ValueError, RecursionError):
        cause = "it is too deeply nested, or a number in it is too long"
    raise BridgeError("invalid_argument", f"{to_json(css[:500])} is not a CSS selector: {cause}. Correct it.")


def _tokenize(css: str) -> list[Node]:
    escaped = _UNICODE_RANGE_START.sub(lambda letter: f"\\{ord(letter[0]):x} ", css)
    # The tokenizer silently closes whatever is open at the end. An added semicolon shows that, by ending up inside.
    tokens: list[Node] = tinycss2.parse_component_value_list(escaped + ";", skip_comments=True)
    if not tokens or tokens.pop() != ";":
        raise _SyntaxError("a bracket, quote or comment is not closed")
    if any(token.type == "error" for level in _nesting_levels(tokens) for token in level):
        raise _SyntaxError("a bracket or quote has no partner")
    return tokens


def _nesting_levels(tokens: list[Node]) -> Iterator[list[Node]]:
    """`tokens`, and the contents of every function and bracket in them."""
    yield tokens
    for token in tokens:
        if token.type == "function":
            yield from _nesting_levels(token.arguments)
        elif token.type.endswith(" block"):
            yield from _nesting_levels(token.content)


def _split_at_commas(tokens: list[Node]) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for token in tokens:
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _selector_list_steps(tokens: list[Node]) -> list[LocatorStep]:
    return _any_steps(_split_at_commas(tokens))


def _any_steps(selectors: list[list[Node]]) -> list[LocatorStep]:
    choices = [_complex_selector_steps(selector) for selector in selectors]
    return choices[0] if len(choices) == 1 else [AnyStep(kind="any", choices=choices)]


def _complex_selector_steps(tokens: list[Node]) -> list[LocatorStep]:
    """One chain of compounds, cut after each compound whose matches a further step has to filter."""
    steps: list[LocatorStep] = []
    chain: list[tuple[str, str]] = []
    compounds = _compounds(tokens)
    for number, (combinator, compound) in enumerate(compounds, start=1):
        native, filters = _extract_filters(compound)
        if native != ":scope":
            chain.append((combinator, native or "*"))
        if filters or number == len(compounds):
            steps += [CssStep(kind="css", chain=chain), *filters]
            chain = []
    return steps


def _compounds(tokens: list[Node]) -> list[tuple[str, list[Node]]]:
    """Each compound selector, with the combinator before it."""
    compounds: list[tuple[str, list[Node]]] = []
    combinator: str | None = " "  # None while inside a compound.
    for token in _without_deep_combinators(tokens):
        if token.type == "whitespace":
            combinator = combinator or " "
        elif token in (">", "+", "~"):
            if combinator not in (None, " "):
                raise _SyntaxError("two combinators are next to each other")
            combinator = token.value
        elif combinator:
            compounds.append((combinator, [token]))
            combinator = None
        else:
            compounds[-1][1].append(token)
    if not compounds or combinator not in (None, " "):
        raise _SyntaxError("a selector is missing beside a comma or after a combinator")
    return compounds


def _without_deep_combinators(tokens: list[Node]) -> list[Node]:
    """`>>>` means what a space does, since every combinator enters shadow roots."""
    kept: list[Node] = []
    for token in tokens:
        kept.append(token)
        if kept[-3:] == [">"] * 3:
            kept[-3:] = [WhitespaceToken(token.source_line, token.source_column, " ")]
    return kept


def _extract_filters(compound: list[Node]) -> tuple[str, list[LocatorStep]]:
    """The part of a compound that the browser can match, and steps for the rest."""
    native: list[Node] = []
    filters: list[LocatorStep] = []
    for token in compound:
        if native[-1:] == [":"] and native[-2:-1] != [":"] and (step := _pseudo_class_step(token)):
            native.pop()
            filters.append(step)
        else:
            native.append(token)
    return tinycss2.serialize(native), filters


def _pseudo_class_step(token: Node) -> LocatorStep | None:
    """None for a pseudo-class that is left to the browser."""
    if _is_playwright_pseudo_class(token):
        return _playwright_step(token)
    if token.type != "function" or not _uses_playwright_pseudo_class(token.arguments):
        return None
    if token.lower_name == "has":
        return FilterStep(kind="filter", has=_selector_list_steps(token.arguments))
    match _without_whitespace(token.arguments):
        case [":", inner] if token.lower_name == "not" and _is_playwright_pseudo_class(inner):
            if (step := _playwright_step(inner))["kind"] in ("filter", "ownText"):  # These need only the element.
                return FilterStep(kind="filter", hasNot=[step])
    if token.lower_name in ("is", "where", "not"):
        return CombineStep(
            kind="except" if token.lower_name == "not" else "and", other=_selector_list_steps(token.arguments)
        )
    written = to_json(":" + token.serialize())
    raise BridgeError("invalid_argument", f"{written} cannot be matched. Use `filter` on the locator.")


def _is_playwright_pseudo_class(token: Node) -> bool:
    if token.type == "function":
        return token.lower_name in _FUNCTIONS
    return bool(token.type == "ident" and token.lower_value == "visible")


def _uses_playwright_pseudo_class(tokens: list[Node]) -> bool:
    pairs = (pair for level in _nesting_levels(tokens) for pair in pairwise(level))
    return any(before == ":" and _is_playwright_pseudo_class(token) for before, token in pairs)


def _playwright_step(token: Node) -> LocatorStep:
    if token.type == "ident":
        return FilterStep(kind="filter", visible=True)
    if token.lower_name == "nth-match":
        other, number = _selectors_and_number(token)
        if number is None or number < 1 or number % 1:
            raise _SyntaxError(":nth-match() takes a selector and a number from 1")
        return CombineStep(kind="and", other=[*other, NthStep(kind="nth", index=int(number) - 1)])
    if token.lower_name in get_args(LayoutRelation):
        other, number = _selectors_and_number(token)
        return LayoutStep(kind="layout", relation=token.lower_name, other=other, maxDistance=number)
    arguments = _without_whitespace(token.arguments)
    if token.lower_name == "text-matches":
        if [argument.type for argument in arguments] not in (["string"], ["string", "literal", "string"]):
            raise _SyntaxError(":text-matches() takes a quoted pattern, and perhaps quoted flags")
        return TextStep(
            kind="ownText", text=Pattern(source=arguments[0].value, flags=arguments[2].value if arguments[1:] else "")
        )
    if [argument.type for argument in arguments] != ["string"]:
        raise _SyntaxError(f":{token.lower_name}() takes one quoted string")
    if token.lower_name == "has-text":
        return FilterStep(kind="filter", hasText=arguments[0].value)
    exact = token.lower_name == "text-is"
    return TextStep(kind="ownText", text=arguments[0].value, exact=exact, direct=exact)


def _selectors_and_number(function: Node) -> tuple[list[LocatorStep], float | None]:
    """The arguments of a pseudo-class that takes selectors, and then perhaps a number."""
    parts = _split_at_commas(function.arguments)
    match _without_whitespace(parts[-1]):
        case [last] if last.type == "number" and len(parts) > 1 and abs(last.value) < 2**53:
            return _any_steps(parts[:-1]), last.value
    return _any_steps(parts), None


def _without_whitespace(tokens: list[Node]) -> list[Node]:
    return [token for token in tokens if token.type != "whitespace"]
