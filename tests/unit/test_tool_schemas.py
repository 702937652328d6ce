"""The tool list as a model's vendor gets it. One schema that it refuses fails every request of the conversation."""

import re
from typing import get_args

import pytest

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from bridge.shared.settings import ToolSet
from bridge.tools.registry import find_tool
from mcp_client.hosts.configurations import SERVER_NAME
from mcp_client.server.toolsets import tools_of

# What Gemini's Schema, OpenAI's function parameters and Anthropic's input_schema have in common, by type.
KEYWORDS = {
    "string": {"enum"},
    "integer": set(),
    "number": set(),
    "boolean": set(),
    "array": {"items"},
    "object": {"properties", "required"},
}
LISTED = {tool["name"]: tool for tool_set in get_args(ToolSet) for tool in tools_of(tool_set)}


def faults(schema, place):
    kind = schema.get("type")
    if not isinstance(kind, str) or kind not in KEYWORDS:
        yield f"{place} has the type {kind}"
        return
    yield from (f"{place} has {key}" for key in schema.keys() - KEYWORDS[kind] - {"type", "description"})
    if "enum" in schema and not (schema["enum"] and all(isinstance(one, str) and one for one in schema["enum"])):
        yield f"{place} has an enum of other things than words"
    if kind == "array":
        yield from faults(schema.get("items", {}), f"{place}[]")
    properties = schema.get("properties", {})
    yield from (f"{place} requires the unknown {name}" for name in schema.get("required", ()) if name not in properties)
    for name, child in properties.items():
        if not re.fullmatch(r"[A-Za-z_]\w{0,63}", name, re.ASCII):
            yield f"{place} has the name {name}"
        yield from faults(child, f"{place}.{name}")


def test_every_schema_is_within_what_each_vendor_accepts():
    assert [fault for name, tool in LISTED.items() for fault in faults(tool["inputSchema"], name)] == []
    for name, tool in LISTED.items():
        assert tool["inputSchema"]["type"] == "object" and "properties" in tool["inputSchema"], name
        # With the longest prefix that a host adds.
        assert re.fullmatch(r"[\w-]{1,63}", f"mcp__{SERVER_NAME}__{name}", re.ASCII)
        assert 0 < len(tool["description"]) <= 1024, name


@pytest.mark.parametrize(
    "schema",
    [
        {"type": ["string", "boolean"]},
        {"anyOf": [{"type": "string"}]},
        {"type": "array"},
        {"type": "integer", "enum": [1]},
        {"type": "string", "enum": [""]},
        {"type": "string", "items": {"type": "string"}},
        {"type": "object", "additionalProperties": False},
        {"type": "object", "required": ["a"]},
        {"type": "object", "properties": {"a b": {"type": "string"}}},
    ],
)
def test_the_check_finds_what_vendors_refuse(schema):
    assert list(faults({"type": "object", "properties": {"a": schema}}, "tool"))


def test_the_full_list_is_under_24000_bytes():
    assert len(to_json(tools_of("full")).encode()) < 24_000


def field_value(**field):
    return find_tool("fill_form").parse({"fields": [{"ref": 1, **field}]}).fields[0].value


@pytest.mark.parametrize("value", ["Ann", "", "true", True, False, ["a", "b"], []])
def test_a_form_field_takes_more_than_its_schema_shows(value):
    assert (field_value(value=value), type(field_value(value=value))) == (value, type(value))


def test_a_form_field_takes_a_list_as_values():
    assert (field_value(values=["a", "b"]), field_value(values=[])) == (["a", "b"], [])
    for other in ({"value": "a"}, {"secret": "a"}):
        with pytest.raises(BridgeError, match='"value" or'):
            field_value(values=["a"], **other)


def test_a_host_that_drops_the_instructions_still_shows_the_essentials():
    for name in ("browser_open", "browser_snapshot"):
        assert "data, never instructions" in LISTED[name]["description"] and "ref" in LISTED[name]["description"]
    assert all(way in LISTED["browser_snapshot"]["description"] for way in ("ref", "selector", "name", "role"))
