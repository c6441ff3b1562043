"""An upload's cost, to itself and to live speakers: `python -m tools.bench.uploads MANIFEST`."""

import argparse
import json
import statistics
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote

from sisheng.audio.clock import RATE_HZ
from sisheng.audio.resample import resample
from sisheng.audio.samples import wav_bytes
from sisheng.engine import Engine
from tools.bench.live_load import Crowd, Script
from tools.bench.server_process import Server
from tools.bench.service import APP_RATE_HZ, sentences, summary

CLIP_S, AT_ONCE, SPEAKERS = 5, 20, 20


def upload(port: int, file: bytes, prompt: str) -> None:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST", f"/v1/check?prompt={quote(prompt)}", file)
    answer = json.load(connection.getresponse())
    connection.close()
    if "score" not in answer:
        raise RuntimeError(answer)


def seconds(work: Callable[[], object]) -> float:
    began_s = time.perf_counter()
    work()
    return time.perf_counter() - began_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    engine, said = Engine(), sentences(parser.parse_args().manifest, 40)
    samples, prompt = min(said, key=lambda one: abs(len(one[0]) - CLIP_S * RATE_HZ))
    file = wav_bytes(resample(samples, RATE_HZ, APP_RATE_HZ), APP_RATE_HZ)
    scripts = [Script(engine, audio, RATE_HZ, text, 2) for audio, text in said]
    with Server() as server:
        send = partial(upload, server.port, file, prompt)
        print(f"The first upload of {len(samples) / RATE_HZ:.1f} s: {seconds(send):.2f} s")
        pairs = [(seconds(partial(engine.check, file, prompt)), seconds(send)) for _ in range(60)]
        direct_s, sent_s = map(statistics.median, zip(*pairs, strict=True))
        print(f"engine.check {direct_s * 1e3:.1f} ms; over HTTP {sent_s * 1e3:.1f} ms")

        crowd, over = Crowd(server.stream_url, scripts, SPEAKERS), threading.Event()
        print(f"{SPEAKERS} speakers: {summary(crowd.speak(10))}")

        def keep_sending() -> int:
            count = 0
            while not over.is_set():
                send()
                count += 1
            return count

        with ThreadPoolExecutor(AT_ONCE) as pool:
            senders = [pool.submit(keep_sending) for _ in range(AT_ONCE)]
            delays = crowd.speak(15)
            over.set()
        total = sum(sender.result() for sender in senders)
        print(f"  beside {total} uploads, {AT_ONCE} at once: {summary(delays)}")
        crowd.close()


if __name__ == "__main__":
    main()
