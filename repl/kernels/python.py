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
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any

from bridge.errors import BridgeError
from bridge.reply import Reply
from repl.api.cua import Cua
from repl.api.link import Link
from repl.api.waiting import is_waiting

Message = dict[str, Any]


@dataclass
class Cell:
    number: int
    room: int
    """Characters that may still be sent."""
    unsent: int = 0
    actions: set[asyncio.Future[Message]] = field(default_factory=set)
    callers: set[int] = field(default_factory=set)
    """The ids of the tasks that called tools. A reference would keep asyncio from telling of a lost error."""
    lost_error: BaseException | None = None

    @property
    def filename(self) -> str:
        return f"<cell {self.number}>"


class Printer(io.TextIOWrapper):
    """Stands in for stdout and stderr, so that text stays in order with images and observations."""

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
        self._awaited: dict[int, asyncio.Future[Message]] = {}
        self._request_ids = itertools.count()
        self._link = Link(self._call, self._show)
        # A real module, so that dataclasses and pickle find what cells define.
        self._module = sys.modules["__main__"] = ModuleType("__main__")
        node_repl = SimpleNamespace(write=print, emit_image=self._emit_image)
        vars(self._module).update(cua=Cua(self._link), node_repl=node_repl, BridgeError=BridgeError)

    def serve(self) -> None:
        sys.stdout = sys.stderr = Printer(self)
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._read, daemon=True).start()
        self._loop.set_exception_handler(self._note_lost_error)
        while not self._quit.done():
            # asyncio lets these two out of a script's own task.
            with contextlib.suppress(KeyboardInterrupt, SystemExit):
                self._loop.run_until_complete(self._quit)

    def _note_lost_error(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """A task that acted has failed and nobody will await it, so its cell must not pass for done."""
        if self._running and not self._running.done() and id(context.get("future")) in self._latest.callers:
            self._latest.lost_error = self._latest.lost_error or context["exception"]
        elif not self._quit.done():  # Logging is gone by the time that the last tasks are collected.
            loop.default_exception_handler(context)

    def write(self, text: str) -> None:
        cell = self._cells.get(self._latest)
        kept = text[: cell.room]
        cell.room -= len(kept)
        cell.unsent += len(text) - len(kept)
        if kept:
            self._send({"type": "text", "cell": cell.number, "text": kept})

    def _send(self, message: Message) -> None:
        line = json.dumps(message, default=os.fspath).encode() + b"\n"
        with self._sending:
            self._channel.sendall(line)

    def _read(self) -> None:
        with contextlib.suppress(OSError):
            for line in self._channel.makefile("rb"):
                self._loop.call_soon_threadsafe(self._receive, json.loads(line))
        os._exit(0)

    def _interrupt(self, _signal: int, frame: FrameType | None) -> None:
        in_script = any(each.f_code.co_filename.startswith("<cell ") for each, _ in traceback.walk_stack(frame))
        if in_script and not self._sending.locked():  # The parent signals again if this one is let pass.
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
                if not (answer := self._awaited.pop(message["id"])).done():
                    answer.set_result(message)
            case "complete":
                holder: object = self._module
                for name in message["path"]:
                    holder = getattr(holder, name, None)
                self._send({"type": "completions", "names": dir(holder)})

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
            if cell.lost_error:
                raise cell.lost_error
            if value is not None and not self._link.take_shown(value):
                self.write(f"{value if isinstance(value, str) else repr(value)}\n")
        except BaseException as raised:
            error = _describe(raised, cell.filename)
        self._send({"type": "done", "cell": cell.number, "unsent": cell.unsent, "error": error})

    async def _evaluate(self, code: str, filename: str) -> object:
        linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
        self._link.take_shown(None)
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
        """asyncio tells of an error that nobody asked for only as its task is collected."""
        names = vars(self._module)
        for name in [name for name, value in names.items() if isinstance(value, asyncio.Task) and value.done()]:
            del names[name]
        gc.collect()

    async def _call(self, tool: str, args: dict[str, Any]) -> Reply:
        cell = self._cells.get(self._latest)
        cell.callers.add(id(asyncio.current_task()))
        request_id = next(self._request_ids)
        self._send({"type": "request", "cell": cell.number, "id": request_id, "tool": tool, "args": args})
        pending = self._awaited[request_id] = self._loop.create_future()
        if not is_waiting.get():
            cell.actions.add(pending)
        try:
            answer = await pending
        finally:
            cell.actions.discard(pending)
        if "error" in answer:
            raise BridgeError(*answer["error"])
        return Reply(answer["value"]["content"], answer["value"]["isError"])

    def _show(self, part: dict[str, str]) -> None:
        if part["type"] == "text":
            self.write(part["text"] + "\n")
        else:
            self._send({"type": "image", "cell": self._cells.get(self._latest).number, "data": part["data"]})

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
