import asyncio

import pytest

from bridge.shared.errors import BridgeError
from mcp_client.files import video


def test_without_pyav_a_video_is_refused_before_it_starts(monkeypatch):
    monkeypatch.setattr(video, "find_spec", lambda _: None)
    with pytest.raises(BridgeError, match=r"browser-bridge\[video\]") as refusal:
        asyncio.run(video.save_screenshot_or_video(None, "screenshot", {"video": "start"}))
    assert refusal.value.code == "unsupported"
