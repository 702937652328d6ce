"""What a client and the bridge exchange over `/v1/session/socket`.

A client's message is binary: a `ClientMessage` as one line of JSON, and then, for a call, its arguments. So the bridge
can answer a call whose arguments it cannot parse. The bridge's messages are `BridgeMessage`s in JSON.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from bridge.protocol.events import Event


class ClientMessage(TypedDict):
    """The client chooses the `id` of a `call` or a `listen`; `cancel` ends the one with that id."""

    id: int
    kind: Literal["call", "listen", "cancel"]
    tool: NotRequired[str]


class BridgeMessage(TypedDict):
    """A call gets one with `reply`. A `listen` gets one with neither field once it holds, and then one an event."""

    id: int
    reply: NotRequired[dict[str, Any]]
    event: NotRequired[Event]
