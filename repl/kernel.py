"""One language's kernel, as its client sees it: runs a cell at a time and serves that cell's requests."""

import asyncio
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from bridge.protocol.events import Event
from bridge.shared.errors import BridgeError
from bridge.shared.reply import CallWarning, Reply
from repl.api.callbacks import ANSWERING_TOOLS, in_background, run_in_background
from repl.api.caller import Call, CheckPath, ToolCaller
from repl.api.event_feed import Subscribe
from repl.errors import arguments_as_json, as_internal
from repl.output import Output
from repl.process import KernelProcess, Message
from repl.remote import RemoteObjects
from repl.rewrite import rewrite
from repl.warning_printer import WarningPrinter

Language = Literal["javascript", "python"]

MAX_ERROR_CHARS = 4000
MAX_CALLS_AT_ONCE = 16
MAX_MESSAGES_BETWEEN_CELLS = 200
QUIT_SECONDS = 3
# A script that fails with one of these keeps the code. Any other error is reported as a `script_error`.
_KEPT_CODES = ("timeout: ", "script_error: ", "internal: ")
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
    output: WarningPrinter
    deadline: float | None
    done: asyncio.Future[Message]
    requests: set[asyncio.Task[Any]] = field(default_factory=set)
    stopped: bool = False

    def stop_requests(self) -> None:
        self.stopped = True
        for request in self.requests:
            request.cancel()


