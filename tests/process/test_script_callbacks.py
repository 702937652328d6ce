"""Functions that a script passes, called from the `cua` objects."""

import asyncio

import pytest

from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from repl import remote
from repl.api.callbacks import Callback, call_back, run_in_background
from repl.api.cua import Cua
from repl.api.request import Request
from repl.host import Scripts


@pytest.fixture
def script(monkeypatch):
    kept, tools = [], []

    async def keep(self, function: Callback) -> bool:
        kept.append(function)
        return kept.count(function) > 1

    async def call(tool, args):
        tools.append(tool)
        return Reply.of_text("done")

    monkeypatch.setitem(remote._MEMBERS[Cua], "keep", keep)
    scripts = Scripts(call, None)
    with asyncio.Runner() as runner:

        async def call_kept(*arguments):
            return await run_in_background(call_back(kept[-1], *arguments))

        def run(code):
            return runner.run(scripts.run(code, "javascript", 20_000)).text

        yield run, lambda *arguments: runner.run(call_kept(*arguments)), tools
        runner.run(scripts.close())


def test_a_javascript_function_is_called_with_objects_and_outlives_its_cell(script):
    run, call, tools = script
    first = Request(url="http://a/", method="POST", resource_type="fetch", headers=[("A", "1")], post_data="{")
    second = Request(url="http://b/", method="GET", resource_type="fetch", headers=[], redirected_from=first)
    code = """const seen = [];
      const note = async (request) => { console.log(request.url()); seen.push(request); return request.method() === "GET" };
      [await cua.keep(note), await cua.keep(note)]"""
    assert run(code) == "[ false, true ]"
    assert [call(first), call(second)] == [False, True]
    code = "[seen[1].redirectedFrom() === seen[0], seen[0].headers(), await seen[0].headerValue('a')]"
    assert run(code) == "http://a/\nhttp://b/\n[ true, { a: '1' }, '1' ]"
    assert "the body is not JSON" in run("seen[0].postDataJSON()")

    run("await cua.keep(async () => { await cua.call('dialog'); await cua.call('click') })")
    with pytest.raises(BridgeError, match="no cell is running"):
        call()
    assert tools == ["dialog"]

    run("process.exit()")
    with pytest.raises(BridgeError, match="kernel has ended"):
        call()
