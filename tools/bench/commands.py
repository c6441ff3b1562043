"""Start-up time and scaling of the commands, each in a process of its own.

python -m tools.bench.commands MANIFEST
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import cycle, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import soundfile
import soxr

from sisheng.audio.clock import RATE_HZ
from tools.manifest import Clip, read_manifest, read_samples

FILE_RATE_HZ = 44100
SISHENG = ["-m", "sisheng"]
PRAAT_PITCH = ["-c", "import parselmouth, sys; parselmouth.Sound(sys.argv[1]).to_pitch(0.01)"]


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.wall_s:6.2f} s ({self.cpu_s:.2f} s of CPU, {self.peak_mb:.0f} MB)"


def cost(*arguments: object, runs: int = 5, worst_status: int = 0) -> Cost:
    """The median run of Python with these arguments."""
    costs = []
    for _ in range(runs):
        began_s = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if not 0 <= os.waitstatus_to_exitcode(process.returncode) <= worst_status:
            raise SystemExit(f"This command failed: {process.args!r}")
        wall_s, cpu_s = time.perf_counter() - began_s, usage.ru_utime + usage.ru_stime
        costs.append(Cost(wall_s, cpu_s, usage.ru_maxrss * 1024 / 1e6))
    return sorted(costs)[runs // 2]


def write_recording(path: Path, clips: list[Clip], seconds: float) -> Path:
    """Stereo, and a clip at a time: a child's peak memory starts from that of its parent."""
    with soundfile.SoundFile(path, "w", FILE_RATE_HZ, 2, "PCM_16") as file:
        for clip in cycle(clips):
            room = round(seconds * FILE_RATE_HZ) - file.frames
            if not room:
                break
            samples = soxr.resample(read_samples(clip.audio), RATE_HZ, FILE_RATE_HZ)[:room]
            file.write(np.outer(samples.clip(-1, 1), [1, 1]))
    return path


def fit_costs(folder: Path, clips: list[Clip], count: int) -> tuple[Cost, float]:
    """The whole command on `count` real syllables, and the seconds of the fit alone."""
    from sisheng import pitch, praat, qta

    samples, edges = np.zeros(0, np.float32), [0.0]
    for clip in cycle(clips):
        edges += [len(samples) / RATE_HZ + end_ms / 1000 for end_ms in clip.end_ms]
        samples = np.concatenate([samples, read_samples(clip.audio)])
        if len(edges) > count:
            break
    edges = edges[: count + 1]
    contour = praat.Contour.from_frames(pitch.track(samples, RATE_HZ), 0.01)
    tier = praat.IntervalTier([praat.Interval(*span, "x") for span in pairwise(edges)])
    praat.write_pitch_tier(folder / "in.PitchTier", contour)
    praat.write_text_grid(folder / "in.TextGrid", {"Position": tier}, 0, contour.end)
    alone_s = least_seconds(lambda: qta.fit(contour.times, contour.f0_hz, edges))
    return cost(*SISHENG, "fit", folder / "in.PitchTier", folder / "in.TextGrid"), alone_s


def least_seconds(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(9):
        began_s = time.process_time()
        work()
        seconds.append(time.process_time() - began_s)
    return min(seconds)


def show(name: str, figure: object, target: str = "") -> None:
    print(f"{name:36}{figure!s:42}{f'target: {target}' if target else ''}".rstrip(), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    clips = read_manifest(parser.parse_args().manifest)
    sentences = [clip for clip in clips if clip.kind == "sentence"]
    # A sentence's first two hanzi, since a prompt in hanzi has the dictionaries to load.
    first = next(clip for clip in sentences if clip.text[:2].isalpha())
    with TemporaryDirectory() as name:
        folder = Path(name)
        show("sisheng --help", cost(*SISHENG, "--help"), "0.3 s")
        show("  Python alone", cost("-c", "pass"))
        one_word = write_recording(folder / "word.wav", [first], first.end_ms[1] / 1000)
        word = cost(*SISHENG, "check", one_word, "--prompt", first.text[:2])
        show("check, one word", word, "2 s")
        show("  Praat's pitch alone", cost(*PRAAT_PITCH, one_word))

        short = cost(*SISHENG, "check", write_recording(folder / "a.wav", sentences, 360), runs=1)
        show("check, 6 minutes", short)
        show("  Praat's pitch alone", cost(*PRAAT_PITCH, folder / "a.wav", runs=1))
        long = cost(*SISHENG, "check", write_recording(folder / "a.wav", sentences, 3600), runs=1)
        show("check, 1 hour", long, "400 MB")
        show("  over 6 minutes", f"{long.wall_s / short.wall_s:6.1f} times", "12 times")

        (few, few_s), (many, many_s) = (fit_costs(folder, sentences, n) for n in (20, 200))
        show("fit, 20 syllables", f"{few.wall_s:6.2f} s ({few_s * 1000:.1f} ms of it fitting)")
        show("fit, 200 syllables", f"{many.wall_s:6.2f} s ({many_s * 1000:.1f} ms of it fitting)")
        show("  over 20, whole command", f"{many.wall_s / few.wall_s:6.1f} times", "12 times")
        show("  over 20, fitting alone", f"{many_s / few_s:6.1f} times", "12 times")


if __name__ == "__main__":
    main()
