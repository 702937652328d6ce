"""The Python kernel. The messages are described in repl.process."""

import ast
import asyncio
import base64
import contextlib
import gc
import inspect
import io
import itertools
import json
import linecache
import os
import signal
import socket
import sys
import threading
import traceback
from collections.abc import AsyncIterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any

from bridge.protocol.events import Event
from bridge.shared.errors import BridgeError
from bridge.shared.reply import CallWarning, Reply
from repl.api.callbacks import in_background
from repl.api.caller import ToolCaller
from repl.api.cua import Cua
from repl.api.expect import expect
from repl.api.waiting import is_waiting
from repl.errors import arguments_as_json

Message = dict[str, Any]


@dataclass
class Cell:
    number: int
    chars_left: int
    """Characters that may still be sent."""
    unsent: int = 0
    actions: set[asyncio.Future[Message]] = field(default_factory=set)
    task_ids: set[int] = field(default_factory=set)
    """The ids of the tasks that called tools. asyncio logs an unretrieved error only once a task is collected,
    which a reference would prevent."""
    unretrieved_error: BaseException | None = None

    @property
    def filename(self) -> str:
        return f"<cell {self.number}>"


class ChannelWriter(io.TextIOWrapper):
    """Replaces stdout and stderr, so that text stays in order with images and with what `cua` prints."""

    def __init__(self, kernel: "Kernel") -> None:
        super().__init__(io.FileIO(1, "w", closefd=False), encoding="utf-8")
        self._kernel = kernel

    def write(self, text: str) -> int:
        self._kernel.write(text)
        return len(text)


