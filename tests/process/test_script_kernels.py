"""Kernels against fake tools: what a cell may do, and how it may end."""

import asyncio
import base64
import io
import json
import subprocess
import sys

import psutil
import pytest
from PIL import Image

from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from bridge.shared.settings import Settings
from bridge.tools.registry import all_tools
from mcp_client.client import Client
from repl import kernel, output, process
from repl.api.caller import TabCaller, ToolCaller
from repl.api.cua import JSON_TOOLS
from repl.api.page import Page
from repl.host import Scripts
from repl.remote import RemoteObjects
from tests.support.home import ROOT, is_running
from tests.support.waiting import wait_until


class Session:
    def __init__(self, runner, language, **options):
        self.runner, self.language = runner, language
        self.calls = []
        self.replies = {}
        self.client = None
        self.scripts = Scripts(self.call, lambda path: self.client.check_path(path), **options)

    async def call(self, tool, args):
        self.calls.append((tool, args))
        if self.replies.get(tool):
            return Reply.of_json(self.replies[tool].pop(0))
        if tool == "broken":
            raise KeyError("a bug in the client")
        if tool == "tabs":
            return Reply.of_json([{"tabId": 7, "browser": "profile-id"}])
        if tool == "hang":
            await asyncio.Event().wait()
        if args.get("ref") == 404:
            return Reply.of_error(BridgeError("not_found", "nothing matches. Look again."))
        return Reply.of_text('tab 7 "Shop" http://127.0.0.1/\n[1] button "Pay"')

    def pick(self, javascript, python=None):
        return python if python is not None and self.language == "python" else javascript

    def reply(self, *code, timeout_ms=20_000):
        return self.runner.run(self.scripts.run(self.pick(*code), self.language, timeout_ms))

    def run(self, *code, **options):
        reply = self.reply(*code, **options)
        assert not reply.is_error, reply.text
        return reply.text

    def fails(self, *code, **options):
        reply = self.reply(*code, **options)
        assert reply.is_error, reply.text
        return reply.text

    def open(self):
        return self.run(
            "const tab = await cua.createBrowserTab('chrome', 'http://127.0.0.1/')",
            "tab = await cua.create_browser_tab('chrome', 'http://127.0.0.1/')",
        )

    def tools(self):
        return [tool for tool, _ in self.calls]


@pytest.fixture(scope="module")
def start():
    sessions = []
    with asyncio.Runner() as runner:

        def start(language, **options):
            sessions.append(Session(runner, language, **options))
            return sessions[-1]

        yield start
        for session in sessions:
            runner.run(session.scripts.close())


@pytest.fixture(scope="module")
def shared(start):
    """One session for each language. Its kernel serves test after test, and starts again if one has ended it."""
    sessions = {language: start(language) for language in ("javascript", "python")}

    def shared(language):
        session = sessions[language]
        session.run("")  # Takes any note that the test before left for the next cell.
        session.calls.clear()
        session.replies.clear()
        return session

    return shared


@pytest.fixture(params=["javascript", "python"])
def session(request, shared):
    return shared(request.param)


@pytest.fixture
def javascript(shared):
    return shared("javascript")


def test_names_last_and_declaring_one_again_rebinds_it_for_earlier_functions(session):
    session.run(
        "const rate = 2; function tax(n) { return n * rate }; const total = (n) => tax(n) + n; class Box { size = 1 }",
        "rate = 2\ndef tax(n): return n * rate\ndef total(n): return tax(n) + n\nclass Box: size = 1",
    )
    assert session.run("let rate = 3; total(10)", "rate = 3\ntotal(10)") == "40"
    assert session.run("function tax() { return 0 }\ntotal(10)", "def tax(n): return 0\ntotal(10)") == "10"
    assert session.run("class Box { size = 5 }\nnew Box().size", "class Box: size = 5\nBox().size") == "5"
    session.runner.run(session.scripts.reset())
    assert "is not defined" in session.fails("rate")


def test_await_destructuring_and_imports(session):
    session.run(
        "import path, {join as j} from 'node:path'\nimport * as os from 'os'\n"
        "const {a, b: [c = 2], ...d} = await Promise.resolve({a: 1, b: [], e: 3})",
        "import asyncio\nfrom posixpath import join as j\na, (c,) = await asyncio.sleep(0, (1, [2]))",
    )
    assert session.run("path.posix.join(`${a}`, `${c}`)", "j(str(a), str(c))") == "1/2"
    if session.language == "javascript":
        assert session.run("[d.e, j === require('path').join, os.EOL === (await import('os')).EOL]") == (
            "[ 3, true, true ]"
        )


