"""From a pydantic model to what callers see: a small flat schema, and errors that suggest the right argument."""

from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ValidationError

from bridge.results.notices import shorten
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json

# Bounds are enforced with a clear error, which is cheaper than every agent reading them in every schema.
_KEPT = ("type", "description", "enum", "required")
# What other browser tools call the same thing.
_SYNONYMS = {
    "value": ("text", "values"),
    "text": ("name", "value"),
    "element": ("ref",),
    "target": ("ref",),
    "uid": ("ref",),
    "index": ("ref",),
    "css": ("selector",),
    "id": ("tabId",),
    "pageId": ("tabId",),
    "script": ("expression", "code"),
    "function": ("expression",),
    "code": ("expression",),
    "expression": ("code", "js"),
    "filename": ("path",),
    "paths": ("files",),
}


def flat_schema(model: type[BaseModel]) -> dict[str, Any]:
    """What every model vendor accepts. One `$ref`, `anyOf` or list of types makes some refuse the whole request."""
    schema = model.model_json_schema()
    schema.pop("description", None)
    return _flatten(schema, schema.get("$defs", {}))


def _flatten(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in node:
        node = {**definitions[node["$ref"].rpartition("/")[2]], **node}
    flat = {key: node[key] for key in _KEPT if key in node}
    if "anyOf" in node:
        options = [_flatten(option, definitions) for option in node["anyOf"] if option.get("type") != "null"]
        # Of a union's types the first is shown, and the others are still accepted.
        flat = options[0] | flat
    if node.get("type") == "array":
        flat["items"] = _flatten(node.get("items", {}), definitions)
    if "properties" in node:
        shown = {name: field for name, field in node["properties"].items() if not field.get("hidden")}
        flat["properties"] = {name: _flatten(field, definitions) for name, field in shown.items()}
    return flat


def suggest(wrong: str, known: list[str]) -> str:
    synonyms = [name for name in _SYNONYMS.get(wrong, ()) if name in known]
    lowered = {name.lower(): name for name in known}
    close = synonyms or [lowered[name] for name in get_close_matches(wrong[:60].lower(), lowered, 1)]
    return f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(known) or '(it takes none)'}."


def argument_error(tool: str, model: type[BaseModel], error: ValidationError) -> BridgeError:
    # A misspelt argument is usually the cause of the missing one beside it, so it goes first.
    problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    place = to_json(shorten(".".join(map(str, problem["loc"])), 80))
    if problem["type"] == "extra_forbidden":
        schema = flat_schema(model)
        for step in problem["loc"][:-1]:
            schema = schema.get("items", {}) if isinstance(step, int) else schema.get("properties", {}).get(step, {})
        hint = suggest(str(problem["loc"][-1]), list(schema.get("properties", ())))
        return BridgeError("invalid_argument", f"{tool} has no argument {place}. {hint}")
    if problem["type"] == "missing":
        return BridgeError("invalid_argument", f"{tool} needs the argument {place}. Add it.")
    cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
    subject = f"{place} of {tool}" if problem["loc"] else tool
    return BridgeError("invalid_argument", f"{subject}: {cause}. Correct it and call again.")
