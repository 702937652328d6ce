"""A kernel's process: starting it, the channel to it, and making sure that it ends.

Scripts may write to any standard descriptor, so messages have their own loopback connection. The kernel reads
`{port, key}` from stdin, connects, and sends the key as its first line. Then each line is one JSON message:

    to the kernel     run {cell, ...}   stop {cell}   answer {id, value | error}   complete {path}   quit
                      api {classes, cua, expect}   callBack {id, function, arguments} (JavaScript only)
                      event {event | error} (Python only)
    from the kernel   text {text}   image {data}   request {cell, id, ...}   done {cell, error, unsent}
                      completions {names}   release {handles}   returned {id, value | error} (JavaScript only)
                      warning {warning}   unsubscribe (Python only)

A request holds `{handle, chain}` from JavaScript (repl.remote), and `{tool, args}`, `{checkPath}` or `{subscribe}`
from Python. What a handler sends is marked `background`: it belongs to whichever cell is running.
"""

import asyncio
import codecs
import contextlib
import hmac
import json
import os
import secrets
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.watchdog import kill_kernel

MAX_MEMORY_MB = 1024
MAX_MESSAGE_MB = 64
START_SECONDS = 20

Message = dict[str, Any]

# Neither the terminal's Ctrl+C nor a signal to the client's process group may reach the kernel or its watchdog.
_OWN_PROCESS_GROUP: dict[str, Any]
if sys.platform == "win32":
    _OWN_PROCESS_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
else:
    _OWN_PROCESS_GROUP = {"start_new_session": True}


class _ProcessProtocol(asyncio.SubprocessProtocol):
    """Unlike `Process.wait`, this sees an exit while a script's own child still holds the pipe."""

    def __init__(self, on_text: Callable[[str], None]) -> None:
        self.exited = asyncio.Event()
        self._on_text = on_text
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._on_text(self._decoder.decode(data))

    def process_exited(self) -> None:
        self.exited.set()


async def _spawn(command: list[str], protocol: _ProcessProtocol) -> asyncio.SubprocessTransport:
    environment = {name: value for name, value in os.environ.items() if name.upper() != "BROWSER_BRIDGE_TOKEN"}
    transport, _ = await asyncio.get_running_loop().subprocess_exec(
        lambda: protocol, *command, stderr=subprocess.STDOUT, env=environment, **_OWN_PROCESS_GROUP
    )
    return transport


