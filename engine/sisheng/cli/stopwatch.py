"""The measurement behind `sisheng latency`."""

import time
from collections.abc import AsyncIterator
from typing import NamedTuple

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.microphone import Block, Microphone
from sisheng.audio.virtual_microphone import RATE_HZ, VirtualMicrophone
from sisheng.engine import Engine
from sisheng.errors import DeviceError
from sisheng.events import PromptSyllable, Syllable

TAIL_S = 0.8
STAGES = {
    "look_ahead": "sound after the syllable that the engine waits for",
    "capture": "from the device to our audio callback",
    "queue": "from the callback to the event loop",
    "compute": "the engine's work on the deciding block",
    "total": "",
}


class Timing(NamedTuple):
    """Seconds that one first verdict spent in each stage. They follow without gap or overlap."""

    look_ahead: float
    capture: float
    queue: float
    compute: float


async def time_runs(
    engine: Engine,
    device: VirtualMicrophone,
    samples: Array,
    prompt: list[PromptSyllable] | None,
    runs: int,
) -> list[Timing]:
    """Play `samples` (at `RATE_HZ`) `runs` times, each into a fresh session."""
    samples = np.pad(samples, (0, round(TAIL_S * RATE_HZ)))
    samples[0] = 1e-3  # the idle device gives zeros, so this marks the start in the capture
    timings = []
    async with Microphone() as microphone:
        if microphone.sample_rate != RATE_HZ:
            raise DeviceError("The virtual microphone did not become the default device.")
        for run in range(runs):
            session, seen = engine.session(sample_rate=RATE_HZ, prompt=prompt), set()
            await anext(microphone)  # the capture is running before the recording starts
            device.play(samples)
            async for block in _recording(microphone, len(samples)):
                taken_s = time.perf_counter()
                events = session.feed(block.samples)
                compute_s = time.perf_counter() - taken_s
                capture_s = block.arrived_s - (device.began_s[run] + session.seconds)
                for event in events:
                    if isinstance(event, Syllable) and event.end and event.index not in seen:
                        seen.add(event.index)
                        waited_s = session.seconds - event.end
                        queue_s = taken_s - block.arrived_s
                        timings.append(Timing(waited_s, capture_s, queue_s, compute_s))
    return timings


def percentiles(timings: list[Timing]) -> dict[str, dict[str, float]]:
    stages_ms = 1000 * np.array([(*timing, sum(timing)) for timing in timings])
    return {
        stage: {"median_ms": round(median, 2), "p95_ms": round(p95, 2)}
        for stage, (median, p95) in zip(
            STAGES, np.percentile(stages_ms, [50, 95], axis=0).T.tolist(), strict=True
        )
    }


async def _recording(microphone: Microphone, length: int) -> AsyncIterator[Block]:
    """The blocks that hold `length` samples, from the first that is not zero."""
    count = 0
    async for block in microphone:
        if count and block.after_gap:
            raise DeviceError("The microphone overflowed; measure when the machine is less busy.")
        samples = block.samples if count else np.trim_zeros(block.samples, "f")
        count += len(samples)
        if len(samples):
            yield block._replace(samples=samples)
        if count >= length:
            return
