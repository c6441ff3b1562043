"""Feedback on a recording as it is sent: python feedback.py URL RECORDING PROMPT"""

import asyncio
import sys
from pathlib import Path

from sisheng.audio.files import stream_audio
from sisheng.client import connect
from sisheng.events import Syllable


async def main(url: str, path: str, prompt: str) -> None:
    blocks, rate = stream_audio(Path(path))  # or any iterable of live audio, async too
    async with connect(url) as client:
        async for event in client.stream(blocks, sample_rate=rate, prompt=prompt):
            if isinstance(event, Syllable) and event.final:
                print(event.index, event.tone, event.verdict)


asyncio.run(main(*sys.argv[1:]))
