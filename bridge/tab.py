"""A tool's handle on one tab: sends commands, and gathers what the result must say."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bridge.errors import BridgeError, result_of
from bridge.notices import notice_line, tab_line
from bridge.reply import Reply

if TYPE_CHECKING:
    from bridge.browser import Browser
    from bridge.call import Call


class Tab:
    def __init__(self, call: Call, browser: Browser, tab_id: int) -> None:
        self.call, self.browser, self.id = call, browser, tab_id
        self.session = call.session
        self.title = self.url = ""
        # Acting leases a user's tab. A tool that only sometimes acts may clear this.
        self.acts = not call.tool.read_only
        self.becomes_current = True
        # A command has got as far as the tab, and so may have run.
        self.entered = False
        # What happened in the tab since its last result: navigations, dialogs, new tabs, downloads.
        self.notices: list[dict[str, Any]] = []

    async def send(self, command: str, args: dict[str, Any] | None = None, *, timeout: float | None = None) -> Any:
        """Run a background command on this tab."""
        # A JSON or quiet result has no room for notices, so they stay for the next one that has.
        bare = self.call.tool.json or getattr(self.call.args, "quiet", False)
        envelope = {"tabId": self.id, "acts": self.acts, "bare": bare}
        answer = await self.call.request(self.browser, command, args or {}, timeout, **envelope)
        if seen := answer.get("tab"):
            self.title, self.url = seen["title"], seen["url"]
        self.notices += answer.get("notices", ())
        self.entered |= "admitted" in answer
        if answer.get("admitted") and self.becomes_current:
            self.call.hub.sessions.make_current(self.session, self.browser.id, self.browser.profile.run, self.id)
        return result_of(answer)

    async def page(
        self,
        operation: str,
        args: dict[str, Any] | None = None,
        *,
        frame_id: int | None = None,
        target: dict[str, Any] | None = None,
        timeout: float | None = None,
        refs: bool = True,
    ) -> Any:
        """Run a content operation that only reads, in one frame.

        With a `target`, the operation runs in the target's frame and gets `args.target`; its result, an object,
        gains `frameId`. Operations that hand out refs must run one at a time; pass `refs=False` for the others.
        """
        command = {"operation": operation, "args": args or {}, "frameId": frame_id, "target": target, "refs": refs}
        return await self.send("page", command, timeout=timeout)

    def require(self, capability: str, remedy: str) -> None:
        if capability not in self.browser.profile.capabilities:
            raise BridgeError("unsupported", f"{self.browser.profile.family} has no {capability} capability. {remedy}")

    def forget(self) -> None:
        self.call.hub.sessions.forget_tab(self.session, self.browser.id, self.id)

    def heading(self) -> str:
        """The line that names the tab, and what happened in it."""
        return "\n".join([tab_line(self.id, self.title, self.url), *map(notice_line, self.notices)])

    def reply(self, text: str) -> Reply:
        return Reply.of_text(f"{self.heading()}\n{text}" if text else self.heading())

    def explain(self, error: BridgeError) -> BridgeError:
        """The error with the notices that came with it, which would otherwise be lost."""
        return BridgeError(error.code, "\n".join([error.message, *map(notice_line, self.notices)]))
