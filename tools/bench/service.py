"""The server's start, idle cost, and delay under load: `python -m tools.bench.service MANIFEST`.

A real server is held to one core, and this process plays the speakers on another, over loopback.
Each reads the manifest's sentences in real time, and sends them as the app does: at 48 kHz, with
hanzi, `keep_audio` and `auto_end`.
"""

import argparse
import multiprocessing
import os
import re
import time
from pathlib import Path

import httpx
import numpy as np
import parselmouth
import psutil

from sisheng.arrays import Array
from sisheng.audio.clock import RATE_HZ
from sisheng.audio.resample import resample
from sisheng.audio.samples import as_pcm
from sisheng.engine import Engine
from tools.bench import nuisances
from tools.bench.live_load import CHUNK_S, Crowd, Delays, Script
from tools.bench.server_process import Server
from tools.manifest import read_manifest, read_samples

IDLE_S = 10
APP_RATE_HZ = 48000
DELAY_LIMIT_S = 0.05


def sentences(manifest: Path, count: int) -> list[tuple[Array, str]]:
    """16 kHz samples, with two seconds of silence appended, and the prompt of each."""
    clips = [clip for clip in read_manifest(manifest) if clip.kind == "sentence" and clip.text]
    return [
        (np.pad(read_samples(clip.audio), (0, 2 * RATE_HZ)), clip.text)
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
        f"added delay median {median:.1f} ms, 99th percentile {high:.1f} ms, "
        f"worst {worst:.0f} ms; end to result, median {np.median(delays.results) * 1e3:.0f} ms"
    )


def idle(server: Server, label: str) -> None:
    began_s = server.cpu_s()
    time.sleep(IDLE_S)
    share = (server.cpu_s() - began_s) / IDLE_S
    libraries_mb = sum(process.memory_info().shared for process in server.family()) / 1e6
    print(
        f"{label}: {share:.2%} of a core; {server.memory_mb():.0f} MB resident, "
        f"of which {libraries_mb:.0f} MB are shared library code"
    )


def first_and_tenth(server: Server, script: Script, attempts: int) -> None:
    for number in range(1, attempts + 1):
        crowd = Crowd(server.stream_url, [script], 1)
        delays = crowd.speak(0.001, ramp_s=0)
        crowd.close()
        if number in (1, 10):
            print(f"Attempt {number}: {summary(delays)}")


def skipped_hearings(server: Server) -> float:
    page = httpx.get(f"{server.url}metrics", trust_env=False).raise_for_status().text
    return sum(map(float, re.findall(r"skipped_total\S+ (\d+)", page)))


def load(server: Server, scripts: list[Script], streams: int, seconds: float) -> float:
    """Prints the delay and cost of so many streams, and returns the delay's 99th percentile."""
    head = server.family()[0]
    before_mb, before_s = head.memory_info().rss / 1e6, sum(head.cpu_times()[:2])
    skipped_before = skipped_hearings(server)
    crowd = Crowd(server.stream_url, scripts, streams)
    delays = crowd.speak(seconds)
    added_mb = head.memory_info().rss / 1e6 - before_mb
    cost_ms = (sum(head.cpu_times()[:2]) - before_s) / (crowd.chunks * CHUNK_S) * 1e3
    crowd.close()
    print(f"  {streams} streams: {summary(delays)}", flush=True)
    print(f"    {cost_ms:.2f} ms of the core for a second of audio; {added_mb:+.0f} MB")
    print(f"    {skipped_hearings(server) - skipped_before:.0f} second hearings were left out")
    return float(np.percentile(delays.chunks, 99))


def capacity(server: Server, scripts: list[Script], streams: int, seconds: float) -> int:
    """The most streams within the delay limit, going up by a tenth until two in a row fail."""
    most = failures = 0
    while failures < 2:
        if load(server, scripts, streams, seconds) <= DELAY_LIMIT_S:
            most, failures = streams, 0
        else:
            failures += 1
        streams = round(streams * 1.1)
    return most


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("manifest", type=Path)
    add("--streams", type=int, default=100, help="for `load`, and where `capacity` begins")
    add("--seconds", type=float, default=20)
    add("--chunk-ms", type=int, nargs="+", choices=[20, 40], default=[40])
    add("--beside", type=Path, help="a checkout of another release, to measure with 20 ms chunks")
    add("--second-hearing", action=argparse.BooleanOptionalAction, default=True)
    add("--only", nargs="+", default=["start", "capacity", "nuisances"], help="or: load")
    options = parser.parse_args()
    engine, said = Engine(second_hearing=options.second_hearing), sentences(options.manifest, 40)
    peer = praat_streams(np.concatenate([samples for samples, _ in said[:5]]))
    print(f"Praat's pitch alone, with no sockets, fills a core at {peer:.0f} streams")

    ourselves = psutil.Process()
    server_core, *other_cores = ourselves.cpu_affinity()
    runs = [(None, ms) for ms in options.chunk_ms] + [(options.beside, 20)] * bool(options.beside)
    for checkout, chunk_ms in runs:
        scripts = [
            Script(
                engine, resample(samples, RATE_HZ, APP_RATE_HZ), APP_RATE_HZ, text, chunk_ms // 20
            )
            for samples, text in said
        ]
        for script in scripts if checkout else ():
            script.await_pitch_alone()
        environment = os.environ | ({"PYTHONPATH": str(checkout / "engine")} if checkout else {})
        ourselves.cpu_affinity([server_core])  # the server inherits it
        with Server(env=environment):
            began = time.perf_counter()
        more = ["--no-second-hearing"] * (not options.second_hearing and not checkout)
        with Server("--max-connections", 5000, *more, env=environment) as server:
            ready_s = time.perf_counter() - began
            print(
                f"{checkout or 'This checkout'}, {chunk_ms} ms chunks; ready after {ready_s:.1f} s"
            )
            ourselves.cpu_affinity(other_cores)
            measure(server, scripts, said[0], options)
            print(server.log, end="")


def measure(
    server: Server, scripts: list[Script], said: tuple[Array, str], options: argparse.Namespace
) -> None:
    shortest = min(scripts, key=lambda script: len(script.chunks))
    if "start" in options.only:
        idle(server, "Idle")
    first_and_tenth(server, shortest, 10 if "start" in options.only else 1)
    time.sleep(3)  # while a helper loads what corrections need
    if "start" in options.only:
        time.sleep(25)  # for the helpers to stop
        idle(server, "Idle after use")
    if "load" in options.only:
        load(server, scripts, options.streams, options.seconds)
    if "capacity" in options.only:
        most = capacity(server, scripts, options.streams, options.seconds)
        print(f"One core serves {most} streams")
    if "nuisances" in options.only:
        arguments = (server.stream_url, as_pcm(said[0]), said[1], options.seconds + 30)
        trouble = multiprocessing.get_context("spawn").Process(
            target=nuisances.run, args=arguments, daemon=True
        )
        trouble.start()
        print("Beside nine clients that misbehave:")
        load(server, scripts, options.streams, options.seconds)
        trouble.kill()


if __name__ == "__main__":
    main()
