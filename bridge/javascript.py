"""Turns what an agent calls an expression into a function body, which runs the same way under every CSP."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Parser


@cache
def parser() -> "Parser":
    import tree_sitter_javascript
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_javascript.language()))


def function_body(source: str) -> str:
    """A body that returns the value of `source`, or of its last statement. The browser reports syntax errors."""
    expression = f"({source.rstrip().rstrip(';')}\n)"
    tree = parser().parse(expression.encode(errors="surrogatepass")).root_node
    if not tree.has_error and tree.named_child_count == 1:
        return f"return {expression}"
    code = source.encode(errors="surrogatepass")
    statements = parser().parse(code).root_node.named_children
    last = next((node for node in reversed(statements) if node.type not in ("comment", "empty_statement")), None)
    if last is None or last.type != "expression_statement":
        return source
    return (code[: last.start_byte] + b";return " + code[last.start_byte :]).decode(errors="surrogatepass")
