"""Bad or excessive input gets a clear answer, and the bridge carries on."""

import json
import re
import typing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bridge.shared import limits
from bridge.shared.errors import Code
from bridge.tools.registry import all_tools
from bridge.tools.schema import flat_schema

ERROR = re.compile(rf"({'|'.join(typing.get_args(Code))}): \S")


def said(response):
    assert response.status_code == 200
    return response.json()["content"][0]["text"]


def test_a_timeout_beyond_what_a_socket_takes_is_refused(agent):
    assert agent.fails("tabs", timeoutMs=2**53 - 1).startswith("invalid_argument:")


def test_a_result_too_big_for_hosts_is_refused(agent, site):
    agent.open(site.page("<p>"))
    assert len(agent.evaluate("'😀'.repeat(9e5)", maxChars=limits.RESULT_CHARS)) == 900_000
    assert agent.fails("evaluate", expression="1", maxChars=limits.RESULT_CHARS + 1).startswith("invalid_argument:")
    assert (
        len(agent.call("evaluate", expression="'\\0'.repeat(3e6)", maxChars=limits.RESULT_CHARS)) <= limits.RESULT_CHARS
    )


ODD = st.sampled_from([None, True, -1, 0, 2**63, 1.5, "", " ", "\ud800", "\0", "a" * 3000, [], [None], {}, {"a": 1}])
TEXT = st.sampled_from(["button", "#a", "Go", "Enter", "a[", ">>>", "'\"\\", "1"]) | st.text(max_size=8)


def values_for(schema):
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    if "properties" in schema:
        fields = {name: values_for(field) for name, field in schema["properties"].items() if name not in AIMED}
        required = {name: fields.pop(name) for name in schema.get("required", ()) if name in fields}
        few = st.lists(st.sampled_from(list(fields)), max_size=3) if fields else st.just([])
        return few.flatmap(lambda names: st.fixed_dictionaries(required | {name: fields[name] for name in names}))
    plausible = {"string": TEXT, "boolean": st.booleans(), "integer": st.integers(0, 4), "number": st.integers(0, 300)}
    if schema.get("type") == "array":
        return st.lists(values_for(schema["items"]), max_size=2)
    typed = plausible.get(str(schema.get("type")), TEXT)
    return st.one_of(typed, typed, typed, ODD)


# These choose what is reached, so they stay ours: the tab, and no address or file of the generator's making.
AIMED = {"browser", "tabId", "timeoutMs", "url", "path", "files", "active"}
# These would take the tab away, or need the person.
LEFT_OUT = {"open", "close", "focus", "request_human"}


@pytest.mark.timeout(600)
def test_any_arguments_get_a_result_or_a_clear_error(agent, site):
    url = site.page("<button id=a>Go</button><input><select><option>1</select><iframe srcdoc=Go></iframe>")
    log = agent.home.path / ".local/bridge.log"
    faults_before = log.read_text().count("Traceback")
    for name, tool in all_tools().items():
        if name in LEFT_OUT:
            continue
        opened = said(agent.home.http("POST", "/v1/tools/browser_open", json={"url": url}))
        fixed = {"tabId": int(opened.split()[1])} if "tab_id" in tool.args.model_fields else {}

        @settings(
            max_examples=8, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
        )
        @given(values_for(flat_schema(tool.args)))
        def check(arguments):
            body = json.dumps(arguments | fixed | {"deadlineMs": 400})  # noqa: B023
            response = agent.home.http("POST", f"/v1/tools/browser_{name}", content=body)  # noqa: B023
            text = said(response)
            assert not response.json()["isError"] or ERROR.match(text), text
            assert not re.search("fault of its own|could not be handled|TypeError", text) or name == "evaluate", text  # noqa: B023

        check()
        agent.home.http("DELETE", "/v1/session?close=true")
    assert log.read_text().count("Traceback") == faults_before
