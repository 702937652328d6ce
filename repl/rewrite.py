"""Turns a JavaScript cell into scripts whose top-level names are globals, keeping every line number."""

import re
from collections.abc import Iterator
from typing import TypedDict

from tree_sitter import Node

from bridge.shared.javascript import parser

_WITHIN_A_LINE = re.compile("[^\n\r\u2028\u2029]+")
_FUNCTIONS = {"function_declaration", "generator_function_declaration"}
# A `var` within these belongs to the cell.
_STATEMENT_CONTAINERS = ("_statement", "statement_block", "_clause", "switch_body", "switch_case", "switch_default")


class Rewritten(TypedDict):
    names: list[str]
    """The globals to create first."""
    functions: str
    """The function declarations, run as a script of their own so that they are hoisted and global."""
    body: str
    """The rest; evaluates to a promise of the last expression."""
    original: str | None
    """If tree-sitter found a syntax error: the cell as written, for Node to confirm it and give the message."""


def rewrite(code: str) -> Rewritten:
    if code.startswith("#!"):
        code = "//" + code[2:]
    source = _rename_import_meta(code.encode(errors="surrogatepass"))
    root = parser().parse(source).root_node
    cell = _Cell(source)
    statements = [node for node in root.named_children if node.type not in ("comment", "empty_statement")]
    for statement in statements:
        if not statement.has_error:
            cell.rewrite_statement(statement, is_last=statement is statements[-1])
    return {
        "names": list(dict.fromkeys(cell.names)),
        "functions": cell.only_functions(),
        "body": _as_async(cell.edited(cell.module_edits + cell.edits)),
        "original": _as_async(cell.edited(cell.module_edits)) if root.has_error else None,
    }


def _rename_import_meta(source: bytes) -> bytes:
    """Only a module may say `import.meta`. The kernel declares a global of this name, which is as long."""
    root = parser().parse(source).root_node if b"import.meta" in source else None

    def rename(found: re.Match[bytes]) -> bytes:
        node = root and root.descendant_for_byte_range(*found.span())
        return b"import$meta" if node and node.type == "meta_property" else found[0]

    return re.sub(rb"import\.meta", rename, source)


def is_unfinished(code: str) -> bool:
    """Whether a prompt should ask for another line."""
    return parser().parse(code.encode(errors="surrogatepass")).root_node.has_error


def _as_async(body: str) -> str:
    return f"(async () => {{{body}\n}})()"


_Edit = tuple[int, int, str]


class _Cell:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.names: list[str] = []
        self.functions: list[Node] = []
        self.edits: list[_Edit] = []
        self.module_edits: list[_Edit] = []

    def text(self, node: Node) -> str:
        return self.between(node.start_byte, node.end_byte)

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="surrogatepass")

    def line_breaks(self, start: int, end: int) -> str:
        return _WITHIN_A_LINE.sub(" ", self.between(start, end))

    def edited(self, edits: list[_Edit]) -> str:
        pieces, position = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.between(position, start), text, self.line_breaks(start, end)]
            position = end
        return "".join(pieces) + self.between(position, len(self.source))

    def only_functions(self) -> str:
        pieces, position = [], 0
        for node in self.functions:
            pieces += [self.line_breaks(position, node.start_byte), self.between(node.start_byte, _code_end(node))]
            position = _code_end(node)
        return "".join(pieces)

    def insert(self, position: int, text: str) -> None:
        self.edits.append((position, position, text))

    def rewrite_statement(self, node: Node, *, is_last: bool) -> None:
        if node.type == "export_statement" and (declaration := node.child_by_field_name("declaration")):
            self.module_edits.append((node.start_byte, declaration.start_byte, ";"))
            node = declaration
        if node.type == "import_statement":
            self.module_edits.append((node.start_byte, node.end_byte, self.dynamic_import(node)))
        elif node.type == "lexical_declaration":
            self.replace_with_assignment(node)
        elif node.type in _FUNCTIONS:
            self.functions.append(node)
            self.edits.append((node.start_byte, node.end_byte, ";"))
        elif node.type == "class_declaration":
            name = self.text(_field(node, "name"))
            self.names.append(name)
            self.insert(node.start_byte, f";{name} = ")
            self.insert(_code_end(node), ";")
        elif node.type == "expression_statement":
            if is_last:
                self.insert(node.start_byte, ";return ")
        else:
            self.rewrite_vars(node)

    def rewrite_vars(self, statement: Node) -> None:
        pending = [statement]
        while pending:
            node = pending.pop()
            if node.type == "variable_declaration":
                self.replace_with_assignment(node)
            elif node.type.endswith(_STATEMENT_CONTAINERS):
                kind = node.child_by_field_name("kind")
                if node.type == "for_in_statement" and kind and kind.type == "var":
                    self.edits.append((kind.start_byte, kind.end_byte, ""))
                    self.declare(_field(node, "left"))
                pending += node.named_children

    def replace_with_assignment(self, declaration: Node) -> None:
        """`const a = 1, {b} = c` becomes `void (a = 1, {b} = c);`."""
        keyword = declaration.children[0]
        declarators = [child for child in declaration.named_children if child.type == "variable_declarator"]
        empty = [child for child in declarators if child.child_by_field_name("value") is None]
        if any(keyword.type == "const" or _field(child, "name").type != "identifier" for child in empty):
            return  # A syntax error, which is left for Node to report.
        self.edits.append((keyword.start_byte, keyword.end_byte, "void ("))
        for declarator in declarators:
            self.declare(_field(declarator, "name"))
            if keyword.type == "let" and declarator in empty:
                self.insert(_code_end(declarator), " = void 0")
        self.insert(_code_end(declarators[-1]), ")" if declaration.children[-1].type == ";" else ");")

    def declare(self, pattern: Node) -> None:
        self.names += [self.text(name) for name in _bound_names(pattern)]

    def dynamic_import(self, statement: Node) -> str:
        parts = {child.type: child for child in statement.named_children}
        arguments = self.text(_field(statement, "source"))
        if attribute := parts.get("import_attribute"):
            arguments += f", {{with: {' '.join(self.text(attribute.named_children[-1]).split())}}}"
        targets, members = [], []
        for binding in parts["import_clause"].named_children if "import_clause" in parts else []:
            if binding.type == "identifier":
                members.append(("default", self.text(binding)))
            elif binding.type == "namespace_import":
                targets.append(self.text(binding.named_children[-1]))
            for specifier in binding.named_children:
                if specifier.type == "import_specifier":
                    name = _field(specifier, "name")
                    members.append((self.text(name), self.text(specifier.child_by_field_name("alias") or name)))
        self.names += targets + [local for _, local in members]
        targets.append("{" + ", ".join(f"{exported}: {local}" for exported, local in members) + "}")
        return f"void ({' = '.join(targets)} = await import({arguments}));"


def _field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child is not None, f"the grammar gives every {node.type} a {name}"
    return child


def _code_end(node: Node) -> int:
    """A node may reach to the end of a comment after it."""
    while code := [child for child in node.children if not child.is_extra]:
        node = code[-1]
    return node.end_byte


def _bound_names(pattern: Node) -> Iterator[Node]:
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield node
        elif node.type == "pair_pattern":
            pending.append(_field(node, "value"))
        elif node.type in ("assignment_pattern", "object_assignment_pattern"):
            pending.append(_field(node, "left"))
        else:
            pending += node.named_children
