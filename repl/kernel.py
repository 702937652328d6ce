"""One language's kernel, as its client sees it: runs a cell at a time and serves that cell's requests."""

import asyncio
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bridge.errors import BridgeError
from bridge.reply import Reply
from repl.api.link import Call, Link
from repl.host import Language
from repl.output import Output
from repl.process import KernelProcess, Message
from repl.remote import RemoteObjects
from repl.rewrite import rewrite

MAX_ERROR_CHARS = 4000
MAX_CALLS_AT_ONCE = 16
QUIT_SECONDS = 3
_HEADLINES = ("timeout: ", "script_error: ")
_KEPT = "Variables are kept."
_LOST = "Variables were lost; tabs remain."


@dataclass
class Failure:
    text: str
    variables: str
    """Says whether they were lost."""
    exit_code: int | None
    """What the script passed to exit, if that is how it ended."""


@dataclass
class _Cell:
    number: int
    lines: list[str]
    output: Output
    deadline: float | None
    done: asyncio.Future[Message]
    requests: set[asyncio.Task[None]] = field(default_factory=set)
    stopped: bool = False

    def stop_requests(self) -> None:
        self.stopped = True
        for request in self.requests:
            request.cancel()


class Kernel:
    def __init__(self, language: Language, command: list[str], call: Call) -> None:
        self._language = language
        self._call_tool = call
        self._call_slots = asyncio.Semaphore(MAX_CALLS_AT_ONCE)
        self._cell: _Cell | None = None
        self._cells_run = 0
        self._refused = 0
        self._completions: asyncio.Queue[list[str]] = asyncio.Queue()
        self._link = Link(self._call, self._show)
        self._objects = RemoteObjects(self._link)
        self.process = KernelProcess(command, self._receive)
        self.loss_reported = False
        if language == "javascript":
            self.process.send({"type": "api", **self._objects.description()})

    async def run(self, code: str, output: Output, timeout_ms: float | None, path: Path | None) -> Failure | None:
        # Starting the process is not the cell's time.
        if not self.process.connected.is_set():
            connected = asyncio.create_task(self.process.connected.wait())
            try:
                await asyncio.wait([connected, self.process.ended], return_when=asyncio.FIRST_COMPLETED)
            finally:
                connected.cancel()
        if self._refused:
            output.write(f"note: {self._refused} actions came after their cell had ended, and were refused.\n")
            self._refused = 0
        self._cells_run += 1
        seconds = None if timeout_ms is None else timeout_ms / 1000
        deadline = None if seconds is None else time.monotonic() + seconds
        done = asyncio.get_running_loop().create_future()
        source = rewrite(code) if self._language == "javascript" else {"code": code}
        cell = self._cell = _Cell(self._cells_run, code.split("\n"), output, deadline, done)
        settings = {"cell": cell.number, "maxChars": output.max_chars, "path": path and str(path)}
        self.process.send({"type": "run", **settings, **source})
        if not await self._finishes(cell, seconds):
            await self.settle()
            advice = "Pass a larger timeoutMs, or do less in one call."
            headline = f"timeout: the script ran past {timeout_ms:.0f} ms and was stopped. {advice}"
            return self._failure(cell, headline)
        if cell.requests and done.done() and not done.result().get("error"):
            output.write("note: a wait was not awaited, and ended with the cell.\n")
        cell.stop_requests()
        if path:
            # A failed file's threads must not keep its error from being told.
            error = done.result().get("error") if done.done() else None
            await self.process.quit(QUIT_SECONDS if error and "exitCode" not in error else None)
            self.process.end("was ended after its file")
        self._cell = None
        if not done.done():
            return self._failure(cell, f"script_error: the kernel {self.process.ended.result()}.")
        if error := done.result().get("error"):
            message = error["message"][:MAX_ERROR_CHARS]
            if message.startswith("SyntaxError") and error["lines"] == [len(cell.lines) + 1]:
                # Node stumbled over the end of what the cell is wrapped in.
                message, error["lines"] = "SyntaxError: Unexpected end of input", [len(cell.lines)]
            return self._failure(cell, message if message.startswith(_HEADLINES) else f"script_error: {message}")
        return None

    def stop(self) -> None:
        """From now on the running cell's actions are refused."""
        if self._cell and not self._cell.stopped:
            self._cell.stop_requests()
            self.process.send({"type": "stop", "cell": self._cell.number})

    async def close(self) -> None:
        try:
            if self._cell is None and self.process.connected.is_set():
                await self.process.quit(QUIT_SECONDS)
        finally:
            self.stop()
            self.process.end("was reset")
        await asyncio.wait([self.process.ended])

    async def settle(self) -> None:
        """Ends the running cell: asks, then interrupts, then kills."""
        self.stop()
        if cell := self._cell:
            for _ in range(5):
                if await self._finishes(cell, 0.2):
                    break
                self.process.interrupt()
            else:
                self.process.end("would not stop and was killed")
                await asyncio.wait([self.process.ended])
            self._cell = None

    async def complete(self, path: list[str]) -> list[str]:
        """The attribute names of the variable at `path`; the variables themselves for an empty one."""
        self._completions = asyncio.Queue()
        self.process.send({"type": "complete", "path": path})
        try:
            return await asyncio.wait_for(self._completions.get(), 2)
        except TimeoutError:
            return []

    async def _finishes(self, cell: _Cell, seconds: float | None) -> bool:
        ends: list[asyncio.Future[Any]] = [cell.done, self.process.ended]
        finished, _ = await asyncio.wait(ends, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        return bool(finished)

    def _failure(self, cell: _Cell, headline: str) -> Failure:
        lines = [headline]
        error = (cell.done.result().get("error") if cell.done.done() else None) or {}
        for number in list(dict.fromkeys(error.get("lines", [])))[:5]:
            if 0 < number <= len(cell.lines):
                lines.append(f"at line {number}: {cell.lines[number - 1].strip()[:200]}")
        self.loss_reported = not self.process.alive
        exit_code = error.get("exitCode") if error else self.process.exit_code
        return Failure("\n".join(lines), _KEPT if self.process.alive else _LOST, exit_code)

    def _receive(self, message: Message) -> None:
        cell = self._cell
        kind = message["type"]
        if kind == "completions":
            self._completions.put_nowait(message["names"])
        elif kind == "request" and (cell is None or cell.stopped or message["cell"] != cell.number):
            refusal = BridgeError("timeout", "this action's cell has ended, so it was not done. Await every action.")
            self._refused += 1
            # Not at once, or a loop that catches the refusal would spin.
            asyncio.get_running_loop().call_later(0.05, self._answer_error, message, refusal)
        elif cell is None or message.get("cell", cell.number) != cell.number:
            return
        elif kind == "request":
            request = asyncio.create_task(self._serve(message))
            cell.requests.add(request)
            request.add_done_callback(cell.requests.discard)
        elif kind == "text":
            cell.output.write(message["text"])
        elif kind == "image":
            cell.output.image(message["data"])
        elif kind == "done" and not cell.done.done():
            cell.output.write("", message["unsent"])
            cell.done.set_result(message)

    async def _serve(self, request: Message) -> None:
        try:
            if self._language == "python":
                answer: Message = {"value": (await self._call(request["tool"], request["args"])).to_wire()}
            else:
                answer = await self._objects.invoke(request)
            self.process.send({"type": "answer", "id": request["id"], **answer})
        except BridgeError as error:
            self._answer_error(request, error)
        except asyncio.CancelledError:
            self._answer_error(request, BridgeError("timeout", "the cell ended during this call. Await every action."))
            raise
        except Exception as error:  # The script must hear of it, or it would wait for ever.
            self._answer_error(request, BridgeError("script_error", f"{type(error).__name__}: {error}"))

    def _answer_error(self, request: Message, error: BridgeError) -> None:
        self.process.send({"type": "answer", "id": request["id"], "error": [error.code, error.message]})

    async def _call(self, tool: str, args: dict[str, Any]) -> Reply:
        if tool in ("run", "reset"):
            raise BridgeError("invalid_argument", f"a script cannot call {tool}. Call it as a tool.")
        async with self._call_slots:
            if self._cell and self._cell.deadline is not None:
                left = max(1, int((self._cell.deadline - time.monotonic()) * 1000))
                asked = args.get("timeoutMs")
                if asked is None:
                    args = {**args, "deadlineMs": left}
                elif isinstance(asked, int | float):
                    args = {**args, "timeoutMs": min(asked, left)}
            return await self._call_tool(tool, args)

    def _show(self, part: dict[str, str]) -> None:
        self._receive({**part, "text": part["text"] + "\n"} if part["type"] == "text" else part)
