"""Links ES modules into one classic script, which is all that a browser can inject into a page.

The modules follow each other in import order inside one function, so an import costs nothing at run time. A top-level
name that another module uses for something else gets a suffix, such as `current$12`.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from bridge.shared.javascript import parser

if TYPE_CHECKING:
    from tree_sitter import Node, Query

_FUNCTIONS = {
    "arrow_function",
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
}
# The field of each kind of node that holds what it declares.
_DECLARING_FIELDS = {
    "function_declaration": "name",
    "generator_function_declaration": "name",
    "class_declaration": "name",
    "variable_declarator": "name",
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}


class LinkError(Exception):
    """Its text starts with the file and the line at fault."""


# A top-level declaration: its module's path, and its name there.
_Binding = tuple[str, str]
# Replaces the bytes from a start to an end.
_Edit = tuple[int, int, bytes]


@dataclass
class _Import:
    path: str
    line: int
    # The exported name, by the name that it has in the importing module.
    names: dict[str, str]
    is_reexport: bool


@dataclass
class _Module:
    source: bytes
    imports: list[_Import] = field(default_factory=list)
    declared: list[str] = field(default_factory=list)
    exported: set[str] = field(default_factory=set)
    # Every use or declaration of a variable, in any scope.
    identifiers: dict[str, list["Node"]] = field(default_factory=dict)
    # Comments and module syntax.
    removals: list[_Edit] = field(default_factory=list)


def link(entry: str, sources: Mapping[str, bytes]) -> str:
    """One statement that runs `entry` and what it imports. `sources` holds the modules by path."""
    modules = _in_import_order(entry, sources)
    scopes = _top_level_scopes(modules)
    names = _unique_names(modules, scopes)
    parts = []
    for path, module in modules.items():
        renames = {local: names[binding] for local, binding in scopes[path].items() if names[binding] != local}
        # Line n of a module is the nth line after this comment, so a stack trace leads back to the source.
        parts.append(f"// {path}\n{_body(module, renames)}\n;\n")
    return f'(() => {{\n"use strict";\n{"".join(parts)}}})();\n'


def _in_import_order(entry: str, sources: Mapping[str, bytes]) -> dict[str, _Module]:
    modules: dict[str, _Module] = {}

    def visit(path: str, importers: tuple[str, ...]) -> None:
        module, chain = _parse(path, sources[path]), (*importers, path)
        for one in module.imports:
            if one.path not in sources:
                raise LinkError(f"{path}:{one.line}: there is no module {one.path}")
            if one.path in chain:
                cycle = " -> ".join([*chain[chain.index(one.path) :], one.path])
                raise LinkError(f"{path}:{one.line}: the imports form a cycle: {cycle}")
            if one.path not in modules:
                visit(one.path, chain)
        modules[path] = module

    visit(entry, ())
    return modules


def _top_level_scopes(modules: Mapping[str, _Module]) -> dict[str, dict[str, _Binding]]:
    """What each declared or imported name of each module refers to."""
    scopes: dict[str, dict[str, _Binding]] = {}
    exports: dict[str, dict[str, _Binding]] = {}
    for path, module in modules.items():
        scope = scopes[path] = {name: (path, name) for name in module.declared}
        exports[path] = {name: (path, name) for name in module.exported}
        for one in module.imports:
            for local, name in one.names.items():
                binding = exports[one.path].get(name)
                if not binding:
                    raise LinkError(f"{path}:{one.line}: {one.path} does not export {name}")
                if not one.is_reexport and (local in scope or binding in scope.values()):
                    raise LinkError(f"{path}:{one.line}: {name} is imported or declared twice")
                (exports[path] if one.is_reexport else scope)[local] = binding
    return scopes


def _unique_names(modules: Mapping[str, _Module], scopes: Mapping[str, dict[str, _Binding]]) -> dict[_Binding, str]:
    meanings: defaultdict[str, set[_Binding | None]] = defaultdict(set)
    for path, module in modules.items():
        for name in module.identifiers:
            # None is a global, or a variable of an inner scope.
            meanings[name].add(scopes[path].get(name))
    return {
        (path, name): name if len(meanings[name]) == 1 else f"{name}${index}"
        for index, (path, module) in enumerate(modules.items())
        for name in module.declared
    }


def _body(module: _Module, renames: Mapping[str, str]) -> str:
    """A name is changed in all scopes of the module alike, which keeps what hides what."""
    edits = list(module.removals)
    for old, new in renames.items():
        for node in module.identifiers.get(old, []):
            text = new if node.type == "identifier" else f"{old}: {new}"
            edits.append((node.start_byte, node.end_byte, text.encode()))
    parts, position = [], 0
    for start, end, replacement in sorted(edits):
        if start >= position:
            parts += [module.source[position:start], replacement]
            position = end
    return b"".join([*parts, module.source[position:]]).decode()


@cache
def _query() -> "Query":
    from tree_sitter import Query

    language = parser().language
    assert language
    return Query(
        language,
        """(comment) @comment
        [(identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @identifier
        [(import_specifier (identifier) @listed) (export_specifier (identifier) @listed)]
        [(await_expression) (for_in_statement "await") (variable_declaration)] @needs_function
        [(call_expression function: (import)) (meta_property "import")] @needs_loader""",
    )


@lru_cache(maxsize=512)
def _parse(path: str, source: bytes) -> _Module:
    from tree_sitter import QueryCursor

    root = parser().parse(source).root_node
    if root.has_error:
        raise _error(path, _first_error(root), "this is not valid JavaScript")
    captures = QueryCursor(_query()).captures(root)
    for node in captures.get("needs_loader", []):
        raise _error(path, node, "import() and import.meta are not supported. Use a static import")
    for node in captures.get("needs_function", []):
        if not any(ancestor.type in _FUNCTIONS for ancestor in _ancestors(node)):
            raise _error(path, node, "await and var are supported only inside a function")

    module = _Module(source)
    listed = {node.start_byte for node in captures.get("listed", [])}
    for node in captures.get("identifier", []):
        if node.start_byte not in listed:
            module.identifiers.setdefault(source[node.start_byte : node.end_byte].decode(), []).append(node)
    removed = [(node.start_byte, node.end_byte) for node in captures.get("comment", [])]
    for node in root.named_children:
        if node.type == "export_statement" and (declaration := node.child_by_field_name("declaration")):
            _check_export(path, node, declaration)
            module.declared += (names := _declared_names(declaration))
            module.exported.update(names)
            removed.append((node.start_byte, declaration.start_byte))
        elif node.type in ("import_statement", "export_statement"):
            _read_name_list(path, node, module)
            removed.append((node.start_byte, node.end_byte))
        else:
            module.declared += _declared_names(node)
    # Line breaks stay, or else a space, so that the tokens on both sides stay apart.
    module.removals = [(start, end, b"\n" * source.count(b"\n", start, end) or b" ") for start, end in removed]
    return module


def _check_export(path: str, statement: "Node", declaration: "Node") -> None:
    if any(child.type == "default" for child in statement.children):
        raise _error(path, statement, "a default export is not supported. Export it by name")
    if declaration.children[0].type == "let":
        raise _error(path, statement, "a variable cannot be exported. Export functions that read and change it")


def _declared_names(node: "Node") -> list[str]:
    """The names that a statement, or a pattern in it, declares."""
    if node.type in ("identifier", "shorthand_property_identifier_pattern"):
        return [_text(node)]
    if node.type in ("lexical_declaration", "object_pattern", "array_pattern", "rest_pattern"):
        return [name for child in node.named_children for name in _declared_names(child)]
    inner = node.child_by_field_name(_DECLARING_FIELDS[node.type]) if node.type in _DECLARING_FIELDS else None
    return _declared_names(inner) if inner else []


def _read_name_list(path: str, statement: "Node", module: _Module) -> None:
    """Reads `import "x"`, `import { a as b } from "x"` or `export { a as b } from "x"`."""
    source = statement.child_by_field_name("source")
    clauses = [child for child in statement.named_children if child != source and child.type != "comment"]
    if len(clauses) == 1 and clauses[0].type == "import_clause":
        clauses = clauses[0].named_children
    is_export = statement.type == "export_statement"
    kinds = [clause.type for clause in clauses]
    if source is None or kinds not in ([["export_clause"]] if is_export else [["named_imports"], []]):
        supported = 'import { a } from "./b.js", export { a } from "./b.js", or export before a declaration'
        raise _error(path, statement, f"this form is not supported. Write {supported}")
    specifier = _text(source)[1:-1]
    if not specifier.startswith(("./", "../")):
        raise _error(path, statement, f"{specifier} is not a relative path")

    names = {}
    for item in (item for clause in clauses for item in clause.named_children if item.type != "comment"):
        name = _text(item.child_by_field_name("name"))
        alias = _text(item.child_by_field_name("alias")) or name
        names[alias] = name
    target = posixpath.normpath(posixpath.join(posixpath.dirname(path), specifier))
    module.imports.append(_Import(target, statement.start_point[0] + 1, names, is_export))


def _ancestors(node: "Node") -> Iterator["Node"]:
    while parent := node.parent:
        yield (node := parent)


def _first_error(node: "Node") -> "Node":
    return next((_first_error(child) for child in node.children if child.has_error), node)


def _text(node: "Node | None") -> str:
    return node.text.decode() if node and node.text else ""


def _error(path: str, node: "Node", message: str) -> LinkError:
    return LinkError(f"{path}:{node.start_point[0] + 1}: {message}")
