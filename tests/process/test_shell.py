"""`run FILE` and `repl`."""

import os
import pty
import select
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.agent import Agent
from tests.support.home import ROOT
from tests.support.waiting import wait_until

PROMPT = "\x1b[?2004h"  # Bracketed paste is switched on as a prompt starts.


def test_importing_the_package_loads_nothing_until_a_name_is_used():
    code = (
        "import sys, mcp_client; assert not {'repl', 'bridge', 'httpx'} & set(sys.modules);"
        "assert all(getattr(mcp_client, name).__name__ == name for name in mcp_client.__all__)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        (".js", "import {word} from './other.mjs'\nconsole.log(word, '\\x1b[2J', await cua.call('api') > '')\nnope()"),
        (".py", "from other import word\nprint(word, '\\x1b[2J', str(await cua.call('api') > '').lower())\nnope()"),
    ],
)
def test_run_takes_a_file_as_an_editor_saves_it(home, tmp_path, suffix, code):
    (tmp_path / "other.mjs").write_text("export const word = 'größe'", encoding="utf-8")
    (tmp_path / "other.py").write_text("word = 'größe'", encoding="utf-8")
    file = tmp_path / f"my script{suffix}"
    file.write_text(f"#!/usr/bin/env browser-bridge\n{code}\n", encoding="utf-8-sig", newline="\r\n")
    result = home.run("run", file)
    assert (result.returncode, result.stdout) == (1, "größe \\u001b[2J true\n")
    assert "at line 4: nope()" in result.stderr


def test_a_file_knows_where_it_is(home, tmp_path):
    file = tmp_path / "my script.js"
    file.write_text("console.log([__dirname, __filename, import.meta.dirname, import.meta.url].join('\\n'))")
    assert home.run("run", file).stdout.splitlines() == [str(tmp_path), str(file), str(tmp_path), file.as_uri()]


@pytest.mark.parametrize(
    ("name", "content", "code", "complaint"),
    [
        ("fine.js", b"1", 0, ""),
        ("exits.js", b"process.exit(3)", 3, "code 3"),
        ("exits.py", b"import sys; sys.exit()", 0, ""),
        ("sets.js", b"Promise.reject().catch(() => { process.exitCode = 4 })", 4, "code 4"),
        ("late.js", b"void setTimeout(() => cua.call('nope'), 50)", 1, "there is no tool"),
        ("lost.py", b"import asyncio\nasyncio.create_task(cua.call('nope'))\npass", 1, "there is no tool"),
        ("kept.py", b"import asyncio\ntask = asyncio.create_task(cua.call('nope'))", 1, "there is no tool"),
        ("thread.py", b"import threading as t\nt.Thread(target=t.Event().wait).start()\n1 / 0", 1, "ZeroDivision"),
        ("notes.txt", b"1", 1, ".js or .py"),
        ("latin.py", b"'\xe9'", 1, "UTF-8"),
        ("missing.py", None, 1, "missing.py"),
    ],
)
def test_run_exit_codes(home, tmp_path, name, content, code, complaint):
    if content:
        (tmp_path / name).write_bytes(content)
    result = home.run("run", tmp_path / name)
    assert result.returncode == code
    assert complaint in result.stderr if complaint else result.stderr == ""
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        (".js", "const file = require('fs').createWriteStream(PATH); file.end('all'); console.log('bye')"),
        (
            ".js",
            "void setTimeout(async () => { await cua.call('api'); require('fs').writeFileSync(PATH, 'all') }, 50)\n"
            "void process.on('exit', () => console.log('bye'))",
        ),
        (".py", "import atexit\nfile = open(PATH, 'w')\nfile.write('all')\natexit.register(print, 'bye')\npass"),
        (".py", "import sys\nfile = open(PATH, 'w')\nfile.write('all')\nprint('bye')\nsys.exit()"),
    ],
)
def test_a_file_ends_as_a_program_does(home, tmp_path, suffix, code):
    written, file = tmp_path / "written", tmp_path / f"script{suffix}"
    file.write_text(code.replace("PATH", repr(str(written))))
    result = home.run("run", file)
    assert (result.returncode, result.stdout, result.stderr) == (0, "bye\n", "")
    assert written.read_text() == "all"