def test_a_variable_may_have_the_name_of_a_global(start):
    session = start("javascript")
    session.run("const JSON = 1, Promise = 2, Object = 3, process = 4, crypto = 5, performance = 6, URL = 7")
    session.open()
    assert session.run("JSON + Promise + Object + process + crypto + performance + URL") == "28"


def test_an_error_gives_its_line_and_the_output_and_keeps_variables(session):
    session.open()
    text = session.fails(
        "const kept = 41\nconsole.log('so far')\nawait tab.click(404)",
        "kept = 41\nprint('so far')\nawait tab.click(404)",
    )
    assert text == (
        "script_error: not_found: nothing matches. Look again.\nat line 3: await tab.click(404)\n"
        "Variables are kept. Output so far:\nso far"
    )
    assert session.run("kept + 1") == "42"
    caught = session.run(
        "await tab.click(404).catch((error) => error.code)",
        "try: await tab.click(404)\nexcept BridgeError as error: print(error.code)",
    )
    assert caught == "not_found"


@pytest.mark.parametrize("mistake", ["x = = 2", "x = (1,"])
def test_a_syntax_error_gives_its_line_and_runs_nothing(session, mistake):
    text = session.fails(f"await cua.call('list')\n{mistake}")
    assert text.startswith("script_error: SyntaxError")
    assert f"at line 2: {mistake}" in text
    assert session.calls == []


def test_a_wrong_argument_is_named_and_nothing_is_done(session):
    session.open()
    text = session.fails("await tab.click(1, {button: 'right'})", "await tab.click(1, button='right')")
    assert 'invalid_argument: click, "button"' in text
    assert session.pick("mouseButton", "mouse_button") in text
    assert session.tools() == ["open", "tabs"]


def test_an_observation_prints_once_and_an_action_not_at_all(session):
    state = session.open()
    assert state.endswith('[1] button "Pay"')
    assert session.run("await tab.getAXState()", "await tab.get_ax_state()") == state
    assert session.run("await tab.getAXState({emit: false})", "await tab.get_ax_state(emit=False)") == state
    assert session.run("let s = await tab.getAXState({emit: false})", "s = await tab.get_ax_state(emit=False)") == (
        "(no output)"
    )
    assert session.run("await tab.click(1)") == "(no output)"
    assert [args["diff"] for tool, args in session.calls if tool == "snapshot"] == [False, True, True]


def test_calls_name_their_tab_and_carry_what_is_left_of_the_deadline(session):
    session.open()
    session.run(
        "await tab.click(1); await tab.playwright.locator('a').click({timeout: 99000})",
        "await tab.click(1); await tab.playwright.locator('a').click(timeout=99000)",
        timeout_ms=9000,
    )
    (_, first), (_, second) = session.calls[-2:]
    assert (first["browser"], first["tabId"], first["quiet"]) == ("profile-id", 7, True)
    assert "timeoutMs" not in first
    assert 0 < second["timeoutMs"] <= first["deadlineMs"] <= 9000


def png():
    file = io.BytesIO()
    Image.new("RGB", (2, 2)).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def test_a_cells_time_in_the_queue_counts_against_it(session):
    session.open()
    pause = session.pick("await new Promise((done) => setTimeout(done, 500))", "import time; time.sleep(0.5)")

    async def one_behind_another():
        cells = [session.scripts.run(code, session.language, 60_000) for code in (pause, "await tab.click(1)")]
        return await asyncio.gather(*cells)

    assert not any(reply.is_error for reply in session.runner.run(one_behind_another()))
    tool, args = session.calls[-1]
    assert tool == "click"
    assert args["deadlineMs"] <= 59_510


def test_waiting_for_a_url_leaves_the_load_only_the_rest_of_its_time():
    asked = []

    async def call(tool, args):
        asked.append(args)
        if tool == "location":
            await asyncio.sleep(0.2)
        return Reply.of_json({"matches": True})

    asyncio.run(
        Page(TabCaller(ToolCaller(call, None, None), "profile-id", 7)).wait_for_url("**/sent", timeout_ms=60_000)
    )
    assert asked[-1]["loadState"] == "load"
    assert 0 < asked[-1]["timeoutMs"] <= 59_810


