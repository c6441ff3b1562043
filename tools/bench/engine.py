"""The engine's speed on one core, beside Praat's pitch alone.

python -m tools.bench.engine dev.jsonl
"""

import argparse
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import parselmouth

from sisheng import Engine
from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.audio.resample import resample
from sisheng.pitch import track
from tools.manifest import read_manifest, read_samples
from tools.tables import show_table

CHUNKS_A_SECOND = 50
Job = Callable[[Array, str | None], object]


def praat_whole(samples: Array, _: object = None, rate_hz: int = RATE_HZ) -> None:
    parselmouth.Sound(samples, rate_hz).to_pitch_ac(0.01, 60, pitch_ceiling=600)


def praat_chunks(samples: Array, _: object) -> None:
    """The latest 100 ms, every 20 ms."""
    for end in range(RATE_HZ // 10, len(samples), RATE_HZ // CHUNKS_A_SECOND):
        praat_whole(samples[end - RATE_HZ // 10 : end])


def speeds(jobs: list[Job], takes: list[tuple[Array, str | None]], rounds: int) -> list[float]:
    """Times real time, by processor time. Jobs take turns, and each one's best round counts."""
    best_s = [np.inf] * len(jobs)
    for _ in range(rounds):
        for n, job in enumerate(jobs):
            began = time.process_time()
            for samples, prompt in takes:
                job(samples, prompt)
            best_s[n] = min(best_s[n], time.process_time() - began)
    return [sum(len(samples) for samples, _ in takes) / RATE_HZ / spent_s for spent_s in best_s]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    engine, clips = Engine(second_hearing=False), read_manifest(args.manifest)
    careful = Engine()

    def whole(samples: Array, prompt: str | None, engine: Engine = engine) -> None:
        session = engine.session(RATE_HZ, prompt)
        session.feed(samples)
        session.finish()

    def chunks(
        samples: Array, prompt: str | None, rate_hz: int = RATE_HZ, engine: Engine = engine
    ) -> None:
        session, size = engine.session(rate_hz, prompt), rate_hz // CHUNKS_A_SECOND
        for start in range(0, len(samples), size):
            session.feed(samples[start : start + size])
        session.finish()

    def of_kind(*kinds: str) -> list[tuple[Array, str | None]]:
        chosen = [clip for clip in clips if clip.kind in kinds]
        chosen = chosen[:: max(len(chosen) // 50, 1)]
        return [(read_samples(clip.audio), " ".join(clip.pinyin)) for clip in chosen]

    sentences = of_kind("sentence")
    rows = []
    inputs: dict[str, list[tuple[Array, str | None]]] = {
        "Words and syllables": of_kind("word", "syllable"),
        "Sentences": sentences,
        "Sentences joined, no prompt": [(np.concatenate([s for s, _ in sentences]), None)],
    }
    for name, takes in inputs.items():
        at_48k = {id(samples): resample(samples, RATE_HZ, 48000) for samples, _ in takes}
        jobs: list[Job] = [
            chunks,
            lambda samples, prompt, high=at_48k: chunks(high[id(samples)], prompt, 48000),  # type: ignore[misc]
            praat_chunks,
            whole,
            lambda samples, _: track(samples, RATE_HZ),
            praat_whole,
            partial(whole, engine=careful),
            partial(chunks, engine=careful),
        ]
        found = speeds(jobs, takes, args.rounds)
        live, browser, peer_live, file, pitch, peer_file, twice, live_twice = found
        for job, ours, peer, target in (
            ("pipeline, 20 ms chunks", live, peer_live, "2"),
            ("the same with the second hearing", live_twice, peer_live, ""),
            ("pipeline, 20 ms chunks at 48 kHz", browser, peer_live, ""),
            ("pipeline, whole file", file, peer_file, "1"),
            ("the same with the second hearing", twice, peer_file, ""),
            ("pitch, whole file", pitch, peer_file, "2"),
        ):
            rows.append([name, job, f"{ours:.0f}×", f"{peer:.0f}×", f"{ours / peer:.2f}", target])
    show_table(["Input", "Job", "sisheng", "Praat's pitch", "Ratio", "Target"], rows)


if __name__ == "__main__":
    main()
