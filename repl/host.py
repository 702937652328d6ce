"""A session's scripts: one kernel for each language, started when first needed and again after it has ended."""

import asyncio
import time
from collections import defaultdict
from pathlib import Path

from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply, text_part
from repl.api.caller import Call, CheckPath
from repl.api.event_feed import Subscribe
from repl.errors import unexpected_errors_as_internal
from repl.kernel import Failure, Kernel, Language
from repl.output import CappedOutput, Output
from repl.process import node_command, python_command

__all__ = ["Language", "Scripts"]

MAX_CODE_CHARS = 1_000_000


class Scripts:
    def __init__(
        self, call: Call, check_path: CheckPath, node: str | Path | None = None, subscribe: Subscribe | None = None
    ) -> None:
        self._subscribe = subscribe
        self._call = call
        self._check_path = check_path
        self._node = str(node) if node else None
        self._kernels: dict[Language, Kernel] = {}
        self._locks: defaultdict[Language, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._stopping: set[asyncio.Task[None]] = set()

    async def run(self, code: str, language: Language, timeout_ms: float) -> Reply:
        """Runs a cell. Cancelling the task cancels the cell."""
        output = CappedOutput()
        try:
            failure = await self.execute(code, language, output, timeout_ms)
        except BridgeError as error:
            return Reply.of_error(error)
        parts = output.parts()
        if failure:
            text = f"{failure.text}\n{failure.variables}" + (" Output so far:" if parts else "")
            return Reply([text_part(text), *parts], is_error=True)
        return Reply(parts or [text_part("(no output)")])

    async def execute(
        self, code: str, language: Language, output: Output, timeout_ms: float | None = None, path: Path | None = None
    ) -> Failure | None:
        """Like `run`, with output delivered as it comes. The code of a `path` is its kernel's last cell."""
        if len(code) > MAX_CODE_CHARS:
            raise BridgeError("too_large", f"the code is over {MAX_CODE_CHARS} characters. Read data from a file.")
        lock, queued_at = self._locks[language], time.monotonic()
        try:
            async with asyncio.timeout(timeout_ms and timeout_ms / 1000):
                await lock.acquire()
        except TimeoutError:
            raise BridgeError("busy", "an earlier script is still running, so this one did not. Try again.") from None
        if timeout_ms:
            timeout_ms = max(1, timeout_ms - int((time.monotonic() - queued_at) * 1000))
        kernel = None
        try:
            with unexpected_errors_as_internal():
                kernel = await self._kernel(language, output)
                failure = await kernel.run(code, output, timeout_ms, path)
        except BaseException:
            # A cancelled caller cannot wait, so a task releases the lock once this cell has ended.
            if kernel:
                kernel.stop()
            stopping = asyncio.create_task(kernel.stop_and_wait() if kernel else asyncio.sleep(0))
            self._stopping.add(stopping)
            stopping.add_done_callback(self._stopping.discard)
            stopping.add_done_callback(lambda _: lock.release())
            raise
        lock.release()
        return failure

    async def complete(self, language: Language, path: list[str]) -> list[str]:
        kernel = self._kernels.get(language)
        return await kernel.complete(path) if kernel and kernel.process.alive else []

    async def reset(self) -> Reply:
        await self.close()
        return Reply.of_text("Script variables are cleared. Tabs remain.")

    async def close(self) -> None:
        kernels, self._kernels = list(self._kernels.values()), {}
        await asyncio.gather(*(kernel.close() for kernel in kernels))

    async def _kernel(self, language: Language, output: Output) -> Kernel:
        if previous := self._kernels.get(language):
            if previous.process.alive:
                return previous
            reason = await asyncio.shield(previous.process.ended)
            if not previous.loss_reported:
                output.write(f"note: the previous kernel {reason}. Variables were lost; tabs remain.\n")
        command = await node_command(self._node) if language == "javascript" else python_command()
        kernel = self._kernels[language] = Kernel(language, command, self._call, self._check_path, self._subscribe)
        return kernel
