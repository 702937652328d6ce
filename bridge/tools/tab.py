"""A tool's handle on one tab: sends commands, and words the start of the result."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

from bridge.protocol import commands, reads
from bridge.protocol.declaration import Message, Result
from bridge.protocol.events import Notice
from bridge.protocol.notes import Note
from bridge.protocol.socket_messages import Capability
from bridge.protocol.values import Target
from bridge.results.notices import note_notice, notice_line, tab_line
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from bridge.shared.version import update_remedy
from bridge.tools.call import Browser, Call, TabUse, result_of


class Tab:
    def __init__(self, call: Call, browser: Browser, tab_id: int) -> None:
        self.call, self.browser, self.id = call, browser, tab_id
        self.key = call.tab_key = (browser.id, tab_id)
        self.pagers = call.state.pagers
        self.title = self.url = ""
        # Acting leases a user's tab. A tool that only sometimes acts may clear this.
        self.acts = call.acts
        self.becomes_current = True
        # A command has got as far as the tab, and so may have run.
        self.entered = False
        # The inner frames that were waiting for a document at the latest answer.
        self.loading_frames: list[int] = []

    async def send(self, command: Message[Result], *, timeout: float | None = None) -> Result:
        """Runs a background command on this tab."""
        use: TabUse = {"tabId": self.id, "acts": self.acts}
        answer = await self.call.request(self.browser, command, timeout=timeout, use=use)
        if seen := answer.get("tab"):
            self.title, self.url = seen["title"], seen["url"]
            self.call.url = self.url
        self.loading_frames = answer.get("loadingFrames", [])
        self.entered |= "admitted" in answer
        if answer.get("admitted") and self.becomes_current:
            self.call.make_current(self.browser, self.id)
        return result_of(command, answer)

    async def page(
        self,
        operation: Message[Result],
        *,
        frame_id: int | None = None,
        target: Target | None = None,
        timeout: float | None = None,
        refs: bool = True,
    ) -> Result:
        """Runs an operation that only reads, in one frame.

        With a `target`, the operation runs in the target's frame and gets `args.target`; its result, an object,
        gains `frameId`. Operations that hand out refs must run one at a time; pass `refs=False` for the others.
        """
        page: commands.PageArgs = {
            "operation": operation.name,
            "args": operation.args,
            "frameId": frame_id,
            "target": target,
            "refs": refs,
        }
        return cast(Result, await self.send(commands.PAGE(page), timeout=timeout))

    async def document_token(self, frame_id: int, timeout: float | None = None) -> str:
        return await self.page(reads.DOCUMENT_TOKEN({}), frame_id=frame_id, timeout=timeout, refs=False)

    def require(self, capability: Capability, remedy: str) -> None:
        profile = self.browser.profile
        if capability not in profile["capabilities"]:
            raise BridgeError("unsupported", f"{profile['family']} has no {capability} capability. {remedy}")

    def note(self, note: Note | str) -> None:
        self.call.state.notices.add(self.key, [note_notice(note)])

    def forget(self) -> None:
        self.call.forget_tab(self.browser, self.id)

    @property
    def notices(self) -> list[Notice]:
        """What this call's result will say has happened in the tab: navigations, dialogs, new tabs, downloads."""
        return [] if self.call.bare else self.call.state.notices.of(self.key)

    def heading(self) -> str:
        """The line that names the tab, and what happened in it."""
        return "\n".join([tab_line(self.id, self.title, self.url), *map(notice_line, self.notices)])

    def reply(self, text: str) -> Reply:
        heading = self.heading()
        self._mark_delivered()
        return Reply.of_text(f"{heading}\n{text}" if text else heading)

    def explain(self, error: BridgeError) -> BridgeError:
        """The error, followed by the tab's notices."""
        lines = [error.message, *map(notice_line, self.notices)]
        self._mark_delivered()
        return BridgeError(error.code, "\n".join(lines))

    def _mark_delivered(self) -> None:
        if not self.call.bare:
            self.call.notices += self.call.state.notices.take(self.key)


def require_current(browser: Browser, capabilities: list[str]) -> None:
    """For what every browser can do, given an extension that is new enough."""
    for name in capabilities:
        if name not in browser.profile["capabilities"]:
            remedy = update_remedy(store=browser.profile.get("store", False))
            raise BridgeError("unsupported", f"this extension does not know `{name}`. Nothing was done. {remedy}")


@asynccontextmanager
async def use_tab(
    call: Call, browser: str | None, tab_id: int | None, max_wait: float | None = None
) -> AsyncIterator[Tab]:
    """The named tab or the current one, once the calls ahead of this one are done."""
    async with call.turn(browser, tab_id, max_wait) as found:
        yield Tab(call, *found)
