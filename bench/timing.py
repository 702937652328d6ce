"""Timing samples, and taking turns so that drift hits every contender alike."""

import asyncio
import math
import random
import statistics
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bench.failure import Unconfirmed

FRAME_SECONDS = 1 / 60
# A slow contender's turn ends early, so that it still has one in every round.
TURN_SECONDS = 1
# What the last contender left running gets this long to finish.
HANDOVER_SECONDS = 0.1

_jitter = random.Random(0)


@dataclass
class Series:
    """One contender's samples of one kind of work. With an error, none of them counts."""

    ms: list[float] = field(default_factory=list)
    # Of the last sample's results.
    chars: int = 0
    # The page saw an event that was not trusted.
    synthetic: bool = False
    error: str = ""

    @property
    def median(self) -> float | None:
        return statistics.median(self.ms) if self.ms and not self.error else None

    @property
    def p95(self) -> float:
        return sorted(self.ms)[math.ceil(len(self.ms) * 0.95) - 1]


@dataclass
class Clock:
    series: Series
    pause: float = 0

    @asynccontextmanager
    async def timing(self) -> AsyncIterator[None]:
        # Back to back, every call would start at the same point of the browser's frame.
        await asyncio.sleep(self.pause + _jitter.uniform(0, FRAME_SECONDS))
        started = time.perf_counter()
        yield
        self.series.ms.append((time.perf_counter() - started) * 1000)


Sample = Callable[[Clock], Awaitable[None]]


async def interleave(
    samples: Mapping[str, Sample], repetitions: int, rounds: int, *, warm_ups: int = 1, pause: float = 0
) -> dict[str, Series]:
    """Spreads the repetitions over rounds, each begun by another contender. Every turn starts with its warm-ups."""
    results = {name: Series() for name in samples}
    names, rounds = list(samples), min(rounds, repetitions)
    for number in range(rounds if names else 0):
        first = number * max(1, len(names) // rounds) % len(names)
        for name in names[first:] + names[:first]:
            series = results[name]
            if series.error:
                continue
            await asyncio.sleep(HANDOVER_SECONDS)
            try:
                for _ in range(warm_ups):
                    await samples[name](Clock(Series()))
                before = len(series.ms)
                for _ in range(number, repetitions, rounds):
                    await samples[name](Clock(series, pause))
                    if sum(series.ms[before:]) > TURN_SECONDS * 1000:
                        break
            except Unconfirmed as error:
                series.error = str(error)
    return results
