"""Stand-ins for the functions that a JavaScript cell passes as callbacks. The functions stay in the kernel."""

import asyncio
import itertools
import weakref
from collections.abc import Awaitable, Callable
from typing import Any

from bridge.shared.errors import BridgeError

Message = dict[str, Any]


class JsFunction:
    def __init__(self, identity: int, call: Callable[[list[object]], Awaitable[Any]]) -> None:
        self._identity = identity
        self._call = call

    def __call__(self, *arguments: object) -> Awaitable[Any]:
        return self._call(list(arguments))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, JsFunction) and other._identity == self._identity

    def __hash__(self) -> int:
        return self._identity


class JsFunctions:
    def __init__(self, send: Callable[[Message], None], encode: Callable[[Any], Any]) -> None:
        self._send = send
        self._encode = encode
        self._call_ids = itertools.count()
        self._pending: dict[int, asyncio.Future[Message]] = {}
        self._unused: list[int] = []
        self._ended = False

    def stand_in(self, number: int, identity: int) -> JsFunction:
        """`number` is new each time that a function is passed; `identity` is the same for the same function."""
        function = JsFunction(identity, lambda arguments: self._call(number, arguments))
        weakref.finalize(function, self._unused.append, number)
        return function

    def take_unused(self) -> list[int]:
        """The numbers that the kernel may forget."""
        return [self._unused.pop() for _ in range(len(self._unused))]

    def on_returned(self, message: Message) -> None:
        if (pending := self._pending.pop(message["id"], None)) and not pending.done():
            pending.set_result(message)

    def end(self) -> None:
        """The kernel has ended, so every call fails."""
        self._ended = True
        for call_id in list(self._pending):
            self.on_returned({"id": call_id, "error": "its kernel has ended"})

    def _call(self, number: int, arguments: list[object]) -> Awaitable[Any]:
        """Sends at once, so that functions are called in order."""
        call_id = next(self._call_ids)
        returned = self._pending[call_id] = asyncio.get_running_loop().create_future()
        if self._ended:
            self.end()
        else:
            self._send({"type": "callBack", "id": call_id, "function": number, "arguments": self._encode(arguments)})

        async def result() -> Any:
            message = await returned
            if "error" in message:
                raise BridgeError("script_error", message["error"])
            return message["value"]

        return result()
