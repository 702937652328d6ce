"""Remakes the README's recording: `.venv/bin/python -m scripts.record`, after `scripts/test` has installed its needs.

The product fills in three orders and films its own tab. A README cannot play WebM, so the video becomes a GIF.
"""

import tempfile
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import av
from PIL import Image

from bench.browsers import running_bridge, running_browser
from tests.support.agent import Agent
from tests.support.home import ROOT
from tests.support.shop import Shop
from tests.support.site import Site

RECORDING = ROOT / "docs/orders.gif"
ORDERS = [["Harbour Books", "Dotted", "12"], ["North School", "Ruled", "40"], ["Studio Nine", "Plain", "5"]]
WIDTH, HEIGHT = 760, 364
# An agent is too quick to follow.
PAUSE_SECONDS = 0.4
LONGEST_FRAME_MS, LAST_FRAME_MS = 400, 2500


def film(folder: Path) -> Path:
    video = folder / "orders.webm"
    with (
        closing(Site()) as site,
        running_bridge(folder / "home") as home,
        running_browser("chrome", home, headless=False),
        closing(Agent(home)) as agent,
    ):
        shop = Shop(site)
        agent.open(f"{site.origin}/new", active=True)
        agent.call("emulate", width=WIDTH, height=HEIGHT)
        agent.call("screenshot", video="start")
        for order in ORDERS:
            for name, value in zip(("Customer", "Paper", "Quantity"), order, strict=True):
                agent.call("fill", name=name, role="combobox" if name == "Paper" else None, text=value)
                time.sleep(PAUSE_SECONDS)
            agent.call("click", name="Place order", until={"text": order[0]})
            time.sleep(PAUSE_SECONDS)
        agent.call("screenshot", video="stop", path=str(video))
    if shop.orders != ORDERS:
        raise SystemExit(f"The shop received {shop.orders}. The recording was not replaced.")
    return video


def save_as_gif(video: Path) -> None:
    with av.open(video) as container:
        frames = [(frame.time, frame.to_image()) for frame in container.decode(video=0)]
    lengths = [min(LONGEST_FRAME_MS, round((end - start) * 1000)) for (start, _), (end, _) in pairwise(frames)]
    # With one small palette, the video's noise does not count as a change between frames.
    palette = frames[len(frames) // 2][1].quantize(32, Image.Quantize.FASTOCTREE)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for _, image in frames)
    first.save(RECORDING, save_all=True, append_images=rest, duration=[*lengths, LAST_FRAME_MS], loop=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        save_as_gif(film(Path(scratch)))
    print(f"{RECORDING}: {RECORDING.stat().st_size:,} bytes")