def test_text_and_images_come_in_order(session):
    reply = session.reply(
        f"console.log('a'); nodeRepl.emitImage(Buffer.from('{png()}', 'base64')); nodeRepl.write('b');"
        f"nodeRepl.emitImage('data:image/jpeg;base64,{png()}'); nodeRepl.emitImage({{bytes: Buffer.from('no')}})",
        f"import base64; print('a'); node_repl.emit_image(base64.b64decode('{png()}')); node_repl.write('b');"
        f"node_repl.emit_image('data:image/jpeg;base64,{png()}'); node_repl.emit_image({{'bytes': b'no'}})",
    )
    seen = [part.get("text") or part["mimeType"] for part in reply.content]
    assert seen == ["a", "image/png", "b", "image/png", output.NOT_AN_IMAGE.strip()]


def test_output_is_capped_and_the_cut_is_stated(session):
    image = f"'data:image/png;base64,{png()}'"
    reply = session.reply(
        f"for (let i = 0; i < 1e5; i++) console.log('x'.repeat(99));"
        f"for (let i = 0; i < 12; i++) nodeRepl.emitImage({image})",
        f"for _ in range(100_000): print('x' * 99)\nfor _ in range(12): node_repl.emit_image({image})",
    )
    assert len(reply.text) < output.MAX_CHARS + 300
    assert f"cut: {10_000_000 - output.MAX_CHARS} characters" in reply.text
    assert "cut: 2 images" in reply.text
    assert sum(part["type"] == "image" for part in reply.content) == output.MAX_IMAGES


def test_stray_writes_and_reads_break_nothing(session):
    session.run(
        """const fs = require('fs'); fs.writeSync(1, '{"type": "done"'); fs.writeSync(2, Buffer.from([255, 10]));"""
        "fs.readFileSync(0); console.log('\\ud800')",
        """import os, sys; os.write(1, b'{"type": "done"'); os.write(2, b'\\xff\\n');"""
        """sys.stdin.read(); print('\\ud800')""",
    ).encode()
    assert session.run("1 + 1").endswith("2")


def test_an_action_that_is_not_awaited_still_fails_its_cell(javascript):
    javascript.open()
    assert "not_found" in javascript.fails(
        "[1, 404].forEach(async (ref) => { await tab.click(2); await tab.click(ref) })"
    )


def test_an_endless_loop_is_stopped_and_keeps_variables(session):
    session.run("kept = 1")
    text = session.fails("console.log('in'); for (;;);", "print('in')\nwhile True: pass", timeout_ms=300)
    assert text.startswith("timeout: ")
    assert text.endswith("Variables are kept. Output so far:\nin")
    assert session.run("kept") == "1"


ENDINGS = {
    "would not stop": ("await 0; for (;;);", "import signal; signal.signal(2, signal.SIG_IGN)\nwhile True: pass"),
    "exited with code 3": ("process.exit(3)", "import os; os._exit(3)"),
    "crashed": ("process.kill(process.pid, 'SIGKILL')", "import os; os.kill(os.getpid(), 9)"),
    "MB of memory": (
        "const b = []; for (;;) b.push(Buffer.alloc(1e6, 1))",
        "b = []\nwhile True: b.append(b'x' * 10**6)",
    ),
}


@pytest.mark.parametrize("cause", ENDINGS)
def test_a_kernel_that_ends_takes_only_its_variables(session, cause, monkeypatch):
    monkeypatch.setattr(process, "MAX_MEMORY_MB", 200)
    session.run("lost = 1")
    stuck = cause == "would not stop"
    text = session.fails(*ENDINGS[cause], timeout_ms=300 if stuck else 20_000)
    assert text.startswith("timeout: ") if stuck else cause in text
    assert "Variables were lost" in text
    assert "is not defined" in session.fails("lost")
    assert session.run("2") == "2"


LATE = (
    "let release; const gate = new Promise((resolve) => release = resolve);"
    "const late = gate.then(() => cua.call('late')).catch((error) => error.message); await cua.call('hang')",
    "import asyncio\ngate = asyncio.Event()\nasync def act():\n await gate.wait()\n try: await cua.call('late')\n"
    " except BridgeError as error: return str(error)\nlate = asyncio.create_task(act())\nawait cua.call('hang')",
)


@pytest.mark.parametrize("ending", ["timeout", "cancel"])
def test_late_actions_are_refused(session, ending):
    async def cancel():
        cell = asyncio.create_task(session.scripts.run(session.pick(*LATE), session.language, 20_000))
        while not session.calls:
            await asyncio.sleep(0.01)
        cell.cancel()
        await asyncio.wait([cell])

    if ending == "cancel":
        session.runner.run(cancel())
    else:
        session.open()
        assert "await cua.call('hang')" in session.fails(*LATE, timeout_ms=1000)
    assert "cell has ended" in session.run("release(); await late", "gate.set(); await late")
    assert "late" not in session.tools()


