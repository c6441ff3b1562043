"""How soon the synthetic voice is ready, by each way of asking: `python -m tools.bench.voice`.

The peer is Praat's own synthesizer, eSpeak, which is given the same pinyin.
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import httpx
import numpy as np
from parselmouth.praat import call

from sisheng import Engine
from sisheng.client import connect
from sisheng.mandarin import parse_prompt
from tools.bench.server_process import Server
from tools.tables import show_table

SENTENCE = "这个周末我想和朋友一起去山上看日出。"
PROMPTS = {"A word": "图书", "A sentence": SENTENCE, "187 syllables": 11 * SENTENCE}


async def _median_ms(job: Callable[[], object], rounds: int = 7) -> float:
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        if isinstance(outcome := job(), Awaitable):
            await outcome
        times.append(time.perf_counter() - began)
    return 1000 * float(np.median(times))


async def _measure(server: Server, out: Path) -> None:
    engine, rows = Engine(), []
    peer = call("Create SpeechSynthesizer", "Chinese (Mandarin)", "Female1")
    async with connect(server.url) as client, httpx.AsyncClient(trust_env=False) as http:

        async def row(prompt: str) -> list[str]:
            pinyin = " ".join(f"{one.pinyin}{one.spoken}" for one in parse_prompt(prompt))
            command = [sys.executable, "-m", "sisheng", "say", prompt, "--out", str(out), "--force"]
            speech = engine.say(prompt)
            times = [
                await _median_ms(lambda: engine.say(prompt)),
                await _median_ms(lambda: client.say(prompt)),
                await _median_ms(lambda: http.get(f"{server.url}v1/say?prompt={prompt}")),
                await _median_ms(
                    lambda: subprocess.run(command, check=True, capture_output=True), 3
                ),
                await _median_ms(lambda: call(peer, "To Sound", pinyin, "no")),
            ]
            real_time = 1000 * len(speech.samples) / speech.sample_rate / times[0]
            return [*(f"{ms:.0f} ms" for ms in times), f"{real_time:.0f}×"]

        print(
            f"The first word after a start: {await _median_ms(lambda: client.say('好'), 1):.0f} ms"
        )
        for name, prompt in PROMPTS.items():
            rows.append([name, *await row(prompt)])
    show_table(["Prompt", "Python", "Socket", "HTTP", "Command", "eSpeak", "Real time"], rows)


def main() -> None:
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        asyncio.run(_measure(server, Path(folder, "said.wav")))


if __name__ == "__main__":
    main()
