"""A session's scripts: one kernel for each language, started when first needed and again after it has ended."""

import asyncio
import time
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from bridge.errors import BridgeError
from bridge.reply import Reply, text_part
from repl.output import CappedOutput, Output

if TYPE_CHECKING:
    from repl.api.link import Call
    from repl.kernel import Failure, Kernel

Language = Literal["javascript", "python"]

MAX_CODE_CHARS = 1_000_000


class Scripts:
    def __init__(self, call: "Call", node: str | Path | None = None) -> None:
        self._call = call
        self._node = str(node) if node else None
        self._kernels: dict[Language, Kernel] = {}
        self._turns: defaultdict[Language, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._settling: set[asyncio.Task[None]] = set()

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
    ) -> "Failure | None":
        """Like `run`, with output delivered as it comes. The code of a `path` is its kernel's last cell."""
        if len(code) > MAX_CODE_CHARS:
            raise BridgeError("too_large", f"the code is over {MAX_CODE_CHARS} characters. Read data from a file.")
        turn, queued_at = self._turns[language], time.monotonic()
        try:
            async with asyncio.timeout(timeout_ms and timeout_ms / 1000):
                await turn.acquire()
        except TimeoutError:
            raise BridgeError("busy", "an earlier script is still running, so this one did not. Try again.") from None
        if timeout_ms:
            timeout_ms = max(1, timeout_ms - int((time.monotonic() - queued_at) * 1000))
        kernel = None
        try:
            kernel = await self._kernel(language, output)
            failure = await kernel.run(code, output, timeout_ms, path)
        except BaseException:
            # A cancelled caller cannot wait, so the next cell's turn comes when this one has really ended.
            if kernel:
                kernel.stop()
            settling = asyncio.create_task(kernel.settle() if kernel else asyncio.sleep(0))
            self._settling.add(settling)
            settling.add_done_callback(self._settling.discard)
            settling.add_done_callback(lambda _: turn.release())
            raise
        turn.release()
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

    async def _kernel(self, language: Language, output: Output) -> "Kernel":
        # Imported here so that a client that runs no script never pays for the parser.
        from repl.kernel import Kernel
        from repl.process import node_command, python_command

        if previous := self._kernels.get(language):
            if previous.process.alive:
                return previous
            cause = await asyncio.shield(previous.process.ended)
            if not previous.loss_reported:
                output.write(f"note: the previous kernel {cause}. Variables were lost; tabs remain.\n")
        command = await node_command(self._node) if language == "javascript" else python_command()
        kernel = self._kernels[language] = Kernel(language, command, self._call)
        return kernel