def test_a_kernel_lost_between_cells_is_reported(session):
    psutil.Process(int(session.run("process.pid", "import os; os.getpid()"))).kill()
    session.runner.run(asyncio.wait([session.scripts._kernels[session.language].process.ended]))
    assert "Variables were lost" in session.run("1")


def test_sessions_share_nothing_and_kernels_lack_the_token(session, start, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_TOKEN", "a-secret-for-this-test")
    session.run("mine = 1")
    other = start(session.language)
    assert "is not defined" in other.fails("mine")
    seen = other.run("[process.env, process.argv]", "import os, sys; dict(os.environ), sys.argv")
    assert "PATH" in seen
    assert "a-secret-for-this-test" not in seen


def test_values_reach_tools_as_the_text_they_stand_for(session):
    session.open()
    session.run(
        "for (const value of [0, 1, 2.5, true, 'on']) await tab.setValue('1', value)",
        "for value in [0, 1, 2.5, True, 'on']: await tab.set_value('1', value)",
    )
    assert [args["text"] for _, args in session.calls[2:]] == ["0", "1", "2.5", "true", "on"]


def test_call_parses_every_listed_json_tool():
    assert {name for name, tool in all_tools().items() if tool.json and tool.listed} == JSON_TOOLS


def test_a_script_cannot_run_a_script(session):
    assert "invalid_argument" in session.fails("await cua.call('run')")
    assert session.calls == []


COLLECT = """
require('v8').setFlagsFromString('--expose-gc');
const gc = require('vm').runInNewContext('gc');
async function collect() { gc(); await new Promise((done) => setTimeout(done, 10)) }
"""


def test_a_handle_is_freed_once_nothing_can_reach_it(javascript):
    def wait_for_handles(count):
        objects = javascript.scripts._kernels["javascript"]._objects
        wait_until(lambda: javascript.run("await collect()") and len(objects) == count)

    javascript.runner.run(javascript.scripts.reset())
    javascript.open()
    javascript.replies["locator"] = [10_000]
    javascript.run(
        COLLECT
        + "let rows = await tab.playwright.locator('tr').all(), kept = rows[1], derived = rows[2].locator('td');"
        "let outer = tab.playwright.locator('table').filter({has: rows[3]})"
    )
    wait_for_handles(10_003)  # With `cua`, `expect` and `tab`.
    javascript.run("rows = null")
    wait_for_handles(6)
    javascript.run("await kept.click(); await derived.click(); await outer.click()")
    kept, derived, outer = (args["locator"] for _, args in javascript.calls[-3:])
    assert [kept[1]["index"], derived[1]["index"], outer[1]["has"][1]["index"]] == [1, 2, 3]
    javascript.run("kept = derived = outer = null")
    wait_for_handles(3)


def test_a_handle_outlives_its_proxy_until_its_request_is_served(javascript, monkeypatch):
    invoke = RemoteObjects.invoke
    collected = asyncio.Event()

    async def invoke_late(objects, request):
        if request["chain"][-1][0] == "click":
            await collected.wait()
        elif request["chain"][-1][0] == "call":
            collected.set()
        return await invoke(objects, request)

    monkeypatch.setattr(RemoteObjects, "invoke", invoke_late)
    javascript.open()
    javascript.replies["locator"] = [1]
    # A stack trace would keep the proxy alive too, as the receiver of one of its frames.
    javascript.run(
        COLLECT
        + "Error.stackTraceLimit = 0; const clicked = tab.playwright.locator('a').all().then(([only]) => only.click());"
        "for (let i = 0; i < 5; i++) await collect(); Error.stackTraceLimit = 50; await cua.call('collected'); await clicked"
    )
    assert "click" in javascript.tools()


def test_an_object_is_a_value_where_the_parameter_takes_one_and_else_the_options(javascript):
    javascript.open()
    javascript.replies = {"evaluate": [[1]], "locator": [[]]}
    javascript.run(
        "await tab.playwright.evaluate('f', {timeout: 1}, {timeout: 20});"
        "await tab.playwright.locator('a').selectOption({label: 'L'}, {timeout: 30});"
        "await tab.playwright.locator('a', {hasText: 'b'}).click({clickCount: 2})"
    )
    sent = dict(javascript.calls)
    assert (sent["evaluate"]["arg"], sent["evaluate"]["timeoutMs"]) == ({"timeout": 1}, 20)
    assert (sent["locator"]["options"], sent["locator"]["timeoutMs"]) == ([{"label": "L"}], 30)
    assert (sent["click"]["locator"][1], sent["click"]["clickCount"]) == ({"kind": "filter", "hasText": "b"}, 2)


def test_save_as_obeys_the_path_rules_of_the_tools(session, tmp_path, monkeypatch):
    root, outside, source = tmp_path / "root", tmp_path / "outside", tmp_path / "export.csv"
    root.mkdir()
    outside.mkdir()
    (root / "link").symlink_to(outside)
    source.write_text("a,b")
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(root / "home"))
    session.client = Client(Settings(token="t" * 43, file_roots=[root]))
    session.open()
    session.replies["downloads"] = [[], [{"state": "complete", "url": "http://127.0.0.1/a", "path": str(source)}]]
    session.run(
        "const download = await tab.playwright.waitForEvent('download')",
        "download = await tab.playwright.wait_for_event('download')",
    )

    def save(path):
        return [f"await download.{method}({json.dumps(str(path))})" for method in ("saveAs", "save_as")]

    for path, cause in {
        outside / "new" / "a.csv": "file_roots",
        root / ".." / "outside" / "a.csv": "file_roots",
        root / "link" / "a.csv": "file_roots",
        root / "home" / ".local" / "config.json": "private folders",
        root / "a\0b": "not a usable path",
        root: "a folder or a device",
    }.items():
        text = session.fails(*save(path))
        assert "invalid_argument" in text
        assert cause in text
    assert (list(outside.iterdir()), list(root.iterdir())) == ([], [root / "link"])
    session.run(*save(root / "new" / "a.csv"))
    assert (root / "new" / "a.csv").read_text() == "a,b"