@pytest.mark.parametrize("ending", ["", "process.exit(0)"])
def test_a_flood_of_output_is_whole_or_an_error(home, tmp_path, ending):
    file = tmp_path / "flood.js"
    file.write_text(f"for (let row = 0; row < 3000; row++) console.log('x'.repeat(9999)); {ending}")
    result = home.run("run", file)
    whole = result.stdout == ("x" * 9999 + "\n") * 3000
    assert (result.returncode == 0) == whole
    assert whole or (ending and "cut off" in result.stdout)


def test_a_reset_flushes_the_files_that_cells_left_open(home, tmp_path, cleanup):
    agent, written = cleanup.enter_context(closing(Agent(home))), tmp_path / "written"
    agent.call("run", code=f"file = open({str(written)!r}, 'w'); file.write('all')", language="python")
    agent.call("reset")
    assert written.read_text() == "all"


def test_the_setting_switches_scripts_off(home, tmp_path, cleanup):
    off, ran = {"BROWSER_BRIDGE_SCRIPTS": "false"}, tmp_path / "ran"
    file = tmp_path / "script.py"
    file.write_text(f"open({str(ran)!r}, 'w')")
    agent = cleanup.enter_context(closing(Agent(home, env=off)))
    assert agent.fails("run", code=file.read_text(), language="python").startswith("unsupported")
    assert "switched off" in home.run("run", file, env=off).stderr
    assert not ran.exists()


class Terminal:
    def __init__(self, home, language):
        self.keyboard, screen = pty.openpty()
        # A session leader that opens a terminal gets its Ctrl+C.
        command = ["sh", "-c", 'exec "$@" <"$0" >"$0" 2>"$0"', os.ttyname(screen)]
        env = home.env | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.process = subprocess.Popen(
            command + home.command("repl", "--language", language),
            env=env,
            start_new_session=True,
            # A test run that was started in the background would hand down an ignored Ctrl+C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.screen, self.unread = screen, ""
        self.expect(PROMPT)

    def expect(self, text):
        def arrived():
            while select.select([self.keyboard], [], [], 0)[0]:
                self.unread += os.read(self.keyboard, 65536).decode(errors="replace")
            return text in self.unread

        wait_until(arrived, 30)
        self.unread = self.unread.partition(text)[2]

    def type(self, keys, *expected):
        os.write(self.keyboard, keys.encode())
        for text in expected:
            self.expect(text)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self.screen)


@pytest.mark.parametrize(
    ("language", "block", "endless"),
    [
        ("javascript", "function triple(n) {\rreturn n * 3\r}\r", "console.log(triple(111)); for (;;);\r"),
        ("python", "def triple(n):\r  return n * 3\r\r", "print(triple(111)); await __import__('asyncio').sleep(99)\r"),
    ],
)
def test_the_prompt_has_blocks_completion_interruption_and_history(home, cleanup, language, block, endless):
    terminal = Terminal(home, language)
    cleanup.callback(terminal.close)
    terminal.type(block, PROMPT)
    terminal.type("trip\t", "le")
    terminal.type("(41)\r", "123", PROMPT)
    terminal.type(endless, "333")
    terminal.type("\x03", "Interrupted", PROMPT)
    terminal.type("triple(5) + 1000\r", "1015", PROMPT)
    terminal.type("4321 + 1111\r", "5432", PROMPT)
    terminal.type("\x04")
    assert terminal.process.wait(20) == 0

    again = Terminal(home, language)
    cleanup.callback(again.close)
    again.type("\x1b[A", "4321")
    again.type("\r", "5432")


def test_the_prompt_reads_a_pipe(home):
    result = home.run("repl", input="const list = [\n1, 2]\nmissing\nlist.length\n")
    assert (result.returncode, result.stdout) == (0, "2\n")
    assert "missing is not defined" in result.stderr