class Kernel:
    def __init__(
        self, language: Language, command: list[str], call: Call, check_path: CheckPath, subscribe: Subscribe | None
    ) -> None:
        self._language = language
        self._call_tool = call
        self._call_slots = asyncio.Semaphore(MAX_CALLS_AT_ONCE)
        self._cell: _Cell | None = None
        self._cells_run = 0
        self._refused = 0
        self._startup_output = ""
        self._internal_error: BridgeError | None = None
        self._completions: asyncio.Queue[list[str]] = asyncio.Queue()
        self._caller = ToolCaller(self._call, check_path, self._show, self._warn, subscribe)
        self._route_waits: set[asyncio.Task[Any]] = set()
        self._between_cells: list[Message] = []
        self._unkept_between_cells = 0
        self.process = KernelProcess(command, self._on_message)
        self.process.ended.add_done_callback(lambda _: self._on_ended())
        self._objects = RemoteObjects(self._caller, self.process.send)
        self.loss_reported = False
        if language == "javascript":
            self.process.send({"type": "api", **self._objects.description()})
            self._caller.on_url = lambda tab, url: self.process.send({"type": "url", "tab": tab, "url": url})

    async def run(self, code: str, output: Output, timeout_ms: float | None, path: Path | None) -> Failure | None:
        # Starting the process does not count against the cell's timeout.
        if not self.process.connected.is_set():
            connected = asyncio.create_task(self.process.connected.wait())
            try:
                await asyncio.wait([connected, self.process.ended], return_when=asyncio.FIRST_COMPLETED)
            finally:
                connected.cancel()
        if self._refused:
            output.write(f"note: {self._refused} actions came after their cell had ended, and were refused.\n")
            self._refused = 0
        with WarningPrinter(output) as printer:
            return await self._run_cell(code, printer, timeout_ms, path)

    async def _run_cell(
        self, code: str, output: WarningPrinter, timeout_ms: float | None, path: Path | None
    ) -> Failure | None:
        self._cells_run += 1
        seconds = None if timeout_ms is None else timeout_ms / 1000
        deadline = None if seconds is None else time.monotonic() + seconds
        done = asyncio.get_running_loop().create_future()
        source = rewrite(code) if self._language == "javascript" else {"code": code}
        cell = self._cell = _Cell(self._cells_run, code.split("\n"), output, deadline, done)
        self._print_what_handlers_printed(cell)
        settings = {"cell": cell.number, "maxChars": output.max_chars, "path": path and str(path)}
        self.process.send({"type": "run", **settings, **source})
        if not await self._finishes(cell, seconds):
            await self.stop_and_wait()
            advice = "Pass a larger timeoutMs, or do less in one call."
            summary = f"timeout: the script ran past {timeout_ms:.0f} ms and was stopped. {advice}"
            return self._failure(cell, summary)
        if cell.requests and done.done() and not done.result().get("error"):
            output.write("note: a wait was not awaited, and ended with the cell.\n")
        cell.stop_requests()
        if path:
            # After an error, do not wait for ever for threads that the file started.
            error = done.result().get("error") if done.done() else None
            await self.process.quit(QUIT_SECONDS if error and "exitCode" not in error else None)
            self.process.end("was ended after its file")
        self._cell = None
        if not done.done():
            return self._failure(cell, self._why_ended())
        if error := done.result().get("error"):
            message = error["message"][:MAX_ERROR_CHARS]
            if message.startswith("SyntaxError") and error["lines"] == [len(cell.lines) + 1]:
                # The error is in the line that closes the cell's wrapper function, so the cell itself ended early.
                message, error["lines"] = "SyntaxError: Unexpected end of input", [len(cell.lines)]
            return self._failure(cell, message if message.startswith(_KEPT_CODES) else f"script_error: {message}")
        return None

    def _print_what_handlers_printed(self, cell: _Cell) -> None:
        while self._between_cells:
            self._receive(self._between_cells.pop(0))
        if count := self._unkept_between_cells:
            cell.output.write(f"note: {count} more things that handlers printed between cells are left out.\n")
            self._unkept_between_cells = 0

    def _on_ended(self) -> None:
        self._end_routes()
        self._objects.functions.end()
        self._caller.events.close()

    def _end_routes(self) -> None:
        """The browser lets go of the requests that it holds for a script once the wait for them is cancelled."""
        for wait in self._route_waits:
            wait.cancel()

    def stop(self) -> None:
        """From now on the running cell's actions are refused."""
        if self._cell and not self._cell.stopped:
            self._cell.stop_requests()
            self._end_routes()
            self.process.send({"type": "stop", "cell": self._cell.number})

    async def close(self) -> None:
        try:
            if self._cell is None and self.process.connected.is_set():
                await self.process.quit(QUIT_SECONDS)
        finally:
            self.stop()
            self.process.end("was reset")
        await asyncio.wait([self.process.ended])

    async def stop_and_wait(self) -> None:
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

    def _why_ended(self) -> str:
        reason = f"the kernel {self.process.ended.result()}"
        if self.process.exit_code is not None and not self.process.connected.is_set():
            # No code of the script has run yet.
            return str(as_internal(ChildProcessError(f"{reason} while starting:\n{self._startup_output}")))
        return str(self._internal_error or f"script_error: {reason}.")

    def _failure(self, cell: _Cell, summary: str) -> Failure:
        lines = [summary]
        error = (cell.done.result().get("error") if cell.done.done() else None) or {}
        for number in list(dict.fromkeys(error.get("lines", [])))[:5]:
            if 0 < number <= len(cell.lines):
                lines.append(f"at line {number}: {cell.lines[number - 1].strip()[:200]}")
        self.loss_reported = not self.process.alive
        exit_code = error.get("exitCode") if error else self.process.exit_code
        return Failure("\n".join(lines), _KEPT if self.process.alive else _LOST, exit_code)

    def _on_message(self, message: Message) -> None:
        try:
            self._receive(message)
        except BrokenPipeError:  # The reader of a terminal's output has gone, as with `| head`.
            raise
        except Exception as error:  # The message is lost, so the cell might never end.
            self._internal_error = as_internal(error)
            self.process.end("was ended after an internal error")

    def _receive(self, message: Message) -> None:
        cell = self._cell
        kind = message["type"]
        if kind == "completions":
            self._completions.put_nowait(message["names"])
        elif kind == "release":
            self._objects.release(message["handles"])
        elif kind == "returned":
            self._objects.functions.on_returned(message)
        elif kind == "unsubscribe":
            self._caller.events.remove(self._forward_event)
        elif message.get("background"):
            self._receive_from_handler(message)
        elif kind == "text" and not self.process.connected.is_set():
            self._startup_output = (self._startup_output + message["text"])[-MAX_ERROR_CHARS:]
        elif kind == "request" and (cell is None or cell.stopped or message["cell"] != cell.number):
            refusal = BridgeError("timeout", "this action's cell has ended, so it was not done. Await every action.")
            self._refused += 1
            # Delayed, or a loop that catches the refusal would spin.
            asyncio.get_running_loop().call_later(0.05, self._answer_error, message, refusal)
        elif cell is None or message.get("cell", cell.number) != cell.number:
            return
        elif kind == "request":
            request = asyncio.create_task(self._serve(message))
            cell.requests.add(request)
            request.add_done_callback(cell.requests.discard)
        elif kind == "text":
            cell.output.write(message["text"])
        elif kind == "warning":
            cell.output.warn(message["warning"])
        elif kind == "image":
            cell.output.image(message["data"])
        elif kind == "done" and not cell.done.done():
            cell.output.write("", message["unsent"])
            cell.done.set_result(message)

    def _receive_from_handler(self, message: Message) -> None:
        if message["type"] == "request":
            run_in_background(self._serve(message))
        elif self._cell:
            self._receive({**message, "background": False, "cell": self._cell.number})
        elif len(self._between_cells) < MAX_MESSAGES_BETWEEN_CELLS:
            self._between_cells.append(message)
        else:
            self._unkept_between_cells += 1

    def _forward_event(self, event: Event | BridgeError) -> None:
        fields = {"error": [event.code, event.message]} if isinstance(event, BridgeError) else {"event": event}
        self.process.send({"type": "event", **fields})

    async def _serve(self, request: Message) -> None:
        try:
            if self._language == "javascript":
                answer = await self._objects.invoke(request)
            elif "subscribe" in request:
                await self._caller.events.add(self._forward_event)
                answer = {"value": None}
            elif "checkPath" in request:
                answer = {"value": await self._caller.check_path(request["checkPath"])}
            else:
                answer = {"value": (await self._call(request["tool"], request["args"])).to_wire()}
            self.process.send({"type": "answer", "id": request["id"], **answer})
        except BridgeError as error:
            self._answer_error(request, error)
        except asyncio.CancelledError:
            self._answer_error(request, BridgeError("timeout", "the cell ended during this call. Await every action."))
            raise
        except Exception as error:  # Without an answer the script would wait for ever.
            self._answer_error(request, as_internal(error))

    def _answer_error(self, request: Message, error: BridgeError) -> None:
        self.process.send({"type": "answer", "id": request["id"], "error": [error.code, error.message]})

    async def _call(self, tool: str, args: dict[str, Any]) -> Reply:
        if tool in ("run", "reset"):
            raise BridgeError("invalid_argument", f"a script cannot call {tool}. Call it as a tool.")
        arguments_as_json(args)  # From JavaScript they may hold a locator or a regular expression.
        if in_background.get():
            if tool == "take_requests" and (wait := asyncio.current_task()):
                self._route_waits = {wait, *(other for other in self._route_waits if not other.done())}
            if tool in ANSWERING_TOOLS:
                # It takes no slot, since the calls that hold them may all be waiting for this answer.
                return await self._call_tool(tool, args)
            return await self._call_in_running_cell(tool, args)
        return await self._call_in_slot(tool, args)

    async def _call_in_running_cell(self, tool: str, args: dict[str, Any]) -> Reply:
        cell = self._cell
        if cell and not cell.stopped:
            call = asyncio.create_task(self._call_in_slot(tool, args))
            cell.requests.add(call)
            call.add_done_callback(cell.requests.discard)
            await asyncio.wait([call])
            if call.cancelled():
                raise BridgeError("timeout", "the cell ended during a handler's call. Keep it running for longer.")
            return call.result()
        await asyncio.sleep(0.05)  # Or a loop that catches the refusal would spin.
        raise BridgeError("timeout", f"no cell is running, so a handler's `{tool}` was not done. Keep one running.")

    async def _call_in_slot(self, tool: str, args: dict[str, Any]) -> Reply:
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

    def _warn(self, warning: CallWarning) -> None:
        self._receive({"type": "warning", "warning": warning, "background": in_background.get()})