class Kernel:
    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        self._sending = threading.Lock()
        self._loop = asyncio.new_event_loop()
        self._quit: asyncio.Future[None] = self._loop.create_future()
        self._latest = Cell(0, 0)
        self._cells: ContextVar[Cell] = ContextVar("cell")  # Tells which cell a late action belongs to.
        self._running: asyncio.Task[None] | None = None
        self._pending: dict[int, asyncio.Future[Message]] = {}
        self._request_ids = itertools.count()
        self._caller = ToolCaller(self._call, self._check_path, self._show, self._warn, self._subscribe)
        self._events: asyncio.Queue[Message] | None = None
        # A real module, so that dataclasses and pickle find what cells define.
        self._module = sys.modules["__main__"] = ModuleType("__main__")
        node_repl = SimpleNamespace(write=print, emit_image=self._emit_image)
        vars(self._module).update(cua=Cua(self._caller), expect=expect, node_repl=node_repl, BridgeError=BridgeError)

    def serve(self) -> None:
        sys.stdout = sys.stderr = ChannelWriter(self)
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._read, daemon=True).start()
        self._loop.set_exception_handler(self._on_loop_error)
        while not self._quit.done():
            # asyncio re-raises these two from any task, including a script's own.
            with contextlib.suppress(KeyboardInterrupt, SystemExit):
                self._loop.run_until_complete(self._quit)

    def _on_loop_error(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """Fails the cell if a task that called tools has raised, and nothing will await it."""
        if self._running and not self._running.done() and id(context.get("future")) in self._latest.task_ids:
            self._latest.unretrieved_error = self._latest.unretrieved_error or context["exception"]
        elif not self._quit.done():  # Logging is gone by the time that the last tasks are collected.
            loop.default_exception_handler(context)

    def _current_cell(self) -> Cell:
        return self._latest if in_background.get() else self._cells.get(self._latest)

    def write(self, text: str) -> None:
        cell = self._current_cell()
        kept = text[: cell.chars_left]
        cell.chars_left -= len(kept)
        cell.unsent += len(text) - len(kept)
        if kept:
            self._send({"type": "text", "cell": cell.number, "text": kept})

    def _send(self, message: Message) -> None:
        self._send_line(json.dumps({**message, "background": in_background.get()}))

    def _send_line(self, line: str) -> None:
        with self._sending:
            self._channel.sendall(line.encode() + b"\n")

    def _read(self) -> None:
        with contextlib.suppress(OSError):
            for line in self._channel.makefile("rb"):
                self._loop.call_soon_threadsafe(self._receive, json.loads(line))
        os._exit(0)

    def _interrupt(self, _signal: int, frame: FrameType | None) -> None:
        in_script = any(each.f_code.co_filename.startswith("<cell ") for each, _ in traceback.walk_stack(frame))
        if in_script and not self._sending.locked():  # The parent signals again if this one is ignored.
            raise KeyboardInterrupt

    def _receive(self, message: Message) -> None:
        match message["type"]:
            case "run":
                self._latest = Cell(message["cell"], message["maxChars"] or sys.maxsize)
                self._running = self._loop.create_task(self._run(self._latest, message["code"], message["path"]))
            case "stop" if self._running:
                self._running.cancel()
            case "quit" if not self._quit.done():
                self._quit.set_result(None)
            case "answer":
                if not (answer := self._pending.pop(message["id"])).done():
                    answer.set_result(message)
            case "event" if self._events:
                self._events.put_nowait(message)
            case "complete":
                value: object = self._module
                for name in message["path"]:
                    value = getattr(value, name, None)
                self._send({"type": "completions", "names": dir(value)})

    async def _run(self, cell: Cell, code: str, path: str | None) -> None:
        self._cells.set(cell)
        if path:
            self._module.__file__ = sys.argv[0] = path
            sys.path.append(str(Path(path).parent))
        error = None
        try:
            value = await self._evaluate(code, cell.filename)
            await self._finish_actions(cell)
            if path:
                self._drop_finished_tasks()
            if cell.unretrieved_error:
                raise cell.unretrieved_error
            if value is not None and not self._caller.take_shown(value):
                self.write(f"{value if isinstance(value, str) else repr(value)}\n")
        except BaseException as raised:
            error = _describe(raised, cell.filename)
        self._send({"type": "done", "cell": cell.number, "unsent": cell.unsent, "error": error})

    async def _evaluate(self, code: str, filename: str) -> object:
        linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
        self._caller.take_shown(None)
        tree = ast.parse(code, filename)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        pieces = [compile(tree, filename, "exec", flags)]
        if isinstance(last, ast.Expr):
            pieces.append(compile(ast.Expression(last.value), filename, "eval", flags))
        value = None
        for piece in pieces:
            value = eval(piece, vars(self._module))
            while inspect.iscoroutine(value):  # Twice when the last expression lacks its `await`.
                value = await value
        return value

    @staticmethod
    async def _finish_actions(cell: Cell) -> None:
        """Actions that the script began in other tasks still belong to it: the cell is not done before they are."""
        await asyncio.sleep(0)
        while cell.actions:
            await asyncio.wait(cell.actions)
            await asyncio.sleep(0)

    def _drop_finished_tasks(self) -> None:
        """asyncio reports an unretrieved error only when its task is collected."""
        names = vars(self._module)
        for name in [name for name, value in names.items() if isinstance(value, asyncio.Task) and value.done()]:
            del names[name]
        gc.collect()

    async def _call(self, tool: str, args: dict[str, Any]) -> Reply:
        reply = await self._request({"tool": tool, "args": args})
        return Reply.from_wire(reply)

    async def _check_path(self, path: str) -> str:
        return str(await self._request({"checkPath": path}))

    @contextlib.asynccontextmanager
    async def _subscribe(self) -> AsyncIterator[AsyncIterator[Event]]:
        queue = self._events = asyncio.Queue()

        async def events() -> AsyncIterator[Event]:
            while "event" in (message := await queue.get()):
                yield message["event"]
            raise BridgeError(*message["error"])

        try:
            await self._request({"subscribe": True})
            yield events()
        finally:
            if self._events is queue:
                self._events = None
                self._send({"type": "unsubscribe"})

    async def _request(self, fields: Message) -> Any:
        cell = self._current_cell()
        cell.task_ids.add(id(asyncio.current_task()))
        request_id = next(self._request_ids)
        request = {
            "type": "request",
            "cell": cell.number,
            "id": request_id,
            "background": in_background.get(),
            **fields,
        }
        self._send_line(arguments_as_json(request, default=os.fspath))
        pending = self._pending[request_id] = self._loop.create_future()
        if not is_waiting.get():
            cell.actions.add(pending)
        try:
            answer = await pending
        finally:
            cell.actions.discard(pending)
        if "error" in answer:
            raise BridgeError(*answer["error"])
        return answer["value"]

    def _show(self, part: dict[str, str]) -> None:
        if part["type"] == "text":
            self.write(part["text"] + "\n")
        else:
            self._send({"type": "image", "cell": self._cells.get(self._latest).number, "data": part["data"]})

    def _warn(self, warning: CallWarning) -> None:
        self._send({"type": "warning", "cell": self._cells.get(self._latest).number, "warning": warning})

    def _emit_image(self, image: object) -> None:
        match image:
            case (bytes() as data) | {"bytes": bytes() as data}:
                self._show({"type": "image", "data": base64.b64encode(data).decode()})
            case str() if image.startswith("data:image/") and ";base64," in image:
                self._show({"type": "image", "data": image.partition(",")[2]})
            case _:
                raise TypeError('emit_image takes bytes, {"bytes": ...} or a base64 data URL')


def _describe(error: BaseException, filename: str) -> Message:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == filename][::-1]
    if isinstance(error, SyntaxError) and error.filename == filename:
        return {"message": f"{type(error).__name__}: {error.msg}", "lines": [error.lineno or 1]}
    if isinstance(error, SystemExit):
        code = error.code if isinstance(error.code, int) else int(error.code is not None)
        return {"message": f"the script called exit({error.code!r}).", "lines": lines, "exitCode": code}
    message = str(error) if isinstance(error, BridgeError) else "".join(traceback.format_exception_only(error))
    return {"message": message.strip(), "lines": lines}


def main() -> None:
    address = json.load(sys.stdin)
    channel = socket.create_connection(("127.0.0.1", address["port"]))
    channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    channel.sendall(address["key"].encode() + b"\n")
    sys.path.append(str(Path.cwd()))  # Last, so that a stray file there cannot replace a library.
    Kernel(channel).serve()
