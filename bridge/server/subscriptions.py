"""Passes the events of a session's tabs on to the clients that listen for them."""

from collections.abc import Iterator
from contextlib import contextmanager

from bridge.protocol.events import ExtensionEvent
from bridge.protocol.subscription import Subscription


class Subscriptions:
    def __init__(self) -> None:
        self._session_keys: dict[Subscription, str] = {}

    @contextmanager
    def subscribe(self, session_key: str) -> Iterator[Subscription]:
        subscription = Subscription()
        self._session_keys[subscription] = session_key
        try:
            yield subscription
        finally:
            del self._session_keys[subscription]

    def publish(self, event: ExtensionEvent) -> None:
        for subscription, session_key in self._session_keys.items():
            if session_key == event["session"]:
                subscription.put(event)

    def has_any(self, session_key: str) -> bool:
        return session_key in self._session_keys.values()

    def close(self) -> None:
        for subscription in self._session_keys:
            subscription.close()
