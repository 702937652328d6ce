"""Turns what an agent calls an expression into a function body, which runs the same way under every CSP."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node, Parser


@cache
def parser() -> "Parser":
    import tree_sitter_javascript
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_javascript.language()))


def _parse(source: str) -> "Node":
    return parser().parse(source.encode(errors="surrogatepass")).root_node


def _as_expression(source: str) -> str:
    return f"({source.rstrip().rstrip(';')}\n)"


def _last_child(node: "Node") -> "Node | None":
    return next((one for one in reversed(node.named_children) if one.type not in ("comment", "empty_statement")), None)


def _final_expressions(node: "Node | None") -> Iterator["Node"]:
    """The expression statements with which a statement can end, in order."""
    if node is None:
        return
    if node.type == "expression_statement":
        yield node
    elif node.type in ("program", "statement_block", "else_clause", "catch_clause"):
        yield from _final_expressions(_last_child(node))
    elif node.type in ("if_statement", "try_statement"):
        for branch in ("consequence", "alternative", "body", "handler"):
            # A returned function gets called, so a branch that only assigns one must not return it.
            finals = _final_expressions(node.child_by_field_name(branch))
            yield from (one for one in finals if "assignment" not in one.named_children[0].type)


def is_function(source: str) -> bool:
    """Whether `source` is a function literal."""
    node: Node | None = _parse(_as_expression(source))
    while node and node.type in ("program", "expression_statement", "parenthesized_expression"):
        node = _last_child(node)
    return node is not None and node.type in ("arrow_function", "function_expression")


def function_body(source: str) -> str:
    """A body that returns the value of `source`, or of its last statement. The browser reports syntax errors."""
    expression = _as_expression(source)
    tree = _parse(expression)
    if not tree.has_error and tree.named_child_count == 1:
        return f"return {expression}"
    code = source.encode(errors="surrogatepass")
    for final in reversed(list(_final_expressions(_parse(source)))):
        start, end = final.start_byte, final.end_byte
        code = code[:start] + b"{return " + code[start:end] + b"\n}" + code[end:]
    return code.decode(errors="surrogatepass")