class KernelProcess:
    """Lives from construction until `ended` is done. Messages sent before it has connected wait for that."""

    def __init__(self, command: list[str], on_message: Callable[[Message], None]) -> None:
        self.exit_code: int | None = None
        """Set when the process ended by itself."""
        self.connected = asyncio.Event()
        self._on_message = on_message
        self._key = secrets.token_hex(16)
        self._pid: int | None = None
        self._writer: asyncio.StreamWriter | None = None
        self._queued: list[Message] = []
        self._messages_received = 0
        self._disconnected = asyncio.Event()
        self._end_reason: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self.ended: asyncio.Task[str] = asyncio.create_task(self._supervise(command))
        """Its result completes "The kernel ..."."""

    @property
    def alive(self) -> bool:
        return not self._end_reason.done()

    def send(self, message: Message) -> None:
        if self._writer is None:
            self._queued.append(message)
        elif not self._writer.is_closing():
            self._writer.write(json.dumps(message).encode() + b"\n")

    def interrupt(self) -> None:
        """Breaks into code that never yields. Windows has no such signal, so there the kernel is killed instead."""
        if sys.platform != "win32" and self._pid and self.connected.is_set() and self.alive:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGINT)

    async def quit(self, seconds: float | None) -> None:
        """Lets it exit as a program does, which flushes its files and runs its exit handlers."""
        self.send({"type": "quit"})
        await asyncio.wait([self.ended], timeout=seconds)

    def end(self, reason: str) -> None:
        if self.alive:
            self._end_reason.set_result(reason)

    async def _supervise(self, command: list[str]) -> str:
        protocol = _ProcessProtocol(lambda text: self._on_message({"type": "text", "text": text}))
        async with contextlib.AsyncExitStack() as cleanup:
            server = await asyncio.start_server(self._handle_connection, "127.0.0.1", 0, limit=MAX_MESSAGE_MB << 20)
            cleanup.callback(server.close)
            try:
                kernel = await self._start(command, protocol, cleanup)
                self._pid = kernel.get_pid()
                cleanup.callback(kill_kernel, self._pid)
                watchdog = [sys.executable, "-I", "-S", str(Path(__file__).with_name("watchdog.py")), str(self._pid)]
                await self._start(watchdog, _ProcessProtocol(lambda text: None), cleanup)
            except OSError as error:
                self.end(f"could not start ({error})")
                return self._end_reason.result()
            stdin = kernel.get_pipe_transport(0)
            assert isinstance(stdin, asyncio.WriteTransport)
            stdin.write(json.dumps({"port": server.sockets[0].getsockname()[1], "key": self._key}).encode())
            stdin.close()
            for watch in self._watch_exit(kernel, protocol), self._watch_start(server), self._watch_memory():
                cleanup.callback(asyncio.create_task(watch).cancel)
            return await asyncio.shield(self._end_reason)

    @staticmethod
    async def _start(
        command: list[str], protocol: _ProcessProtocol, cleanup: contextlib.AsyncExitStack
    ) -> asyncio.SubprocessTransport:
        transport = await _spawn(command, protocol)

        async def reap() -> None:
            if stdin := transport.get_pipe_transport(0):
                stdin.close()
            await protocol.exited.wait()
            transport.close()

        cleanup.push_async_callback(reap)
        return transport

    async def _watch_exit(self, kernel: asyncio.SubprocessTransport, protocol: _ProcessProtocol) -> None:
        await protocol.exited.wait()
        # Read its last messages, but do not wait for EOF: a script's own child may keep the channel open.
        received = None
        while self._writer and not self._disconnected.is_set() and received != self._messages_received:
            received = self._messages_received
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._disconnected.wait(), 0.5)
        if self.alive:
            code = kernel.get_returncode() or 0
            self.exit_code = code if code >= 0 else None
            self.end(f"exited with code {code}" if code >= 0 else f"crashed ({signal.strsignal(-code)})")

    async def _watch_start(self, server: asyncio.Server) -> None:
        try:
            await asyncio.wait_for(self.connected.wait(), START_SECONDS)
        except TimeoutError:
            self.end(f"did not start within {START_SECONDS} s")
        server.close()

    async def _watch_memory(self) -> None:
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(self._pid)
            await self.connected.wait()
            # On Windows a virtual environment's python is a launcher, and the kernel is its child.
            processes = [process, *process.children()] if sys.platform == "win32" else [process]
            while sum(member.memory_info().rss for member in processes) < MAX_MEMORY_MB << 20:
                await asyncio.sleep(0.25)
            self.end(f"used more than {MAX_MEMORY_MB} MB of memory")

    async def _handle_connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, EOFError):
            key = await asyncio.wait_for(reader.readexactly(len(self._key) + 1), START_SECONDS)
            if self._writer or not hmac.compare_digest(key, self._key.encode() + b"\n"):
                return
            self._writer = writer
            self.connected.set()
            while self._queued:
                self.send(self._queued.pop(0))
            try:
                while True:
                    self._on_message(json.loads(await reader.readuntil()))
                    self._messages_received += 1
            except asyncio.LimitOverrunError:
                self.end(f"sent more than {MAX_MESSAGE_MB} MB at once")
            except (ValueError, RecursionError):
                self.end("sent a broken message")
            finally:
                self._disconnected.set()


def _version_of(node: str) -> str:
    quiet = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **_OWN_PROCESS_GROUP}
    return str(subprocess.check_output([node, "--version"], timeout=10, errors="replace", **quiet)).strip()


async def node_command(setting: str | None) -> list[str]:
    node = setting or "node"
    try:
        version = await asyncio.to_thread(_version_of, node)
    except (OSError, subprocess.SubprocessError):
        version = ""
    major = version.removeprefix("v").partition(".")[0]
    if not major.isdecimal() or int(major) < 20:
        found = f"is version {to_json(version[:40])}" if version else "was not found"
        raise BridgeError(
            "unsupported",
            f"JavaScript needs Node 20 or newer, and {to_json(node)} {found}. Install it from https://nodejs.org, "
            'or set BROWSER_BRIDGE_NODE to its path, or pass language "python".',
        )
    flags = ["--experimental-vm-modules", "--experimental-import-meta-resolve", "--no-warnings"]  # For import().
    return [node, *flags, str(Path(__file__).with_name("kernels") / "kernel.mjs")]


def python_command() -> list[str]:
    start = "import sys; sys.path.append(sys.argv.pop()); from repl.kernels.python import main; main()"
    return [sys.executable, "-P", "-X", "utf8", "-c", start, str(Path(__file__).parent.parent)]
