"""The server's start, idle cost, and delay under load: `python -m tools.bench.service MANIFEST`.

A real server is held to one core, and this process plays the speakers on another, over loopback.
Each reads the manifest's sentences against their prompts, in real time and 20 ms chunks.
"""

import argparse
import multiprocessing
import time
from pathlib import Path

import numpy as np
import parselmouth
import psutil
import soxr

from sisheng.arrays import Array
from sisheng.engine import Engine
from sisheng.protocol import as_pcm
from tools.bench import nuisances
from tools.bench.live_load import CHUNK_S, Crowd, Delays, Script
from tools.bench.server_process import Server
from tools.manifest import RATE_HZ, read_manifest, read_samples

IDLE_S = 10


def sentences(manifest: Path, count: int) -> list[tuple[Array, str]]:
    """16 kHz samples, with half a second of silence appended, and the prompt of each."""
    clips = [clip for clip in read_manifest(manifest) if clip.kind == "sentence"]
    return [
        (np.pad(read_samples(clip.audio), (0, RATE_HZ // 2)), clip.text or " ".join(clip.pinyin))
        for clip in clips[:: max(1, len(clips) // count)][:count]
    ]


def praat_streams(samples: Array) -> float:
    """How many streams a core holds with Praat's pitch alone, on 100 ms every 20 ms."""
    starts = range(0, len(samples) - RATE_HZ // 10, round(CHUNK_S * RATE_HZ))
    began = time.process_time()
    for start in starts:
        sound = parselmouth.Sound(samples[start : start + RATE_HZ // 10].astype(float), RATE_HZ)
        sound.to_pitch_ac(time_step=0.01, pitch_floor=60, pitch_ceiling=600)
    return len(starts) * CHUNK_S / (time.process_time() - began)


def summary(delays: Delays) -> str:
    median, high, worst = np.percentile(delays.chunks, [50, 99, 100]) * 1e3
    return (
        f"added delay median {median:.1f} ms, 99th percentile {high:.1f} ms (target 50), "
        f"worst {worst:.0f} ms; end to result, median {np.median(delays.results) * 1e3:.0f} ms"
    )


def idle(server: Server, label: str) -> None:
    began_s = server.cpu_s()
    time.sleep(IDLE_S)
    share = (server.cpu_s() - began_s) / IDLE_S
    libraries_mb = sum(process.memory_info().shared for process in server.family()) / 1e6
    print(
        f"{label}: {share:.2%} of a core (target 1%); {server.memory_mb():.0f} MB resident "
        f"(target 250), of which {libraries_mb:.0f} MB are shared library code"
    )


def first_and_tenth(server: Server, script: Script) -> None:
    for number in range(1, 11):
        crowd = Crowd(server.stream_url, [script], 1)
        delays = crowd.speak(0.001, ramp_s=0)
        crowd.close()
        if number in (1, 10):
            print(f"Attempt {number}: {summary(delays)}")


def load(server: Server, scripts: list[Script], streams: int, seconds: float, label: str) -> None:
    head = server.family()[0]
    before_mb, before_s = head.memory_info().rss / 1e6, server.cpu_s()
    crowd = Crowd(server.stream_url, scripts, streams)
    delays = crowd.speak(seconds)
    added_mb, cpu_s = head.memory_info().rss / 1e6 - before_mb, server.cpu_s() - before_s
    crowd.close()
    print(f"{label}: {summary(delays)}")
    print(
        f"  {cpu_s / crowd.chunks * 1e6:.0f} µs of the server's core for each live chunk; memory "
        f"grew by {added_mb:.0f} MB, {added_mb / streams:.2f} MB a stream (target 1)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--streams", type=int, default=150)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--rate", type=int, default=RATE_HZ, help="the speakers' sample rate")
    parser.add_argument("--only", nargs="+", default=["start", "load", "nuisances"])
    options = parser.parse_args()
    engine, said = Engine(), sentences(options.manifest, 40)
    scripts = [
        Script(engine, soxr.resample(samples, RATE_HZ, options.rate), options.rate, prompt)
        for samples, prompt in said
    ]
    peer = praat_streams(np.concatenate([samples for samples, _ in said[:5]]))
    print(f"Praat's pitch alone, with no sockets, fills a core at {peer:.0f} streams")

    ourselves = psutil.Process()
    server_core, *other_cores = ourselves.cpu_affinity()
    ourselves.cpu_affinity([server_core])  # the server inherits it
    with Server():
        pass
    began = time.perf_counter()
    with Server() as server:
        print(f"Ready after {time.perf_counter() - began:.2f} s on a second start (target 2)")
        ourselves.cpu_affinity(other_cores)
        if "start" in options.only:
            idle(server, "Idle")
            first_and_tenth(server, min(scripts, key=lambda script: len(script.chunks)))
            idle(server, "Idle after use")
        if "load" in options.only:
            load(server, scripts, options.streams, options.seconds, f"{options.streams} streams")
        if "nuisances" in options.only:
            samples, prompt = said[0]
            arguments = (server.stream_url, as_pcm(samples), prompt, options.seconds + 30)
            trouble = multiprocessing.get_context("spawn").Process(
                target=nuisances.run, args=arguments, daemon=True
            )
            trouble.start()
            label = f"{options.streams} streams beside nine clients that misbehave"
            load(server, scripts, options.streams, options.seconds, label)
            trouble.kill()
        print(server.log, end="")


if __name__ == "__main__":
    main()
