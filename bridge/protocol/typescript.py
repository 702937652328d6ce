"""Writes the protocol's declarations as TypeScript types, which the extension's JSDoc comments import."""

import inspect
import json
from collections.abc import Iterator
from types import ModuleType, NoneType, UnionType
from typing import Any, Literal, NotRequired, TypeVar, Union, get_args, get_origin, get_type_hints

from typing_extensions import is_typeddict

from bridge.protocol import (
    commands,
    control_operations,
    diagnostics,
    events,
    fingerprints,
    frame_events,
    listening,
    notes,
    operations,
    page_tools,
    port_messages,
    reads,
    recording,
    routing,
    socket_messages,
    steps,
    values,
    video,
)
from bridge.protocol.declaration import Command, Declaration, FrameEvent, Operation
from bridge.shared.home import PACKAGE_ROOT

DECLARATIONS_FILE = PACKAGE_ROOT / "extension_src/shared/protocol.d.ts"

_MODULES = (
    values,
    notes,
    events,
    fingerprints,
    socket_messages,
    steps,
    commands,
    diagnostics,
    listening,
    routing,
    port_messages,
    reads,
    recording,
    operations,
    page_tools,
    control_operations,
    frame_events,
    video,
)
_TABLES: dict[str, type[Declaration[Any, Any]]] = {
    "Commands": Command,
    "Operations": Operation,
    "FrameEvents": FrameEvent,
}
_PRIMITIVES = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", object: "unknown"}


def declarations() -> str:
    members = [member for module in _MODULES for member in _public_members(module)]
    types: dict[str, Any] = {}
    for name, value in members:
        if (is_typeddict(value) or get_origin(value)) and types.setdefault(name, value) != value:
            raise TypeError(f"the protocol has two types named {name}")
    writer = _Writer(types)
    blocks = ["// Generated from bridge/protocol/ by `python -m bridge.protocol`. Do not edit."]
    blocks += [writer.declare(name, value) for name, value in types.items()]
    for table, kind in _TABLES.items():
        entries = [writer.entry(value) for _, value in members if isinstance(value, kind)]
        blocks.append("\n".join([f"export interface {table} {{", *entries, "}"]))
    return "\n\n".join(blocks) + "\n"


def _public_members(module: ModuleType) -> Iterator[tuple[str, Any]]:
    return ((name, value) for name, value in vars(module).items() if name[0].isupper() and name != "Generic")


def _comment(doc: str | None, indent: str = "") -> str:
    lines = inspect.cleandoc(doc or "").splitlines()
    if len(lines) < 2:
        return "".join(f"{indent}/** {line} */\n" for line in lines)
    return "".join(f"{indent}{line}".rstrip() + "\n" for line in ["/**", *(f" * {line}" for line in lines), " */"])


class _Writer:
    def __init__(self, types: dict[str, Any]) -> None:
        # A structure such as dict[str, str] can mean many things, so only classes and unions are known by their name.
        self._names = {value: name for name, value in types.items() if get_origin(value) not in (dict, list, tuple)}

    def declare(self, name: str, value: Any) -> str:
        if not is_typeddict(value):
            return f"export type {name} = {self._spelled_out(value)};"
        parameters = "".join(f"<{parameter.__name__}>" for parameter in getattr(value, "__parameters__", ()))
        fields = []
        for field, hint in get_type_hints(value, include_extras=True).items():
            # `__optional_keys__` misses NotRequired in a module with postponed annotations.
            marked = get_origin(hint) is NotRequired
            optional = "?" if marked or field in value.__optional_keys__ else ""
            fields.append(f"  {field}{optional}: {self._type(get_args(hint)[0] if marked else hint)};\n")
        body = f"{{\n{''.join(fields)}}}" if fields else "Record<string, never>"
        return f"{_comment(value.__doc__)}export type {name}{parameters} = {body};"

    def entry(self, message: Declaration[Any, Any]) -> str:
        sent, result = (self._bare(hint) for hint in get_args(vars(message)["__orig_class__"]))
        return f"{_comment(message.doc, '  ')}  {message.name}: {{ args: {sent}; result: {result} }};"

    def _bare(self, hint: Any) -> str:
        """For a value that is no field of its own. JSON leaves an `undefined` out, and Python reads that as None."""
        if hint is NoneType:
            return "void"
        is_optional = get_origin(hint) in (Union, UnionType) and NoneType in get_args(hint)
        return self._type(hint) + " | undefined" * is_optional

    def _type(self, hint: Any) -> str:
        return self._names.get(hint) or self._spelled_out(hint)

    def _spelled_out(self, hint: Any) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        if isinstance(hint, TypeVar):
            return hint.__name__
        if origin is None:
            return _PRIMITIVES[hint]
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if is_typeddict(origin):
            return f"{self._names[origin]}<{self._bare(arguments[0])}>"
        parts = [self._type(argument) for argument in arguments]
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(parts))
        if origin is list:
            return f"({parts[0]})[]" if " | " in parts[0] else f"{parts[0]}[]"
        return {tuple: "[{}]", dict: "Record<{}>"}[origin].format(", ".join(parts))
