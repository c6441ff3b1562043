"""Whether a server stays flat over a long life: `python -m tools.bench.endurance MANIFEST`.

One attempt carries an hour of speech, and then 10,000 connections each make a short attempt. The
peer of each part is its own first sixth.
"""

import argparse
import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

import numpy as np

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.audio.samples import as_pcm
from sisheng.client import connect
from sisheng.events import Pitch, Result
from tools.bench.server_process import Server
from tools.bench.service import sentences

PARTS = 6


async def long_attempt(server: Server, samples: Array, minutes: int) -> None:
    part_s = minutes * 60 / PARTS
    part = as_pcm(np.resize(samples, round(part_s * RATE_HZ)))
    reported = asyncio.Event()

    async def audio() -> AsyncIterator[bytes]:
        for _ in range(PARTS):
            yield part
            await reported.wait()
            reported.clear()

    print(f"One attempt of {minutes} minutes; {server.memory_mb():.1f} MB before")
    done, cpu_s = 0, server.cpu_s()
    async with connect(server.url) as client:
        async for event in client.stream(audio(), sample_rate=RATE_HZ):
            if isinstance(event, Result):
                print(f"  result: {len(event.syllables)} syllables, {server.memory_mb():.1f} MB")
            elif isinstance(event, Pitch) and (
                event.start + len(event.hz) * event.step > (done + 1) * part_s - 0.2
            ):
                done, before_s, cpu_s = done + 1, cpu_s, server.cpu_s()
                print(
                    f"  {done * part_s / 60:3.0f} min: {server.memory_mb():.1f} MB, "
                    f"{(cpu_s - before_s) / part_s * 1e4:.1f} µs for each 10 ms frame"
                )
                reported.set()


async def many_connections(server: Server, samples: Array, prompt: str, count: int) -> None:
    pcm = as_pcm(samples[:RATE_HZ])
    print(f"{count} connections in a row; {server.memory_mb():.1f} MB before")
    for part in range(PARTS):
        before_s = server.cpu_s()
        numbers = range(part * count // PARTS, (part + 1) * count // PARTS)
        for _ in numbers:
            async with connect(server.url) as client:
                await client.check(pcm, sample_rate=RATE_HZ, prompt=prompt)
        each_ms = (server.cpu_s() - before_s) / len(numbers) * 1e3
        print(f"  {numbers.stop:5}: {server.memory_mb():.1f} MB, {each_ms:.2f} ms for each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("--connections", type=int, default=10_000)
    options = parser.parse_args()
    said = sentences(options.manifest, 100)
    with Server() as server:
        speech = np.concatenate([samples for samples, _ in said])
        asyncio.run(long_attempt(server, speech, options.minutes))
    with Server() as server:
        asyncio.run(many_connections(server, *said[0], options.connections))
        print(server.log, end="")


if __name__ == "__main__":
    main()
