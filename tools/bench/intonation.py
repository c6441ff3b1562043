"""The CPU time of `estimate` and of a result's phrasing: `python -m tools.bench.intonation DEV`."""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import parselmouth

from sisheng import Engine, pitch
from sisheng.audio.clock import RATE_HZ
from sisheng.intonation import METHODS, estimate
from sisheng.intonation.phrasing import phrasing
from tools.bench.qta import cpu_s
from tools.intonation.corpus import sentences
from tools.manifest import read_samples

CLIPS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    # The sentences whose speech, not counting silence around it, lasts nearest to 5 s.
    clips = sorted(
        (clip for clip in sentences(parser.parse_args().manifest) if clip.text),
        key=lambda clip: abs(clip.end_ms[-1] - clip.start_ms[0] - 5000),
    )[:CLIPS]
    recordings = [
        read_samples(clip.audio)[clip.start_ms[0] * RATE_HZ // 1000 :][: 5 * RATE_HZ]
        for clip in clips
    ]
    tracks = [pitch.track(samples, RATE_HZ) for samples in recordings]
    sound = parselmouth.Sound(recordings[0], RATE_HZ)
    praat_s = cpu_s(partial(sound.to_pitch_ac, 0.01, 60, pitch_ceiling=600), 2)
    print(f"Praat's pitch of 5 s, for scale: {praat_s * 1e3:.1f} ms")

    for signed in False, True:
        for method in METHODS:
            job = partial(estimate, signed=signed, method=method)
            short_s = [cpu_s(partial(job, track), 1) for track in tracks]
            minute_s, long_s = (
                cpu_s(partial(job, np.resize(np.concatenate(tracks), frames)), 1)
                for frames in (6000, 60000)
            )
            print(
                f"{method}, signed={signed}: 5 s in {np.median(short_s) * 1e3:.1f} ms, at worst "
                f"{max(short_s) * 1e3:.1f} (target 25); 10 min in {long_s * 1e3:.0f} ms, "
                f"{long_s / minute_s:.1f} times 1 min (linear is 10)"
            )

    engine = Engine()
    phrasing_s = []
    for clip, samples, track in zip(clips, recordings, tracks, strict=True):
        session = engine.session(RATE_HZ, clip.text)
        session.feed(samples)
        session.flush()
        heard = session.result().syllables
        phrasing_s.append(cpu_s(partial(phrasing, track, 0.01, session.prompt, heard)))
    print(f"Phrasing of a 5 s sentence: {np.median(phrasing_s) * 1e3:.2f} ms")


if __name__ == "__main__":
    main()
