"""`screenshot` with `video`. The frames stay in the browser, and the client reads them in pieces."""

from bridge.protocol import video
from bridge.shared.reply import Reply
from bridge.tools.arguments import BrowserArgs, Id, TabArgs
from bridge.tools.call import Call
from bridge.tools.registry import answer, tool
from bridge.tools.tab import Tab, require_current, use_tab

_STARTED = "filming; act, then use video stop"


class VideoPieceArgs(BrowserArgs):
    video: str
    offset: Id = 0


async def start_video(call: Call, args: TabArgs, start: video.StartVideoArgs, *, follow: bool) -> Reply:
    if follow:
        browser = await call.browser(args.browser)
        require_current(browser, ["video"])
        await call.send(browser, video.START_VIDEO(start))
        return Reply.of_text(_STARTED)

    async def film(tab: Tab) -> str:
        require_current(tab.browser, ["video"])
        # The lease shows the person that their tab is being filmed, and lets them end it.
        tab.acts = True
        await tab.send(video.START_VIDEO(start))
        return _STARTED

    async with use_tab(call, args.browser, args.tab_id) as tab:
        return await answer(tab, film(tab))


async def stop_video(call: Call, args: TabArgs) -> Reply:
    """It needs no tab, as a video outlasts its own."""
    browser = await call.browser(args.browser, args.tab_id)
    require_current(browser, ["video"])
    tab_id = call.current_tab(browser) if args.tab_id is None else args.tab_id
    stopped = await call.send(browser, video.STOP_VIDEO({"tabId": tab_id, "orOnly": args.tab_id is None}))
    return Reply.of_json({"browser": browser.id, **stopped})


@tool("read_video", "The next frames of a stopped video, as JPEG in base64.", read_only=True, json=True, listed=False)
async def read_video(call: Call, args: VideoPieceArgs) -> Reply:
    browser = await call.browser(args.browser)
    return Reply.of_json(await call.send(browser, video.READ_VIDEO({"video": args.video, "offset": args.offset})))
