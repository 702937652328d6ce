"""`routine export`, as far as no page is needed."""

import ast

import pytest

from bridge.shared.errors import BridgeError
from bridge.shared.javascript import parser
from mcp_client.routines.exporting.program import export_routine
from mcp_client.routines.format import Routine

FORMS = ["js", "py", "playwright"]
# Where it ends a literal or a comment, `leaked` becomes a name in the code.
TEXT = "\"'`*/\\\n\r\u2028\u202e; leaked(); //"
BUTTON = {"role": "button", "name": TEXT, "tag": "button"}
FIELD = {"role": "textbox", "tag": "input", "attributes": {"name": "a[b]"}, "ancestors": [f"dialog: {TEXT}"]}
EVERY_KIND = [
    {"tool": "click", "target": BUTTON | {"row": ["", "{order-id}", TEXT]}, "outcome": {"request": f"POST /{TEXT}"}},
    {"tool": "click", "target": {"name": TEXT}, "optional": True, "outcome": {"dialog": {"message": TEXT}}},
    {"tool": "click", "target": {"role": TEXT, "name": "Inbox (3)", "tag": TEXT}, "outcome": {"tab": 1, "url": TEXT}},
    {"tool": "drag", "target": BUTTON | {"frame": f"https://a.example/{TEXT}"}, "to": {"selector": TEXT}},
    {"tool": "fill_form", "target": FIELD, "args": {"value": TEXT, "submit": True, "until": {"text": TEXT}}},
    {"tool": "fill", "target": FIELD, "args": {"secret": "shop"}, "tab": 1},
    {"tool": "select", "target": FIELD, "args": {"labels": [TEXT]}},
    {"tool": "upload", "target": FIELD, "args": {"files": [TEXT]}, "outcome": {"download": True}},
    {"tool": "type", "args": {"text": TEXT, "pressEnter": True}},
    {"tool": "press", "args": {"key": "ctrl+return"}},
    {"tool": "wait", "args": {"js": TEXT}},
    {"tool": "evaluate", "args": {"expression": TEXT}},
    {"tool": "locator", "args": {"locator": [{"kind": "css", "chain": [[" ", TEXT]]}], "read": "count"}},
    {"tool": "navigate", "args": {"action": "back"}},
]


def export(form, *steps, **args):
    opening = {"tool": "open", "args": {"url": "https://a.example/{order-id}"}}
    routine = Routine.model_validate({"version": 1, "params": ["order-id"], "steps": [opening, *steps]})
    return export_routine(TEXT, routine, form, args)


def names_in(code, form):
    if form == "py":
        tree = compile(code, "", "exec", ast.PyCF_ONLY_AST | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        return {getattr(node, "id", None) or getattr(node, "attr", None) for node in ast.walk(tree)}
    nodes = [parser().parse(code.encode()).root_node]
    assert not nodes[0].has_error, code
    for node in nodes:
        nodes += node.children
    return {node.text.decode() for node in nodes if node.type.endswith("identifier")}


@pytest.mark.parametrize("form", FORMS)
def test_a_routines_texts_never_become_code(form):
    code, notes = export(form, *EVERY_KIND, **{"order-id": TEXT})
    assert notes == [] and '"Control+Enter"' in code
    assert {"click", "goto"} <= (names := names_in(code, form)) and "leaked" not in names
    assert all(line.isprintable() for line in code.split("\n"))


def test_a_step_without_an_equivalent_is_named_and_fails_the_test():
    step = {"tool": "request_human", "args": {"message": "Sign it"}}
    code, notes = export("playwright", step)
    assert notes[0].startswith("step 2, request_human") and 'throw new Error("Step 2' in code
    code, notes = export("js", step)
    assert notes == [] and 'cua.call("request_human", {message: "Sign it"' in code


def test_an_argument_that_the_routine_lacks_is_refused():
    with pytest.raises(BridgeError, match="no parameter"):
        export("js", other="1")