def test_a_bug_of_ours_is_internal_and_its_traceback_is_logged(session, caplog):
    session.open()
    session.replies = {"location": [{}], "file_chooser": [None, {"unexpected": 1}]}
    for code in [
        ["await cua.call('broken')"],
        ["await tab.url()"],
        ["await tab.playwright.waitForEvent('filechooser')", "await tab.playwright.wait_for_event('filechooser')"],
    ]:
        summary, _, rest = session.fails(*code).partition("\n")
        assert summary.startswith("internal: browser-bridge raised KeyError.")
        assert "Variables are kept" in rest
        assert summary.split('"')[1] in caplog.text + rest


def test_a_bug_in_running_a_cell_is_internal(javascript, monkeypatch):
    def bug(*_):
        raise LookupError

    for owner, name in (kernel, "rewrite"), (output, "image_type"):
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, bug)
            text = javascript.fails("nodeRepl.emitImage(Buffer.from('a')); await cua.call('hang')")
        assert text.startswith("internal: browser-bridge raised LookupError.")
        assert javascript.run("1") == "1"


def test_a_kernel_that_exits_while_starting_is_internal(start, monkeypatch, caplog):
    monkeypatch.setattr("repl.host.python_command", lambda: [sys.executable, "-S", "-c", "input(); import absent"])
    assert start("python").fails("1").startswith("internal: ")
    assert "absent" in caplog.text


def test_a_mistake_in_the_script_is_never_internal(session):
    session.open()
    for code in [
        ["await tab.playwright.evaluate('f', tab.playwright.locator('a'))"],
        [
            "await tab.playwright.locator('a').first(1).click()",
            "await tab.playwright.locator('a').click(timeout=1e999)",
        ],
    ]:
        assert session.fails(*code).startswith("script_error: invalid_argument: ")
    assert session.tools() == ["open", "tabs"]


def test_without_node_the_error_says_how_to_get_it(start, tmp_path):
    session = start("javascript", node=tmp_path / "node")
    assert "Node 20" in session.fails("1")
    assert "nodejs.org" in session.fails("1")
    session.language = "python"
    assert session.run("1") == "1"


CLIENT = """
import asyncio, sys
from mcp_client.cli.shell import TerminalOutput
from repl.host import Scripts
asyncio.run(Scripts(None, None).execute(sys.argv[2], sys.argv[1], TerminalOutput()))
"""


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("javascript", "require('child_process').spawn('sleep', ['600']); console.log('stuck'); await 0; for (;;);"),
        ("python", "import subprocess; subprocess.Popen(['sleep', '600']); print('stuck\\n', end=''); 9**9**9"),
    ],
)
def test_no_kernel_outlives_a_killed_client(language, code):
    with subprocess.Popen([sys.executable, "-c", CLIENT, language, code], cwd=ROOT, stdout=subprocess.PIPE) as client:
        try:
            assert client.stdout.readline() == b"stuck\n"
            family = psutil.Process(client.pid).children(recursive=True)
        finally:
            client.kill()
    assert len(family) == 3  # The kernel, its watchdog and the script's own child.
    wait_until(lambda: not any(is_running(member.pid) for member in family))
